//! The call tree, top-down and bottom-up.
//!
//! A branch stands for some call paths: one when top-down, and bottom-up all that end with its chain of callers.
//! Branches are made only as they are opened, since a whole bottom-up tree grows with the square of the depth.

use crate::listing::{Field, Layout, Line, Listing, fraction};
use crate::procedures;
use crate::profile::{Profile, whole_time};
use rankline_protocol::table::{Arrangement, Branch, Row, Unit};
use rankline_protocol::{Colouring, Scope};
use rankline_trace::{Cell, Nanos, Pace, PathId, ProcedureId, Trace};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::take;

/// Top-down, branches are open at first if they take this much of the time and lie no deeper than this.
const OPEN_SHARE: f64 = 0.05;
const OPEN_DEPTH: u32 = 12;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unfolding {
    AsChosen,
    /// Top-down, every branch; bottom-up, the direct callers and what is open beyond.
    ForExport,
}

struct TreeLine {
    procedure: ProcedureId,
    branch: Branch,
    calls: u64,
    inclusive: Nanos,
    exclusive: Nanos,
    /// Inclusive time when top-down and exclusive when bottom-up, so that the roots add up to the time in calls.
    part: Nanos,
    whole: f64,
    /// The paths that are counted, each with its ancestor that this branch names.
    paths: Vec<(PathId, PathId)>,
}

impl Line for TreeLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Procedure", Unit::Text, |trace, line| procedures::name(trace, line.procedure)),
        Field::new("Depth", Unit::Count, |_, line: &Self| Cell::Count(line.branch.depth.into())).only_in_csv(),
        Field::new("Calls", Unit::Count, |_, line| Cell::Count(line.calls)),
        Field::new("Inclusive", Unit::Duration, |_, line| Cell::Duration(line.inclusive)),
        Field::new("Exclusive", Unit::Duration, |_, line| Cell::Duration(line.exclusive.max(0))),
        Field::new("Share", Unit::Fraction, |_, line: &Self| fraction(line.part.max(0) as f64, line.whole))
            .meaning("Of all the shown tracks' time: inclusive time when top-down, exclusive when bottom-up"),
    ];
    const FALLS_BY: Option<&'static str> = Some("Share");

    fn marks(&self, trace: &Trace, colouring: &Colouring) -> Row {
        Row { branch: Some(self.branch), ..procedures::marks(trace.procedure(self.procedure), colouring) }
    }
}

struct Tree<'a> {
    trace: &'a Trace,
    profile: &'a Profile,
    is_bottom_up: bool,
}

/// A filter keeps the calls that match and their callers, and opens the way to them.
pub(crate) async fn top_down(
    trace: &Trace,
    scope: &Scope,
    arrangement: &Arrangement,
    unfolding: Unfolding,
    pace: &Pace,
) -> Listing {
    let profile = &Profile::new(trace, scope, pace).await;
    let (matches, mut kept) = (matching(trace, &arrangement.filter), FxHashSet::default());
    if let Some(matches) = &matches {
        for &path in profile.paths.iter().filter(|&&path| matches[trace.paths.procedure(path).index()]) {
            trace.paths.ancestry(path).take_while(|&path| kept.insert(path)).for_each(drop);
        }
    }
    let is_kept = |path: PathId| matches.is_none() || kept.contains(&path);
    let callees = |path| profile.children(path).iter().filter(|&&path| is_kept(path)).map(|&path| (path, path));
    let in_calls = profile.children(PathId::ROOT).iter().map(|&path| profile.totals.get(path).inclusive as f64).sum();
    let whole = whole_time(trace, scope, in_calls);
    let is_open = |line: &TreeLine, chosen: Option<bool>| {
        let is_heavy = line.part as f64 >= in_calls * OPEN_SHARE && line.branch.depth < OPEN_DEPTH;
        unfolding == Unfolding::ForExport || chosen.unwrap_or(is_heavy || matches.is_some())
    };
    let next = |line: &TreeLine| callees(line.paths[0].0).collect();
    let tree = Tree { trace, profile, is_bottom_up: false };
    tree.unfold(callees(PathId::ROOT).collect(), whole, &next, &is_open, arrangement, pace).await
}

