//! Which communicator a context id (cid) means.
//!
//! A cid belongs to one process, and is used again after a free. Each member writes its own record of a communicator,
//! without a time. So the records are first collected as [`Declarations`], and then joined into [`Communicators`].

use super::record::{Cid, SELF, WORLD};
use super::world::Members;
use rankline_trace::{Builder, Communicator, CommunicatorId, Nanos};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Equal groups share one allocation, so their addresses tell whether they are equal.
type Group = Rc<Members>;

/// One process's record of one communicator.
#[derive(Clone)]
struct Declaration {
    cid: Cid,
    local: Group,
    /// Empty unless it is an intercommunicator.
    remote: Group,
}

/// One process's part in a communicator.
pub(super) struct Membership {
    declaration: Declaration,
    /// The communicator's place in [`Communicators::shared`].
    pub shared: usize,
}

/// What all the members of a communicator have in common.
pub(super) struct Shared {
    pub id: CommunicatorId,
    pub name: String,
    /// Its world ranks, spelled out.
    pub members: String,
}

struct Naming {
    time: Nanos,
    name: String,
}

/// All that one process has used one cid for.
#[derive(Default)]
struct Uses {
    memberships: Vec<Membership>,
    frees: Vec<Nanos>,
    namings: Vec<Naming>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RankAndCid(u32, Cid);

/// What is the same in all the members' records of one communicator.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity {
    cid: Cid,
    sides: [*const Members; 2],
}

/// A communicator whose members' records are being joined.
struct Draft {
    declaration: Declaration,
    /// How many communicators had its cid before it.
    generation: usize,
    name: Option<String>,
}

pub(super) struct Declarations {
    groups: FxHashSet<Group>,
    /// For each rank, in the order of the file.
    by_rank: Vec<Vec<Declaration>>,
    uses: FxHashMap<RankAndCid, Uses>,
    drafts: Vec<Draft>,
    /// Places in `drafts`. The number tells apart communicators that are alike and follow each other.
    places: FxHashMap<(Identity, u32), usize>,
}

#[derive(Default)]
pub(super) struct Communicators {
    uses: FxHashMap<RankAndCid, Uses>,
    pub shared: Vec<Shared>,
    /// The cids whose communicators cannot be told apart by time, because a free is missing.
    pub unclear_cids: Vec<Cid>,
}

impl Declarations {
    pub fn new(ranks: usize) -> Self {
        Self {
            groups: FxHashSet::default(),
            by_rank: vec![Vec::new(); ranks],
            uses: FxHashMap::default(),
            drafts: Vec::new(),
            places: FxHashMap::default(),
        }
    }

    pub fn declare(&mut self, rank: u32, cid: Cid, local: Members, remote: Members) {
        let declaration = Declaration { cid, local: self.group(local), remote: self.group(remote) };
        self.by_rank[rank as usize].push(declaration);
    }

    /// `MPI_COMM_SELF` has no record, so it is declared by being used.
    pub fn notice(&mut self, rank: u32, cid: Cid) {
        if cid == SELF && self.by_rank[rank as usize].last().is_none_or(|last| last.cid != SELF) {
            self.declare(rank, SELF, vec![Some(rank)], Vec::new());
        }
    }

    pub fn name(&mut self, rank: u32, cid: Cid, time: Nanos, name: String) {
        self.uses.entry(RankAndCid(rank, cid)).or_default().namings.push(Naming { time, name });
    }

    pub fn free(&mut self, rank: u32, cid: Cid, time: Nanos) {
        self.uses.entry(RankAndCid(rank, cid)).or_default().frees.push(time);
    }

    /// Joins the members' records, and adds each communicator to the trace.
    pub fn join(mut self, builder: &mut Builder) -> Communicators {
        for uses in self.uses.values_mut() {
            uses.frees.sort_unstable();
            uses.namings.sort_by_key(|naming| naming.time);
        }
        let mut unclear_cids = Vec::new();
        for (declarations, rank) in std::mem::take(&mut self.by_rank).iter().zip(0..) {
            for cid in self.add_memberships(rank, declarations) {
                let uses = &self.uses[&RankAndCid(rank, cid)];
                uses.give_names(&mut self.drafts);
                if uses.lacks_a_free() {
                    unclear_cids.push(cid);
                }
            }
        }
        unclear_cids.sort_unstable();
        unclear_cids.dedup();
        let shared = self.drafts.into_iter().map(|draft| draft.finish(builder)).collect();
        Communicators { uses: self.uses, shared, unclear_cids }
    }

    fn group(&mut self, members: Members) -> Group {
        if let Some(known) = self.groups.get(&members) {
            return known.clone();
        }
        let group = Rc::new(members);
        self.groups.insert(group.clone());
        group
    }

    /// Finds or drafts the communicator of each of a rank's records. Returns the cids that the rank uses.
    fn add_memberships(&mut self, rank: u32, declarations: &[Declaration]) -> Vec<Cid> {
        let mut repeats = FxHashMap::default();
        let mut cids = Vec::new();
        for declaration in without_scratch(declarations) {
            let identity = Identity { cid: declaration.cid, sides: declaration.sides().map(Rc::as_ptr) };
            let repeat = *repeats.entry(identity).and_modify(|repeat| *repeat += 1).or_insert(0);
            let uses = self.uses.entry(RankAndCid(rank, declaration.cid)).or_default();
            let generation = uses.memberships.len();
            let shared = *self.places.entry((identity, repeat)).or_insert_with(|| {
                self.drafts.push(Draft { declaration: declaration.clone(), generation, name: None });
                self.drafts.len() - 1
            });
            if generation == 0 {
                cids.push(declaration.cid);
            }
            uses.memberships.push(Membership { declaration: declaration.clone(), shared });
        }
        cids
    }
}

