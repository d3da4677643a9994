//! Up to 64 events with their shares, in as few bytes as their largest step and path need: seven an interval is usual.

use super::Share;
use crate::{Nanos, PathId, TimeRange};
use byteorder::{ByteOrder, LittleEndian as LE};

pub(super) const EVENTS: usize = 64;
/// With no more shares than this, a byte holds the places of two segments.
const FEW_SHARES: usize = 16;

/// A block's events, unpacked. Entry 0 is the event before the block, so segment i runs from entry i to i + 1.
#[derive(Debug)]
pub(super) struct Events {
    pub times: [Nanos; EVENTS + 1],
    pub paths: [u32; EVENTS + 1],
    pub count: usize,
    /// Bit i is set if segment i ends with a leave.
    pub leaves: u64,
}

impl Events {
    pub fn new() -> Self {
        Self { times: [0; EVENTS + 1], paths: [0; EVENTS + 1], count: 0, leaves: 0 }
    }

    /// From, to and the innermost path in between.
    #[inline]
    pub fn segments(&self) -> impl Iterator<Item = (Nanos, Nanos, PathId)> {
        let times = &self.times[..=self.count];
        times.iter().zip(&times[1..]).zip(&self.paths).map(|((&from, &to), &path)| (from, to, PathId(path)))
    }
}

/// Room to unpack blocks in.
#[derive(Debug)]
pub(super) struct Room {
    events: Events,
    shares: [Share; EVENTS],
    starts: [Nanos; 2 * EVENTS],
}

impl Room {
    pub fn new() -> Self {
        Self {
            events: Events::new(),
            shares: [Share { path: PathId::ROOT, time: 0.0 }; EVENTS],
            starts: [0; 2 * EVENTS],
        }
    }
}

/// `bytes` holds, in this order:
///
/// - the time of each share, and then its path;
/// - for each segment, the place of its path among the shares;
/// - for each segment, its step of time; and then how long before `base` the intervals began that began earlier.
#[derive(Debug)]
pub(super) struct Block {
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
        let (count, base) = (events.count, events.times[0]);
        let mut steps = [0; 2 * EVENTS];
        let steps = &mut steps[..count + earlier_starts.len()];
        steps.iter_mut().zip(events.segments()).for_each(|(step, (from, to, _))| *step = to - from);
        steps[count..].iter_mut().zip(earlier_starts).for_each(|(step, start)| *step = base - start);
        let in_microseconds = to_microseconds(steps);
        let step_width = match steps.iter().fold(0, |bits, step| bits | (step ^ (step >> 63))) {
            ..0x8000 => 2,
            0x8000..0x8000_0000 => 4,
            _ => 8,
        };
        let path_width = match shares.iter().fold(0, |bits, share| bits | share.path.0) {
            ..0x100 => 1,
            0x100..0x1_0000 => 2,
            _ => 4,
        };

        let place_bytes = place_bytes(count, shares.len());
        let mut bytes = vec![0; shares.len() * (4 + path_width) + place_bytes + steps.len() * step_width];
        let (times, rest) = bytes.split_at_mut(shares.len() * 4);
        let (paths, rest) = rest.split_at_mut(shares.len() * path_width);
        let (packed_places, packed_steps) = rest.split_at_mut(place_bytes);
        write(times, 4, shares.iter().map(|share| share.time.to_bits().into()));
        write(paths, path_width, shares.iter().map(|share| share.path.0.into()));
        if shares.len() <= FEW_SHARES {
            packed_places.iter_mut().zip(places.as_chunks().0).for_each(|(byte, [low, high])| *byte = low | high << 4);
        } else {
            packed_places.copy_from_slice(&places[..count]);
        }
        write(packed_steps, step_width, steps.iter().copied());
        Self {
            base,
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
        let count = self.paths(room).len();
        read::<4, _>(&self.bytes, &mut room.shares[..count], |share, bytes| share.time = LE::read_f32(bytes));
        &room.shares[..count]
    }

