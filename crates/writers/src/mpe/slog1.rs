use super::{COLOURS, Drawable, Shape, drawables, text};
use crate::{Create, PROCEDURES, Script};
use std::io::{self, Write};

pub const FORWARD_ARROW: u16 = 10001;
pub const BACKWARD_ARROW: u16 = 10002;
const WHOLE: u8 = 3;
const BINS: usize = 512;

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, &Layout { minor_version: 9, ranks: script.ranks, records_a_frame: 1500 }, create("run.slog")?)
}

pub fn write_as(script: &Script, layout: &Layout, out: impl Write) -> io::Result<()> {
    let record = |Drawable { ends: [(start, node), (end, other)], shape }| match shape {
        Shape::State(procedure) => {
            Record { times: (start, end), ..Record::state(procedure as u16, WHOLE, node as u16) }
        }
        Shape::Arrow { .. } => Record {
            times: (start, end),
            other_node: Some(other as u16),
            ..Record::state(FORWARD_ARROW, WHOLE, node as u16)
        },
    };
    layout.write(out, || drawables(script).map(record))
}

/// As from MPE: one thread a node, whose number is the rank. Types are places in [`PROCEDURES`], and the two arrows.
pub struct Layout {
    pub minor_version: u32,
    pub ranks: u32,
    pub records_a_frame: usize,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub interval_type: u16,
    pub piece: u8,
    pub times: (f64, f64),
    pub node: u16,
    pub cpu: u8,
    pub other_node: Option<u16>,
}

impl Record {
    pub fn state(interval_type: u16, piece: u8, node: u16) -> Self {
        Self { interval_type, piece, times: (0.0, 0.0), node, cpu: 0, other_node: None }
    }
}

/// A frame's times, and the copies of the records that end after it: passing and outgoing.
struct Frame {
    times: (f64, f64),
    copies: [Vec<Record>; 2],
}

impl Layout {
    /// The records must come in order of their ends. They are gone through three times.
    pub fn write<I: Iterator<Item = Record>>(&self, mut out: impl Write, records: impl Fn() -> I) -> io::Result<()> {
        let mut frames: Vec<Frame> = Vec::new();
        for (index, Record { times: (start, end), .. }) in records().enumerate() {
            if index % self.records_a_frame == 0 {
                let start = frames.last().map_or(start, |before| before.times.1);
                frames.push(Frame { times: (start, end), copies: Default::default() });
            }
            frames[index / self.records_a_frame].times.1 = end;
        }
        let run = frames.first().zip(frames.last()).map_or((0.0, 0.0), |(first, last)| (first.times.0, last.times.1));
        let mut sets: Vec<_> = types().map(|(number, ..)| (number, vec![0_f64; BINS])).collect();
        for (index, record) in records().enumerate() {
            let earlier = frames[..index / self.records_a_frame].iter_mut().enumerate().rev();
            for (place, frame) in earlier.take_while(|(_, frame)| record.times.0 < frame.times.1) {
                frame.copies[usize::from(place == 0 || record.times.0 >= frame.times.0)].push(record);
            }
            let set = sets.iter_mut().find(|(number, _)| *number == record.interval_type);
            set.into_iter().for_each(|(_, bins)| add_to_bins(bins, run, record.times));
        }
        let most_copies = frames.iter().map(|frame| frame.copies[0].len() + frame.copies[1].len()).max().unwrap_or(0);
        let frame_bytes = 32 + 41 * (self.records_a_frame + most_copies);
        out.write_all(&self.head(&frames, frame_bytes))?;

        let mut records = records();
        for (place, Frame { times, copies: [passing, outgoing] }) in frames.into_iter().enumerate() {
            let ending = records.by_ref().take(self.records_a_frame);
            let (current, incoming): (Vec<_>, _) = ending.partition(|record| place == 0 || record.times.0 >= times.0);
            let sectors = [current, incoming, passing, outgoing].map(|records| {
                (records.len() as u32, records.iter().flat_map(|record| self.record(record)).collect::<Vec<u8>>())
            });
            let mut frame: Vec<u8> =
                sectors.iter().flat_map(|(count, bytes)| packed!(bytes.len() as u32, *count)).collect();
            sectors.iter().for_each(|(_, bytes)| frame.extend(bytes));
            frame.resize(frame_bytes, 0xee);
            out.write_all(&frame)?;
        }
        out.write_all(&packed!(sets.len() as u32, BINS as u32, run.0, run.1))?;
        for ((number, _, label, _), (_, bins)) in types().zip(sets) {
            out.write_all(
                &[packed!(0_u16, number, self.width() as u16), self.field(label, b'\n'), packed!(BINS as u32)].concat(),
            )?;
            bins.iter().try_for_each(|bin| out.write_all(&bin.to_be_bytes()))?;
        }
        out.flush()
    }