impl Communicators {
    /// The communicator that a process's cid meant at a time.
    pub fn at(&self, rank: u32, cid: Cid, time: Nanos) -> Option<&Membership> {
        let uses = self.uses.get(&RankAndCid(rank, cid))?;
        uses.memberships.get(uses.generation(time))
    }

    /// The communicators that a cid may have meant, the likeliest first. It is a later one if a free was not traced,
    /// or was lost in an overflow.
    pub fn candidates(&self, rank: u32, cid: Cid, time: Nanos) -> &[Membership] {
        const MOST: usize = 64;
        let Some(uses) = self.uses.get(&RankAndCid(rank, cid)) else { return &[] };
        let later = &uses.memberships[uses.generation(time)..];
        &later[..later.len().min(MOST)]
    }

    /// The name that the process itself had given the communicator by then.
    pub fn own_name(&self, rank: u32, cid: Cid, time: Nanos) -> Option<&str> {
        let uses = self.uses.get(&RankAndCid(rank, cid))?;
        let earlier = &uses.namings[..uses.namings.partition_point(|naming| naming.time <= time)];
        let latest = earlier.last()?;
        (uses.generation(latest.time) == uses.generation(time)).then_some(&latest.name)
    }
}

impl Membership {
    /// The world rank of a peer. In an intercommunicator, peers belong to the remote group.
    pub fn world_rank(&self, peer: i32) -> Option<u32> {
        let Declaration { local, remote, .. } = &self.declaration;
        let group = if remote.is_empty() { local } else { remote };
        *group.get(usize::try_from(peer).ok()?)?
    }
}

impl Declaration {
    /// Its two groups, in an order on which both sides of an intercommunicator agree.
    fn sides(&self) -> [&Group; 2] {
        let Self { local, remote, .. } = self;
        if remote.is_empty() || local < remote { [local, remote] } else { [remote, local] }
    }
}

impl Uses {
    /// The place in `memberships` of the one that held at a time.
    fn generation(&self, time: Nanos) -> usize {
        let frees_by_then = self.frees.partition_point(|&freed| freed <= time);
        frees_by_then.min(self.memberships.len().saturating_sub(1))
    }

    /// A communicator keeps the first name that any member gave it.
    fn give_names(&self, drafts: &mut [Draft]) {
        for naming in &self.namings {
            let membership = &self.memberships[self.generation(naming.time)];
            drafts[membership.shared].name.get_or_insert_with(|| naming.name.clone());
        }
    }

    fn lacks_a_free(&self) -> bool {
        let groups_differ =
            self.memberships.windows(2).any(|pair| pair[0].declaration.local != pair[1].declaration.local);
        groups_differ && self.memberships.len() > self.frees.len() + 1
    }
}

impl Draft {
    fn finish(self, builder: &mut Builder) -> Shared {
        let name = self.name.unwrap_or_else(|| match self.declaration.cid {
            WORLD => "MPI_COMM_WORLD".into(),
            SELF => "MPI_COMM_SELF".into(),
            cid if self.generation == 0 => format!("communicator {cid}"),
            cid => format!("communicator {cid}, use {}", self.generation + 1),
        });
        let sides = self.declaration.sides();
        let members = sides.iter().flat_map(|side| side.iter().flatten().copied()).collect();
        let is_intercommunicator = !self.declaration.remote.is_empty();
        let first_group = is_intercommunicator.then(|| sides[0].iter().flatten().count());
        let id = builder.communicator(Communicator { first_group, ..Communicator::new(name.clone(), members) });
        let spelled: Vec<String> = sides.iter().filter(|side| !side.is_empty()).map(|side| spell(side)).collect();
        Shared { id, name, members: spelled.join(" and ") }
    }
}

/// LAM makes an intercommunicator by way of a scratch communicator that holds both groups, and frees that without a
/// mark. Its record lies between that of the intercommunicator and one of the local group.
fn without_scratch(declarations: &[Declaration]) -> impl Iterator<Item = &Declaration> {
    let is_scratch = |index: usize| {
        let Some([before, scratch, after]) = declarations.get(index.wrapping_sub(1)..index + 2) else { return false };
        let holds_both = scratch.local.len() == before.local.len() + before.remote.len();
        !before.remote.is_empty() && holds_both && after.local == before.local
    };
    (0..declarations.len()).filter(move |&index| !is_scratch(index)).map(|index| &declarations[index])
}

/// Spells a group as `0–3, 8, ?`, in the order of its ranks.
fn spell(members: &Members) -> String {
    /// The details of every call repeat the text, so it is kept short.
    const MOST_RUNS: usize = 64;
    let follows = |one: &Option<u32>, next: &Option<u32>| one.is_some_and(|rank| Some(rank + 1) == *next);
    let mut runs = members.chunk_by(follows).map(|run| match run {
        [Some(first), .., Some(last)] => format!("{first}–{last}"),
        [Some(only)] => only.to_string(),
        _ => "?".into(),
    });
    let listed = runs.by_ref().take(MOST_RUNS).collect::<Vec<String>>().join(", ");
    match runs.next() {
        Some(_) => format!("{listed} and more, {} in all", members.len()),
        None => listed,
    }
}
