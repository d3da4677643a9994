//! From a rank in a communicator to a process.

use super::definitions::{Definitions, Group};
use super::places::Places;
use rankline_trace::{Builder, Communicator, CommunicatorId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Communicators<'a> {
    definitions: &'a Definitions,
    places: &'a Places,
    /// By id and, where each process has one of its own, the process.
    made: FxHashMap<(u32, Option<u32>), CommunicatorId>,
    /// The processes in the first group of each intercommunicator, by group.
    first_sides: FxHashMap<u32, FxHashSet<u32>>,
    /// Members that may still be listed. A few bytes can define a communicator with a great many.
    allowance: u64,
}

impl<'a> Communicators<'a> {
    pub fn new(definitions: &'a Definitions, places: &'a Places, archive_bytes: u64) -> Self {
        let allowance = archive_bytes.saturating_add(1 << 20);
        Self { definitions, places, made: FxHashMap::default(), first_sides: FxHashMap::default(), allowance }
    }

    /// The process that `own` means by a rank.
    #[inline]
    pub fn peer(&mut self, id: u32, own: u32, rank: u32) -> Option<u32> {
        let communicator = self.definitions.communicators.get(&id)?;
        let remote = communicator.other_group.filter(|_| self.holds(communicator.group, own));
        match self.definitions.groups.get(&remote.unwrap_or(communicator.group))? {
            Group::OnlySelf => Some(own),
            Group::Ranks { paradigm, global_ranks: true, .. } => self.process(*paradigm, rank.into()),
            Group::Ranks { paradigm, members, .. } => self.process(*paradigm, *members.get(rank as usize)?),
        }
    }

    pub fn shared(&mut self, id: u32, own: u32, builder: &mut Builder) -> Option<CommunicatorId> {
        let communicator = self.definitions.communicators.get(&id)?;
        let only = matches!(self.definitions.groups.get(&communicator.group)?, Group::OnlySelf).then_some(own);
        if let Some(&made) = self.made.get(&(id, only)) {
            return Some(made);
        }
        let groups = std::iter::once(communicator.group).chain(communicator.other_group);
        let members = only.into_iter().chain(groups.flat_map(|group| self.members(group)));
        let members: Vec<u32> = members.take(self.allowance.try_into().unwrap_or(usize::MAX)).collect();
        self.allowance -= members.len() as u64;
        if self.allowance == 0 {
            return None;
        }
        let made = builder.communicator(Communicator::new(name(self.definitions, id), members));
        self.made.insert((id, only), made);
        Some(made)
    }

    fn holds(&mut self, group: u32, process: u32) -> bool {
        if !self.first_sides.contains_key(&group) {
            self.first_sides.insert(group, self.members(group).collect());
        }
        self.first_sides[&group].contains(&process)
    }

    fn members(&self, group: u32) -> impl Iterator<Item = u32> {
        let (paradigm, members) = match self.definitions.groups.get(&group) {
            Some(Group::Ranks { paradigm, members, .. }) => (*paradigm, members.as_slice()),
            _ => (0, &[][..]),
        };
        members.iter().filter_map(move |&rank| self.process(paradigm, rank))
    }

    #[inline]
    fn process(&self, paradigm: u8, rank: u64) -> Option<u32> {
        self.places.process(*self.definitions.ranks.get(&paradigm)?.get(usize::try_from(rank).ok()?)?)
    }
}

pub(super) fn name(definitions: &Definitions, id: u32) -> String {
    definitions.name_or(definitions.communicators.get(&id).map(|communicator| communicator.name), "communicator", id)
}