    /// All that comes before the frames.
    fn head(&self, frames: &[Frame], frame_bytes: usize) -> Vec<u8> {
        let mut threads = packed!(self.ranks);
        (0..self.ranks).for_each(|rank| threads.extend(packed!(rank as u16, 0, 0, 0, rank)));
        let (mut profile, mut definitions) = (packed!(types().count() as u32), packed!(types().count() as u32));
        for (number, class, label, colour) in types() {
            let type_text = number.to_string();
            let (old, new) = ([&type_text, class, label, colour], [&type_text, "3", class, label, colour, "0"]);
            let fields = if self.minor_version == 9 { &new[..] } else { &old };
            profile.extend(fields.iter().flat_map(|field| self.field(field, b'\t')).chain(*b"\n"));
            definitions.extend(packed!(number, WHOLE, 0_u16, 0_u16));
        }
        let (text_at, threads_at, slots) = (74_u64, 78_u64, frames.len() as u32 + 1);
        let profile_at = threads_at + threads.len() as u64;
        let definitions_at = profile_at + profile.len() as u64;
        let directory_at = definitions_at + definitions.len() as u64;
        let frame_at = |place: usize| directory_at + 20 + 24 * u64::from(slots) + place as u64 * frame_bytes as u64;
        let mut head = packed!(0, self.minor_version, frame_bytes as u32, 0, slots, 0_u16, 1_u16, 0_u16);
        head.extend(packed!(frame_at(frames.len()), text_at, profile_at, threads_at, definitions_at, directory_at, 0));
        head.extend([threads, profile, definitions, packed!(0_u64, 0_u64, frames.len() as u32)].concat());
        for (place, Frame { times, .. }) in frames.iter().enumerate() {
            head.extend(packed!(frame_at(place), times.0, times.1));
        }
        [head, packed!(0_u64, -1_f64, -1_f64)].concat()
    }

    fn record(&self, &Record { interval_type, piece, times, node, cpu, other_node }: &Record) -> Vec<u8> {
        let kind: u16 = if other_node.is_some() { 192 } else { 64 };
        let mut bytes = packed!(kind, interval_type, piece, times.0, times.1 - times.0, node, cpu, 0);
        bytes.extend(other_node.into_iter().flat_map(|node| packed!(node, 0_u8, 0)));
        bytes.resize(bytes.len() + if self.minor_version == 9 { 4 } else { 0 }, 0);
        [packed!(bytes.len() as u16 + 2), bytes].concat()
    }

    fn width(&self) -> usize {
        if self.minor_version == 9 { 35 } else { 21 }
    }

    fn field(&self, content: &str, last: u8) -> Vec<u8> {
        [text(content, self.width() - 1), vec![last]].concat()
    }
}

/// Number, class, label and colour.
fn types() -> impl Iterator<Item = (u16, &'static str, &'static str, &'static str)> {
    let states = (0..).zip(PROCEDURES).zip(COLOURS).map(|((number, name), colour)| (number, "state", name, colour));
    states.chain([
        (FORWARD_ARROW, "message", "forward arrow", "white"),
        (BACKWARD_ARROW, "message", "backward arrow", "grey"),
    ])
}

/// Time before the first bin counts in it.
fn add_to_bins(bins: &mut [f64], run: (f64, f64), times: (f64, f64)) {
    let [start, end] = [times.0, times.1].map(|time| (time - run.0) / (run.1 - run.0) * BINS as f64);
    for (place, bin) in bins.iter_mut().enumerate().take(end as usize + 1).skip(start as usize) {
        *bin += end.min(place as f64 + 1.0) - if place == 0 { start } else { start.max(place as f64) };
    }
}
