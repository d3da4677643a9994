//! Gives each location its process, its thread and their names.
//!
//! A process is numbered by its MPI rank, and those without a rank follow. Links name tracks by these numbers, so the
//! order must never change.

use super::definitions::{Definitions, Metric, StringId};
use super::numbers::{location_kind, paradigm};
use rankline_trace::{Builder, TrackId, TrackKey};
use rustc_hash::FxHashMap;

/// How far up the system tree a machine is looked for.
const MOST_LEVELS: usize = 16;

pub(super) struct Place {
    pub location: u64,
    pub key: TrackKey,
    /// How many events its definition promises. Some writers get this wrong.
    pub event_count: u64,
    /// For a device stream, the process that it belongs to.
    stream_owner: Option<u32>,
    process_name: String,
    thread_name: String,
}

impl Place {
    /// The process that it belongs to.
    #[cfg(not(target_family = "wasm"))]
    pub fn rank(&self) -> u32 {
        self.stream_owner.unwrap_or(self.key.process)
    }

    pub fn make_track(&self, builder: &mut Builder) -> TrackId {
        let track = builder.track(self.key);
        builder.name_process(self.key.process, &self.process_name);
        builder.name_thread(track, &self.thread_name);
        if let Some(owner) = self.stream_owner {
            builder.mark_as_stream(track, owner);
        }
        track
    }
}

#[derive(Default)]
pub(super) struct Places {
    /// In the order of their keys.
    in_order: Vec<Place>,
    /// The process of each location.
    processes: FxHashMap<u64, u32>,
    /// Each process whose machine is known, with that machine's name.
    machines: Vec<(u32, String)>,
}

/// What makes a process: a location group, or a location that has no definition and so stands alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Owner {
    Group(u32),
    Itself(u64),
}

impl Places {
    /// `undefined` are locations to be shown although they have no definition.
    pub fn new(definitions: &Definitions, undefined: &[u64]) -> Self {
        let by_rank = definitions.ranks.get(&paradigm::MPI).map_or(&[][..], Vec::as_slice);
        let mut ranks: FxHashMap<Owner, u32> = FxHashMap::default();
        for (rank, &location) in (0..).zip(by_rank) {
            ranks.entry(owner(definitions, location)).or_insert(rank);
        }

        let mut locations: Vec<u64> = definitions.locations.keys().chain(undefined).copied().collect();
        locations.sort_by_cached_key(|&location| {
            let owner = owner(definitions, location);
            let rank = ranks.get(&owner).copied().unwrap_or(u32::MAX);
            (rank, owner, kind(definitions, location), location)
        });

        let mut places = Self::default();
        let metric_names = only_metric_names(definitions);
        let mut next_unranked = by_rank.len() as u32;
        for own in locations.chunk_by(|&one, &other| owner(definitions, one) == owner(definitions, other)) {
            let process = ranks.get(&owner(definitions, own[0])).copied().unwrap_or_else(|| {
                next_unranked += 1;
                next_unranked - 1
            });
            places.add_process(definitions, process, own, &metric_names);
        }
        places.give_devices_to_their_hosts();
        places
    }

    /// The places of each process in turn.
    pub fn by_process(&self) -> impl Iterator<Item = &[Place]> {
        self.in_order.chunk_by(|one, other| one.key.process == other.key.process)
    }

    pub fn process(&self, location: u64) -> Option<u32> {
        self.processes.get(&location).copied()
    }

    pub fn describe(&self, builder: &mut Builder) {
        for (process, machine) in &self.machines {
            builder.name_node(*process, machine);
            builder.property(Some(*process), "Node", machine);
        }
    }

    fn add_process(&mut self, definitions: &Definitions, process: u32, locations: &[u64], metrics: &MetricNames) {
        let process_name = match owner(definitions, locations[0]) {
            Owner::Group(id) => {
                let group = definitions.location_groups.get(&id);
                let machine = group.and_then(|group| machine_name(definitions, group.system_node));
                self.machines.extend(machine.map(|machine| (process, machine)));
                definitions.name_or(group.map(|group| group.name), "process", process)
            }
            Owner::Itself(location) => format!("location {location}"),
        };
        let mut namesakes = FxHashMap::<String, u32>::default();
        for (thread, &location) in (0..).zip(locations) {
            let name = thread_name(definitions, location, thread, metrics);
            let count = namesakes.entry(name.clone()).or_default();
            *count += 1;
            self.in_order.push(Place {
                location,
                key: TrackKey::new(process, thread),
                event_count: definitions.locations.get(&location).map_or(0, |location| location.event_count),
                stream_owner: (kind(definitions, location) == location_kind::STREAM).then_some(process),
                process_name: process_name.clone(),
                thread_name: if *count == 1 { name } else { format!("{name} ({count})") },
            });
            self.processes.insert(location, process);
        }
    }

