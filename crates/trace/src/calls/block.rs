//! Up to 64 events with their shares, in as few bytes as their largest step and path need: seven an interval is usual.

use crate::{Nanos, PathId, TimeRange};
use byteorder::{ByteOrder, LittleEndian as LE};

pub(super) const EVENTS: usize = 64;
/// With no more shares than this, a byte holds the places of two segments.
const FEW_SHARES: usize = 16;
const SHARE_TIME_BYTES: usize = size_of::<f32>();
/// The most starts that a block deals with: one for each event, and one for each interval that began earlier.
const STARTS: usize = 2 * EVENTS;
const MICROSECOND: Nanos = 1000;

/// The nanoseconds for which a path was the innermost. Negative where time stepped back under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub path: PathId,
    pub time: f32,
}

/// The time from one event to the next, and the innermost path in between.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub from: Nanos,
    pub to: Nanos,
    pub path: PathId,
}

/// A block's events, unpacked. Entry 0 is the event before the block, so segment i runs from entry i to i + 1.
#[derive(Debug)]
pub(super) struct Events {
    pub times: [Nanos; EVENTS + 1],
    pub paths: [PathId; EVENTS + 1],
    pub count: usize,
    /// Bit i is set if segment i ends with a leave.
    pub leaves: u64,
}

impl Events {
    pub fn new() -> Self {
        Self { times: [0; EVENTS + 1], paths: [PathId::ROOT; EVENTS + 1], count: 0, leaves: 0 }
    }

    #[inline]
    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        let times = &self.times[..=self.count];
        let steps = times.iter().zip(&times[1..]);
        steps.zip(&self.paths).map(|((&from, &to), &path)| Segment { from, to, path })
    }

    #[inline(always)]
    pub fn ends_with_leave(&self, segment: usize) -> bool {
        (self.leaves >> segment) & 1 == 1
    }

    /// Forgets all events but the last, which becomes entry 0.
    pub fn start_next_block(&mut self) {
        self.times[0] = self.times[self.count];
        self.paths[0] = self.paths[self.count];
        self.count = 0;
        self.leaves = 0;
    }
}

/// Room to unpack blocks in.
#[derive(Debug)]
pub(super) struct Room {
    events: Events,
    shares: [Share; EVENTS],
    /// The starts of the open intervals, as a stack.
    starts: [Nanos; STARTS],
}

impl Room {
    pub fn new() -> Self {
        Self { events: Events::new(), shares: [Share { path: PathId::ROOT, time: 0.0 }; EVENTS], starts: [0; STARTS] }
    }
}

/// `bytes` holds, in this order:
///
/// - the time of each share, and then the path of each;
/// - for each segment, the place of its path among the shares;
/// - for each segment, its step of time;
/// - for each interval that began in an earlier block, how long before `base` it began.
///
/// Indices are taken modulo the length of their array where that spares a bounds check. They never exceed it.
#[derive(Debug)]
pub(super) struct Block {
    /// The time of the event before the block.
    pub base: Nanos,
    leaves: u64,
    bytes: Box<[u8]>,
    count: u8,
    share_count: u8,
    step_width: u8,
    path_width: u8,
    in_microseconds: bool,
}

impl Block {
    /// `places` gives each segment's place in `shares`. The earlier starts come in the order of their ends.
    pub fn pack(events: &Events, shares: &[Share], places: &[u8; EVENTS], earlier_starts: &[Nanos]) -> Self {
        let count = events.count;
        let mut steps = [0; STARTS];
        let steps = &mut steps[..count + earlier_starts.len()];
        fill_steps(steps, events, earlier_starts);
        let in_microseconds = to_microseconds(steps);
        let step_width = step_width(steps);
        let path_width = path_width(shares);

        let place_bytes = place_bytes(count, shares.len());
        let size = shares.len() * (SHARE_TIME_BYTES + path_width) + place_bytes + steps.len() * step_width;
        let mut bytes = vec![0; size];
        let (packed_times, rest) = bytes.split_at_mut(shares.len() * SHARE_TIME_BYTES);
        let (packed_paths, rest) = rest.split_at_mut(shares.len() * path_width);
        let (packed_places, packed_steps) = rest.split_at_mut(place_bytes);
        write(packed_times, SHARE_TIME_BYTES, shares.iter().map(|share| share.time.to_bits().into()));
        write(packed_paths, path_width, shares.iter().map(|share| share.path.0.into()));
        write_places(packed_places, places, shares.len());
        write(packed_steps, step_width, steps.iter().copied());
        Self {
            base: events.times[0],
            leaves: events.leaves,
            bytes: bytes.into(),
            count: count as u8,
            share_count: shares.len() as u8,
            step_width: step_width as u8,
            path_width: path_width as u8,
            in_microseconds,
        }
    }

