//! The procedure table, and its totals by group.

use crate::listing::{Field, Line, fraction};
use crate::profile::{self, Profile};
use rankline_protocol::table::{Row, Target, Unit};
use rankline_protocol::{Colouring, Scope, units};
use rankline_trace::{Cell, Nanos, Pace, PathId, Procedure, ProcedureId, Total, Totals, Trace};
use rustc_hash::FxHashMap;

const SHARE: &str = "Exclusive time as a part of all the shown tracks' time in the range";

pub(crate) struct ProcedureLine {
    procedure: ProcedureId,
    total: Total,
    exclusive: Nanos,
    unfinished: u64,
    /// See [`profile::whole_time`].
    whole: f64,
}

impl ProcedureLine {
    /// Empty for a file's own totals, which know no single call.
    fn extreme(&self, time: Nanos) -> Cell {
        if self.total.shortest <= self.total.longest { Cell::Duration(time) } else { Cell::Empty }
    }

    fn mean(&self) -> Cell {
        let Total { calls, inclusive, .. } = self.total;
        if calls == 0 { Cell::Empty } else { Cell::Duration((inclusive as f64 / calls as f64).round() as Nanos) }
    }
}

pub(crate) fn name(trace: &Trace, procedure: ProcedureId) -> Cell {
    Cell::Text(trace.procedure(procedure).name.clone())
}

/// A procedure's swatch, and a click that opens it.
pub(crate) fn marks(procedure: &Procedure, colouring: &Colouring) -> Row {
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

impl Line for ProcedureLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Procedure", Unit::Text, |trace, line| name(trace, line.procedure)),
        Field::new("Group", Unit::Text, |trace, line| Cell::Text(group(trace.procedure(line.procedure)).into())),
        Field::new("Calls", Unit::Count, |_, line| Cell::Count(line.total.calls)),
        Field::new("Unfinished", Unit::Count, |_, line: &Self| Cell::Count(line.unfinished)).only_in_csv(),
        Field::new("Inclusive", Unit::Duration, |_, line: &Self| Cell::Duration(line.total.inclusive))
            .meaning("With what it calls; recursive calls count at every level"),
        Field::new("Exclusive", Unit::Duration, |_, line: &Self| Cell::Duration(line.exclusive))
            .meaning("Without what it calls"),
        Field::new("Share", Unit::Fraction, |_, line: &Self| fraction(line.exclusive as f64, line.whole))
            .meaning(SHARE),
        Field::new("Min", Unit::Duration, |_, line| line.extreme(line.total.shortest)),
        Field::new("Mean", Unit::Duration, |_, line| line.mean()),
        Field::new("Max", Unit::Duration, |_, line| line.extreme(line.total.longest)),
    ];
    const FALLS_BY: Option<&'static str> = Some("Exclusive");

    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row {
        Row { remark: unfinished_remark(self.unfinished), ..marks(trace.procedure(self.procedure), colouring) }
    }
}

pub(crate) async fn each(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<ProcedureLine> {
    lines(trace, scope, &profile::totals(trace, scope, pace).await)
}

fn lines(trace: &Trace, scope: &Scope, totals: &Totals) -> Vec<ProcedureLine> {
    let mut unfinished: FxHashMap<ProcedureId, u64> = FxHashMap::default();
    let calls = scope.tracks.of(trace).into_iter().flat_map(|track| trace.track(track).unfinished());
    for call in calls.filter(|call| scope.range.overlaps(call.range)) {
        *unfinished.entry(trace.paths.procedure(call.path)).or_default() += 1;
    }
    let counted = totals.by_procedure(&trace.paths).into_iter().map(|row| (row.procedure, row.total, row.exclusive));
    let stored = trace.stored_totals.iter().map(|row| {
        (row.procedure, Total { calls: row.calls, inclusive: row.inclusive, ..Total::default() }, row.exclusive)
    });
    let rows: Vec<(ProcedureId, Total, Nanos)> = counted.chain(stored).collect();
    let whole = profile::whole_time(trace, scope, rows.iter().map(|row| row.2 as f64).sum());
    let line = |(procedure, total, exclusive)| ProcedureLine {
        procedure,
        total,
        exclusive,
        unfinished: unfinished.get(&procedure).map_or(0, |&n| n),
        whole,
    };
    rows.into_iter().map(line).collect()
}

#[derive(Default)]
pub(crate) struct GroupLine {
    name: String,
    procedures: u64,
    calls: u64,
    unfinished: u64,
    /// In the group's outermost calls; `None` for a file's own totals, which do not say what lies in what.
    inclusive: Option<Nanos>,
    exclusive: Nanos,
    whole: f64,
}

impl Line for GroupLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Group", Unit::Text, |_, line| Cell::Text(line.name.clone())),
        Field::new("Procedures", Unit::Count, |_, line| Cell::Count(line.procedures)),
        Field::new("Calls", Unit::Count, |_, line| Cell::Count(line.calls)),
        Field::new("Unfinished", Unit::Count, |_, line: &Self| Cell::Count(line.unfinished)).only_in_csv(),
        Field::new("Inclusive", Unit::Duration, |_, line| line.inclusive.map_or(Cell::Empty, Cell::Duration)),
        Field::new("Exclusive", Unit::Duration, |_, line| Cell::Duration(line.exclusive)),
        Field::new("Share", Unit::Fraction, |_, line: &Self| fraction(line.exclusive as f64, line.whole))
            .meaning(SHARE),
    ];
    const FALLS_BY: Option<&'static str> = Some("Exclusive");

    fn marks(&self, _: &Trace, _: &Colouring) -> Row {
        let target = Some(Target::Group(self.name.clone()));
        Row { remark: unfinished_remark(self.unfinished), target, ..Row::default() }
    }
}

pub(crate) async fn by_group(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<GroupLine> {
    let profile = Profile::new(trace, scope, pace).await;
    let (mut groups, mut places) = (Vec::<GroupLine>::new(), FxHashMap::default());
    for line in lines(trace, scope, &profile.totals) {
        let name = group(trace.procedure(line.procedure));
        let place = *places.entry(name).or_insert_with(|| {
            groups.push(GroupLine { name: name.into(), whole: line.whole, ..GroupLine::default() });
            groups.len() - 1
        });
        let sum = &mut groups[place];
        sum.procedures += 1;
        sum.calls = sum.calls.saturating_add(line.total.calls);
        sum.unfinished += line.unfinished;
        sum.exclusive = sum.exclusive.saturating_add(line.exclusive);
    }

    // Down the tree, with a count of each group's open calls. A path is met again, as `is_left`, after its children.
    let mut open = vec![0_u32; groups.len()];
    let mut pending: Vec<(PathId, bool)> = profile.children(PathId::ROOT).iter().map(|&path| (path, false)).collect();
    while let Some((path, is_left)) = pending.pop() {
        match places.get(group(trace.procedure_at(path))) {
            Some(&place) if is_left => open[place] -= 1,
            Some(&place) => {
                if open[place] == 0 {
                    let inclusive = groups[place].inclusive.get_or_insert(0);
                    *inclusive = inclusive.saturating_add(profile.totals.get(path).inclusive);
                }
                open[place] += 1;
                pending.push((path, true));
            }
            None => {}
        }
        if !is_left {
            pending.extend(profile.children(path).iter().map(|&child| (child, false)));
        }
        pace.spend(4, || 1.0).await;
    }
    groups
}