    /// A device whose creator the file does not name is a process of its own. It belongs to the process on its machine,
    /// if there is only one.
    fn give_devices_to_their_hosts(&mut self) {
        let machines: FxHashMap<u32, &String> = self.machines.iter().map(|(process, name)| (*process, name)).collect();
        let mut only_hosts: FxHashMap<Option<&String>, Option<u32>> = FxHashMap::default();
        let mut devices = Vec::new();
        for own in self.in_order.chunk_by_mut(|one, other| one.key.process == other.key.process) {
            let process = own[0].key.process;
            let machine = machines.get(&process).copied();
            // Threads come before streams, so a process that starts with a stream has none.
            if own[0].stream_owner.is_some() {
                devices.push((machine, own));
            } else {
                only_hosts.entry(machine).and_modify(|host| *host = None).or_insert(Some(process));
            }
        }
        for (machine, own) in devices {
            let Some(&Some(host)) = only_hosts.get(&machine) else { continue };
            for owner in own.iter_mut().filter_map(|place| place.stream_owner.as_mut()) {
                *owner = host;
            }
        }
    }
}

fn owner(definitions: &Definitions, location: u64) -> Owner {
    let Some(group) = definitions.locations.get(&location).map(|location| location.group) else {
        return Owner::Itself(location);
    };
    let creator = definitions.location_groups.get(&group).and_then(|group| group.creator);
    Owner::Group(creator.filter(|creator| definitions.location_groups.contains_key(creator)).unwrap_or(group))
}

fn kind(definitions: &Definitions, location: u64) -> u8 {
    definitions.locations.get(&location).map_or(0, |location| location.kind)
}

/// The name of the machine that a system node is, or is a part of.
fn machine_name(definitions: &Definitions, system_node: u32) -> Option<String> {
    let own = definitions.system_nodes.get(&system_node)?;
    let upwards = std::iter::successors(Some(own), |node| definitions.system_nodes.get(&node.parent));
    let machine = upwards.take(MOST_LEVELS).find(|node| definitions.string(node.class) == "node");
    // EZTrace has one system node, and gives it the program's name as both its name and its class.
    let is_the_program = machine.is_none() && own.name == own.class;
    if is_the_program { None } else { definitions.label(machine.unwrap_or(own).name) }
}

fn thread_name(definitions: &Definitions, location: u64, thread: u32, metrics: &MetricNames) -> String {
    let Some(defined) = definitions.locations.get(&location) else { return format!("thread {thread}") };
    let name = definitions.label(defined.name).unwrap_or_else(|| match defined.kind {
        location_kind::STREAM => format!("stream {thread}"),
        location_kind::METRICS => definitions.name_or(metrics.get(&location).copied().flatten(), "metrics", thread),
        _ => format!("thread {thread}"),
    });
    let is_in_a_context = owner(definitions, location) != Owner::Group(defined.group);
    match definitions.location_groups.get(&defined.group) {
        Some(context) if is_in_a_context => {
            format!("{} {name}", definitions.name_or(Some(context.name), "device", thread))
        }
        _ => name,
    }
}

/// By location, the name of the one metric that it records, or `None` if it records more.
type MetricNames = FxHashMap<u64, Option<StringId>>;

/// Score-P gives each metric of a plugin a location of its own, which has no name.
fn only_metric_names(definitions: &Definitions) -> MetricNames {
    let mut names = MetricNames::default();
    for metric in definitions.metrics.values() {
        let Metric::Instance { class, recorder, .. } = metric else { continue };
        let member = match definitions.metrics.get(class) {
            Some(Metric::Class { members }) if members.len() == 1 => definitions.metric_members.get(&members[0]),
            _ => None,
        };
        names.entry(*recorder).and_modify(|name| *name = None).or_insert(member.map(|member| member.name));
    }
    names
}
