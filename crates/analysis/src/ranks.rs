//! Exclusive time by rank, and how unevenly each procedure's is spread.

use crate::layers::Layers;
use crate::listing::{Entry, Field, fraction};
use crate::procedures::{self, INCLUSIVE, inclusive_once_field};
use crate::profile::time_on;
use crate::rank_list::{Rank, RankList};
use rankline_protocol::questions::{Layer, RankBars};
use rankline_protocol::table::{Row, Unit};
use rankline_protocol::{Colouring, Scope};
use rankline_trace::{Cell, Nanos, Pace, PathNesting, ProcedureId, Rgb, TimeRange, Totals, Trace, TrackId, TrackKind};

/// Many traces record only MPI's calls, and there this is the program's own work.
pub(crate) const NO_CALL: &str = "(in no call)";
pub(crate) const NO_CALL_COLOUR: Rgb = Rgb::hex(0xb9c0c9);

/// A rank's time in one procedure or, for `None`, in no call.
#[derive(Clone, Copy)]
struct Spent {
    procedure: Option<ProcedureId>,
    calls: u64,
    inclusive: Nanos,
    exclusive: Nanos,
}

/// Divides the time of one rank's tracks. Time in no call is counted from a thread's first event to its last. A stream
/// or a helper that is in no call is idle, so that time is left out. `spare` is working space.
fn time_spent(trace: &Trace, tracks: &[TrackId], range: TimeRange, totals: &Totals, spare: &mut Totals) -> Vec<Spent> {
    let in_procedures = totals.by_procedure(&trace.paths).into_iter().map(|row| Spent {
        procedure: Some(row.procedure),
        calls: row.total.calls,
        inclusive: row.total.inclusive,
        exclusive: row.exclusive,
    });
    let mut spent: Vec<Spent> = in_procedures.collect();
    let mut traced: Nanos = 0;
    spare.clear();
    for &id in tracks {
        match trace.track(id).kind {
            TrackKind::Thread => traced = traced.saturating_add(time_on(trace, id, range)),
            _ => trace.track(id).calls.add_totals(range, spare),
        }
    }
    let traced = spare.by_procedure(&trace.paths).iter().map(|row| row.exclusive).fold(traced, Nanos::saturating_add);
    let left = spent.iter().map(|spent| spent.exclusive).fold(traced, Nanos::saturating_sub);
    if left > 0 && trace.stored_totals.is_empty() {
        spent.push(Spent { procedure: None, calls: 0, inclusive: left, exclusive: left });
    }
    spent
}

fn name(trace: &Trace, procedure: Option<ProcedureId>) -> &str {
    procedure.map_or(NO_CALL, |procedure| &trace.procedure(procedure).name)
}

fn decoration(trace: &Trace, procedure: Option<ProcedureId>, colouring: &Colouring) -> Row {
    match procedure {
        Some(procedure) => procedures::decoration(trace.procedure(procedure), colouring),
        None => Row { colour: Some(NO_CALL_COLOUR), ..Row::default() },
    }
}

pub async fn rank_bars(trace: &Trace, scope: &Scope, colouring: &Colouring, pace: &Pace) -> RankBars {
    let ranks = RankList::to_compare(trace, &scope.tracks);
    let mut layers = Layers::new(trace, ranks.bar_count());
    let mut in_no_call = vec![0.0; ranks.bar_count()];
    let mut work: Vec<Nanos> = vec![0; ranks.count()];
    let mut spare = Totals::default();
    let add_rank = |place: usize, totals: &Totals| {
        for spent in time_spent(trace, &ranks.tracks[place], scope.range, totals, &mut spare) {
            let bars = spent.procedure.map_or(in_no_call.as_mut_slice(), |procedure| layers.of(procedure));
            ranks.add_to_bar(bars, place, spent.exclusive as f64);
            if spent.procedure.is_none_or(|procedure| !trace.procedure(procedure).role.communicates()) {
                work[place] = work[place].saturating_add(spent.exclusive);
            }
        }
    };
    ranks.each_totals(trace, scope.range, pace, add_rank).await;

    let mut layers = layers.finish(trace, colouring);
    if in_no_call.iter().any(|&time| time > 0.0) {
        layers.insert(0, Layer { label: NO_CALL.into(), colour: NO_CALL_COLOUR, values: in_no_call });
    }
    ranks.chart(trace, layers, &work)
}

pub(crate) struct RankEntry {
    rank: Rank,
    spent: Spent,
    inclusive_once: Nanos,
}

impl Entry for RankEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("rank", "Rank", Unit::Text, |trace, entry| Cell::Text(entry.rank.label(trace))),
        Field::new("procedure", "Procedure", Unit::Text, |trace, entry| {
            Cell::Text(name(trace, entry.spent.procedure).into())
        }),
        Field::new("calls", "Calls", Unit::Count, |_, entry| Cell::Count(entry.spent.calls)),
        Field::new("inclusive", "Inclusive", Unit::Duration, |_, entry: &Self| Cell::Duration(entry.inclusive_once))
            .meaning(INCLUSIVE)
            .in_csv(|_, entry| Cell::Duration(entry.spent.inclusive)),
        Field::new("exclusive", "Exclusive", Unit::Duration, |_, entry| Cell::Duration(entry.spent.exclusive)),
        inclusive_once_field(|_, entry| Cell::Duration(entry.inclusive_once)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn decoration(&self, trace: &Trace, colouring: &Colouring) -> Row {
        decoration(trace, self.spent.procedure, colouring)
    }
}

