//! Finds the process that a rank in a communicator stands for, and gives the builder the communicators that are used.

use super::definitions::{Definitions, Group};
use super::places::Places;
use indexmap::IndexSet;
use rankline_trace::{Builder, Communicator, CommunicatorId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// Members that may be listed however small the archive is.
const LEAST_ALLOWANCE: u64 = 1 << 20;

/// What a communicator of the trace is made from. Ids are global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Shared { id: u32 },
    OnlySelf { id: u32, process: u32 },
    Group { id: u32 },
}

/// The communicators as one part of the run sees them. Their ids count in the order of their first use.
pub(super) struct Communicators<'a> {
    definitions: &'a Definitions,
    places: &'a Places,
    used: IndexSet<Source, FxBuildHasher>,
    /// The processes in the first group of each intercommunicator, by the id of that group.
    first_groups: FxHashMap<u32, FxHashSet<u32>>,
}

impl<'a> Communicators<'a> {
    pub fn new(definitions: &'a Definitions, places: &'a Places) -> Self {
        Self { definitions, places, used: IndexSet::default(), first_groups: FxHashMap::default() }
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

    /// The part's id for a communicator that the process `own` uses.
    pub fn communicator(&mut self, id: u32, own: u32) -> Option<CommunicatorId> {
        let defined = self.definitions.communicators.get(&id)?;
        let is_only_self = matches!(self.definitions.groups.get(&defined.group)?, Group::OnlySelf);
        Some(self.note_use(if is_only_self { Source::OnlySelf { id, process: own } } else { Source::Shared { id } }))
    }

    /// The part's id for a group of processes that stands for a communicator.
    pub fn group(&mut self, id: u32) -> CommunicatorId {
        self.note_use(Source::Group { id })
    }

    fn note_use(&mut self, source: Source) -> CommunicatorId {
        CommunicatorId(self.used.insert_full(source).0 as u32)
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

/// The communicators that the trace has been given.
pub(super) struct Listed {
    made: FxHashMap<Source, Option<CommunicatorId>>,
    /// How many more members may be listed. A few bytes can define a communicator that has a great many.
    allowance: u64,
}

impl Listed {
    pub fn new(archive_bytes: u64) -> Self {
        Self { made: FxHashMap::default(), allowance: archive_bytes.saturating_add(LEAST_ALLOWANCE) }
    }

    /// The trace's communicator for each that a part has used.
    pub fn add(&mut self, part: &Communicators<'_>, builder: &mut Builder) -> Vec<Option<CommunicatorId>> {
        let mut ids = Vec::new();
        for &source in &part.used {
            if !self.made.contains_key(&source) {
                let made = self.make(source, part).map(|communicator| builder.communicator(communicator));
                self.made.insert(source, made);
            }
            ids.push(self.made[&source]);
        }
        ids
    }

    fn make(&mut self, source: Source, part: &Communicators<'_>) -> Option<Communicator> {
        let (id, members) = match source {
            Source::Group { id } => return Some(Communicator::new(format!("group {id}"), self.members(id, part)?)),
            Source::OnlySelf { id, process } => (id, vec![process]),
            Source::Shared { id } => (id, self.members(part.definitions.communicators.get(&id)?.group, part)?),
        };
        let mut communicator = Communicator::new(part.definitions.communicator_name(id), members);
        if let Some(other_group) = part.definitions.communicators.get(&id)?.other_group {
            communicator.first_group = Some(communicator.members.len());
            communicator.members.extend(self.members(other_group, part)?);
        }
        Some(communicator)
    }

    /// Gives `None` once the allowance is used up.
    fn members(&mut self, group: u32, part: &Communicators<'_>) -> Option<Vec<u32>> {
        let Group::Ranks { members, .. } = part.definitions.groups.get(&group)? else { return Some(Vec::new()) };
        self.allowance = self.allowance.saturating_sub(members.len() as u64);
        (self.allowance > 0).then(|| part.members(group))
    }
}