    #[inline]
    pub fn shares<'a>(&self, room: &'a mut Room) -> &'a [Share] {
        let shares = &mut room.shares[..self.share_count.into()];
        self.read_paths(shares);
        read::<SHARE_TIME_BYTES, _>(&self.bytes, shares, |share, bytes| share.time = LE::read_f32(bytes));
        shares
    }

    pub fn events<'a>(&self, room: &'a mut Room) -> &'a Events {
        let Room { events, shares, .. } = room;
        self.read_paths(&mut shares[..self.share_count.into()]);
        self.read_places(shares, &mut events.paths);
        events.count = self.count.into();
        events.leaves = self.leaves;
        events.times[0] = self.base;
        let mut time = self.base;
        self.read_steps(&self.bytes[self.steps_start()..], &mut events.times[1..=events.count], |step| {
            time += step;
            time
        });
        events
    }

    /// `paths` holds the new id of each old one.
    pub fn renumber(&mut self, paths: &[PathId], room: &mut Room) {
        let shares = &mut room.shares[..self.share_count.into()];
        self.read_paths(shares);
        for share in shares.iter_mut() {
            share.path = paths[share.path.index()];
        }
        let width = path_width(shares);
        let start = shares.len() * SHARE_TIME_BYTES;
        if width != usize::from(self.path_width) {
            let blank = &[0; EVENTS * size_of::<u32>()][..shares.len() * width];
            self.bytes = [&self.bytes[..start], blank, &self.bytes[self.places_start()..]].concat().into();
            self.path_width = width as u8;
        }
        write(&mut self.bytes[start..], width, shares.iter().map(|share| share.path.0.into()));
    }

    /// Visits the intervals that end in this block, in the order in which they end.
    #[inline(always)]
    pub fn intervals(&self, room: &mut Room, mut visit: impl FnMut(TimeRange, PathId)) {
        self.events(room);
        let mut depth = self.stack_earlier_starts(&mut room.starts);
        for (index, segment) in room.events.segments().enumerate() {
            if room.events.ends_with_leave(index) {
                depth -= 1;
                visit(TimeRange::new(room.starts[depth % STARTS], segment.to), segment.path);
            } else {
                room.starts[depth % STARTS] = segment.to;
                depth += 1;
            }
        }
    }

    #[inline(always)]
    fn places_start(&self) -> usize {
        usize::from(self.share_count) * (SHARE_TIME_BYTES + usize::from(self.path_width))
    }

    #[inline(always)]
    fn steps_start(&self) -> usize {
        self.places_start() + place_bytes(self.count.into(), self.share_count.into())
    }

    /// Fills in the paths of the block's shares, but not their times.
    #[inline(always)]
    fn read_paths(&self, shares: &mut [Share]) {
        let paths = &self.bytes[shares.len() * SHARE_TIME_BYTES..];
        match self.path_width {
            1 => read::<1, _>(paths, shares, |share, bytes| share.path.0 = bytes[0].into()),
            2 => read::<2, _>(paths, shares, |share, bytes| share.path.0 = LE::read_u16(bytes).into()),
            _ => read::<4, _>(paths, shares, |share, bytes| share.path.0 = LE::read_u32(bytes)),
        }
    }

    /// Fills in the path of each segment.
    #[inline(always)]
    fn read_places(&self, shares: &[Share; EVENTS], paths: &mut [PathId]) {
        let places = &self.bytes[self.places_start()..self.steps_start()];
        let path_at = |place: u8| shares[usize::from(place) % EVENTS].path;
        if usize::from(self.share_count) <= FEW_SHARES {
            let pairs = paths.as_chunks_mut().0;
            read::<1, _>(places, pairs, |pair, &[byte]| *pair = [path_at(byte & 0xf), path_at(byte >> 4)]);
        } else {
            read::<1, _>(places, paths, |slot, &[place]| *slot = path_at(place));
        }
    }

    /// Puts the starts of the intervals that began earlier on a stack, the outermost first. Returns how many there are.
    fn stack_earlier_starts(&self, stack: &mut [Nanos]) -> usize {
        let width = usize::from(self.step_width);
        let steps = &self.bytes[self.steps_start() + usize::from(self.count) * width..];
        // The width is a power of two, and a shift is quicker than a division.
        let starts = &mut stack[..steps.len() >> width.trailing_zeros()];
        self.read_steps(steps, starts, |step| self.base - step);
        starts.reverse();
        starts.len()
    }

    /// Fills `times` with what `time` makes of each step.
    #[inline(always)]
    fn read_steps(&self, steps: &[u8], times: &mut [Nanos], mut time: impl FnMut(Nanos) -> Nanos) {
        let unit = if self.in_microseconds { MICROSECOND } else { 1 };
        match self.step_width {
            2 => read::<2, _>(steps, times, |slot, bytes| *slot = time(i64::from(LE::read_i16(bytes)) * unit)),
            4 => read::<4, _>(steps, times, |slot, bytes| *slot = time(i64::from(LE::read_i32(bytes)) * unit)),
            _ => read::<8, _>(steps, times, |slot, bytes| *slot = time(LE::read_i64(bytes) * unit)),
        }
    }
}

