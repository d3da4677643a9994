//! PyTorch's process groups, as communicators that all files of a run share.

use super::header::{Distributed, ProcessGroup};
use rankline_trace::{Builder, Communicator, CommunicatorId, limits};
use rustc_hash::FxHashMap;

/// A group of which the file's rank is a member.
#[derive(Clone)]
pub(super) struct Group {
    pub communicator: CommunicatorId,
    pub name: String,
    /// It is empty if the file does not give them.
    pub ranks: std::sync::Arc<[u32]>,
}

#[derive(Default)]
pub(super) struct Groups {
    known: FxHashMap<(String, Vec<u32>), Group>,
}

impl Groups {
    pub fn get(&mut self, name: String, ranks: Vec<u32>, builder: &mut Builder) -> Group {
        let group = self.known.entry((name, ranks)).or_insert_with_key(|(name, ranks)| Group {
            communicator: builder.communicator(Communicator::new(name, ranks.clone())),
            name: name.clone(),
            ranks: ranks.as_slice().into(),
        });
        group.clone()
    }

    /// The group that a kernel names. `ranks` is the kernel's own list, which PyTorch shortens if it is long.
    pub fn named(&mut self, name: &str, ranks: &str, distributed: &Distributed, builder: &mut Builder) -> Group {
        match distributed.groups.iter().find(|group| group.name == name) {
            Some(group) => self.listed(group, distributed, builder),
            None => self.get(format!("process group {name}"), serde_json::from_str(ranks).unwrap_or_default(), builder),
        }
    }

    /// The rank's groups that use a library, in the order in which they were made.
    pub fn using(&mut self, library: &str, distributed: &Distributed, builder: &mut Builder) -> Vec<Group> {
        let using = distributed.groups.iter().filter(|it| it.backends.is_empty() || it.backends.contains(library));
        using.map(|group| self.listed(group, distributed, builder)).collect()
    }

    /// Some versions list no ranks for a group of all.
    fn listed(&mut self, group: &ProcessGroup, distributed: &Distributed, builder: &mut Builder) -> Group {
        let all = 0..distributed.world_size.unwrap_or(0).min(limits::TRACKS as u32);
        let ranks = if group.ranks.is_empty() { all.collect() } else { group.ranks.clone() };
        self.get(format!("process group {}", group.name), ranks, builder)
    }
}
