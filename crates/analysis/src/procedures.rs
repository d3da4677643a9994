//! The procedure table, and its totals by group.

use crate::listing::{Entry, Field, fraction};
use crate::profile;
use indexmap::IndexMap;
use rankline_protocol::table::{Row, Target, Unit};
use rankline_protocol::{Colouring, Scope, units};
use rankline_trace::{Cell, Nanos, Pace, PathNesting, Procedure, ProcedureId, Total, Totals, Trace};
use rustc_hash::FxHashMap;

const SHARE: &str = "Exclusive time as a part of all the shown tracks' time in the range";
pub(crate) const INCLUSIVE: &str = "With what it calls; time in recursive calls counts once";

pub(crate) struct ProcedureEntry {
    pub procedure: ProcedureId,
    /// Here recursive calls count at every level.
    pub total: Total,
    pub inclusive_once: Nanos,
    pub exclusive: Nanos,
    pub unfinished: u64,
    /// See [`profile::whole_time`].
    whole: f64,
}

impl ProcedureEntry {
    /// The shortest or longest call. The cell is empty for a file's own totals, which know no single call.
    fn extreme(&self, time: Nanos) -> Cell {
        if self.total.shortest <= self.total.longest { Cell::Duration(time) } else { Cell::Empty }
    }

    fn mean(&self) -> Cell {
        let Total { calls, inclusive, .. } = self.total;
        if calls == 0 { Cell::Empty } else { Cell::Duration((inclusive as f64 / calls as f64).round() as Nanos) }
    }
}

impl Entry for ProcedureEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("procedure", "Procedure", Unit::Text, |trace, entry| name(trace, entry.procedure)),
        Field::new("group", "Group", Unit::Text, |trace, entry| {
            Cell::Text(group(trace.procedure(entry.procedure)).into())
        }),
        Field::new("calls", "Calls", Unit::Count, |_, entry| Cell::Count(entry.total.calls)),
        Field::new("unfinished", "Unfinished", Unit::Count, |_, entry: &Self| Cell::Count(entry.unfinished))
            .only_in_csv(),
        Field::new("inclusive", "Inclusive", Unit::Duration, |_, entry: &Self| Cell::Duration(entry.inclusive_once))
            .meaning(INCLUSIVE)
            .in_csv(|_, entry| Cell::Duration(entry.total.inclusive)),
        Field::new("exclusive", "Exclusive", Unit::Duration, |_, entry: &Self| Cell::Duration(entry.exclusive))
            .meaning("Without what it calls"),
        Field::new("share", "Share", Unit::Fraction, |_, entry: &Self| fraction(entry.exclusive as f64, entry.whole))
            .meaning(SHARE),
        Field::new("min", "Min", Unit::Duration, |_, entry| entry.extreme(entry.total.shortest)),
        Field::new("mean", "Mean", Unit::Duration, |_, entry| entry.mean()),
        Field::new("max", "Max", Unit::Duration, |_, entry| entry.extreme(entry.total.longest)),
        inclusive_once_field(|_, entry| Cell::Duration(entry.inclusive_once)),
    ];
    const FALLS_BY: Option<&'static str> = Some("exclusive");

    fn decoration(&self, trace: &Trace, colouring: &Colouring) -> Row {
        Row {
            remark: unfinished_remark(self.unfinished),
            inclusive_at_every_level: Some(self.total.inclusive),
            ..decoration(trace.procedure(self.procedure), colouring)
        }
    }
}

/// In CSV the column `inclusive` counts recursive calls at every level, so the page's figure has a column of its own.
pub(crate) const fn inclusive_once_field<E>(cell: fn(&Trace, &E) -> Cell) -> Field<E> {
    Field::new("inclusive_once", "Inclusive once", Unit::Duration, cell).only_in_csv()
}

pub(crate) fn name(trace: &Trace, procedure: ProcedureId) -> Cell {
    Cell::Text(trace.procedure(procedure).name.clone())
}

/// A row that has the procedure's colour, and leads to it.
pub(crate) fn decoration(procedure: &Procedure, colouring: &Colouring) -> Row {
    let target = Some(Target::Procedure(procedure.name.clone()));
    Row { colour: Some(colouring.of(procedure)), target, ..Row::default() }
}

/// The file's group or, without one, what the procedure does.
fn group(procedure: &Procedure) -> &str {
    match procedure.group.as_str() {
        "" if procedure.role.communicates() => "communication",
        "" => "computation",
        group => group,
    }
}

fn unfinished_remark(count: u64) -> Option<String> {
    (count > 0).then(|| format!("{} unfinished", units::count(count)))
}

