//! A run that hung or was killed: where each rank was at the end, and whom it awaited.

use crate::graph::{Graph, Process};
use indexmap::IndexMap;
use rankline_protocol::questions::processes::ProcessNames;
use rankline_protocol::questions::stopped::{Awaited, Stopped, StoppedRanks};
use rankline_protocol::{Focus, units};
use rankline_trace::{Interval, Operation, Side, SyncEvent, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;

/// Of the ranks that never entered a collective, so many are named.
const MOST_AWAITED: usize = 64;

/// The last that is known of one rank.
struct LastSeen {
    rank: u32,
    track: TrackId,
    call: Interval,
    is_open: bool,
    /// It never returned from a call that needs other ranks.
    is_blocked: bool,
    awaited: Vec<u32>,
}

/// `None` if the run ended as it should. `stuck` gives the collectives that never completed, each with the tracks that
/// are in it and the ranks that never came.
pub fn stopped(trace: &Trace, graph: &Graph, stuck: &[(Vec<TrackId>, Vec<u32>)]) -> Option<Stopped> {
    let mut missing: FxHashMap<TrackId, &[u32]> = FxHashMap::default();
    for (tracks, ranks) in stuck {
        missing.extend(tracks.iter().map(|&track| (track, &ranks[..ranks.len().min(MOST_AWAITED)])));
    }
    let processes = graph.layout.processes.iter();
    let ranks: Vec<LastSeen> = processes.filter_map(|process| last_seen(trace, graph, process, &missing)).collect();
    let is_cut_short = |seen: &LastSeen| trace.track(seen.track).is_cut_short;
    let has_stopped = ranks.iter().any(|seen| seen.is_blocked || is_cut_short(seen));
    has_stopped.then(|| Stopped { cycle: cycle(&ranks), groups: groups(trace, &ranks) })
}

fn last_seen(
    trace: &Trace,
    graph: &Graph,
    process: &Process,
    missing: &FxHashMap<TrackId, &[u32]>,
) -> Option<LastSeen> {
    let blocking_call = |&track: &TrackId| {
        let blocks = |call: &&Interval| {
            let role = graph.paths.role(call.path);
            let is_last = call.range.end >= trace.track(track).extent.end;
            // Some tools write their files within MPI_Finalize, and so never see it end.
            is_last && role.is_between_processes() && !matches!(role.operation, Operation::Finalise | Operation::Local)
        };
        trace.track(track).unfinished().iter().find(blocks).map(|&call| (track, call))
    };
    let rank = process.rank;
    if let Some((track, call)) = process.threads.iter().find_map(blocking_call) {
        let awaited = missing.get(&track).map_or_else(|| partners(trace, track, call), |ranks| ranks.to_vec());
        return Some(LastSeen { rank, track, call, is_open: true, is_blocked: true, awaited });
    }
    let track = *process.threads.first()?;
    let last_ended = trace
        .track(track)
        .calls
        .intervals(TimeRange::ALL)
        .backwards()
        .find(|call| !trace.track(track).note(call.index).unfinished);
    let innermost_open =
        trace.track(track).unfinished().iter().max_by_key(|call| (call.range.start, trace.paths.depth(call.path)));
    // An open call says where the rank was only if nothing has ended in it since.
    let open = innermost_open.filter(|open| last_ended.is_none_or(|ended| ended.range.end <= open.range.start));
    let call = open.copied().or(last_ended)?;
    Some(LastSeen { rank, track, call, is_open: open.is_some(), is_blocked: false, awaited: Vec::new() })
}

/// The ranks that the file names for an open call, and those to which it sends without being received.
fn partners(trace: &Trace, track: TrackId, call: Interval) -> Vec<u32> {
    let records = trace.track(track).synchronisation.iter().filter(|record| record.time >= call.range.start);
    let named = records.filter_map(|record| match record.event {
        SyncEvent::Awaits { process } => Some(process),
        _ => None,
    });
    let unreceived = trace.messages.ends(track, Side::Send, call.range).filter(|send| send.message.is_none());
    let mut partners: Vec<u32> = named.collect();
    if trace.procedure_at(call.path).role.operation != Operation::SendReceive {
        partners.extend(unreceived.map(|send| send.channel.to));
    }
    partners.sort_unstable();
    partners.dedup();
    partners
}

/// Ranks are alike if they are in the same call and await the same ranks, or each the rank at the same distance.
fn groups(trace: &Trace, ranks: &[LastSeen]) -> Vec<StoppedRanks> {
    let count = ranks.last().map_or(1, |last| i64::from(last.rank) + 1);
    let distance = |seen: &LastSeen| match seen.awaited[..] {
        [only] => Some((i64::from(only) - i64::from(seen.rank)).rem_euclid(count)),
        _ => None,
    };
    let mut groups: IndexMap<_, StoppedRanks> = IndexMap::new();
    let mut sharing: FxHashMap<&[u32], usize> = FxHashMap::default();
    for seen in ranks {
        *sharing.entry(&seen.awaited).or_default() += 1;
    }
    for seen in ranks {
        let awaited = match distance(seen)
            .filter(|_| sharing[&seen.awaited[..]] == 1 && count > 2 && units::is_rank(seen.rank))
        {
            Some(1) => Awaited::Next,
            Some(distance) if distance == count - 1 => Awaited::Previous,
            _ => Awaited::Ranks(seen.awaited.clone()),
        };
        let since = if seen.is_open { seen.call.range.start } else { seen.call.range.end };
        let key = (trace.paths.procedure(seen.call.path), seen.is_open, awaited.clone());
        let group = groups.entry(key).or_insert_with(|| StoppedRanks {
            ranks: Vec::new(),
            procedure: trace.procedure_at(seen.call.path).name.clone(),
            is_open: seen.is_open,
            since,
            awaited,
            names: ProcessNames::default(),
            call: Focus::call(trace, seen.track, seen.call),
        });
        group.ranks.push(seen.rank);
        group.since = group.since.min(since);
    }
    let mut groups: Vec<StoppedRanks> = groups.into_values().collect();
    for group in groups.iter_mut().filter(|group| group.ranks.len() == 1) {
        let seen = &ranks[ranks.partition_point(|seen| seen.rank < group.ranks[0])];
        group.awaited = Awaited::Ranks(seen.awaited.clone());
    }
    for group in &mut groups {
        let awaited = if let Awaited::Ranks(awaited) = &group.awaited { &awaited[..] } else { &[] };
        group.names = ProcessNames::new(trace, group.ranks.iter().chain(awaited).copied());
    }
    groups.sort_by_key(|group| (!group.is_open, std::cmp::Reverse(group.ranks.len())));
    groups
}

/// Ranks of which each awaits the next, and the last the first; empty if there are none.
fn cycle(ranks: &[LastSeen]) -> Vec<u32> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        OnTheWay,
        Done,
    }
    let place = |rank: u32| ranks.binary_search_by_key(&rank, |seen| seen.rank).ok();
    let mut visits = vec![Visit::NotYet; ranks.len()];
    for first in 0..ranks.len() {
        // Each entry is a rank's place, and how many of those whom it awaits have been followed.
        let mut way = vec![(first, 0)];
        while let Some((at, followed)) = way.last_mut() {
            let awaited = ranks[*at].awaited.get(*followed).filter(|_| visits[*at] != Visit::Done);
            visits[*at] = if awaited.is_some() { Visit::OnTheWay } else { Visit::Done };
            *followed += 1;
            match awaited.map(|&rank| place(rank)) {
                None => drop(way.pop()),
                Some(Some(next)) if visits[next] == Visit::OnTheWay => {
                    return way.iter().skip_while(|&&(at, _)| at != next).map(|&(at, _)| ranks[at].rank).collect();
                }
                Some(Some(next)) => way.push((next, 0)),
                Some(None) => {}
            }
        }
    }
    Vec::new()
}
