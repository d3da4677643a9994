//! What all locations share while their events are read, and the sum of what was wrong with them.

use super::clock::Clock;
use super::communicators::Communicators;
use super::definitions::Definitions;
use super::facts::Facts;
use super::metrics::Metrics;
use super::places::Places;
use super::requests::Requests;
use rankline_trace::{Builder, ProcedureId};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

pub(super) struct Run<'a> {
    pub definitions: &'a Definitions,
    places: &'a Places,
    pub clock: Clock,
    pub communicators: Communicators<'a>,
    pub metrics: Metrics<'a>,
    pub requests: Requests,
    pub facts: Facts,
    /// By global region.
    pub procedures: FxHashMap<u32, ProcedureId>,
    pub nameless_regions: u64,
    pub unknown_peers: u64,
    pub samples: u64,
    pub not_shown: u64,
}

impl<'a> Run<'a> {
    pub fn new(definitions: &'a Definitions, places: &'a Places, clock: Clock, archive_bytes: u64) -> Self {
        Self {
            definitions,
            places,
            clock,
            communicators: Communicators::new(definitions, places, archive_bytes),
            metrics: Metrics::new(definitions),
            requests: Requests::default(),
            facts: Facts::default(),
            procedures: FxHashMap::default(),
            nameless_regions: 0,
            unknown_peers: 0,
            samples: 0,
            not_shown: 0,
        }
    }

    /// Returns the ticks of the run proper, if any stamp is wild.
    pub fn finish(self, builder: &mut Builder) -> Option<RangeInclusive<u64>> {
        builder.about.origin = self.clock.origin();
        self.places.describe(builder);
        if self.not_shown > 0 {
            let kinds = "such as thread, lock, task, one-sided and I/O events; the calls around them are shown";
            builder.property(None, "Events not shown", format!("{}, {kinds}", self.not_shown));
        }
        let problems = [
            (self.nameless_regions, "Regions that have no definition or no name, shown by their numbers"),
            (self.metrics.skipped, "Values of metrics that are badly defined, skipped"),
            (self.unknown_peers, "Sends and receives whose communicator or peer is not defined, left unmatched"),
            (self.requests.receives_without_probe, "Matched receives whose probe is not in the trace, skipped"),
            (
                self.requests.cancelled_sends,
                "Cancelled sends, which may take the receive of a later send with the same tag",
            ),
            (self.samples, "Call-stack samples, which are not shown"),
        ];
        problems
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .for_each(|(count, what)| builder.warn(format!("{what}: {count}")));
        self.clock.without_wild()
    }
}