#[inline(always)]
fn fill_steps(steps: &mut [Nanos], events: &Events, earlier_starts: &[Nanos]) {
    for (step, segment) in steps.iter_mut().zip(events.segments()) {
        *step = segment.to - segment.from;
    }
    for (step, start) in steps[events.count..].iter_mut().zip(earlier_starts) {
        *step = events.times[0] - start;
    }
}

/// The bytes that the largest step needs, with its sign.
#[inline(always)]
fn step_width(steps: &[Nanos]) -> usize {
    let magnitude = |step: Nanos| if step < 0 { !step } else { step };
    match steps.iter().fold(0, |bits, &step| bits | magnitude(step)) {
        ..0x8000 => 2,
        0x8000..0x8000_0000 => 4,
        _ => 8,
    }
}

#[inline(always)]
fn path_width(shares: &[Share]) -> usize {
    match shares.iter().fold(0, |bits, share| bits | share.path.0) {
        ..0x100 => 1,
        0x100..0x1_0000 => 2,
        _ => 4,
    }
}

#[inline(always)]
fn place_bytes(segments: usize, shares: usize) -> usize {
    if shares <= FEW_SHARES { segments.div_ceil(2) } else { segments }
}

#[inline(always)]
fn write_places(bytes: &mut [u8], places: &[u8; EVENTS], shares: usize) {
    if shares <= FEW_SHARES {
        for (byte, [low, high]) in bytes.iter_mut().zip(places.as_chunks().0) {
            *byte = low | (high << 4);
        }
    } else {
        bytes.copy_from_slice(&places[..bytes.len()]);
    }
}

/// Divides the steps by 1000 if that loses nothing, and says whether it did.
fn to_microseconds(steps: &mut [Nanos]) -> bool {
    for done in 0..steps.len() {
        let Some(microseconds) = whole_microseconds(steps[done]) else {
            for step in &mut steps[..done] {
                *step *= MICROSECOND;
            }
            return false;
        };
        steps[done] = microseconds;
    }
    true
}

/// Browsers do not turn wasm's slow 64-bit division into a product by themselves, so this does. A multiple of 1000 is
/// divided exactly by a shift of three bits and a product with the inverse of 125. Any other number comes out huge.
#[inline(always)]
fn whole_microseconds(step: Nanos) -> Option<Nanos> {
    const INVERSE_OF_125: i64 = 0x1cac_0831_26e9_78d5;
    const HUGE: i64 = 1 << 53;
    let quotient = (step >> 3).wrapping_mul(INVERSE_OF_125);
    (step & 7 == 0 && (-HUGE..HUGE).contains(&quotient)).then_some(quotient)
}

/// Writes the lowest `width` bytes of each value.
#[inline]
fn write(bytes: &mut [u8], width: usize, values: impl Iterator<Item = i64>) {
    fn each<const WIDTH: usize>(bytes: &mut [u8], values: impl Iterator<Item = i64>) {
        for (slot, value) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(values) {
            slot.copy_from_slice(&value.to_le_bytes()[..WIDTH]);
        }
    }
    match width {
        1 => each::<1>(bytes, values),
        2 => each::<2>(bytes, values),
        4 => each::<4>(bytes, values),
        _ => each::<8>(bytes, values),
    }
}

/// Parses `WIDTH` bytes into each value, and stops at the end of the shorter list.
#[inline(always)]
fn read<const WIDTH: usize, T>(bytes: &[u8], values: &mut [T], mut parse: impl FnMut(&mut T, &[u8; WIDTH])) {
    for (value, bytes) in values.iter_mut().zip(bytes.as_chunks::<WIDTH>().0) {
        parse(value, bytes);
    }
}
