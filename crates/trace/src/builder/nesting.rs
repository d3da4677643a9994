//! Decides which interval lies in which, on one track.
//!
//! Enters and leaves that nest go straight into the index, in the file's order. Once a track is given a whole
//! interval, or a leave for a call that is not the innermost, it is *loose*: its intervals are collected and, at the
//! end, each becomes the child of the latest to start of those that wholly contain it.

use super::parts::Renumbering;
use super::stack::{OpenCall, Stack};
use super::strays::Strays;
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
    pub crossings: u64,
    /// Further such intervals, where one of the two is the tracer's own.
    pub tracer_crossings: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Whole {
    pub range: TimeRange,
    pub procedure: ProcedureId,
    pub note: Note,
}

#[derive(Debug)]
pub(super) struct Nesting {
    pub open: Stack,
    pub strays: Strays,
    writer: Writer,
    /// How many intervals the writer has been given.
    written: u32,
    /// The most calls that have been open at once.
    deepest: usize,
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
        Self {
            open: Stack::default(),
            strays: Strays::default(),
            writer: Writer::new(),
            written: 0,
            deepest: 0,
            notes: Vec::new(),
            unfinished: Vec::new(),
            loose: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn enter(&mut self, procedure: ProcedureId, start: Nanos, note: Note, forest: &mut Forest) {
        if self.open.depth() >= self.deepest {
            if self.deepest == limits::DEPTH {
                forest.exceeded = Some(Exceeded::Depth);
                return;
            }
            self.deepest += 1;
        }
        let mut path = PathId::ROOT;
        if self.loose.is_empty() {
            path = forest.paths.child(self.innermost_path(), procedure);
            self.writer.enter(start, path, &mut forest.scratch);
        }
        self.open.push(OpenCall { start, procedure, path, note });
    }

    /// Closes the open call at a level, and no other. An end before the start is moved up to it.
    #[inline(always)]
    pub fn leave(&mut self, level: usize, end: Nanos, forest: &mut Forest) {
        let nests = self.open.is_top(level) && self.loose.is_empty();
        let OpenCall { start, procedure, path, note } = self.open.remove(level);
        let range = TimeRange::new(start, end.max(start));
        if !nests {
            return self.add(Whole { range, procedure, note });
        }
        if self.written == limits::CALLS {
            forest.exceeded = Some(Exceeded::Calls);
            return;
        }
        if note != Note::default() {
            self.keep_note(Interval { index: self.written, range, path }, note);
        }
        self.writer.leave(range, self.innermost_path(), &mut forest.scratch);
        self.written += 1;
    }

    #[inline(never)]
    pub fn leave_innermost(&mut self, end: Nanos, forest: &mut Forest) {
        if let Some(level) = self.open.top() {
            self.leave(level, end, forest);
        }
    }

    /// Closes the open call at a level, and first all calls above it.
    #[inline(always)]
    pub fn unwind(&mut self, level: usize, end: Nanos, forest: &mut Forest) {
        while !self.open.is_top(level) {
            self.leave_innermost(end, forest);
        }
        self.leave(level, end, forest);
    }

    /// Closes every open call as unfinished.
    pub fn abandon(&mut self, end: Nanos, forest: &mut Forest) {
        while let Some(level) = self.open.top() {
            self.open.note_mut(level).unfinished = true;
            self.leave_innermost(end, forest);
        }
    }

    pub fn add(&mut self, interval: Whole) {
        self.loose.push(interval);
    }

    pub fn renumber(&mut self, ids: &Renumbering) {
        self.open.renumber(ids);
        self.strays = Strays::default();
        if let Some(paths) = &ids.paths {
            self.writer.renumber(paths);
        }
        for (_, note) in &mut self.notes {
            *note = ids.note(*note);
        }
        for interval in &mut self.unfinished {
            interval.path = ids.path(interval.path);
        }
        for whole in &mut self.loose {
            *whole =
                Whole { range: whole.range, procedure: ids.procedure(whole.procedure), note: ids.note(whole.note) };
        }
    }

    /// Adds the calls that another part has given the same track, up to `end`. If both have some, the track is loose.
    pub fn absorb(&mut self, mut other: Self, end: Nanos, forest: &mut Forest) {
        if self.deepest == 0 && self.loose.is_empty() {
            *self = other;
        } else {
            other.abandon(end, forest);
            self.loose.extend(other.into_wholes(forest));
        }
    }

    /// `is_tracers` says whether a procedure is the tracing tool's own.
    pub fn finish(self, forest: &mut Forest, is_tracers: &impl Fn(ProcedureId) -> bool) -> Nested {
        if !self.loose.is_empty() {
            return by_containment(self.into_wholes(forest), forest, is_tracers).finish(forest, is_tracers);
        }
        let calls = self.writer.finish(&mut forest.scratch);
        Nested { calls, depth: self.deepest as u32, notes: self.notes, unfinished: self.unfinished }
    }

    fn into_wholes(self, forest: &mut Forest) -> Vec<Whole> {
        let calls = self.writer.finish(&mut forest.scratch);
        let mut notes = self.notes.into_iter().peekable();
        let written = calls.intervals(TimeRange::ALL).map(|interval| Whole {
            range: interval.range,
            procedure: forest.paths.procedure(interval.path),
            note: notes.next_if(|&(index, _)| index == interval.index).map(|(_, note)| note).unwrap_or_default(),
        });
        let mut intervals = self.loose;
        intervals.splice(..0, written);
        intervals
    }

    #[inline(never)]
    fn keep_note(&mut self, interval: Interval, note: Note) {
        self.notes.push((interval.index, note));
        if note.unfinished {
            self.unfinished.push(interval);
        }
    }

    #[inline]
    fn innermost_path(&self) -> PathId {
        self.open.innermost().map_or(PathId::ROOT, |call| call.path)
    }
}

/// What an [outlet](super::Outlet) needs.
#[cfg(not(target_family = "wasm"))]
impl Nesting {
    pub fn is_loose(&self) -> bool {
        !self.loose.is_empty()
    }

