//! The tree of containers, and the processes and tracks that they become.
//!
//! A rank's container is one process together with all that lies in it. Any other container is a process of its own,
//! numbered after the ranks. A container gets a track only when it has something to show.

use super::dialect::Dialect;
use super::names::Names;
use super::states::Stack;
use super::types::{ROOT, Type, Types};
use super::variables::Step;
use super::words::text;
use rankline_trace::{Builder, Nanos, TrackId, TrackKey};
use rustc_hash::FxHashMap;

/// The name of SimGrid's type for a machine.
const HOST: &str = "HOST";
/// The alias of StarPU's type for a worker, which lies in its thread.
const WORKER: &str = "W";

#[derive(Default)]
pub(super) struct Container {
    pub name: String,
    /// What its tracks are called.
    label: String,
    is_host: bool,
    pub is_rank: bool,
    created: Option<Nanos>,
    pub is_destroyed: bool,
    /// It was destroyed within a call that never ended.
    pub is_stuck: bool,
    /// Those that are not yet destroyed with it.
    children: Vec<usize>,
    pub process: Option<u32>,
    /// The number that is kept for its first track, so that a rank's tracks are in the order of their creation.
    thread: Option<u32>,
    pub stacks: Vec<Stack>,
    pub steps: Vec<Step>,
    /// Its first track, which also has its variables, events and links.
    pub track: Option<TrackId>,
}

#[derive(Default)]
struct Process {
    is_rank: bool,
    threads: u32,
}

pub(super) struct Containers {
    pub list: Vec<Container>,
    names: Names,
    /// By container and state type, the place of the stack in its container.
    stacks: FxHashMap<(usize, usize), usize>,
    processes: FxHashMap<u32, Process>,
    /// It is above the number of every process.
    next_process: u32,
}

/// What the record of a container's creation says.
pub(super) struct Creation<'a> {
    pub alias: &'a [u8],
    pub name: &'a [u8],
    pub kind: &'a Type,
    pub parent: usize,
    pub time: Nanos,
}

impl Containers {
    pub fn new() -> Self {
        let mut names = Names::default();
        names.add(ROOT, b"/", 0);
        let root = Container { name: "root".into(), label: "root".into(), ..Container::default() };
        Self { list: vec![root], names, stacks: FxHashMap::default(), processes: FxHashMap::default(), next_process: 0 }
    }

    #[inline]
    pub fn find(&self, word: &[u8]) -> Option<usize> {
        self.names.find(word)
    }

    pub fn create(&mut self, creation: &Creation<'_>, dialect: Dialect, builder: &mut Builder) {
        let &Creation { alias, kind, parent, time, .. } = creation;
        let name = text(creation.name);
        let rank = dialect.rank(&text(alias), &name, &kind.alias).filter(|&rank| self.take_rank(rank));
        let is_of_rank = |process: &u32| self.processes[process].is_rank;
        let process = rank.or(self.list[parent].process.filter(is_of_rank));
        let place = self.list.len();
        let outer = &mut self.list[parent];
        outer.children.push(place);
        if let Some(rank) = rank.filter(|_| outer.is_host) {
            builder.name_node(rank, &outer.name);
        }
        // StarPU's names of threads repeat, and say less than those of their workers.
        if dialect == Dialect::StarPu && kind.alias == WORKER {
            outer.label = format!("{name} runtime");
        }
        self.names.add(alias, creation.name, place);
        let thread = process.map(|process| self.next_thread(process));
        self.list.push(Container {
            label: name.clone(),
            name,
            is_host: kind.name == HOST,
            is_rank: rank.is_some(),
            created: Some(time),
            process,
            thread,
            ..Container::default()
        });
    }

    /// Returns the container and all that lay in it.
    pub fn destroy(&mut self, place: usize) -> Vec<usize> {
        let mut destroyed = Vec::new();
        let mut waiting = vec![place];
        while let Some(place) = waiting.pop() {
            let container = &mut self.list[place];
            waiting.append(&mut container.children);
            if !std::mem::replace(&mut container.is_destroyed, true) {
                destroyed.push(place);
            }
        }
        destroyed
    }

    /// The stack of a container and a state type, if a state has ever been on it.
    #[inline]
    pub fn find_stack(&mut self, place: usize, kind: usize) -> Option<&mut Stack> {
        let index = self.stack_index(place, kind)?;
        Some(&mut self.list[place].stacks[index])
    }

    #[inline]
    pub fn stack(&mut self, place: usize, kind: usize, builder: &mut Builder) -> &mut Stack {
        let index = self.stack_index(place, kind).unwrap_or_else(|| self.add_stack(place, kind, builder));
        &mut self.list[place].stacks[index]
    }

    #[cold]
    pub fn add_track(&mut self, place: usize, builder: &mut Builder) -> TrackId {
        let process = self.list[place].process.unwrap_or_else(|| self.add_process(place, builder));
        let thread = self.list[place].thread.take().unwrap_or_else(|| self.next_thread(process));
        let track = builder.track(TrackKey::new(process, thread));
        let container = &mut self.list[place];
        container.track.get_or_insert(track);
        if let Some(created) = container.created {
            builder.observe(track, created);
        }
        track
    }

    /// A container with several tracks tells them apart by their state types.
    pub fn name_tracks(&self, types: &Types, builder: &mut Builder) {
        for container in &self.list {
            let is_a_process = container.process.is_some_and(|process| !self.processes[&process].is_rank);
            if let Some(track) = container.track {
                builder.name_thread(track, &container.label);
            }
            for stack in container.stacks.iter().filter(|_| container.stacks.len() > 1) {
                let kind = &types.get(stack.kind).name;
                let name = if is_a_process { kind.clone() } else { format!("{} ({kind})", container.label) };
                builder.name_thread(stack.track, name);
            }
        }
    }

    /// Most containers have one stack.
    #[inline]
    fn stack_index(&self, place: usize, kind: usize) -> Option<usize> {
        match self.list[place].stacks.first()?.kind == kind {
            true => Some(0),
            false => self.stacks.get(&(place, kind)).copied(),
        }
    }

    fn add_stack(&mut self, place: usize, kind: usize, builder: &mut Builder) -> usize {
        let track = self.add_track(place, builder);
        let stacks = &mut self.list[place].stacks;
        self.stacks.insert((place, kind), stacks.len());
        stacks.push(Stack::new(kind, track));
        stacks.len() - 1
    }

    /// It fails if the number has gone to a container that is no rank, or leaves no room for those.
    fn take_rank(&mut self, rank: u32) -> bool {
        if i32::try_from(rank).is_err() {
            return false;
        }
        self.next_process = self.next_process.max(rank + 1);
        self.processes.entry(rank).or_insert(Process { is_rank: true, threads: 0 }).is_rank
    }

    fn add_process(&mut self, place: usize, builder: &mut Builder) -> u32 {
        let process = self.next_process;
        self.next_process += 1;
        self.processes.insert(process, Process::default());
        self.list[place].process = Some(process);
        builder.name_process(process, &self.list[place].name);
        process
    }

    fn next_thread(&mut self, process: u32) -> u32 {
        let threads = &mut self.processes.entry(process).or_default().threads;
        *threads += 1;
        *threads - 1
    }
}
