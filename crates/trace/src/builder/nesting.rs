//! Decides which interval lies in which, on one track.
//!
//! Enters and leaves that nest go straight into the index, in the file's order. Once a track is given a whole
//! interval, or a leave for a call that is not the innermost, it is *loose*: its intervals are collected and, at the
//! end, each becomes the child of the latest to start of those that wholly contain it.

use crate::calls::{Scratch, Writer};
use crate::limits::{self, Exceeded};
use crate::{CallPaths, Calls, Interval, Nanos, Note, PathId, ProcedureId, TimeRange};
use std::cmp::Reverse;

/// An end that is a sum of floating-point times may pass its parent's by this much.
const ROUNDING: Nanos = 1;

/// What the tracks of one trace share.
#[derive(Debug, Default)]
pub(super) struct Forest {
    pub paths: CallPaths,
    pub scratch: Scratch,
    pub exceeded: Option<Exceeded>,
    /// Intervals that overlap a neighbour without lying in it.
    pub crossing: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Whole {
    pub range: TimeRange,
    pub procedure: ProcedureId,
    pub note: Note,
}

#[derive(Clone, Copy, Debug)]
struct Open {
    start: Nanos,
    procedure: ProcedureId,
    path: PathId,
    note: Note,
}

#[derive(Debug)]
pub(super) struct Nesting {
    open: Vec<Open>,
    writer: Writer,
    written: u32,
    depth: usize,
    notes: Vec<(u32, Note)>,
    unfinished: Vec<Interval>,
    loose: Vec<Whole>,
}

pub(super) struct Nested {
    pub calls: Calls,
    pub depth: u32,
    pub notes: Vec<(u32, Note)>,
    pub unfinished: Vec<Interval>,
}

impl Nesting {
    pub fn new() -> Self {
        let (open, notes, unfinished, loose) = Default::default();
        Self { open, writer: Writer::new(), written: 0, depth: 0, notes, unfinished, loose }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The level of the innermost open call of a procedure.
    #[inline]
    pub fn find(&self, procedure: ProcedureId) -> Option<usize> {
        self.open.iter().rposition(|open| open.procedure == procedure)
    }

    pub fn note_mut(&mut self, level: usize) -> &mut Note {
        &mut self.open[level].note
    }

    #[inline(always)]
    pub fn enter(&mut self, procedure: ProcedureId, start: Nanos, note: Note, forest: &mut Forest) {
        if self.open.len() >= self.depth {
            if self.depth == limits::DEPTH {
                forest.exceeded = Some(Exceeded::Depth);
                return;
            }
            self.depth += 1;
        }
        let mut path = PathId::ROOT;
        if self.loose.is_empty() {
            path = forest.paths.child(self.innermost_path(), procedure);
            self.writer.enter(start, path, &mut forest.scratch);
        }
        self.open.push(Open { start, procedure, path, note });
    }

    /// Closes the open call at a level, and no other. An end before the start is moved up to it.
    #[inline(always)]
    pub fn leave(&mut self, level: usize, end: Nanos, forest: &mut Forest) {
        let open = &self.open[level];
        let range = TimeRange::new(open.start, end.max(open.start));
        if level + 1 < self.open.len() || !self.loose.is_empty() {
            return self.leave_loosely(level, range);
        }
        if open.note != Note::default() {
            self.keep_note(level, range);
        }
        self.open.truncate(level);
        self.writer.leave(range, self.innermost_path(), &mut forest.scratch);
        self.written += 1;
    }

    #[inline(never)]
    fn leave_loosely(&mut self, level: usize, range: TimeRange) {
        let Open { procedure, note, .. } = self.open.remove(level);
        self.add(Whole { range, procedure, note });
    }

    #[inline(never)]
    fn keep_note(&mut self, level: usize, range: TimeRange) {
        let Open { path, note, .. } = self.open[level];
        self.notes.push((self.written, note));
        if note.unfinished {
            self.unfinished.push(Interval { index: self.written, range, path });
        }
    }

    pub fn add(&mut self, interval: Whole) {
        self.loose.push(interval);
    }

    /// Closes every open call as unfinished.
    pub fn abandon(&mut self, end: Nanos, forest: &mut Forest) {
        for level in (0..self.open.len()).rev() {
            self.open[level].note.unfinished = true;
            self.leave(level, end, forest);
        }
    }

    #[inline]
    fn innermost_path(&self) -> PathId {
        self.open.last().map_or(PathId::ROOT, |open| open.path)
    }

    pub fn finish(self, forest: &mut Forest) -> Nested {
        let calls = self.writer.finish(&mut forest.scratch);
        if self.loose.is_empty() {
            return Nested { calls, depth: self.depth as u32, notes: self.notes, unfinished: self.unfinished };
        }
        let mut notes = self.notes.into_iter().peekable();
        let written = calls.intervals(TimeRange::ALL).map(|interval| Whole {
            range: interval.range,
            procedure: forest.paths.procedure(interval.path),
            note: notes.next_if(|&(index, _)| index == interval.index).unwrap_or_default().1,
        });
        let mut intervals = self.loose;
        intervals.splice(..0, written);
        by_containment(intervals, forest).finish(forest)
    }
}

fn by_containment(mut intervals: Vec<Whole>, forest: &mut Forest) -> Nesting {
    // Of two equal intervals, the one that was given or left later is the outer. One of no length that lies at
    // the edge of another is its neighbour.
    intervals.reverse();
    intervals.sort_by_key(|Whole { range, .. }| (range.start, range.length() > 0, Reverse(range.end)));
    let (mut nesting, mut ends) = (Nesting::new(), Vec::<Nanos>::new());
    for Whole { range, procedure, note } in intervals {
        let mut crosses = false;
        while let Some(end) = ends.pop_if(|end| *end + ROUNDING < range.end || *end <= range.start + ROUNDING) {
            crosses |= end > range.start + ROUNDING;
            nesting.leave(ends.len(), end, forest);
        }
        forest.crossing += u64::from(crosses);
        nesting.enter(procedure, range.start, note, forest);
        if nesting.depth() > ends.len() {
            ends.push(range.end);
        }
    }
    while let Some(end) = ends.pop() {
        nesting.leave(ends.len(), end, forest);
    }
    nesting
}
