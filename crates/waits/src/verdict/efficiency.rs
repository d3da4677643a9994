//! POP's efficiencies for a hybrid program: of all threads together, and of the processes as MPI sees them.

use super::times::Times;
use rankline_protocol::questions::waits::{Efficiencies, Efficiency};
use rankline_trace::{Nanos, TimeRange, Trace, TrackKind};
use std::collections::BTreeMap;

pub fn efficiencies(trace: &Trace, times: &Times, range: TimeRange) -> Option<Efficiencies> {
    let mut side_tracks = times.tracks.iter().filter(|track| !track.is_thread && track.in_mpi > 0);
    let has_side_tracks = side_tracks.clone().next().is_some();
    // Where devices communicate by themselves, the hosts' time says nothing of how well the run works.
    if side_tracks.any(|side| trace.track(side.track).kind == TrackKind::Stream) {
        return None;
    }
    let useful: Vec<Nanos> = times.counted().map(|track| track.useful()).collect();
    // A process is represented by the thread that is in MPI longest.
    let mut processes: BTreeMap<u32, (Nanos, Nanos)> = BTreeMap::new();
    for track in times.counted() {
        let process = processes.entry(trace.track(track.track).place.process).or_default();
        *process = (track.in_mpi, (track.lifetime - track.in_mpi).max(0)).max(*process);
    }
    let outside_mpi: Vec<Nanos> = processes.values().map(|&(_, outside)| outside).collect();
    let uses_mpi = !has_side_tracks && processes.values().any(|&(in_mpi, _)| in_mpi > 0);
    Some(Efficiencies { whole: efficiency(&useful, range)?, mpi: efficiency(&outside_mpi, range).filter(|_| uses_mpi) })
}

fn efficiency(useful: &[Nanos], range: TimeRange) -> Option<Efficiency> {
    let largest = useful.iter().copied().max().filter(|&largest| largest > 0)? as f64;
    let mean = useful.iter().map(|&time| time as f64).sum::<f64>() / useful.len() as f64;
    Some(Efficiency { load_balance: mean / largest, communication: largest / range.length() as f64 })
}