/// A filter keeps the roots that match.
pub(crate) async fn bottom_up(
    trace: &Trace,
    scope: &Scope,
    arrangement: &Arrangement,
    unfolding: Unfolding,
    pace: &Pace,
) -> Listing {
    let profile = &Profile::new(trace, scope, pace).await;
    let matches = matching(trace, &arrangement.filter);
    let is_kept = |&&path: &&PathId| {
        let is_match = matches.as_ref().is_none_or(|matches| matches[trace.paths.procedure(path).index()]);
        is_match && profile.totals.get(path).calls > 0
    };
    let roots = profile.paths.iter().filter(is_kept).map(|&path| (path, path)).collect();
    let in_calls = profile.totals.by_procedure(&trace.paths).iter().map(|row| row.exclusive as f64).sum();
    let whole = whole_time(trace, scope, in_calls);
    let is_open = |line: &TreeLine, chosen: Option<bool>| {
        chosen == Some(true) || (unfolding == Unfolding::ForExport && line.branch.depth == 0)
    };
    let callers = |line: &TreeLine| {
        let steps = line.paths.iter().map(|&(counted, named)| (counted, trace.paths.parent(named)));
        steps.filter(|&(_, caller)| caller != PathId::ROOT).collect()
    };
    Tree { trace, profile, is_bottom_up: true }.unfold(roots, whole, &callers, &is_open, arrangement, pace).await
}

/// For each procedure, whether its name holds the filter; `None` without a filter.
fn matching(trace: &Trace, filter: &str) -> Option<Vec<bool>> {
    let search = rankline_protocol::Search { text: filter.trim().into(), ..Default::default() };
    search.is_active().then(|| search.procedures(trace).ok())?
}

impl Tree<'_> {
    /// Lists the branches depth first. `next` gives the paths of a branch's children.
    async fn unfold(
        &self,
        roots: Vec<(PathId, PathId)>,
        whole: f64,
        next: &dyn Fn(&TreeLine) -> Vec<(PathId, PathId)>,
        is_open: &dyn Fn(&TreeLine, Option<bool>) -> bool,
        arrangement: &Arrangement,
        pace: &Pace,
    ) -> Listing {
        let layout = Layout::of::<TreeLine>(arrangement);
        let chosen: FxHashMap<u32, bool> = arrangement.branches.iter().copied().collect();
        let (mut lines, mut pending) = (Vec::new(), Vec::new());
        let put_aside = |pending: &mut Vec<TreeLine>, mut siblings: Vec<TreeLine>| {
            for place in layout.order(self.trace, &siblings, "").into_iter().rev() {
                let paths = take(&mut siblings[place].paths);
                pending.push(TreeLine { paths, ..siblings[place] });
            }
        };
        put_aside(&mut pending, self.branches(roots, None, whole));
        while let Some(mut line) = pending.pop() {
            let below = next(&line);
            let work = 16 + below.len();
            line.branch.is_open = (!below.is_empty()).then(|| is_open(&line, chosen.get(&line.branch.key).copied()));
            if line.branch.is_open == Some(true) {
                put_aside(&mut pending, self.branches(below, Some(line.branch), whole));
            }
            lines.push(TreeLine { paths: Vec::new(), ..line });
            pace.spend(work, || (lines.len() as f32 / self.profile.paths.len() as f32).min(1.0)).await;
        }
        Listing::in_order(lines, layout)
    }

    /// One branch for each procedure that the paths name.
    fn branches(&self, paths: Vec<(PathId, PathId)>, parent: Option<Branch>, whole: f64) -> Vec<TreeLine> {
        let (mut lines, mut places) = (Vec::new(), FxHashMap::default());
        let (parent_key, depth) = parent.map_or((0, 0), |parent| (parent.key, parent.depth + 1));
        for (counted, named) in paths {
            let procedure = self.trace.paths.procedure(named);
            let place = *places.entry(procedure).or_insert_with(|| {
                let key = Branch::key(parent_key, &self.trace.procedure(procedure).name);
                let (branch, paths) = (Branch { key, depth, is_open: None }, Vec::new());
                lines.push(TreeLine { procedure, branch, calls: 0, inclusive: 0, exclusive: 0, part: 0, whole, paths });
                lines.len() - 1
            });
            let (line, total) = (&mut lines[place], self.profile.totals.get(counted));
            line.calls += total.calls;
            line.inclusive = line.inclusive.saturating_add(total.inclusive);
            line.exclusive = line.exclusive.saturating_add(self.profile.exclusive(counted));
            line.part = if self.is_bottom_up { line.exclusive } else { line.inclusive };
            line.paths.push((counted, named));
        }
        lines
    }
}
