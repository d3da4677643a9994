//! The waiting that several tracks of a process do side by side, which counts only once.
//!
//! A rank may have several collectives under way on its streams and helpers, and be blocked for them as well. Each of
//! those tracks does wait, but the rank loses the time only once.

use super::layout::Layout;
use super::list::DependencyList;
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, TimeRange, Trace, TrackId, TrackKind};

/// By track and in time order, the parts of its waits that count on another track.
#[derive(Debug)]
pub struct Repeats(Vec<Vec<TimeRange>>);

impl Repeats {
    /// A thread's wait in a collective counts first, then that of the stream or helper that began to wait first, and
    /// last a thread's wait for its device.
    pub fn find(trace: &Trace, layout: &Layout, lists: &[DependencyList]) -> Self {
        let mut repeats = vec![Vec::new(); lists.len()];
        for process in &layout.processes {
            let (threads, others): (Vec<TrackId>, Vec<TrackId>) =
                process.tracks().partition(|&track| trace.track(track).kind == TrackKind::Thread);
            let side_waits = collective_waits(&others, lists);
            if side_waits.is_empty() {
                continue;
            }
            let own = merged(collective_waits(&threads, lists).into_iter().map(|(range, _)| range));
            let all_side_waits = merged(side_waits.iter().map(|&(range, _)| range));
            for &thread in &threads {
                let for_device = lists[thread.index()].iter().filter(|it| it.kind == Some(WaitKind::Device));
                repeats[thread.index()].extend(for_device.flat_map(|wait| parts_in(&all_side_waits, wait.range)));
            }
            let mut waited_until = Nanos::MIN;
            for (wait, track) in side_waits {
                let rest = wait.clip(TimeRange::new(waited_until, Nanos::MAX));
                let parts = std::iter::once(TimeRange::new(wait.start, rest.start)).chain(parts_in(&own, rest));
                repeats[track.index()].extend(parts.filter(|part| part.length() > 0));
                waited_until = waited_until.max(wait.end);
            }
        }
        Self(repeats)
    }

    /// The length of a wait, or of a part of one, less what counts on another track.
    pub fn counted(&self, track: TrackId, wait: TimeRange) -> Nanos {
        wait.length() - parts_in(&self.0[track.index()], wait).map(TimeRange::length).sum::<Nanos>()
    }
}

/// By rising start.
fn collective_waits(tracks: &[TrackId], lists: &[DependencyList]) -> Vec<(TimeRange, TrackId)> {
    let mut waits = Vec::new();
    for &track in tracks {
        let of_track = lists[track.index()].iter().filter(|it| it.is_wait() && it.kind == Some(WaitKind::Collective));
        waits.extend(of_track.map(|wait| (wait.range, track)));
    }
    waits.sort_by_key(|(range, _)| range.start);
    waits
}

fn merged(by_start: impl Iterator<Item = TimeRange>) -> Vec<TimeRange> {
    let mut merged: Vec<TimeRange> = Vec::new();
    for range in by_start {
        match merged.last_mut() {
            Some(last) if last.touches(range) => *last = last.union(range),
            _ => merged.push(range),
        }
    }
    merged
}

/// What lies within a range of some that are sorted and apart.
fn parts_in(ranges: &[TimeRange], within: TimeRange) -> impl Iterator<Item = TimeRange> {
    let later = &ranges[ranges.partition_point(|range| range.end <= within.start)..];
    later.iter().take_while(move |range| range.start < within.end).map(move |&range| within.clip(range))
}
