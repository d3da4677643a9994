//! SLOG version 1, as MPE writes it: each node has one thread, and its number is the rank.
//!
//! The sections follow each other in this order: header, preview text, thread table, display profile, record
//! definitions, frame directory, frames, statistics.

use super::bytes::{GARBAGE, UNUSED, packed, text};
use super::translation::{COLOURS, Drawable, Shape, drawables};
use crate::Create;
use crate::script::{PROCEDURES, Script};
use std::io::{self, Write};

// The interval types of arrows. Those of states are places in `PROCEDURES`.
pub const FORWARD_ARROW: u16 = 10001;
pub const BACKWARD_ARROW: u16 = 10002;

// The codes of a state's pieces.
pub const MIDDLE: u8 = 0;
pub const FIRST: u8 = 1;
pub const LAST: u8 = 2;
pub const WHOLE: u8 = 3;

// The kinds of record.
const FIXED_STATE: u16 = 64;
const FIXED_ARROW: u16 = 192;

const HEADER_BYTES: u64 = 74;
const DIRECTORY_HEAD_BYTES: u64 = 20;
const SLOT_BYTES: u64 = 24;
const FRAME_HEAD_BYTES: usize = 32;
const LONGEST_RECORD: usize = 41;
const BINS: usize = 512;

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, &Layout { minor_version: 9, ranks: script.ranks, records_a_frame: 1500 }, create("run.slog")?)
}

pub fn write_as(script: &Script, layout: &Layout, out: impl Write) -> io::Result<()> {
    layout.write(out, || drawables(script).map(Record::of))
}

pub struct Layout {
    /// 7 or 9.
    pub minor_version: u32,
    pub ranks: u32,
    pub records_a_frame: usize,
}

/// A stretch of time, in seconds.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub start: f64,
    pub end: f64,
}

#[derive(Clone, Copy)]
pub struct Record {
    pub interval_type: u16,
    pub piece: u8,
    pub span: Span,
    pub node: u16,
    pub cpu: u8,
    /// Only an arrow has this.
    pub other_node: Option<u16>,
}

impl Record {
    /// A state, or a piece of one, on node 0.
    pub fn state(interval_type: u16, piece: u8, span: Span) -> Self {
        Self { interval_type, piece, span, node: 0, cpu: 0, other_node: None }
    }

    fn of(Drawable { start, end, shape }: Drawable) -> Self {
        let span = Span { start: start.seconds, end: end.seconds };
        let node = start.rank as u16;
        match shape {
            Shape::State(procedure) => Self { node, ..Self::state(procedure as u16, WHOLE, span) },
            Shape::Arrow { .. } => {
                Self { node, other_node: Some(end.rank as u16), ..Self::state(FORWARD_ARROW, WHOLE, span) }
            }
        }
    }
}

struct IntervalType {
    number: u16,
    class: &'static str,
    label: &'static str,
    colour: &'static str,
}

fn interval_types() -> Vec<IntervalType> {
    let mut types = Vec::new();
    for (number, (label, colour)) in (0..).zip(PROCEDURES.into_iter().zip(COLOURS)) {
        types.push(IntervalType { number, class: "state", label, colour });
    }
    types.push(IntervalType { number: FORWARD_ARROW, class: "message", label: "forward arrow", colour: "white" });
    types.push(IntervalType { number: BACKWARD_ARROW, class: "message", label: "backward arrow", colour: "grey" });
    types
}

/// A frame, with its copies of the records that end after it.
struct Frame {
    span: Span,
    is_first: bool,
    /// These began before it.
    passing: Vec<Record>,
    /// These begin in it.
    outgoing: Vec<Record>,
}

impl Frame {
    /// Whether a record that touches the frame begins in it.
    fn holds_start_of(&self, record: &Record) -> bool {
        self.is_first || record.span.start >= self.span.start
    }
}

/// For each interval type, the mean number of its records that are in progress during each bin.
struct Statistics {
    run: Span,
    sets: Vec<Set>,
}

struct Set {
    interval_type: IntervalType,
    bins: Vec<f64>,
}

impl Statistics {
    fn new(frames: &[Frame]) -> Self {
        let ends = frames.first().zip(frames.last());
        Self {
            run: ends.map_or_else(Span::default, |(first, last)| Span { start: first.span.start, end: last.span.end }),
            sets: interval_types()
                .into_iter()
                .map(|interval_type| Set { interval_type, bins: vec![0.0; BINS] })
                .collect(),
        }
    }

