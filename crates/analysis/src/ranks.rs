//! Exclusive time by rank, and how unevenly each procedure's is spread.

use crate::layers::Layers;
use crate::listing::{Field, Line, fraction};
use crate::procedures;
use crate::profile::time_on;
use crate::roster::{MOST_BARS, Rank, Roster};
use rankline_protocol::questions::{Layer, RankBars};
use rankline_protocol::table::{Row, Unit};
use rankline_protocol::{Colouring, Scope};
use rankline_trace::{Cell, Nanos, Pace, ProcedureId, ProcedureTotal, Rgb, TimeRange, Trace};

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

/// By rising rank. Time in no call is counted from a track's first event to its last.
async fn each_spent(
    trace: &Trace,
    roster: &Roster,
    range: TimeRange,
    pace: &Pace,
    visit: &mut dyn FnMut(usize, Spent),
) {
    let mut visit_rank = |rank: usize, rows: &[ProcedureTotal]| {
        let extents = roster.members[rank].iter().map(|&track| time_on(trace.track(track), range));
        let mut left = extents.fold(0, Nanos::saturating_add);
        for &ProcedureTotal { procedure, total, exclusive } in rows {
            visit(
                rank,
                Spent { procedure: Some(procedure), calls: total.calls, inclusive: total.inclusive, exclusive },
            );
            left = left.saturating_sub(exclusive);
        }
        if left > 0 && trace.stored_totals.is_empty() {
            visit(rank, Spent { procedure: None, calls: 0, inclusive: left, exclusive: left });
        }
    };
    roster.totals(trace, range, pace, &mut visit_rank).await;
}

fn name(trace: &Trace, procedure: Option<ProcedureId>) -> &str {
    procedure.map_or(NO_CALL, |procedure| &trace.procedure(procedure).name)
}

fn marks(trace: &Trace, procedure: Option<ProcedureId>, colouring: &Colouring) -> Row {
    match procedure {
        Some(procedure) => procedures::marks(trace.procedure(procedure), colouring),
        None => Row { colour: Some(NO_CALL_COLOUR), ..Row::default() },
    }
}

pub async fn rank_bars(trace: &Trace, scope: &Scope, colouring: &Colouring, pace: &Pace) -> RankBars {
    let roster = Roster::to_compare(trace, &scope.tracks);
    let ranks_a_bin = roster.ranks_a_bin(MOST_BARS);
    let bars = roster.members.len().div_ceil(ranks_a_bin);
    let (mut layers, mut in_no_call) = (Layers::new(trace, bars), vec![0.0; bars]);
    let mut add = |rank: usize, spent: Spent| {
        let values = spent.procedure.map_or(in_no_call.as_mut_slice(), |procedure| layers.of(procedure));
        values[rank / ranks_a_bin] += roster.mean(rank / ranks_a_bin, spent.exclusive as f64);
    };
    each_spent(trace, &roster, scope.range, pace, &mut add).await;
    let mut layers = layers.finish(trace, colouring);
    if in_no_call.iter().any(|&time| time > 0.0) {
        layers.insert(0, Layer { label: NO_CALL.into(), colour: NO_CALL_COLOUR, values: in_no_call });
    }
    roster.bars(trace, layers)
}

pub(crate) struct RankLine(Rank, Spent);

impl Line for RankLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Rank", Unit::Text, |trace, line| Cell::Text(line.0.label(trace))),
        Field::new("Procedure", Unit::Text, |trace, line| Cell::Text(name(trace, line.1.procedure).into())),
        Field::new("Calls", Unit::Count, |_, line| Cell::Count(line.1.calls)),
        Field::new("Inclusive", Unit::Duration, |_, line| Cell::Duration(line.1.inclusive)),
        Field::new("Exclusive", Unit::Duration, |_, line| Cell::Duration(line.1.exclusive)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row {
        marks(trace, self.1.procedure, colouring)
    }
}