    pub fn calls_to_take(&self) -> usize {
        if self.is_loose() { 0 } else { self.writer.sealed_count() }
    }

    /// Takes out most of the calls that have ended, unless they are known to need nesting anew.
    pub fn take_calls(&mut self, forest: &mut Forest) -> Calls {
        if self.calls_to_take() == 0 {
            return Calls::default();
        }
        self.notes.clear();
        self.writer.take_sealed(&mut forest.scratch)
    }

    /// Their indices also count the calls that have been taken out.
    pub fn unfinished(&self) -> &[Interval] {
        &self.unfinished
    }
}

pub(super) fn by_containment(
    mut intervals: Vec<Whole>,
    forest: &mut Forest,
    is_tracers: impl Fn(ProcedureId) -> bool,
) -> Nesting {
    // Of two equal intervals, the one that was given or left later is the outer. One of no length that lies at
    // the edge of another is its neighbour.
    intervals.reverse();
    intervals.sort_by_key(|Whole { range, .. }| (range.start, range.length() > 0, Reverse(range.end)));
    let mut nesting = Nesting::new();
    let mut around: Vec<Whole> = Vec::new();
    for interval in intervals {
        let mut crosses_program = false;
        let mut crosses_any = false;
        while let Some(earlier) = around.pop_if(|earlier| !contains(earlier.range, interval.range)) {
            if earlier.range.end > interval.range.start + ROUNDING {
                crosses_any = true;
                crosses_program |= !is_tracers(earlier.procedure) && !is_tracers(interval.procedure);
            }
            nesting.leave(around.len(), earlier.range.end, forest);
        }
        forest.crossings += u64::from(crosses_program);
        forest.tracer_crossings += u64::from(crosses_any && !crosses_program);
        nesting.enter(interval.procedure, interval.range.start, interval.note, forest);
        // Past the limit on depth, the call was not opened.
        if nesting.open.depth() > around.len() {
            around.push(interval);
        }
    }
    while let Some(earlier) = around.pop() {
        nesting.leave_innermost(earlier.range.end, forest);
    }
    nesting
}

/// `outer` starts no later than `inner`.
fn contains(outer: TimeRange, inner: TimeRange) -> bool {
    inner.end <= outer.end + ROUNDING && inner.start + ROUNDING < outer.end
}
