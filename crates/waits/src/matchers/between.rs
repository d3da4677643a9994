//! The second sweep over a track's calls between processes, which turns what they need into [`Need`]s.

use super::calls::{Call, completes_requests};
use super::collectives::{CollectiveMatcher, collective_pattern};
use super::found::{Assumption, Found};
use super::messages::{MessageMatcher, Partners};
use super::pairing::Share;
use super::requests::Requests;
use crate::graph::{ArrivalId, Arrivals, Moment, Need};
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, Operation, PathId, TimeRange};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Tests or probes that follow each other with no work in between, none of which has found anything.
#[derive(Clone, Copy)]
struct PollingLoop {
    start: Nanos,
    path: PathId,
    polls: u32,
}

/// A non-blocking collective that has not been completed. They are ordered by the time at which they can be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Started {
    due: Nanos,
    arrival: u32,
    is_recorded: bool,
}

pub struct TrackSweep<'a> {
    messages: &'a MessageMatcher<'a>,
    collectives: &'a CollectiveMatcher<'a>,
    arrivals: &'a Arrivals,
    requests: Requests,
    collective_calls: usize,
    started: BinaryHeap<Reverse<Started>>,
    polling: Option<PollingLoop>,
    /// These two belong to the present call.
    partners: Partners,
    groups: Vec<ArrivalId>,
}

impl<'a> TrackSweep<'a> {
    pub fn new(
        messages: &'a MessageMatcher<'a>,
        collectives: &'a CollectiveMatcher<'a>,
        arrivals: &'a Arrivals,
    ) -> Self {
        Self {
            messages,
            collectives,
            arrivals,
            requests: Requests::default(),
            collective_calls: 0,
            started: BinaryHeap::new(),
            polling: None,
            partners: Partners::default(),
            groups: Vec::new(),
        }
    }

    pub fn visit(&mut self, call: &Call<'_>, found: &mut Found) {
        self.partners.clear();
        self.groups.clear();
        self.messages.add_partners(call, &mut self.requests, &mut self.partners, found);
        self.add_collectives(call, found);
        if matches!(call.operation, Operation::Test | Operation::TestProbe) && !self.partners.is_explained {
            return self.note_failed_poll(call, found);
        }
        found.assume(Assumption::UnrecordedPartner, u64::from(self.partners.is_inferred));
        // One test before a receive is a look, and not yet a loop.
        let polling = self.polling.take().filter(|polling| polling.polls > 1 || polling.path == call.path);
        if let Some(polling) = polling {
            found.assume(Assumption::Polling, 1);
            self.emit(call, TimeRange::new(polling.start, call.range.start), polling.path, found);
        }
        self.emit(call, call.range, call.path, found);
    }

    fn add_collectives(&mut self, call: &Call<'_>, found: &mut Found) {
        if let Some((_, is_blocking)) = collective_pattern(call.operation) {
            let part = self.collectives.part(call, self.collective_calls);
            self.collective_calls += 1;
            self.partners.is_explained |= part.share != Share::Unknown;
            match part.share {
                Share::Arrival(id) if is_blocking => self.groups.push(id),
                Share::Arrival(id) => {
                    let due = part.completed.unwrap_or(self.arrivals.get(id.0 as usize).time);
                    self.started.push(Reverse(Started { due, arrival: id.0, is_recorded: part.completed.is_some() }));
                }
                Share::Unknown | Share::Nothing => {}
            }
        }
        while completes_requests(call.operation)
            && let Some(&Reverse(started)) = self.started.peek()
            && started.due <= call.range.end
        {
            self.started.pop();
            self.groups.push(ArrivalId(started.arrival));
            self.partners.is_explained = true;
            found.assume(Assumption::CollectiveCompletion, u64::from(!started.is_recorded));
        }
    }

    fn note_failed_poll(&mut self, call: &Call<'_>, found: &mut Found) {
        let polling = self.polling.get_or_insert(PollingLoop { start: call.range.start, path: call.path, polls: 0 });
        polling.polls += 1;
        let goes_on = call.next.is_some_and(|next| {
            use Operation::{PostReceive, Probe, Receive, Test, TestProbe, Wait};
            matches!(next.operation, Test | TestProbe | Receive | Probe | Wait | PostReceive)
        });
        if !goes_on && let Some(polling) = self.polling.take().filter(|polling| polling.polls > 1) {
            found.leave_unclassified(call.track, TimeRange::new(polling.start, call.range.end), polling.path);
        }
    }

    /// Gives a stretch all that the present call needs, or leaves it unclassified.
    fn emit(&self, call: &Call<'_>, stretch: TimeRange, path: PathId, found: &mut Found) {
        let mut has_waited = false;
        let mut add = |need: Need| {
            has_waited |= need.awaited.time > stretch.start && need.awaited.track != call.track;
            found.need(call.track, need);
        };
        for &(kind, awaited) in &self.partners.awaited {
            add(Need::new(kind, stretch, path, awaited));
        }
        for &id in &self.groups {
            let last = self.arrivals.get(id.0 as usize);
            let need = Need::new(WaitKind::Collective, stretch, path, Moment::new(last.track, last.time));
            add(Need { group: Some(id).filter(|&id| self.arrivals.up_to(id).len() > 1), ..need });
        }
        let is_explained = self.partners.is_explained && !self.partners.has_unknown;
        let may_block = stretch != call.range || is_matched_here(call.operation);
        if may_block && !has_waited && !is_explained {
            found.leave_unclassified(call.track, stretch, path);
        }
    }
}

/// Whether a call may block, and has no other matcher.
fn is_matched_here(operation: Operation) -> bool {
    use Operation::{Collective, Finalise, Initialise, Probe, Receive, Send, SendReceive, SynchronousSend, Wait};
    matches!(
        operation,
        Send | SynchronousSend | Receive | SendReceive | Probe | Wait | Collective(_) | Initialise | Finalise
    )
}
