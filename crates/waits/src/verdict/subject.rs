//! Names a set of tracks as a person would: "thread 1 of every rank", "all ranks of node n07".

use crate::graph::Layout;
use rankline_protocol::units;
use rankline_trace::{Trace, TrackId, TrackKind};
use std::collections::BTreeSet;

/// A list of more runs of numbers than this is cut.
const LONGEST_LIST: usize = 6;

pub struct Subject {
    pub ranks: Vec<u32>,
    pub threads: Vec<u32>,
    /// Such as `rank 3`, with no capital.
    pub words: String,
    pub is_plural: bool,
}

pub fn subject(trace: &Trace, layout: &Layout, tracks: &[TrackId]) -> Subject {
    let ranks: BTreeSet<u32> = tracks.iter().map(|&track| trace.track(track).place.process).collect();
    let threads: BTreeSet<u32> = tracks.iter().map(|&track| layout.thread_number(track)).collect();
    let ranks: Vec<u32> = ranks.into_iter().collect();
    let threads: Vec<u32> = threads.into_iter().collect();
    let of_ranks = ranks_in_words(trace, layout, &ranks);
    // Streams and helpers only work for the program's threads, so those alone make a whole process.
    let is_thread = |track: &TrackId| trace.track(*track).kind == TrackKind::Thread;
    let all_threads =
        ranks.iter().filter_map(|&rank| layout.process(rank)).flat_map(|it| it.tracks()).filter(is_thread);
    let is_whole_processes = tracks.iter().copied().filter(is_thread).count() >= all_threads.count().max(1);
    let are_streams = tracks.iter().all(|&track| trace.track(track).kind == TrackKind::Stream);
    let within = match threads.as_slice() {
        _ if are_streams => "the device".to_owned(),
        [only] => format!("thread {only}"),
        _ if is_whole_processes => "all threads".to_owned(),
        _ if tracks.len() < ranks.len() * threads.len() => "some threads".to_owned(),
        _ => listed("threads", &threads),
    };
    let (words, is_plural) = match layout.processes.len() {
        1 => (within, threads.len() > 1 && !are_streams),
        _ if is_whole_processes => (of_ranks, ranks.len() > 1),
        all if all == ranks.len() => (format!("{within} of every rank"), threads.len() > 1 && !are_streams),
        _ => (format!("{within} of {of_ranks}"), threads.len() > 1 && !are_streams),
    };
    Subject { ranks, threads, words, is_plural }
}

fn ranks_in_words(trace: &Trace, layout: &Layout, ranks: &[u32]) -> String {
    match ranks {
        [only] => name_of(trace, layout, *only),
        [first, .., last] if !units::is_rank(*last) => {
            let between = if ranks.len() == 2 { " and " } else { ", …, " };
            let [first, last] = [first, last].map(|&rank| name_of(trace, layout, rank));
            format!("{} processes ({first}{between}{last})", units::count(ranks.len() as u64))
        }
        _ if ranks.len() == layout.processes.len() => "all ranks".into(),
        _ => match node_of(trace, layout, ranks) {
            Some(node) => format!("all ranks of node {node}"),
            None if ranks.len() > 2 && 2 * ranks.len() == layout.processes.len() => {
                format!("half the ranks ({})", numbers(ranks))
            }
            None => listed("ranks", ranks),
        },
    }
}

fn name_of(trace: &Trace, layout: &Layout, rank: u32) -> String {
    let name =
        layout.process(rank).and_then(|process| process.tracks().next()).map(|track| &trace.track(track).process_name);
    match name {
        Some(name) if !units::is_rank(rank) => units::shortened(name),
        _ => format!("rank {rank}"),
    }
}

/// The node whose ranks are just these.
fn node_of<'a>(trace: &'a Trace, layout: &Layout, ranks: &[u32]) -> Option<&'a str> {
    let node = |rank: u32| trace.track(layout.process(rank)?.tracks().next()?).place.node.as_deref();
    let first = node(*ranks.first()?)?;
    let on_it = layout.processes.iter().map(|process| process.rank).filter(|&rank| node(rank) == Some(first));
    on_it.eq(ranks.iter().copied()).then_some(first)
}

fn listed(noun: &str, all: &[u32]) -> String {
    match numbers(all) {
        cut if cut.ends_with('…') => format!("{} {noun} ({cut})", units::count(all.len() as u64)),
        whole => format!("{noun} {whole}"),
    }
}

/// `0–7, 12`, cut short if it is long.
fn numbers(all: &[u32]) -> String {
    let mut runs: Vec<String> = units::runs(all).take(LONGEST_LIST + 1).collect();
    if runs.len() > LONGEST_LIST {
        runs[LONGEST_LIST] = "…".into();
    }
    runs.join(", ")
}