    /// Time before the first bin counts in that bin.
    fn add(&mut self, record: &Record) {
        let Some(set) = self.sets.iter_mut().find(|set| set.interval_type.number == record.interval_type) else {
            return;
        };
        let in_bins = |time: f64| (time - self.run.start) / (self.run.end - self.run.start) * BINS as f64;
        let start = in_bins(record.span.start);
        let end = in_bins(record.span.end);
        for (place, bin) in set.bins.iter_mut().enumerate().take(end as usize + 1).skip(start as usize) {
            let start_in_bin = if place == 0 { start } else { start.max(place as f64) };
            *bin += end.min(place as f64 + 1.0) - start_in_bin;
        }
    }
}

impl Layout {
    /// The records must come in the order of their ends. They are gone through three times.
    pub fn write<I: Iterator<Item = Record>>(&self, mut out: impl Write, records: impl Fn() -> I) -> io::Result<()> {
        let mut frames = self.divide(records());
        let mut statistics = Statistics::new(&frames);
        for (index, record) in records().enumerate() {
            copy_into_earlier_frames(record, &mut frames[..index / self.records_a_frame]);
            statistics.add(&record);
        }
        let most_copies = frames.iter().map(|frame| frame.passing.len() + frame.outgoing.len()).max().unwrap_or(0);
        let frame_bytes = FRAME_HEAD_BYTES + LONGEST_RECORD * (self.records_a_frame + most_copies);
        out.write_all(&self.head(&frames, frame_bytes))?;
        let mut records = records();
        for frame in frames {
            let mut bytes = self.frame(frame, records.by_ref().take(self.records_a_frame));
            bytes.resize(frame_bytes, GARBAGE);
            out.write_all(&bytes)?;
        }
        out.write_all(&self.statistics(&statistics))?;
        out.flush()
    }

    /// A frame starts where the one before ends, and ends with its last record.
    fn divide(&self, records: impl Iterator<Item = Record>) -> Vec<Frame> {
        let mut frames: Vec<Frame> = Vec::new();
        for (index, record) in records.enumerate() {
            if index % self.records_a_frame == 0 {
                let start = frames.last().map_or(record.span.start, |before| before.span.end);
                let span = Span { start, ..record.span };
                frames.push(Frame { span, is_first: index == 0, passing: Vec::new(), outgoing: Vec::new() });
            }
            frames[index / self.records_a_frame].span.end = record.span.end;
        }
        frames
    }

    /// All that comes before the frames.
    fn head(&self, frames: &[Frame], frame_bytes: usize) -> Vec<u8> {
        let empty_text = packed!(0_u32);
        let threads = self.thread_table();
        let profile = self.display_profile();
        let definitions = record_definitions();
        // The original reader wants a spare slot.
        let slots = frames.len() as u32 + 1;

        let text_at = HEADER_BYTES;
        let threads_at = text_at + empty_text.len() as u64;
        let profile_at = threads_at + threads.len() as u64;
        let definitions_at = profile_at + profile.len() as u64;
        let directory_at = definitions_at + definitions.len() as u64;
        let frames_at = directory_at + DIRECTORY_HEAD_BYTES + SLOT_BYTES * u64::from(slots);
        let statistics_at = frames_at + frames.len() as u64 * frame_bytes as u64;

        let major_version = 0;
        let by_start_time = 0_u16;
        let by_end_time = 1_u16;
        let announces_states = 0_u16;
        let mut header = packed!(major_version, self.minor_version, frame_bytes as u32, UNUSED, slots);
        header.extend(packed!(by_start_time, by_end_time, announces_states));
        header.extend(packed!(statistics_at, text_at, profile_at, threads_at, definitions_at, directory_at));
        [header, empty_text, threads, profile, definitions, directory(frames, frames_at, frame_bytes)].concat()
    }

    fn thread_table(&self) -> Vec<u8> {
        let mut table = packed!(self.ranks);
        for rank in 0..self.ranks {
            let node = rank as u16;
            let thread = 0;
            table.extend(packed!(node, thread, UNUSED, UNUSED, rank));
        }
        table
    }

