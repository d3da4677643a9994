//! Who is who: records name a process by a communicator and its rank there.
//!
//! A merged file numbers its communicators throughout. In the files of a crashed run each process has numbers of its
//! own, and only a global id tells which are the same. Either way each gets one [`Index`] for the whole run.

use crate::fields::Fields;
use rankline_trace::{Builder, Communicator, CommunicatorId, limits};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const SELF: i32 = 1;
const FREED: i32 = 10;
const INTERCOMMUNICATOR: i32 = 1000;
/// In a message of a file that was never merged: the same as in the record's head.
const UNSET: i32 = -999_999_999;

pub(super) type GlobalId = [u8; 32];
pub(super) type Index = u32;
pub(super) const WORLD: Index = 0;

/// A record of a process that becomes, or ceases to be, a member.
pub(super) struct Joining {
    kind: i32,
    pub id: i32,
    pub rank: i32,
    world_rank: i32,
    pub global_id: GlobalId,
}

impl Joining {
    pub fn parse(mut body: Fields<'_>) -> Option<Self> {
        let (kind, id, rank, world_rank) = (body.i32()?, body.i32()?, body.i32()?, body.i32()?);
        Some(Self { kind, id, rank, world_rank, global_id: *body.rest.first_chunk()? })
    }

    /// Where the communicator was made.
    pub fn host(&self) -> Option<String> {
        Fields::big_endian(&self.global_id[12..]).text(20).filter(|name| self.kind == SELF && !name.is_empty())
    }

    pub fn world_rank(&self) -> Option<u32> {
        self.world_rank.try_into().ok()
    }
}

struct Members {
    name: String,
    /// World ranks, by rank in the communicator.
    ranks: BTreeMap<i32, u32>,
    listed_as: Option<CommunicatorId>,
}

pub(super) struct Communicators {
    all: Vec<Members>,
    by_global_id: FxHashMap<GlobalId, Index>,
    /// These two are of the file being read.
    by_id: FxHashMap<i32, Index>,
    intercommunicators: FxHashSet<i32>,
    /// In the order of their ids in the trace.
    listed: Vec<Index>,
}

impl Communicators {
    pub fn new(ranks: u32) -> Self {
        let ranks = (0..ranks.min(limits::TRACKS as u32)).map(|rank| (rank as i32, rank)).collect();
        let world = Members { name: "MPI_COMM_WORLD".into(), ranks, listed_as: Some(CommunicatorId(0)) };
        let (by_global_id, by_id, intercommunicators) = Default::default();
        Self { all: vec![world], by_global_id, by_id, intercommunicators, listed: vec![WORLD] }
    }

    pub fn start_file(&mut self) {
        self.by_id.clear();
        self.intercommunicators.clear();
    }

    /// Returns the communicator, if the record tells of one.
    pub fn join(&mut self, joining: &Joining, merged: bool) -> Option<Index> {
        let &Joining { kind, id, rank, global_id, .. } = joining;
        if kind == FREED {
            return None;
        }
        let next = self.all.len() as Index;
        let index = match self.index(id) {
            Some(index) => index,
            None if merged => next,
            None => *self.by_global_id.entry(global_id).or_insert(next),
        };
        self.by_id.insert(id, index);
        if index == next {
            let number = if merged { id } else { next as i32 };
            let name = match kind {
                SELF => "MPI_COMM_SELF".into(),
                INTERCOMMUNICATOR => format!("one side of intercommunicator {number}"),
                _ => format!("communicator {number}"),
            };
            self.all.push(Members { name, ranks: BTreeMap::new(), listed_as: None });
        }
        if kind == INTERCOMMUNICATOR && !merged {
            self.intercommunicators.insert(id);
        }
        if kind != SELF {
            self.list(index);
        }
        if let Some(world_rank) = joining.world_rank().filter(|_| rank >= 0) {
            self.all[index as usize].ranks.entry(rank).or_insert(world_rank);
        }
        Some(index)
    }

    #[inline]
    pub fn index(&self, id: i32) -> Option<Index> {
        if id == 0 { Some(WORLD) } else { self.by_id.get(&id).copied() }
    }

    #[inline]
    pub fn world_rank(&self, index: Index, rank: i32) -> Option<u32> {
        if index == WORLD { rank.try_into().ok() } else { self.all[index as usize].ranks.get(&rank).copied() }
    }

    /// The groups in which a message's own rank and its peer's count, from the ids in its head and in its body.
    #[inline]
    pub fn sides(&self, own: i32, peer: i32) -> Option<(Index, Index)> {
        let (own, peer) = match peer {
            UNSET if self.intercommunicators.contains(&own) => (own.checked_add(1)?, own.checked_add(2)?),
            UNSET => (own, own),
            _ => (own, peer),
        };
        self.index(own).zip(self.index(peer))
    }

    /// The id that a communicator will have once [`finish`](Self::finish) has added it, with all its members.
    pub fn list(&mut self, index: Index) -> CommunicatorId {
        *self.all[index as usize].listed_as.get_or_insert_with(|| {
            self.listed.push(index);
            CommunicatorId(self.listed.len() as u32 - 1)
        })
    }

    pub fn finish(self, builder: &mut Builder) {
        for Members { name, ranks, .. } in self.listed.iter().map(|&index| &self.all[index as usize]) {
            builder.communicator(Communicator::new(name.clone(), ranks.values().copied().collect()));
        }
    }
}
