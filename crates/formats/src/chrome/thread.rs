//! What one file holds of one thread, with the file's own times.

use rankline_trace::{Builder, CounterId, DetailsId, Nanos, Note, ProcedureId, Renumbering, SyncEvent, TimeRange};
use std::cmp::Reverse;

#[derive(Clone, Copy)]
pub(super) struct Call {
    pub range: TimeRange,
    pub procedure: ProcedureId,
    pub note: Note,
}

/// A begin, which has a procedure, or an end.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub time: Nanos,
    pub procedure: Option<ProcedureId>,
    pub details: Option<DetailsId>,
}

pub(super) struct Instant {
    pub time: Nanos,
    /// Its place among the file's names of instants.
    pub name: usize,
    pub details: Option<DetailsId>,
}

pub(super) struct Sample {
    pub time: Nanos,
    pub counter: CounterId,
    pub value: f64,
}

/// The start of a launch or of the work that it launches. Both have the same number.
#[derive(Clone, Copy)]
pub(super) struct Correlated {
    pub time: Nanos,
    pub number: u64,
}

#[derive(Default)]
pub(super) struct Thread {
    pub pid: String,
    pub tid: String,
    pub name: Option<String>,
    pub sort_index: Option<i64>,
    /// From its first event to its last. A thread with none makes no track.
    pub extent: Option<TimeRange>,
    pub is_stream: bool,
    /// A library runs it for the program's threads.
    pub is_helper: bool,
    pub has_steps: bool,
    /// It is a row of asynchronous events.
    pub is_lane: bool,

    /// The complete events, in the file's order.
    pub calls: Vec<Call>,
    /// The copies of annotations on a stream, which lie around a kernel of the same length.
    pub annotations: Vec<Call>,
    pub edges: Vec<Edge>,
    pub instants: Vec<Instant>,
    pub samples: Vec<Sample>,
    /// The launches of a thread, or the work of a stream.
    pub correlated: Vec<Correlated>,
    pub records: Vec<(Nanos, SyncEvent)>,
}

impl Thread {
    pub fn include(&mut self, range: TimeRange) {
        self.extent = Some(self.extent.map_or(range, |extent| extent.union(range)));
    }

    pub fn renumber(&mut self, ids: &Renumbering) {
        for call in self.calls.iter_mut().chain(&mut self.annotations) {
            call.procedure = ids.procedure(call.procedure);
            call.note = ids.note(call.note);
        }
        for edge in &mut self.edges {
            edge.procedure = edge.procedure.map(|procedure| ids.procedure(procedure));
            edge.details = ids.details(edge.details);
        }
        for instant in &mut self.instants {
            instant.details = ids.details(instant.details);
        }
        for sample in &mut self.samples {
            sample.counter = ids.counter(sample.counter);
        }
    }

    /// Puts all its intervals into `calls`, so that of two with the same times the outer comes later.
    /// Returns how many ends closed nothing.
    pub fn gather_calls(&mut self, builder: &mut Builder) -> u64 {
        if self.has_callers_first() {
            self.calls.reverse();
        }
        self.annotations.sort_by_key(|call| Reverse(call.range.start));
        self.calls.append(&mut self.annotations);
        self.pair_edges(builder)
    }

    /// Some tools write a call when it starts and others when it ends, which neighbours in the file give away.
    fn has_callers_first(&self) -> bool {
        let mut votes = 0_i64;
        for pair in self.calls.windows(2) {
            votes += i64::from(pair[0].range.encloses(pair[1].range));
            votes -= i64::from(pair[1].range.encloses(pair[0].range));
        }
        votes >= 0
    }

    fn pair_edges(&mut self, builder: &mut Builder) -> u64 {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_by_key(|edge| edge.time);
        let mut open: Vec<Call> = Vec::new();
        let mut strays = 0;
        for edge in edges {
            if let Some(call) = edge.opened() {
                self.include(call.range);
                open.push(call);
            } else if let Some(call) = open.pop() {
                let call = edge.close(call, builder);
                self.include(call.range);
                self.calls.push(call);
            } else {
                strays += 1;
            }
        }
        let end = self.extent.unwrap_or_default().end;
        self.calls.extend(open.into_iter().rev().map(|call| call.unfinished_at(end)));
        strays
    }
}

impl Edge {
    /// The call that a begin opens, which has no length yet.
    pub fn opened(self) -> Option<Call> {
        let note = Note { details: self.details, ..Note::default() };
        Some(Call { range: TimeRange::new(self.time, self.time), procedure: self.procedure?, note })
    }

    pub fn close(self, mut call: Call, builder: &mut Builder) -> Call {
        call.range.end = self.time.max(call.range.start);
        call.note.details = builder.joined_details(call.note.details, self.details);
        call
    }
}

impl Call {
    pub fn unfinished_at(mut self, end: Nanos) -> Self {
        self.range.end = end.max(self.range.start);
        self.note.unfinished = true;
        self
    }
}
