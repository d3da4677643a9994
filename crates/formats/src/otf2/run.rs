//! What the locations of one part of a run share while their events are read, and the sum of what was wrong with them.

use super::clock::Clock;
use super::communicators::Communicators;
use super::definitions::Definitions;
use super::metrics::Metrics;
use super::places::Places;
use super::regions::Regions;
use super::requests::Requests;
use rankline_trace::Builder;
use rustc_hash::FxHashSet;

pub(super) struct Run<'a> {
    pub definitions: &'a Definitions,
    pub clock: Clock,
    pub regions: Regions<'a>,
    pub communicators: Communicators<'a>,
    pub metrics: Metrics<'a>,
    pub requests: Requests,
    pub counts: Counts,
}

/// How often something happened that the user is told of. [`Run::report`] says what each is.
#[derive(Default)]
pub(super) struct Counts {
    pub unknown_peers: u64,
    pub renamed_leaves: u64,
    pub doubtful_leaves: u64,
    pub resumed_calls: u64,
    pub moved_calls: u64,
    pub estimated_calls: u64,
    pub ignored_samples: u64,
    pub events_not_shown: u64,
}

impl<'a> Run<'a> {
    pub fn new(definitions: &'a Definitions, places: &'a Places, clock: Clock) -> Self {
        Self {
            definitions,
            clock,
            regions: Regions::new(definitions),
            communicators: Communicators::new(definitions, places),
            metrics: Metrics::new(definitions),
            requests: Requests::default(),
            counts: Counts::default(),
        }
    }

    /// Adds what another part has found wrong.
    pub fn absorb(&mut self, part: Self) {
        self.clock.absorb(part.clock);
        self.regions.nameless.extend(part.regions.nameless);
        self.metrics.skipped += part.metrics.skipped;
        self.requests.receives_without_probe += part.requests.receives_without_probe;
        self.requests.cancelled_sends += part.requests.cancelled_sends;
        self.counts.unknown_peers += part.counts.unknown_peers;
        self.counts.renamed_leaves += part.counts.renamed_leaves;
        self.counts.doubtful_leaves += part.counts.doubtful_leaves;
        self.counts.resumed_calls += part.counts.resumed_calls;
        self.counts.moved_calls += part.counts.moved_calls;
        self.counts.estimated_calls += part.counts.estimated_calls;
        self.counts.ignored_samples += part.counts.ignored_samples;
        self.counts.events_not_shown += part.counts.events_not_shown;
    }

    pub fn report(&self, builder: &mut Builder) {
        let nameless = self.regions.nameless.iter().collect::<FxHashSet<_>>().len() as u64;
        let counts = &self.counts;
        let warnings = [
            (nameless, "Regions that have no definition or no name, shown by their numbers"),
            (self.metrics.skipped, "Values of metrics that are badly defined, skipped"),
            (counts.unknown_peers, "Sends and receives whose communicator or peer is not defined, left unmatched"),
            (self.requests.receives_without_probe, "Matched receives whose probe is not in the trace, skipped"),
            (counts.doubtful_leaves, "Calls with no end of their own, taken to end where a call with no start does"),
            (
                counts.moved_calls,
                "Calls of tasks that moved between threads, whose time may partly count for their callers",
            ),
            (
                counts.estimated_calls,
                "Calls estimated from samples of the call stack, so their times and counts are not exact",
            ),
        ];
        for (count, what) in warnings.into_iter().filter(|&(count, _)| count > 0) {
            builder.warn(format!("{what}: {count}"));
        }
        let remarks = [
            (self.requests.cancelled_sends, "Sends that were cancelled, and so are no messages"),
            (counts.renamed_leaves, "Calls left under another name than they were entered, shown by the first"),
            (counts.resumed_calls, "Calls of tasks that were suspended and resumed, each stretch counted as a call"),
            (counts.ignored_samples, "Samples of the call stack within calls that were recorded exactly, not shown"),
            (counts.events_not_shown, "Events that are not shown, such as one-sided transfers and file access"),
        ];
        for (count, what) in remarks.into_iter().filter(|&(count, _)| count > 0) {
            builder.remark(format!("{what}: {count}"));
        }
    }
}
