//! The orders that a trace must keep, and how far its clocks break them.

use crate::graph::Moment;
use crate::matchers::{Member, Pairing, Series, Survey};
use rankline_trace::{ClockCorrection, Nanos, Pace, Pattern, TimeRange, Trace, TrackId};

/// Calls with no communicator whose times disagree say something about the clocks only if there are this many.
const DOUBTFUL_OPERATIONS: usize = 5;

/// One moment cannot come after another.
#[derive(Clone, Copy)]
pub struct Order {
    pub before: Moment,
    pub after: Moment,
}

/// A correction for each process, by its place among the ranks.
pub type Corrections = [ClockCorrection];

/// How far some clocks break the orders.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disagreement {
    pub orders: u64,
    pub broken: u64,
    /// By how much they are broken, in all.
    pub time: f64,
}

pub struct Evidence<'a> {
    trace: &'a Trace,
    survey: &'a Survey<'a>,
    /// Every process that has a track, rising.
    pub ranks: Vec<u32>,
    /// By track, the place of its process in `ranks`.
    places: Vec<usize>,
    /// Whether calls that lack a communicator count even though their times disagree. They may be on several.
    pub trusts_doubtful: bool,
}

impl<'a> Evidence<'a> {
    pub fn new(trace: &'a Trace, survey: &'a Survey<'a>) -> Self {
        let mut ranks: Vec<u32> = trace.tracks.iter().map(|track| track.place.process).collect();
        ranks.sort_unstable();
        ranks.dedup();
        let places =
            trace.tracks.iter().map(|track| ranks.partition_point(|&rank| rank < track.place.process)).collect();
        Self { trace, survey, ranks, places, trusts_doubtful: false }
    }

    pub fn span(&self) -> Nanos {
        self.trace.span
    }

    pub fn place(&self, track: TrackId) -> usize {
        self.places[track.index()]
    }

    pub fn corrected(&self, moment: Moment, corrections: &Corrections) -> Nanos {
        corrections[self.place(moment.track)].apply(moment.time)
    }

    /// Whether some collectives could be paired only if the clocks were wrong.
    pub fn has_doubtful(&self) -> bool {
        self.survey.series().any(is_doubtful)
    }

    /// Visits the collective operations whose calls are taken to belong together.
    pub async fn each_operation(&self, pace: &Pace, mut visit: impl FnMut(&Series, &[Member])) {
        let mut operation = Vec::new();
        for series in self.survey.series() {
            let is_trusted = matches!(series.pairing, Pairing::Given | Pairing::Assumed);
            let has_two_groups =
                series.communicator.is_some_and(|id| self.trace.communicators[id.index()].first_group.is_some());
            if has_two_groups || !(is_trusted || self.trusts_doubtful && is_doubtful(series)) {
                continue;
            }
            for number in 0..series.operation_count() {
                series.copy_operation(number, &mut operation);
                visit(series, &operation);
                pace.spend(2 * operation.len(), || 0.5).await;
            }
        }
    }

    /// Visits the orders between different processes. Of a collective's entries, only the last counts.
    pub async fn each_order(&self, corrections: &Corrections, pace: &Pace, mut visit: impl FnMut(Order)) {
        for from in self.trace.track_ids() {
            for (_, message) in self.trace.messages.sent_by(from, TimeRange::ALL) {
                let order = self.order(Moment::new(from, message.sent), Moment::new(message.to, message.received));
                order.into_iter().for_each(&mut visit);
                if pace.is_due(2) {
                    pace.pause(0.5).await;
                }
            }
        }
        self.each_order_of_calls(corrections, pace, visit).await;
    }

    fn order(&self, before: Moment, after: Moment) -> Option<Order> {
        let counts = self.place(before.track) != self.place(after.track) && after.time != Nanos::MAX;
        counts.then_some(Order { before, after })
    }

    /// The orders that synchronous sends and collective operations make.
    async fn each_order_of_calls(&self, corrections: &Corrections, pace: &Pace, mut visit: impl FnMut(Order)) {
        let mut visit = |before, after| self.order(before, after).into_iter().for_each(&mut visit);
        for (posting, end) in self.survey.synchronous_sends() {
            visit(posting, end);
        }
        let entry = |member: &Member| Moment::new(member.track, member.entry);
        let exit = |member: &Member| Moment::new(member.track, member.exit);
        let visit_operation = |series: &Series, operation: &[Member]| {
            let last_entry = operation.iter().map(entry).max_by_key(|&entry| self.corrected(entry, corrections));
            let root = Series::root_of(operation);
            let (needed, waiting) = match series.pattern {
                Pattern::All => (last_entry, operation),
                Pattern::FromRoot => (root.as_ref().map(entry), operation),
                Pattern::ToRoot => (last_entry, root.as_slice()),
                Pattern::Some | Pattern::Scan => return,
            };
            let Some(needed) = needed else { return };
            for member in waiting {
                visit(needed, exit(member));
            }
        };
        self.each_operation(pace, visit_operation).await;
    }

    /// How long after its first moment an order's second comes, which is negative if it is broken.
    pub fn margin(&self, order: Order, corrections: &Corrections) -> Nanos {
        self.corrected(order.after, corrections) - self.corrected(order.before, corrections)
    }

    /// How far the file's clocks disagree. If they do not at all, the orders are not counted.
    pub async fn own_disagreement(&self, pace: &Pace) -> Disagreement {
        let corrections = self.no_corrections();
        let mut is_broken = self.trace.messages.backward() > 0;
        if !is_broken {
            self.each_order_of_calls(&corrections, pace, |order| is_broken |= order.after.time < order.before.time)
                .await;
        }
        if is_broken { self.disagreement(&corrections, pace).await } else { Disagreement::default() }
    }

    pub async fn disagreement(&self, corrections: &Corrections, pace: &Pace) -> Disagreement {
        let mut found = Disagreement::default();
        let count = |order| {
            let margin = self.margin(order, corrections);
            found.orders += 1;
            found.broken += u64::from(margin < 0);
            found.time -= margin.min(0) as f64;
        };
        self.each_order(corrections, pace, count).await;
        found
    }

    pub fn no_corrections(&self) -> Vec<ClockCorrection> {
        vec![ClockCorrection::default(); self.ranks.len()]
    }
}

fn is_doubtful(series: &Series) -> bool {
    series.pairing == Pairing::TimesDisagree
        && series.pattern == Pattern::All
        && series.operation_count() >= DOUBTFUL_OPERATIONS
}
