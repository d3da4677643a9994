//! Partners that the trace does not name, inferred from order and time.
//!
//! EZTrace never says which message a non-blocking receive got, and records nothing within `MPI_Sendrecv`. A call that
//! blocks is then taken to be released by the last thing that could release it before it ends.

use super::calls::Call;
use crate::graph::Moment;
use rankline_trace::{Operation, SyncEvent, Trace};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Unrecorded {
    /// By process, the postings of the receives that the file does not describe.
    postings: FxHashMap<u32, Vec<Moment>>,
    /// By such a process, the starts of the sends to it that have no receive.
    sends: FxHashMap<u32, Vec<Moment>>,
    /// The starts of the exchanges that hold no record at all.
    exchanges: Vec<Moment>,
}

/// The calls of one track that may release others.
#[derive(Default)]
pub struct Candidates {
    /// Each with the process that it goes to.
    sends: Vec<(u32, Moment)>,
    exchanges: Vec<Moment>,
}

impl Unrecorded {
    pub fn new(trace: &Trace) -> Self {
        let mut unrecorded = Self::default();
        for (id, track) in trace.track_ids().zip(&trace.tracks) {
            for record in track.synchronisation.iter().filter(|record| record.event == SyncEvent::UnrecordedReceive) {
                unrecorded.postings.entry(track.key.process).or_default().push(Moment::new(id, record.time));
            }
        }
        unrecorded
    }

    /// The first sweep.
    pub fn note(&self, call: &Call<'_>, candidates: &mut Candidates) {
        let start = Moment::new(call.track, call.range.start);
        for send in call.sends.iter().filter(|send| send.message.is_none()) {
            if self.postings.contains_key(&send.channel.to) {
                candidates.sends.push((send.channel.to, start));
            }
        }
        if is_blank_exchange(call) {
            candidates.exchanges.push(start);
        }
    }

    /// Between the sweeps.
    pub fn prepare(&mut self, tracks: impl Iterator<Item = Candidates>) {
        for Candidates { sends, exchanges } in tracks {
            for (process, start) in sends {
                self.sends.entry(process).or_default().push(start);
            }
            self.exchanges.extend(exchanges);
        }
        for moments in self.postings.values_mut().chain(self.sends.values_mut()).chain([&mut self.exchanges]) {
            moments.sort_unstable();
        }
    }

    /// The send that a call of this process is taken to receive.
    pub fn sender(&self, process: u32, call: &Call<'_>) -> Option<Moment> {
        if is_blank_exchange(call) {
            return Moment::last_by(&self.exchanges, call.range.end);
        }
        let sends = self.sends.get(&process)?;
        let last = Moment::last_by(sends, call.range.end)?;
        if last.time >= call.range.start {
            return Some(last);
        }
        // A sender may be steps ahead, but the process cannot have received more than it has posted.
        let posted = self.postings.get(&process)?.partition_point(|posting| posting.time <= call.range.end);
        Some(sends.get(posted.checked_sub(1)?).map_or(last, |&due| due.min(last)))
    }

    /// The receive on a process that a blocking send to it is taken to need.
    pub fn posting(&self, process: u32, call: &Call<'_>) -> Option<Moment> {
        Moment::last_by(self.postings.get(&process)?, call.range.end)
    }
}

fn is_blank_exchange(call: &Call<'_>) -> bool {
    call.operation == Operation::SendReceive && call.sends.is_empty() && call.receives.is_empty()
}
