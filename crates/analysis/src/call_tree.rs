//! The call tree, top-down and bottom-up.
//!
//! A branch stands for some call paths: one when top-down, and bottom-up all that end with its chain of callers.
//! Branches are made only as they are opened, since a whole bottom-up tree grows with the square of the depth.

use crate::listing::{Entry, Field, Header, Listing, fraction};
use crate::procedures::{self, INCLUSIVE, inclusive_once_field};
use crate::profile::{Profile, add_with_callers, whole_time};
use indexmap::IndexMap;
use rankline_protocol::table::{Arrangement, Branch, Row, Unit};
use rankline_protocol::{Colouring, Scope, names};
use rankline_trace::{Cell, Nanos, Pace, PathId, PathNesting, ProcedureId, Trace};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Top-down, branches are open at first if they take this much of the time and lie no deeper than this.
const OPEN_SHARE: f64 = 0.05;
const OPEN_DEPTH: u32 = 12;
/// What making a branch costs apart from its paths, in units of [`Pace`].
const BRANCH_COST: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    /// A filter keeps the calls that match and their callers, and opens the way to them.
    TopDown,
    /// A filter keeps the roots that match.
    BottomUp,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unfolding {
    AsChosen,
    /// Top-down, this opens every branch. Bottom-up, it opens the roots and what the user has opened beyond them.
    ForExport,
}

#[derive(Clone, Copy)]
struct BranchEntry {
    procedure: ProcedureId,
    branch: Branch,
    calls: u64,
    inclusive: Nanos,
    inclusive_once: Nanos,
    exclusive: Nanos,
    /// Inclusive time when top-down and exclusive when bottom-up, so that the roots add up to the time in calls.
    part: Nanos,
    whole: f64,
}

impl Entry for BranchEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("procedure", "Procedure", Unit::Text, |trace, entry| procedures::name(trace, entry.procedure)),
        Field::new("depth", "Depth", Unit::Count, |_, entry: &Self| Cell::Count(entry.branch.depth.into()))
            .only_in_csv(),
        Field::new("calls", "Calls", Unit::Count, |_, entry| Cell::Count(entry.calls)),
        Field::new("inclusive", "Inclusive", Unit::Duration, |_, entry: &Self| Cell::Duration(entry.inclusive_once))
            .meaning(INCLUSIVE)
            .in_csv(|_, entry| Cell::Duration(entry.inclusive)),
        Field::new("exclusive", "Exclusive", Unit::Duration, |_, entry| Cell::Duration(entry.exclusive.max(0))),
        Field::new("share", "Share", Unit::Fraction, |_, entry: &Self| fraction(entry.part.max(0) as f64, entry.whole))
            .meaning("Of all the shown tracks' time: inclusive time when top-down, exclusive when bottom-up"),
        inclusive_once_field(|_, entry| Cell::Duration(entry.inclusive_once)),
    ];
    const FALLS_BY: Option<&'static str> = Some("share");

    fn decoration(&self, trace: &Trace, colouring: &Colouring) -> Row {
        Row { branch: Some(self.branch), ..procedures::decoration(trace.procedure(self.procedure), colouring) }
    }
}

/// One of the call paths for which a branch stands.
#[derive(Clone, Copy)]
struct Member {
    /// The path whose calls are counted.
    counted: PathId,
    /// The path whose procedure gives the branch its name. Bottom-up, that is a caller of the counted one.
    named: PathId,
}

impl Member {
    fn of(path: PathId) -> Self {
        Self { counted: path, named: path }
    }
}

struct Tree<'a> {
    trace: &'a Trace,
    direction: Direction,
    unfolding: Unfolding,
    profile: Profile,
    nesting: PathNesting,
    header: Header,
    /// The paths that pass the filter, if there is one.
    kept: Option<FxHashSet<PathId>>,
    /// Whether a branch is open, by the keys of those that the user has opened or closed.
    chosen: FxHashMap<u32, bool>,
    in_calls: f64,
    whole: f64,
}

pub(crate) async fn call_tree(
    trace: &Trace,
    scope: &Scope,
    direction: Direction,
    arrangement: &Arrangement,
    unfolding: Unfolding,
    pace: &Pace,
) -> Listing {
    let profile = Profile::new(trace, scope, pace).await;
    let in_calls = time_in_calls(trace, &profile, direction);
    let tree = Tree {
        trace,
        direction,
        unfolding,
        nesting: PathNesting::new(&trace.paths),
        header: Header::of::<BranchEntry>(arrangement),
        kept: kept_paths(trace, &profile, direction, &arrangement.filter),
        chosen: arrangement.branches.iter().copied().collect(),
        in_calls,
        whole: whole_time(trace, scope, in_calls),
        profile,
    };
    tree.unfold(pace).await
}

fn time_in_calls(trace: &Trace, profile: &Profile, direction: Direction) -> f64 {
    let totals = &profile.totals;
    match direction {
        Direction::TopDown => {
            profile.children(PathId::ROOT).iter().map(|&path| totals.get(path).inclusive as f64).sum()
        }
        Direction::BottomUp => totals.by_procedure(&trace.paths).iter().map(|row| row.exclusive as f64).sum(),
    }
}

