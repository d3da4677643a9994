//! Gives each location its process and thread. A process is numbered by its MPI rank; those with none follow.

use super::definitions::{Definitions, MPI, Metric};
use rankline_trace::{Builder, TrackId, TrackKey};
use rustc_hash::FxHashMap;

pub(super) struct Place {
    pub location: u64,
    pub key: TrackKey,
    /// By its definition.
    pub has_events: bool,
    process_name: String,
    thread_name: String,
}

pub(super) struct Places {
    /// By key.
    pub in_order: Vec<Place>,
    processes: FxHashMap<u64, u32>,
    /// The system node of each process.
    hosts: Vec<(u32, String)>,
}

/// A location group, or a location that has no definition and so stands alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Owner {
    Group(u32),
    Itself(u64),
}

impl Places {
    pub fn new(definitions: &Definitions, with_files: impl Iterator<Item = u64>) -> Self {
        let owner = |location: u64| match definitions.locations.get(&location).map(|location| location.group) {
            Some(group) => {
                let creator = definitions.location_groups.get(&group).and_then(|group| group.creator);
                Owner::Group(
                    creator.filter(|creator| definitions.location_groups.contains_key(creator)).unwrap_or(group),
                )
            }
            None => Owner::Itself(location),
        };
        let ranked = definitions.ranks.get(&MPI).map_or(&[][..], Vec::as_slice);
        let mut numbers: FxHashMap<Owner, u32> = FxHashMap::default();
        ranked.iter().zip(0..).for_each(|(&location, rank)| _ = numbers.entry(owner(location)).or_insert(rank));

        let mut locations: Vec<u64> = definitions.locations.keys().copied().chain(with_files).collect();
        let kind = |location: u64| definitions.locations.get(&location).map_or(0, |location| location.kind);
        locations.sort_by_key(|&location| {
            (numbers.get(&owner(location)).copied().unwrap_or(u32::MAX), owner(location), kind(location), location)
        });
        locations.dedup();

        let mut places = Self { in_order: Vec::new(), processes: FxHashMap::default(), hosts: Vec::new() };
        let measured = measured(definitions);
        let mut unranked = ranked.len() as u32..;
        for own in locations.chunk_by(|&one, &other| owner(one) == owner(other)) {
            let process = numbers.get(&owner(own[0])).copied().or_else(|| unranked.next()).unwrap_or(u32::MAX);
            places.add_process(definitions, process, owner(own[0]), own, &measured);
        }
        places
    }

    fn add_process(
        &mut self,
        definitions: &Definitions,
        process: u32,
        owner: Owner,
        locations: &[u64],
        measured: &Measured,
    ) {
        let group = |id: u32| definitions.location_groups.get(&id);
        let process_name = match owner {
            Owner::Group(id) => {
                let host = group(id).and_then(|group| definitions.system_nodes.get(&group.system_node));
                self.hosts.extend(host.map(|&name| (process, definitions.name_or(Some(name), "node", name))));
                definitions.name_or(group(id).map(|group| group.name), "process", process)
            }
            Owner::Itself(location) => format!("location {location}"),
        };
        let mut repeats = FxHashMap::<String, u32>::default();
        for (&location, thread) in locations.iter().zip(0..) {
            let defined = definitions.locations.get(&location);
            let kind = match defined.map(|location| location.kind) {
                Some(2) => "stream",
                Some(3) => "metrics",
                _ => "thread",
            };
            let name = defined.map(|location| location.name).filter(|&name| !definitions.string(name).is_empty());
            let mut thread_name = definitions.name_or(
                name.or(measured.get(&location).copied().flatten().filter(|_| kind == "metrics")),
                kind,
                thread,
            );
            if let Some(context) = defined
                .filter(|location| Owner::Group(location.group) != owner)
                .and_then(|location| group(location.group))
            {
                thread_name = format!("{} {thread_name}", definitions.name_or(Some(context.name), "device", thread));
            }
            if let repeat @ 2.. = *repeats.entry(thread_name.clone()).and_modify(|repeat| *repeat += 1).or_insert(1) {
                thread_name = format!("{thread_name} ({repeat})");
            }
            let (key, has_events) =
                (TrackKey::new(process, thread), defined.is_some_and(|location| location.events > 0));
            self.in_order.push(Place { location, key, has_events, process_name: process_name.clone(), thread_name });
            self.processes.insert(location, process);
        }
    }

    pub fn process(&self, location: u64) -> Option<u32> {
        self.processes.get(&location).copied()
    }

    pub fn describe(&self, builder: &mut Builder) {
        self.hosts.iter().for_each(|(process, host)| builder.property(Some(*process), "Node", host));
    }
}

/// The name of the one metric that a location records; `None` if it records more.
type Measured = FxHashMap<u64, Option<u32>>;

/// Score-P gives each metric of a plugin a location of its own, with no name.
fn measured(definitions: &Definitions) -> Measured {
    let mut measured = Measured::default();
    for metric in definitions.metrics.values() {
        let Metric::Instance { class, recorder, .. } = metric else { continue };
        let name = match definitions.metrics.get(class) {
            Some(Metric::Class { members }) if members.len() == 1 => definitions.metric_members.get(&members[0]),
            _ => None,
        };
        measured.entry(*recorder).and_modify(|name| *name = None).or_insert(name.map(|member| member.name));
    }
    measured
}

impl Place {
    pub fn track(&self, builder: &mut Builder) -> TrackId {
        let track = builder.track(self.key);
        builder.name_process(self.key.process, &self.process_name);
        builder.name_thread(track, &self.thread_name);
        track
    }
}
