//! Finds the process that a rank in a communicator stands for, and gives the builder the communicators that are used.

use super::definitions::{Definitions, Group};
use super::places::Places;
use rankline_trace::{Builder, Communicator, CommunicatorId};
use rustc_hash::{FxHashMap, FxHashSet};

/// Members that may be listed however small the archive is.
const LEAST_ALLOWANCE: u64 = 1 << 20;

/// What a communicator of the trace is made from. Ids are global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Shared { id: u32 },
    OnlySelf { id: u32, process: u32 },
    Group { id: u32 },
}

pub(super) struct Communicators<'a> {
    definitions: &'a Definitions,
    places: &'a Places,
    made: FxHashMap<Source, CommunicatorId>,
    /// The processes in the first group of each intercommunicator, by the id of that group.
    first_groups: FxHashMap<u32, FxHashSet<u32>>,
    /// How many more members may be listed. A few bytes can define a communicator that has a great many.
    allowance: u64,
}

impl<'a> Communicators<'a> {
    pub fn new(definitions: &'a Definitions, places: &'a Places, archive_bytes: u64) -> Self {
        let allowance = archive_bytes.saturating_add(LEAST_ALLOWANCE);
        Self { definitions, places, made: FxHashMap::default(), first_groups: FxHashMap::default(), allowance }
    }

    /// The process that the process `own` means by a rank. In an intercommunicator it lies in the other group.
    #[inline]
    pub fn peer(&mut self, id: u32, own: u32, rank: u32) -> Option<u32> {
        let communicator = self.definitions.communicators.get(&id)?;
        let group = match communicator.other_group {
            Some(other_group) if self.holds(communicator.group, own) => other_group,
            _ => communicator.group,
        };
        match self.definitions.groups.get(&group)? {
            Group::OnlySelf => Some(own),
            Group::Ranks { paradigm, has_global_ranks: true, .. } => self.process(*paradigm, rank.into()),
            Group::Ranks { paradigm, members, .. } => self.process(*paradigm, *members.get(rank as usize)?),
        }
    }

    /// The trace's communicator for one that the process `own` uses.
    pub fn communicator(&mut self, id: u32, own: u32, builder: &mut Builder) -> Option<CommunicatorId> {
        let defined = self.definitions.communicators.get(&id)?;
        let is_only_self = matches!(self.definitions.groups.get(&defined.group)?, Group::OnlySelf);
        let source = if is_only_self { Source::OnlySelf { id, process: own } } else { Source::Shared { id } };
        if let Some(&made) = self.made.get(&source) {
            return Some(made);
        }
        let members = if is_only_self { vec![own] } else { self.list_members(defined.group)? };
        let mut communicator = Communicator::new(self.definitions.communicator_name(id), members);
        if let Some(other_group) = defined.other_group {
            communicator.first_group = Some(communicator.members.len());
            communicator.members.extend(self.list_members(other_group)?);
        }
        Some(self.keep(source, communicator, builder))
    }

    /// A group of processes as a communicator of the trace.
    pub fn group(&mut self, id: u32, builder: &mut Builder) -> Option<CommunicatorId> {
        let source = Source::Group { id };
        if let Some(&made) = self.made.get(&source) {
            return Some(made);
        }
        let communicator = Communicator::new(format!("group {id}"), self.list_members(id)?);
        Some(self.keep(source, communicator, builder))
    }

    fn keep(&mut self, source: Source, communicator: Communicator, builder: &mut Builder) -> CommunicatorId {
        let made = builder.communicator(communicator);
        self.made.insert(source, made);
        made
    }

    /// Gives `None` once the allowance is used up.
    fn list_members(&mut self, group: u32) -> Option<Vec<u32>> {
        let Group::Ranks { members, .. } = self.definitions.groups.get(&group)? else { return Some(Vec::new()) };
        self.allowance = self.allowance.saturating_sub(members.len() as u64);
        (self.allowance > 0).then(|| self.members(group))
    }

    fn holds(&mut self, group: u32, process: u32) -> bool {
        if !self.first_groups.contains_key(&group) {
            self.first_groups.insert(group, self.members(group).into_iter().collect());
        }
        self.first_groups[&group].contains(&process)
    }

    fn members(&self, group: u32) -> Vec<u32> {
        let Some(Group::Ranks { paradigm, members, .. }) = self.definitions.groups.get(&group) else {
            return Vec::new();
        };
        members.iter().filter_map(|&rank| self.process(*paradigm, rank)).collect()
    }

    #[inline]
    fn process(&self, paradigm: u8, rank: u64) -> Option<u32> {
        let locations = self.definitions.ranks.get(&paradigm)?;
        self.places.process(*locations.get(usize::try_from(rank).ok()?)?)
    }
}
