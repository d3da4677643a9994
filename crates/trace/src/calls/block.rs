//! Up to 64 events in as few bytes as their largest step and path need: three an event is usual.

use crate::{Nanos, PathId, TimeRange};
use byteorder::{ByteOrder, LittleEndian as LE};

pub(super) const EVENTS: usize = 64;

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

/// `bytes` holds the steps of time, the paths, and then the starts of the intervals that began in earlier blocks.
#[derive(Debug)]
pub(super) struct Block {
    pub base: Nanos,
    leaves: u64,
    bytes: Box<[u8]>,
    first_path: u32,
    count: u8,
    step_width: u8,
    path_width: u8,
    in_microseconds: bool,
}

impl Block {
    pub fn pack(events: &Events, earlier_starts: &[Nanos]) -> Self {
        let (count, base) = (events.count, events.times[0]);
        let mut steps = [0; EVENTS];
        let steps = &mut steps[..count];
        steps.iter_mut().zip(events.segments()).for_each(|(step, (from, to, _))| *step = to - from);
        let in_microseconds = to_microseconds(steps);
        let step_width = match steps.iter().fold(0, |bits, step| bits | (step ^ (step >> 63))) {
            ..0x8000 => 2,
            0x8000..0x8000_0000 => 4,
            _ => 8,
        };
        let paths = &events.paths[1..=count];
        let path_width = match paths.iter().fold(0, |bits, path| bits | path) {
            ..0x100 => 1,
            0x100..0x1_0000 => 2,
            _ => 4,
        };

        let mut bytes = vec![0; count * (step_width + path_width) + earlier_starts.len() * 8].into_boxed_slice();
        let (step_bytes, rest) = bytes.split_at_mut(count * step_width);
        let (path_bytes, start_bytes) = rest.split_at_mut(count * path_width);
        write(step_bytes, step_width, steps.iter().copied());
        write(path_bytes, path_width, paths.iter().map(|&path| path.into()));
        write(start_bytes, 8, earlier_starts.iter().map(|start| start - base));
        Self {
            base,
            leaves: events.leaves,
            bytes,
            first_path: events.paths[0],
            count: count as u8,
            step_width: step_width as u8,
            path_width: path_width as u8,
            in_microseconds,
        }
    }

    /// Returns the bytes of the earlier starts.
    #[inline]
    pub fn unpack(&self, events: &mut Events) -> &[u8] {
        let count = usize::from(self.count);
        let (steps, rest) = self.bytes.split_at(count * usize::from(self.step_width));
        let (paths, earlier_starts) = rest.split_at(count * usize::from(self.path_width));
        (events.times[0], events.paths[0], events.count, events.leaves) =
            (self.base, self.first_path, count, self.leaves);

        let (mut time, unit) = (self.base, if self.in_microseconds { 1000 } else { 1 });
        let mut advance = |step: i64| {
            time += step * unit;
            time
        };
        match self.step_width {
            2 => read::<2, _>(steps, &mut events.times[1..], |bytes| advance(LE::read_i16(bytes).into())),
            4 => read::<4, _>(steps, &mut events.times[1..], |bytes| advance(LE::read_i32(bytes).into())),
            _ => read::<8, _>(steps, &mut events.times[1..], |bytes| advance(LE::read_i64(bytes))),
        }
        match self.path_width {
            1 => read::<1, _>(paths, &mut events.paths[1..], |bytes| bytes[0].into()),
            2 => read::<2, _>(paths, &mut events.paths[1..], |bytes| LE::read_u16(bytes).into()),
            _ => read::<4, _>(paths, &mut events.paths[1..], |bytes| LE::read_u32(bytes)),
        }
        earlier_starts
    }

    /// Visits the intervals that end in this block, in the order in which they end.
    #[inline(always)]
    pub fn intervals(&self, events: &mut Events, mut visit: impl FnMut(TimeRange, PathId)) {
        let mut earlier_starts = self.unpack(events).chunks_exact(8).map(|bytes| self.base + LE::read_i64(bytes));
        let (mut open, mut depth) = ([0; EVENTS], 0);
        for (index, (_, time, path)) in events.segments().enumerate() {
            if self.leaves >> index & 1 == 0 {
                open[depth] = time;
                depth += 1;
            } else if depth > 0 {
                depth -= 1;
                visit(TimeRange::new(open[depth], time), path);
            } else if let Some(start) = earlier_starts.next() {
                visit(TimeRange::new(start, time), path);
            }
        }
    }
}

/// Divides the steps by 1000 if that loses nothing.
fn to_microseconds(steps: &mut [Nanos]) -> bool {
    // A multiple of 1000 is divided exactly by a shift and a product with the inverse of 125, and any other
    // number then comes out huge. Engines do not turn wasm's 64-bit division into this by themselves.
    const INVERSE_OF_125: i64 = 0x1cac_0831_26e9_78d5;
    let quotient = |step: Nanos| (step >> 3).wrapping_mul(INVERSE_OF_125);
    let exact = steps.iter().all(|&step| step & 7 == 0 && quotient(step).unsigned_abs() < 1 << 53);
    if exact {
        steps.iter_mut().for_each(|step| *step = quotient(*step));
    }
    exact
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

#[inline]
fn read<const WIDTH: usize, T>(bytes: &[u8], values: &mut [T], mut parse: impl FnMut(&[u8; WIDTH]) -> T) {
    for (value, bytes) in values.iter_mut().zip(bytes.as_chunks::<WIDTH>().0) {
        *value = parse(bytes);
    }
}
