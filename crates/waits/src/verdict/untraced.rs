//! The ranks that took part in a run, but of which its trace has no calls. Any of them may have delayed the others.

use crate::graph::Layout;
use rankline_protocol::units;
use rankline_trace::{Pace, Paradigm, Side, TimeRange, Trace};
use rustc_hash::FxHashSet;

/// Counts those that a communicator lists or a message names, and those that the numbers of MPI's ranks skip.
pub async fn untraced_ranks(trace: &Trace, layout: &Layout, pace: &Pace) -> u32 {
    // That there are no calls at all is a doubt of its own.
    if layout.processes.is_empty() {
        return 0;
    }
    let mut known = absent_peers(trace, layout, pace).await;
    known.extend(skipped_ranks(trace, layout));
    for communicator in &trace.communicators {
        known.extend(communicator.members.iter().filter(|&&member| is_untraced(layout, member)));
        pace.spend(communicator.members.len(), || 1.0).await;
    }
    known.len() as u32
}

/// Decoders give a negative number for a process that the file does not identify.
fn is_untraced(layout: &Layout, process: u32) -> bool {
    i32::try_from(process).is_ok() && layout.process(process).is_none()
}

async fn absent_peers(trace: &Trace, layout: &Layout, pace: &Pace) -> FxHashSet<u32> {
    let mut absent = FxHashSet::default();
    for side in [Side::Send, Side::Receive].into_iter().filter(|&side| trace.messages.unmatched(side) > 0) {
        for track in layout.tracks() {
            let ends = trace.messages.ends(track, side, TimeRange::ALL);
            let count = ends.len();
            let channels = ends.filter(|end| end.message.is_none()).map(|end| end.channel);
            let peers = channels.map(|channel| if side == Side::Send { channel.to } else { channel.from });
            absent.extend(peers.filter(|&peer| is_untraced(layout, peer)));
            pace.spend(count, || 1.0).await;
        }
    }
    absent
}

/// MPI numbers its ranks from 0 with no gap. A number whose tracks hold only counters is no rank's.
fn skipped_ranks(trace: &Trace, layout: &Layout) -> impl Iterator<Item = u32> {
    let uses_mpi = trace.procedures().any(|(_, procedure)| procedure.role.paradigm == Paradigm::Mpi);
    let last = layout.processes.last().map(|process| process.rank).filter(|&last| uses_mpi && units::is_rank(last));
    let with_tracks: FxHashSet<u32> = trace.tracks.iter().map(|track| track.key.process).collect();
    (0..last.unwrap_or(0)).filter(move |rank| !with_tracks.contains(rank))
}