pub(crate) async fn times(trace: &Trace, scope: &Scope, only: Option<&str>, pace: &Pace) -> Vec<RankLine> {
    let (roster, mut lines) = (Roster::to_compare(trace, &scope.tracks), Vec::new());
    let mut add = |rank, spent: Spent| {
        if only.is_none_or(|only| only == name(trace, spent.procedure)) {
            lines.push(RankLine(roster.rank(rank), spent));
        }
    };
    each_spent(trace, &roster, scope.range, pace, &mut add).await;
    lines
}

pub(crate) struct ImbalanceLine {
    procedure: Option<ProcedureId>,
    least: (Nanos, Rank),
    mean: f64,
    most: (Nanos, Rank),
}

impl ImbalanceLine {
    fn excess(&self) -> f64 {
        (self.most.0 as f64 - self.mean).max(0.0)
    }
}

impl Line for ImbalanceLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Procedure", Unit::Text, |trace, line| Cell::Text(name(trace, line.procedure).into())),
        Field::new("Min", Unit::Duration, |_, line| Cell::Duration(line.least.0)),
        Field::new("Min on", Unit::Text, |trace, line| Cell::Text(line.least.1.label(trace))),
        Field::new("Mean", Unit::Duration, |_, line| Cell::Duration(line.mean.round() as Nanos)),
        Field::new("Max", Unit::Duration, |_, line| Cell::Duration(line.most.0)),
        Field::new("Max on", Unit::Text, |trace, line| Cell::Text(line.most.1.label(trace))),
        Field::new("Excess", Unit::Duration, |_, line: &Self| Cell::Duration(line.excess().round() as Nanos))
            .meaning("Max less mean: what an even spread would save"),
        Field::new("Imbalance", Unit::Fraction, |_, line: &Self| fraction(line.excess(), line.most.0 as f64))
            .meaning("Excess as a part of max"),
    ];
    const FALLS_BY: Option<&'static str> = Some("Excess");

    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row {
        marks(trace, self.procedure, colouring)
    }
}

/// One procedure's times on the ranks before `next`. Of equal ranks the first is named.
#[derive(Clone, Copy)]
struct Spread {
    least: (Nanos, usize),
    most: (Nanos, usize),
    sum: f64,
    next: usize,
}

impl Spread {
    const EMPTY: Self = Self { least: (Nanos::MAX, 0), most: (0, 0), sum: 0.0, next: 0 };

    /// The ranks that were passed over never call it, and count with no time.
    fn skip_to(&mut self, rank: usize) {
        if self.next < rank {
            self.least = self.least.min((0, self.next));
        }
    }

    fn add(&mut self, rank: usize, time: Nanos) {
        self.skip_to(rank);
        self.least = self.least.min((time, rank));
        if time > self.most.0 {
            self.most = (time, rank);
        }
        (self.sum, self.next) = (self.sum + time as f64, rank + 1);
    }
}

pub(crate) async fn imbalance(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<ImbalanceLine> {
    let roster = Roster::to_compare(trace, &scope.tracks);
    let (count, mut spreads) = (roster.members.len(), vec![Spread::EMPTY; 1 + trace.procedures().len()]);
    let mut add =
        |rank, spent: Spent| spreads[spent.procedure.map_or(0, |id| 1 + id.index())].add(rank, spent.exclusive);
    each_spent(trace, &roster, scope.range, pace, &mut add).await;
    let procedures = std::iter::once(None).chain(trace.procedures().map(|(id, _)| Some(id)));
    let lines = procedures.zip(spreads).filter(|(_, spread)| spread.next > 0).map(|(procedure, mut spread)| {
        spread.skip_to(count);
        let [least, most] = [spread.least, spread.most].map(|(time, rank)| (time, roster.rank(rank)));
        ImbalanceLine { procedure, least, mean: spread.sum / count as f64, most }
    });
    lines.collect()
}
