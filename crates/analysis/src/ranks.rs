//! Exclusive time by rank, and how unevenly each procedure's is spread.

use crate::layers::Layers;
use crate::listing::{Field, Line, fraction};
use crate::procedures;
use crate::roster::{MOST_BARS, Rank, Roster};
use rankline_trace::{Cell, Nanos, Pace, ProcedureId, ProcedureTotal, Trace};
use rankline_view::questions::RankBars;
use rankline_view::table::{Row, Unit};
use rankline_view::{Colouring, Scope};

pub async fn rank_bars(trace: &Trace, scope: &Scope, colouring: &Colouring, pace: &Pace) -> RankBars {
    let roster = Roster::to_compare(trace, &scope.tracks);
    let ranks_a_bin = roster.ranks_a_bin(MOST_BARS);
    let mut layers = Layers::new(trace, roster.members.len().div_ceil(ranks_a_bin));
    let mut add =
        |rank: usize, row: ProcedureTotal| layers.of(row.procedure)[rank / ranks_a_bin] += row.exclusive as f64;
    roster.totals(trace, scope.range, pace, &mut add).await;
    roster.bars(trace, layers.finish(trace, colouring, |bar, sum| roster.mean(bar, sum)))
}

pub(crate) struct RankLine(Rank, ProcedureTotal);

impl Line for RankLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Rank", Unit::Text, |trace, line| Cell::Text(line.0.label(trace))),
        Field::new("Procedure", Unit::Text, |trace, line| procedures::name(trace, line.1.procedure)),
        Field::new("Calls", Unit::Count, |_, line| Cell::Count(line.1.total.calls)),
        Field::new("Inclusive", Unit::Duration, |_, line| Cell::Duration(line.1.total.inclusive)),
        Field::new("Exclusive", Unit::Duration, |_, line| Cell::Duration(line.1.exclusive)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row {
        procedures::marks(trace.procedure(self.1.procedure), colouring)
    }
}

pub(crate) async fn times(trace: &Trace, scope: &Scope, only: Option<&str>, pace: &Pace) -> Vec<RankLine> {
    let (roster, mut lines) = (Roster::to_compare(trace, &scope.tracks), Vec::new());
    let mut add = |rank, row: ProcedureTotal| {
        if only.is_none_or(|name| name == trace.procedure(row.procedure).name) {
            lines.push(RankLine(roster.rank(rank), row));
        }
    };
    roster.totals(trace, scope.range, pace, &mut add).await;
    lines
}

pub(crate) struct ImbalanceLine {
    procedure: ProcedureId,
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
        Field::new("Procedure", Unit::Text, |trace, line| procedures::name(trace, line.procedure)),
        Field::new("Min", Unit::Duration, |_, line| Cell::Duration(line.least.0)),
        Field::new("Min on", Unit::Text, |trace, line| Cell::Text(line.least.1.label(trace))),
        Field::new("Mean", Unit::Duration, |_, line| Cell::Duration(line.mean.round() as Nanos)),
        Field::new("Max", Unit::Duration, |_, line| Cell::Duration(line.most.0)),
        Field::new("Max on", Unit::Text, |trace, line| Cell::Text(line.most.1.label(trace))),
        Field::new("Excess", Unit::Duration, |_, line| Cell::Duration(line.excess().round() as Nanos)),
        Field::new("Imbalance", Unit::Fraction, |_, line| fraction(line.excess(), line.most.0 as f64)),
    ];
    const FALLS_BY: Option<&'static str> = Some("Excess");

    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row {
        procedures::marks(trace.procedure(self.procedure), colouring)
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
    let (count, mut spreads) = (roster.members.len(), vec![Spread::EMPTY; trace.procedures().len()]);
    let mut add = |rank, row: ProcedureTotal| spreads[row.procedure.index()].add(rank, row.exclusive);
    roster.totals(trace, scope.range, pace, &mut add).await;
    let called = trace.procedures().zip(spreads).filter(|(_, spread)| spread.next > 0);
    let lines = called.map(|((procedure, _), mut spread)| {
        spread.skip_to(count);
        let [least, most] = [spread.least, spread.most].map(|(time, rank)| (time, roster.rank(rank)));
        ImbalanceLine { procedure, least, mean: spread.sum / count as f64, most }
    });
    lines.collect()
}