    /// The shares without their times.
    #[inline(always)]
    fn paths<'a>(&self, room: &'a mut Room) -> &'a [Share] {
        let shares = &mut room.shares[..self.share_count.into()];
        let paths = &self.bytes[shares.len() * 4..];
        match self.path_width {
            1 => read::<1, _>(paths, shares, |share, bytes| share.path.0 = bytes[0].into()),
            2 => read::<2, _>(paths, shares, |share, bytes| share.path.0 = LE::read_u16(bytes).into()),
            _ => read::<4, _>(paths, shares, |share, bytes| share.path.0 = LE::read_u32(bytes)),
        }
        shares
    }

    pub fn events<'a>(&self, room: &'a mut Room) -> &'a Events {
        let (count, share_count) = (usize::from(self.count), self.paths(room).len());
        let Room { events, shares, .. } = room;
        let rest = &self.bytes[share_count * usize::from(4 + self.path_width)..];
        let (places, steps) = rest.split_at(place_bytes(count, share_count));
        let path = |place: u8| shares[usize::from(place) % EVENTS].path.0;
        if share_count <= FEW_SHARES {
            let pairs = events.paths.as_chunks_mut().0;
            read::<1, _>(places, pairs, |pair, &[byte]| *pair = [path(byte & 0xf), path(byte >> 4)]);
        } else {
            read::<1, _>(places, &mut events.paths, |slot, &[place]| *slot = path(place));
        }
        let mut time = self.base;
        (events.times[0], events.count, events.leaves) = (time, count, self.leaves);
        self.read_steps(steps, &mut events.times[1..=count], |step| {
            time += step;
            time
        });
        events
    }

    /// Visits the intervals that end in this block, in the order in which they end.
    #[inline(always)]
    pub fn intervals(&self, room: &mut Room, mut visit: impl FnMut(TimeRange, PathId)) {
        self.events(room);
        let mut depth = self.stack_earlier_starts(&mut room.starts);
        for (index, (_, time, path)) in room.events.segments().enumerate() {
            if self.leaves >> index & 1 == 0 {
                room.starts[depth % (2 * EVENTS)] = time;
                depth += 1;
            } else {
                depth -= 1;
                visit(TimeRange::new(room.starts[depth % (2 * EVENTS)], time), path);
            }
        }
    }

    /// The outermost first. Returns how many there are.
    fn stack_earlier_starts(&self, stack: &mut [Nanos]) -> usize {
        let (count, share_count, width) = (self.count.into(), self.share_count.into(), usize::from(self.step_width));
        let before = share_count * usize::from(4 + self.path_width) + place_bytes(count, share_count) + count * width;
        let steps = &self.bytes[before..];
        let starts = &mut stack[..steps.len() >> width.trailing_zeros()];
        self.read_steps(steps, starts, |step| self.base - step);
        starts.reverse();
        starts.len()
    }

    #[inline(always)]
    fn read_steps(&self, steps: &[u8], times: &mut [Nanos], mut time: impl FnMut(Nanos) -> Nanos) {
        let unit = if self.in_microseconds { 1000 } else { 1 };
        match self.step_width {
            2 => read::<2, _>(steps, times, |slot, bytes| *slot = time(i64::from(LE::read_i16(bytes)) * unit)),
            4 => read::<4, _>(steps, times, |slot, bytes| *slot = time(i64::from(LE::read_i32(bytes)) * unit)),
            _ => read::<8, _>(steps, times, |slot, bytes| *slot = time(LE::read_i64(bytes) * unit)),
        }
    }
}

fn place_bytes(segments: usize, shares: usize) -> usize {
    if shares <= FEW_SHARES { segments.div_ceil(2) } else { segments }
}

/// Divides the steps by 1000 if that loses nothing.
fn to_microseconds(steps: &mut [Nanos]) -> bool {
    // A multiple of 1000 is divided exactly by a shift and a product with the inverse of 125, and any other
    // number then comes out huge. Engines do not turn wasm's 64-bit division into this by themselves.
    const INVERSE_OF_125: i64 = 0x1cac_0831_26e9_78d5;
    for done in 0..steps.len() {
        let quotient = (steps[done] >> 3).wrapping_mul(INVERSE_OF_125);
        if steps[done] & 7 != 0 || quotient.wrapping_add(1 << 53) as u64 >= 1 << 54 {
            steps[..done].iter_mut().for_each(|step| *step *= 1000);
            return false;
        }
        steps[done] = quotient;
    }
    true
}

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

/// Stops at the end of the shorter list.
#[inline(always)]
fn read<const WIDTH: usize, T>(bytes: &[u8], values: &mut [T], mut parse: impl FnMut(&mut T, &[u8; WIDTH])) {
    for (value, bytes) in values.iter_mut().zip(bytes.as_chunks::<WIDTH>().0) {
        parse(value, bytes);
    }
}