    fn display_profile(&self) -> Vec<u8> {
        const NO_ARGUMENT_LABELS: &str = "0";
        let types = interval_types();
        let mut profile = packed!(types.len() as u32);
        for IntervalType { number, class, label, colour } in types {
            let number = number.to_string();
            let piece = WHOLE.to_string();
            let fields: &[&str] = if self.is_extended() {
                &[&number, &piece, class, label, colour, NO_ARGUMENT_LABELS]
            } else {
                &[&number, class, label, colour]
            };
            profile.extend(fields.iter().flat_map(|field| self.field(field, b'\t')));
            profile.push(b'\n');
        }
        profile
    }

    /// The sizes of a frame's four sectors, and then their records.
    fn frame(&self, frame: Frame, ending_in_it: impl Iterator<Item = Record>) -> Vec<u8> {
        let (current, incoming): (Vec<Record>, Vec<Record>) =
            ending_in_it.partition(|record| frame.holds_start_of(record));
        let mut head = Vec::new();
        let mut body = Vec::new();
        for sector in [current, incoming, frame.passing, frame.outgoing] {
            let bytes: Vec<u8> = sector.iter().flat_map(|record| self.record(record)).collect();
            head.extend(packed!(bytes.len() as u32, sector.len() as u32));
            body.extend(bytes);
        }
        [head, body].concat()
    }

    fn record(&self, record: &Record) -> Vec<u8> {
        let Record { interval_type, piece, span, node, cpu, other_node } = *record;
        let kind = if other_node.is_some() { FIXED_ARROW } else { FIXED_STATE };
        let task = |node: u16, cpu: u8| {
            let thread = 0;
            packed!(node, cpu, thread)
        };
        let mut bytes = packed!(kind, interval_type, piece, span.start, span.end - span.start);
        bytes.extend(task(node, cpu));
        if let Some(other_node) = other_node {
            bytes.extend(task(other_node, 0));
        }
        if self.is_extended() {
            let unknown_address = 0_u32;
            bytes.extend(packed!(unknown_address));
        }
        let size = size_of::<u16>() + bytes.len();
        [packed!(size as u16), bytes].concat()
    }

    fn statistics(&self, Statistics { run, sets }: &Statistics) -> Vec<u8> {
        let mut bytes = packed!(sets.len() as u32, BINS as u32, run.start, run.end);
        for Set { interval_type, bins } in sets {
            let label = self.field(interval_type.label, b'\n');
            bytes.extend(packed!(0_u16, interval_type.number, label.len() as u16));
            bytes.extend(label);
            bytes.extend(packed!(BINS as u32));
            bytes.extend(bins.iter().flat_map(|bin| bin.to_be_bytes()));
        }
        bytes
    }

    /// Version 0.9 has wider texts, labels for arguments, and an address in each record.
    fn is_extended(&self) -> bool {
        self.minor_version == 9
    }

    /// A text of the profile or the statistics, with the byte that ends it.
    fn field(&self, content: &str, last: u8) -> Vec<u8> {
        let width = if self.is_extended() { 35 } else { 21 };
        [text(content, width - 1), vec![last]].concat()
    }
}

fn copy_into_earlier_frames(record: Record, earlier: &mut [Frame]) {
    for frame in earlier.iter_mut().rev().take_while(|frame| record.span.start < frame.span.end) {
        if frame.holds_start_of(&record) {
            frame.outgoing.push(record);
        } else {
            frame.passing.push(record);
        }
    }
}

fn record_definitions() -> Vec<u8> {
    let types = interval_types();
    let associations = 0_u16;
    let arguments = 0_u16;
    let mut definitions = packed!(types.len() as u32);
    for interval_type in types {
        definitions.extend(packed!(interval_type.number, WHOLE, associations, arguments));
    }
    definitions
}

fn directory(frames: &[Frame], frames_at: u64, frame_bytes: usize) -> Vec<u8> {
    let no_link = 0_u64;
    let spare_slot = packed!(0_u64, -1_f64, -1_f64);
    let mut directory = packed!(no_link, no_link, frames.len() as u32);
    for (offset, frame) in (frames_at..).step_by(frame_bytes).zip(frames) {
        directory.extend(packed!(offset, frame.span.start, frame.span.end));
    }
    [directory, spare_slot].concat()
}
