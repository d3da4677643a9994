//! Who is who. Records name a process by a communicator and its rank there.
//!
//! A merged file numbers its communicators throughout. In the files of a crashed run each process has numbers of its
//! own, and only a global id tells which are the same. Either way, each gets one [`Index`] for the whole run.
//!
//! A process that joins an intercommunicator logs three records in a row: for the intercommunicator, its local group
//! and its remote group. The two sides give the intercommunicator different numbers, but agree on those of the groups.

use super::records::Author;
use crate::fields::Fields;
use rankline_trace::{Builder, Communicator, CommunicatorId, limits};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

// The kinds of record.
const SELF: i32 = 1;
const FREED: i32 = 10;
const LOCAL_GROUP: i32 = 101;
const REMOTE_GROUP: i32 = 102;
const INTERCOMMUNICATOR: i32 = 1000;

/// Every file gives `MPI_COMM_WORLD` this number.
pub(super) const WORLD_ID: i32 = 0;
/// In a message of a file that was never merged, this says that the peer's communicator is the author's.
const UNSET: i32 = -999_999_999;

/// A random number, a time, and the name of the host on which the communicator was made.
pub(super) type GlobalId = [u8; 32];
const HOST_OFFSET: usize = 12;

pub(super) type Index = u32;
pub(super) const WORLD: Index = 0;

/// A record of a process that becomes a member of a communicator, or ceases to be one.
pub(super) struct Joining {
    kind: i32,
    pub id: i32,
    pub rank: i32,
    pub world_rank: Option<u32>,
    pub global_id: GlobalId,
}

impl Joining {
    pub fn parse(mut body: Fields<'_>) -> Option<Self> {
        Some(Self {
            kind: body.i32()?,
            id: body.i32()?,
            rank: body.i32()?,
            world_rank: body.i32()?.try_into().ok(),
            global_id: *body.rest.first_chunk()?,
        })
    }

    /// The process's own host. Only `MPI_COMM_SELF` is sure to have been made there.
    pub fn host(&self) -> Option<String> {
        let field = &self.global_id[HOST_OFFSET..];
        Fields::big_endian(field).text(field.len()).filter(|name| self.kind == SELF && !name.is_empty())
    }
}

/// The groups in which the two ranks of a message count.
pub(super) struct Groups {
    pub own: Index,
    pub peer: Index,
}

struct Known {
    name: String,
    /// World ranks, by rank in the communicator.
    ranks: BTreeMap<i32, u32>,
    /// The two groups of an intercommunicator, the one with the lower index first.
    groups: Option<[Index; 2]>,
    listed_as: Option<CommunicatorId>,
}

/// An intercommunicator whose records are still coming.
struct Unfinished {
    index: Index,
    local_group: Option<Index>,
}

#[derive(Default)]
pub(super) struct Communicators {
    /// By index.
    all: Vec<Known>,
    by_global_id: FxHashMap<GlobalId, Index>,
    /// The intercommunicators between two groups, in the order in which they were made.
    by_groups: FxHashMap<[Index; 2], Vec<CommunicatorId>>,
    /// How many of those each side has logged, by its local and its remote group.
    made_by_side: FxHashMap<[Index; 2], usize>,
    /// Those that the trace gets, in the order of their ids there.
    listed: Vec<Index>,
    in_file: InFile,
}

/// What holds only within the file that is being read.
#[derive(Default)]
struct InFile {
    by_id: FxHashMap<i32, Index>,
    intercommunicators: FxHashSet<i32>,
    unfinished: FxHashMap<Author, Unfinished>,
}

impl Communicators {
    pub fn new(world_size: u32) -> Self {
        let ranks = (0..world_size.min(limits::TRACKS as u32)).map(|rank| (rank as i32, rank)).collect();
        let world = Known { name: "MPI_COMM_WORLD".into(), ranks, groups: None, listed_as: Some(CommunicatorId(0)) };
        Self { all: vec![world], listed: vec![WORLD], ..Self::default() }
    }

    pub fn start_file(&mut self) {
        self.in_file = InFile::default();
    }