pub(crate) async fn each(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<ProcedureEntry> {
    entries(trace, scope, &profile::totals(trace, scope, pace).await)
}

/// The procedures that have calls in the scope, and then those whose totals the file stores.
pub(crate) fn entries(trace: &Trace, scope: &Scope, totals: &Totals) -> Vec<ProcedureEntry> {
    let unfinished = unfinished_calls(trace, scope);
    let once = PathNesting::new(&trace.paths).time_by_procedure(totals, &trace.paths);
    let counted = totals.by_procedure(&trace.paths).into_iter().map(|row| ProcedureEntry {
        procedure: row.procedure,
        total: row.total,
        inclusive_once: once[&row.procedure],
        exclusive: row.exclusive,
        unfinished: unfinished.get(&row.procedure).copied().unwrap_or(0),
        whole: 0.0,
    });
    let stored = trace.stored_totals.iter().map(|row| ProcedureEntry {
        procedure: row.procedure,
        total: Total { calls: row.calls, inclusive: row.inclusive, ..Total::default() },
        inclusive_once: row.inclusive,
        exclusive: row.exclusive,
        unfinished: 0,
        whole: 0.0,
    });
    let mut entries: Vec<ProcedureEntry> = counted.chain(stored).collect();
    let whole = profile::whole_time(trace, scope, entries.iter().map(|entry| entry.exclusive as f64).sum());
    for entry in &mut entries {
        entry.whole = whole;
    }
    entries
}

fn unfinished_calls(trace: &Trace, scope: &Scope) -> FxHashMap<ProcedureId, u64> {
    let mut counts = FxHashMap::default();
    let calls = scope.tracks.of(trace).into_iter().flat_map(|track| trace.track(track).unfinished());
    for call in calls.filter(|call| scope.range.overlaps(call.range)) {
        *counts.entry(trace.paths.procedure(call.path)).or_default() += 1;
    }
    counts
}

#[derive(Default)]
pub(crate) struct GroupEntry {
    name: String,
    procedures: u64,
    calls: u64,
    unfinished: u64,
    /// The time in the group's outermost calls. A file's own totals do not say what lies in what, and give `None`.
    inclusive: Option<Nanos>,
    exclusive: Nanos,
    whole: f64,
}

impl Entry for GroupEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("group", "Group", Unit::Text, |_, entry| Cell::Text(entry.name.clone())),
        Field::new("procedures", "Procedures", Unit::Count, |_, entry| Cell::Count(entry.procedures)),
        Field::new("calls", "Calls", Unit::Count, |_, entry| Cell::Count(entry.calls)),
        Field::new("unfinished", "Unfinished", Unit::Count, |_, entry: &Self| Cell::Count(entry.unfinished))
            .only_in_csv(),
        Field::new("inclusive", "Inclusive", Unit::Duration, |_, entry| {
            entry.inclusive.map_or(Cell::Empty, Cell::Duration)
        }),
        Field::new("exclusive", "Exclusive", Unit::Duration, |_, entry| Cell::Duration(entry.exclusive)),
        Field::new("share", "Share", Unit::Fraction, |_, entry: &Self| fraction(entry.exclusive as f64, entry.whole))
            .meaning(SHARE),
    ];
    const FALLS_BY: Option<&'static str> = Some("exclusive");

    fn decoration(&self, _: &Trace, _: &Colouring) -> Row {
        let target = Some(Target::Group(self.name.clone()));
        Row { remark: unfinished_remark(self.unfinished), target, ..Row::default() }
    }
}

pub(crate) async fn by_group(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<GroupEntry> {
    let totals = profile::totals(trace, scope, pace).await;
    let grouped_paths = totals.iter().map(|(path, _)| (group(trace.procedure_at(path)), path));
    let inclusive = PathNesting::new(&trace.paths).time_once(&totals, grouped_paths);

    let mut groups: IndexMap<&str, GroupEntry> = IndexMap::new();
    for entry in entries(trace, scope, &totals) {
        let name = group(trace.procedure(entry.procedure));
        let sum = groups.entry(name).or_insert_with(|| GroupEntry {
            name: name.into(),
            inclusive: inclusive.get(name).copied(),
            whole: entry.whole,
            ..GroupEntry::default()
        });
        sum.procedures += 1;
        sum.calls = sum.calls.saturating_add(entry.total.calls);
        sum.unfinished += entry.unfinished;
        sum.exclusive = sum.exclusive.saturating_add(entry.exclusive);
    }
    groups.into_values().collect()
}
