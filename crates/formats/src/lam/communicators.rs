//! Which communicator a context id (cid) means. A cid belongs to one process, and is used again after a free.

use super::record::Members;
use rankline_trace::{Builder, Communicator, CommunicatorId, Nanos};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

const WORLD: i32 = 0;
const SELF: i32 = 1;

/// One process's record of one communicator.
pub(super) struct Membership {
    local: Rc<Members>,
    remote: Rc<Members>,
    /// Its place in [`Communicators::shared`].
    pub shared: usize,
}

impl Membership {
    pub fn world_rank(&self, rank: i32) -> Option<u32> {
        let group = if self.remote.is_empty() { &self.local } else { &self.remote };
        *group.get(usize::try_from(rank).ok()?)?
    }
}

/// All that one process has used one cid for.
#[derive(Default)]
struct Uses {
    memberships: Vec<Membership>,
    frees: Vec<Nanos>,
    names: Vec<(Nanos, String)>,
}

impl Uses {
    fn generation(&self, time: Nanos) -> usize {
        self.frees.partition_point(|&freed| freed <= time).min(self.memberships.len().saturating_sub(1))
    }
}

/// What all the members of a communicator have in common.
pub(super) struct Shared {
    pub id: CommunicatorId,
    pub name: String,
    /// World ranks, spelled out.
    pub members: String,
}

type Declared = (i32, Rc<Members>, Rc<Members>);

#[derive(Default)]
pub(super) struct Communicators {
    groups: FxHashSet<Rc<Members>>,
    /// By rank, in the file's order.
    declared: Vec<Vec<Declared>>,
    uses: FxHashMap<(u32, i32), Uses>,
    pub shared: Vec<Shared>,
}

impl Communicators {
    pub fn new(ranks: usize) -> Self {
        Self { declared: vec![Vec::new(); ranks], ..Self::default() }
    }

    pub fn declare(&mut self, rank: u32, cid: i32, local: Members, remote: Members) {
        let [local, remote] = [local, remote].map(|members| {
            let members = Rc::new(members);
            self.groups.insert(members.clone());
            self.groups.get(&members).cloned().unwrap_or(members)
        });
        self.declared[rank as usize].push((cid, local, remote));
    }

    /// MPI_COMM_SELF has no record, so it is declared by being used.
    pub fn notice(&mut self, rank: u32, cid: i32) {
        if cid == SELF && self.declared[rank as usize].last().is_none_or(|&(last, ..)| last != SELF) {
            self.declare(rank, SELF, vec![Some(rank)], Vec::new());
        }
    }

    pub fn name(&mut self, rank: u32, cid: i32, time: Nanos, name: String) {
        let uses = self.uses.entry((rank, cid)).or_default();
        if name.is_empty() { uses.frees.push(time) } else { uses.names.push((time, name)) }
    }

    /// Joins the members' records. Returns the cids whose records cannot be told apart by time.
    pub fn finish(&mut self, builder: &mut Builder) -> Vec<i32> {
        for uses in self.uses.values_mut() {
            uses.frees.sort();
            uses.names.sort_by_key(|&(time, _)| time);
        }
        let (mut places, mut found, mut unclear) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (declared, rank) in std::mem::take(&mut self.declared).iter().zip(0..) {
            let (mut repeats, mut cids) = (FxHashMap::default(), Vec::new());
            for (cid, local, remote) in without_scratch(declared) {
                let sides = if remote.is_empty() || local < remote { [local, remote] } else { [remote, local] };
                let identity = (*cid, sides.map(Rc::as_ptr));
                let repeat = *repeats.entry(identity).and_modify(|repeat| *repeat += 1).or_insert(0u32);
                let uses = self.uses.entry((rank, *cid)).or_default();
                let shared = *places.entry((identity, repeat)).or_insert_with(|| {
                    found.push((*cid, uses.memberships.len(), sides.map(Rc::clone), None));
                    found.len() - 1
                });
                cids.extend(uses.memberships.is_empty().then_some(*cid));
                uses.memberships.push(Membership { local: local.clone(), remote: remote.clone(), shared });
            }
            for cid in cids {
                let uses = &self.uses[&(rank, cid)];
                for (time, name) in &uses.names {
                    found[uses.memberships[uses.generation(*time)].shared].3.get_or_insert_with(|| name.clone());
                }
                let differ = uses.memberships.windows(2).any(|pair| pair[0].local != pair[1].local);
                unclear.extend((differ && uses.memberships.len() > uses.frees.len() + 1).then_some(cid));
            }
        }
        for (cid, generation, sides, name) in found {
            let name = name.unwrap_or_else(|| match (cid, generation) {
                (WORLD, _) => "MPI_COMM_WORLD".into(),
                (SELF, _) => "MPI_COMM_SELF".into(),
                (_, 0) => format!("communicator {cid}"),
                _ => format!("communicator {cid}, use {}", generation + 1),
            });
            let members = sides.iter().flat_map(|side| side.iter().flatten().copied()).collect();
            let id = builder.communicator(Communicator::new(name.clone(), members));
            let spelled: Vec<String> = sides.iter().filter(|side| !side.is_empty()).map(|side| spell(side)).collect();
            self.shared.push(Shared { id, name, members: spelled.join(" and ") });
        }
        unclear.sort();
        unclear.dedup();
        unclear
    }

    pub fn at(&self, rank: u32, cid: i32, time: Nanos) -> Option<&Membership> {
        let uses = self.uses.get(&(rank, cid))?;
        uses.memberships.get(uses.generation(time))
    }

    /// The likeliest first. A free that was not traced, or was lost in an overflow, makes it a later one.
    pub fn candidates(&self, rank: u32, cid: i32, time: Nanos) -> impl Iterator<Item = &Membership> {
        const MOST: usize = 64;
        let later = self.uses.get(&(rank, cid)).map_or(&[][..], |uses| &uses.memberships[uses.generation(time)..]);
        later.iter().take(MOST)
    }

    /// What the process itself had named it by then.
    pub fn own_name(&self, rank: u32, cid: i32, time: Nanos) -> Option<&str> {
        let uses = self.uses.get(&(rank, cid))?;
        let (named, name) = uses.names[..uses.names.partition_point(|&(named, _)| named <= time)].last()?;
        (uses.generation(*named) == uses.generation(time)).then_some(name)
    }
}

/// LAM makes an intercommunicator by way of one that holds both groups, and frees that without a mark.
fn without_scratch(declared: &[Declared]) -> impl Iterator<Item = &Declared> {
    let is_scratch = |index: usize| match declared.get(index.wrapping_sub(1)..index + 2) {
        Some([(_, local, remote), (_, both, _), (_, own, _)]) => {
            !remote.is_empty() && both.len() == local.len() + remote.len() && own == local
        }
        _ => false,
    };
    declared.iter().enumerate().filter(move |&(index, _)| !is_scratch(index)).map(|(_, record)| record)
}

/// `0–3, 8, ?`, in the order of the ranks in the group.
fn spell(members: &Members) -> String {
    /// Every call repeats the text.
    const MOST_RUNS: usize = 64;
    let mut runs =
        members.chunk_by(|one, next| one.is_some() && one.map(|rank| rank + 1) == *next).map(|run| match run {
            [Some(first), .., Some(last)] => format!("{first}–{last}"),
            [Some(only)] => only.to_string(),
            _ => "?".into(),
        });
    let listed = runs.by_ref().take(MOST_RUNS).collect::<Vec<String>>().join(", ");
    listed + &runs.next().map_or(String::new(), |_| format!(" and more, {} in all", members.len()))
}