    /// Returns the communicator, unless the record frees it.
    pub fn join(&mut self, joining: &Joining, author: Author, merged: bool) -> Option<Index> {
        if joining.kind == FREED {
            return None;
        }
        let index = self.find_or_add(joining, merged);
        if let Some(world_rank) = joining.world_rank.filter(|_| joining.rank >= 0) {
            self.all[index as usize].ranks.entry(joining.rank).or_insert(world_rank);
        }
        match joining.kind {
            SELF => {}
            INTERCOMMUNICATOR => {
                self.in_file.intercommunicators.insert(joining.id);
                self.in_file.unfinished.insert(author, Unfinished { index, local_group: None });
            }
            LOCAL_GROUP => {
                if let Some(unfinished) = self.in_file.unfinished.get_mut(&author) {
                    unfinished.local_group = Some(index);
                }
            }
            REMOTE_GROUP => self.finish_intercommunicator(author, index),
            _ => {
                self.list(index);
            }
        }
        Some(index)
    }

    #[inline]
    pub fn index(&self, id: i32) -> Option<Index> {
        if id == WORLD_ID { Some(WORLD) } else { self.in_file.by_id.get(&id).copied() }
    }

    /// `None` if that member has not yet said who it is.
    #[inline]
    pub fn world_rank(&self, index: Index, rank: i32) -> Option<u32> {
        if index == WORLD { rank.try_into().ok() } else { self.all[index as usize].ranks.get(&rank).copied() }
    }

    /// Takes the communicator's number in a message's head, and the one in its body.
    #[inline]
    pub fn groups(&self, own_id: i32, peer_id: i32) -> Option<Groups> {
        let groups = |own_id, peer_id| Some(Groups { own: self.index(own_id)?, peer: self.index(peer_id)? });
        match peer_id {
            // The numbers of an intercommunicator's two groups follow its own.
            UNSET if self.in_file.intercommunicators.contains(&own_id) => {
                groups(own_id.checked_add(1)?, own_id.checked_add(2)?)
            }
            UNSET => groups(own_id, own_id),
            _ => groups(own_id, peer_id),
        }
    }

    /// The id that a communicator will have once [`finish`](Self::finish) has added it, with all its members.
    pub fn list(&mut self, index: Index) -> CommunicatorId {
        *self.all[index as usize].listed_as.get_or_insert_with(|| {
            self.listed.push(index);
            CommunicatorId(self.listed.len() as u32 - 1)
        })
    }

    pub fn finish(self, builder: &mut Builder) {
        let members = |index: Index| -> Vec<u32> { self.all[index as usize].ranks.values().copied().collect() };
        for &index in &self.listed {
            let known = &self.all[index as usize];
            builder.communicator(match known.groups.map(|groups| groups.map(members)) {
                None => Communicator::new(&known.name, members(index)),
                Some([first, second]) => Communicator {
                    first_group: Some(first.len()),
                    ..Communicator::new(&known.name, [first, second].concat())
                },
            });
        }
    }

    fn find_or_add(&mut self, joining: &Joining, merged: bool) -> Index {
        let next = self.all.len() as Index;
        let index = match self.index(joining.id) {
            Some(index) => index,
            None if merged => next,
            None => *self.by_global_id.entry(joining.global_id).or_insert(next),
        };
        self.in_file.by_id.insert(joining.id, index);
        if index == next {
            let number = if merged { joining.id } else { next as i32 };
            let name = match joining.kind {
                SELF => "MPI_COMM_SELF".into(),
                INTERCOMMUNICATOR => format!("intercommunicator {number}"),
                _ => format!("communicator {number}"),
            };
            self.all.push(Known { name, ranks: BTreeMap::new(), groups: None, listed_as: None });
        }
        index
    }

    /// Gives both sides of an intercommunicator one id.
    fn finish_intercommunicator(&mut self, author: Author, remote_group: Index) {
        let Some(Unfinished { index, local_group: Some(local_group) }) = self.in_file.unfinished.remove(&author) else {
            return;
        };
        let groups = [local_group.min(remote_group), local_group.max(remote_group)];
        let another_member_came_first = self.all[index as usize].groups.replace(groups).is_some();
        if another_member_came_first {
            return;
        }
        let made = self.made_by_side.entry([local_group, remote_group]).or_default();
        let of_other_side = self.by_groups.get(&groups).and_then(|ids| ids.get(*made)).copied();
        *made += 1;
        if of_other_side.is_some() {
            self.all[index as usize].listed_as = of_other_side;
        } else {
            let id = self.list(index);
            self.by_groups.entry(groups).or_default().push(id);
        }
    }
}