fn kept_paths(trace: &Trace, profile: &Profile, direction: Direction, filter: &str) -> Option<FxHashSet<PathId>> {
    let filter = filter.trim().to_lowercase();
    if filter.is_empty() {
        return None;
    }
    let matches: Vec<bool> = trace.procedures().map(|(_, it)| names::contains(&it.name, &filter)).collect();
    let mut kept = FxHashSet::default();
    for &path in profile.paths.iter().filter(|&&path| matches[trace.paths.procedure(path).index()]) {
        match direction {
            Direction::TopDown => add_with_callers(&mut kept, path, &trace.paths),
            Direction::BottomUp => drop(kept.insert(path)),
        }
    }
    Some(kept)
}

impl Tree<'_> {
    /// Lists the branches depth first.
    async fn unfold(self, pace: &Pace) -> Listing {
        let mut entries = Vec::new();
        let mut pending = self.branches(self.roots(), None);
        while let Some((mut entry, members)) = pending.pop() {
            let below = self.members_below(&members);
            let work = BRANCH_COST + below.len();
            entry.branch.is_open = (!below.is_empty()).then(|| self.is_open(&entry));
            if entry.branch.is_open == Some(true) {
                pending.extend(self.branches(below, Some(entry.branch)));
            }
            entries.push(entry);
            pace.spend(work, || (entries.len() as f32 / self.profile.paths.len() as f32).min(1.0)).await;
        }
        Listing::in_order(entries, self.header)
    }

    fn is_kept(&self, path: PathId) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept.contains(&path))
    }

    fn roots(&self) -> Vec<Member> {
        match self.direction {
            Direction::TopDown => self.callees(PathId::ROOT),
            Direction::BottomUp => {
                let called = self.profile.paths.iter().copied().filter(|&path| self.profile.totals.get(path).calls > 0);
                called.filter(|&path| self.is_kept(path)).map(Member::of).collect()
            }
        }
    }

    fn callees(&self, path: PathId) -> Vec<Member> {
        self.profile.children(path).iter().copied().filter(|&child| self.is_kept(child)).map(Member::of).collect()
    }

    /// The members of all the children of a branch together.
    fn members_below(&self, members: &[Member]) -> Vec<Member> {
        match self.direction {
            Direction::TopDown => self.callees(members[0].counted),
            Direction::BottomUp => {
                let callers = members.iter().map(|&it| Member { named: self.trace.paths.parent(it.named), ..it });
                callers.filter(|caller| caller.named != PathId::ROOT).collect()
            }
        }
    }

    fn is_open(&self, entry: &BranchEntry) -> bool {
        let chosen = self.chosen.get(&entry.branch.key).copied();
        let is_export = self.unfolding == Unfolding::ForExport;
        match self.direction {
            Direction::TopDown => {
                let is_heavy = entry.part as f64 >= self.in_calls * OPEN_SHARE && entry.branch.depth < OPEN_DEPTH;
                is_export || chosen.unwrap_or(is_heavy || self.kept.is_some())
            }
            Direction::BottomUp => chosen == Some(true) || (is_export && entry.branch.depth == 0),
        }
    }

    /// Makes a branch for each procedure that the members name. The one to be listed first comes last.
    fn branches(&self, members: Vec<Member>, parent: Option<Branch>) -> Vec<(BranchEntry, Vec<Member>)> {
        let mut by_procedure: IndexMap<ProcedureId, Vec<Member>, FxBuildHasher> = IndexMap::default();
        for member in members {
            by_procedure.entry(self.trace.paths.procedure(member.named)).or_default().push(member);
        }
        let entries: Vec<BranchEntry> =
            by_procedure.iter().map(|(&procedure, members)| self.entry(procedure, members, parent)).collect();
        let order = self.header.order(self.trace, &entries, "");
        order.into_iter().rev().map(|place| (entries[place], std::mem::take(&mut by_procedure[place]))).collect()
    }

    fn entry(&self, procedure: ProcedureId, members: &[Member], parent: Option<Branch>) -> BranchEntry {
        let totals = &self.profile.totals;
        let counted = || members.iter().map(|member| member.counted);
        let inclusive = counted().map(|path| totals.get(path).inclusive).fold(0, Nanos::saturating_add);
        let exclusive = counted().map(|path| self.profile.exclusive(path)).fold(0, Nanos::saturating_add);
        let name = &self.trace.procedure(procedure).name;
        BranchEntry {
            procedure,
            branch: Branch {
                key: Branch::key(parent.map_or(0, |parent| parent.key), name),
                depth: parent.map_or(0, |parent| parent.depth + 1),
                is_open: None,
            },
            calls: counted().map(|path| totals.get(path).calls).sum(),
            inclusive,
            inclusive_once: self.nesting.time_once(totals, counted().map(|path| (procedure, path)))[&procedure],
            exclusive,
            part: if self.direction == Direction::BottomUp { exclusive } else { inclusive },
            whole: self.whole,
        }
    }
}
