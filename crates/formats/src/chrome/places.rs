//! Gives the threads of a file their tracks: their order, their names and their kinds.

use super::header::Header;
use super::thread::Thread;
use rankline_trace::{Builder, TrackId, TrackKey};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the metadata events say of a pid.
#[derive(Default)]
pub(super) struct ProcessFacts {
    pub name: Option<String>,
    pub labels: Option<String>,
    pub sort_index: Option<i64>,
}

/// The track of each thread, or `None` for a thread with no events.
pub(super) type Tracks = Vec<Option<TrackId>>;

/// All pids of a PyTorch file are one rank. Its main thread comes first, and its streams last.
pub(super) fn of_rank(threads: &[Thread], header: &Header, builder: &mut Builder) -> Tracks {
    let rank = header.distributed.rank.unwrap_or(0);
    let mut places = with_events(threads);
    places.sort_by_key(|&place| {
        let thread = &threads[place];
        let is_main = thread.has_steps || thread.pid == thread.tid;
        let kind = (thread.is_stream, thread.calls.is_empty(), thread.is_lane, !thread.has_steps, !is_main);
        (kind, thread.is_helper, in_order(&thread.pid), in_order(&thread.tid))
    });
    let devices: FxHashSet<&str> = threads.iter().filter(|it| it.is_stream).map(|it| it.pid.as_str()).collect();
    let mut tracks = vec![None; threads.len()];
    for (number, place) in places.into_iter().enumerate() {
        let thread = &threads[place];
        let track = add_track(thread, TrackKey::new(rank, number as u32), builder);
        let name = match &thread.name {
            _ if thread.is_stream && devices.len() > 1 => format!("GPU {} stream {}", thread.pid, thread.tid),
            _ if thread.is_stream => format!("stream {}", thread.tid),
            Some(name) => without_program(name).into(),
            None => format!("thread {}", thread.tid),
        };
        builder.name_thread(track, name);
        tracks[place] = Some(track);
    }
    if let Some(host) = &header.host {
        builder.name_node(rank, host);
    }
    tracks
}

/// In any other file each pid is a process. `are_ranks` says that the pids are those of a program that sends messages.
pub(super) fn of_processes(
    threads: &[Thread],
    facts: &FxHashMap<String, ProcessFacts>,
    are_ranks: bool,
    builder: &mut Builder,
) -> Tracks {
    let unknown = ProcessFacts::default();
    let facts_of = |place: usize| facts.get(&threads[place].pid).unwrap_or(&unknown);
    let mut places = with_events(threads);
    places.sort_by_key(|&place| {
        let thread = &threads[place];
        let process = (facts_of(place).sort_index.unwrap_or(0), in_order(&thread.pid));
        (process, thread.is_lane, thread.sort_index.unwrap_or(0), in_order(&thread.tid))
    });
    let processes: Vec<&[usize]> = places.chunk_by(|&one, &other| threads[one].pid == threads[other].pid).collect();

    let rank_of = |place: usize| match &facts_of(place).name {
        Some(name) => name.strip_prefix("rank ")?.parse::<u32>().ok(),
        None => threads[place].pid.parse().ok().filter(|_| are_ranks),
    };
    let ranks: Option<Vec<u32>> = processes.iter().map(|places| rank_of(places[0])).collect();
    let ranks = ranks.filter(|ranks| ranks.iter().collect::<FxHashSet<_>>().len() == ranks.len());

    let mut tracks = vec![None; threads.len()];
    for (index, places) in processes.into_iter().enumerate() {
        let process = ranks.as_ref().map_or(index as u32, |ranks| ranks[index]);
        let name = match ranks {
            Some(_) => format!("rank {process}"),
            None => facts_of(places[0]).label(&threads[places[0]].pid),
        };
        for (number, &place) in places.iter().enumerate() {
            let track = add_track(&threads[place], TrackKey::new(process, number as u32), builder);
            builder.name_thread(track, thread_name(&threads[place], &name));
            tracks[place] = Some(track);
        }
        builder.name_process(process, name);
    }
    tracks
}

/// The profiler names a thread like `thread 59811 (python3)`, which says the same of nearly all.
fn without_program(name: &str) -> &str {
    name.split_once(" (python").map_or(name, |(thread, _)| thread)
}

impl ProcessFacts {
    fn label(&self, pid: &str) -> String {
        let name = self.name.clone().unwrap_or_else(|| name_of_id("process", pid));
        match &self.labels {
            Some(labels) => format!("{name} ({labels})"),
            None => name,
        }
    }
}

/// Rankline's export starts a thread's name with that of its process.
fn thread_name(thread: &Thread, process: &str) -> String {
    match &thread.name {
        Some(name) => name.strip_prefix(process).and_then(|rest| rest.strip_prefix(", ")).unwrap_or(name).into(),
        None => name_of_id("thread", &thread.tid),
    }
}

fn name_of_id(noun: &str, id: &str) -> String {
    if id.is_empty() || id.parse::<i64>().is_ok() { format!("{noun} {id}").trim_end().into() } else { id.into() }
}

fn add_track(thread: &Thread, key: TrackKey, builder: &mut Builder) -> TrackId {
    let track = builder.track(key);
    if thread.is_stream {
        builder.mark_as_stream(track, key.process);
    } else if thread.is_helper && key.thread > 0 {
        builder.mark_as_helper(track);
    }
    track
}

fn with_events(threads: &[Thread]) -> Vec<usize> {
    (0..threads.len()).filter(|&place| threads[place].extent.is_some()).collect()
}

/// Numbers come first, by their value.
fn in_order(id: &str) -> (i64, &str) {
    (id.parse().unwrap_or(i64::MAX), id)
}