/// An entry for each rank and procedure, or `only` for the procedure of that name.
pub(crate) async fn times(trace: &Trace, scope: &Scope, only: Option<&str>, pace: &Pace) -> Vec<RankEntry> {
    let ranks = RankList::to_compare(trace, &scope.tracks);
    let nesting = PathNesting::new(&trace.paths);
    let mut entries = Vec::new();
    let mut spare = Totals::default();
    let add_rank = |place: usize, totals: &Totals| {
        let once = nesting.time_by_procedure(totals, &trace.paths);
        for spent in time_spent(trace, &ranks.tracks[place], scope.range, totals, &mut spare) {
            if only.is_none_or(|only| only == name(trace, spent.procedure)) {
                let inclusive_once = spent.procedure.map_or(spent.inclusive, |procedure| once[&procedure]);
                entries.push(RankEntry { rank: ranks.rank(place), spent, inclusive_once });
            }
        }
    };
    ranks.each_totals(trace, scope.range, pace, add_rank).await;
    entries
}

pub(crate) struct ImbalanceEntry {
    procedure: Option<ProcedureId>,
    least: Nanos,
    least_on: Rank,
    mean: f64,
    most: Nanos,
    most_on: Rank,
}

impl ImbalanceEntry {
    fn excess(&self) -> f64 {
        (self.most as f64 - self.mean).max(0.0)
    }
}

impl Entry for ImbalanceEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("procedure", "Procedure", Unit::Text, |trace, entry| {
            Cell::Text(name(trace, entry.procedure).into())
        }),
        Field::new("min", "Min", Unit::Duration, |_, entry| Cell::Duration(entry.least)),
        Field::new("min_on", "Min on", Unit::Text, |trace, entry| Cell::Text(entry.least_on.label(trace))),
        Field::new("mean", "Mean", Unit::Duration, |_, entry| Cell::Duration(entry.mean.round() as Nanos)),
        Field::new("max", "Max", Unit::Duration, |_, entry| Cell::Duration(entry.most)),
        Field::new("max_on", "Max on", Unit::Text, |trace, entry| Cell::Text(entry.most_on.label(trace))),
        Field::new("excess", "Excess", Unit::Duration, |_, entry: &Self| {
            Cell::Duration(entry.excess().round() as Nanos)
        })
        .meaning("Max less mean: what an even spread would save"),
        Field::new("imbalance", "Imbalance", Unit::Fraction, |_, entry: &Self| {
            fraction(entry.excess(), entry.most as f64)
        })
        .meaning("Excess as a part of max"),
    ];
    const FALLS_BY: Option<&'static str> = Some("excess");

    fn decoration(&self, trace: &Trace, colouring: &Colouring) -> Row {
        decoration(trace, self.procedure, colouring)
    }
}

/// The time of the rank at a place. Of equal times, the first rank's is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankTime {
    time: Nanos,
    place: usize,
}

/// One procedure's times on the ranks before `next_place`. Of ranks with equal times, the first is named.
#[derive(Clone, Copy)]
struct Spread {
    least: RankTime,
    most: RankTime,
    sum: f64,
    next_place: usize,
}

impl Spread {
    const EMPTY: Self = Self {
        least: RankTime { time: Nanos::MAX, place: 0 },
        most: RankTime { time: 0, place: 0 },
        sum: 0.0,
        next_place: 0,
    };

    /// The ranks that are passed over never call the procedure, and count with no time.
    fn skip_to(&mut self, place: usize) {
        if self.next_place < place {
            self.least = self.least.min(RankTime { time: 0, place: self.next_place });
        }
    }

    fn add(&mut self, rank: RankTime) {
        self.skip_to(rank.place);
        self.least = self.least.min(rank);
        if rank.time > self.most.time {
            self.most = rank;
        }
        self.sum += rank.time as f64;
        self.next_place = rank.place + 1;
    }
}

pub(crate) async fn imbalance(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<ImbalanceEntry> {
    let ranks = RankList::to_compare(trace, &scope.tracks);
    // The time in no call comes first, and then each procedure's.
    let mut spreads = vec![Spread::EMPTY; 1 + trace.procedures().len()];
    let mut spare = Totals::default();
    let add_rank = |place: usize, totals: &Totals| {
        for spent in time_spent(trace, &ranks.tracks[place], scope.range, totals, &mut spare) {
            spreads[spent.procedure.map_or(0, |id| 1 + id.index())].add(RankTime { time: spent.exclusive, place });
        }
    };
    ranks.each_totals(trace, scope.range, pace, add_rank).await;

    let procedures = std::iter::once(None).chain(trace.procedures().map(|(id, _)| Some(id)));
    let called = procedures.zip(spreads).filter(|(_, spread)| spread.next_place > 0);
    let entries = called.map(|(procedure, mut spread)| {
        spread.skip_to(ranks.count());
        ImbalanceEntry {
            procedure,
            least: spread.least.time,
            least_on: ranks.rank(spread.least.place),
            mean: spread.sum / ranks.count() as f64,
            most: spread.most.time,
            most_on: ranks.rank(spread.most.place),
        }
    });
    entries.collect()
}
