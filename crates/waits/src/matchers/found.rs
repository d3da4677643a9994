//! What the matchers have found in one process, and what they had to assume.

use crate::graph::Need;
use rankline_protocol::units;
use rankline_trace::{Nanos, Operation, PathId, SyncEvent, TimeRange, Track, TrackId};
use std::collections::BTreeMap;

/// A stretch in which a track may have waited, though the trace does not show for whom.
#[derive(Clone, Copy, Debug)]
pub struct Unclassified {
    pub range: TimeRange,
    pub path: PathId,
}

/// Something that the trace does not say, and what was done about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    Unmatched,
    ReceivedElsewhere,
    PostingUnknown,
    CompletionUnknown,
    Probe,
    Polling,
    UnrecordedPartner,
    CollectiveCompletion,
    UnnamedLock,
    Signal,
    Device,
}

impl Assumption {
    fn text(self) -> &'static str {
        match self {
            Self::Unmatched => "Sends and receives with no partner in the trace",
            Self::ReceivedElsewhere => {
                "Messages that arrive within a collective or in no call known to receive, left out"
            }
            Self::PostingUnknown => {
                "Non-blocking receives whose posting the trace does not give, so that late receivers may be missed"
            }
            Self::CompletionUnknown => {
                "Non-blocking sends whose completion the trace does not give, so that late receivers may be missed"
            }
            Self::Probe => "Probes taken to wait for the message of the receive that follows them",
            Self::Polling => "Polling loops taken to wait from their first test or probe",
            Self::UnrecordedPartner => "Calls whose partner the trace does not record, and was inferred from the times",
            Self::CollectiveCompletion => {
                "Non-blocking collectives taken to complete in the first wait or test that ends after all have started"
            }
            Self::UnnamedLock => "Waits for a lock that the trace does not name, tied to the last release within them",
            Self::Signal => "Waits for a task, condition or window, tied to the last signal within them",
            Self::Device => "Waits of a host, tied to the last kernel or copy that ends within them",
        }
    }
}

#[derive(Debug)]
pub struct Found {
    /// The lists begin with this track.
    first: usize,
    /// By track. Those of a process are taken out once all its matchers have run.
    needs: Vec<Vec<Need>>,
    /// By track.
    pub unclassified: Vec<Vec<Unclassified>>,
    assumptions: BTreeMap<Assumption, u64>,
}

impl Found {
    pub fn new(tracks: usize) -> Self {
        let (needs, unclassified) = (vec![Vec::new(); tracks], vec![Vec::new(); tracks]);
        Self { first: 0, needs, unclassified, assumptions: BTreeMap::new() }
    }

    /// For a matcher that runs beside others, and finds only what one track needs.
    pub fn of_one(track: TrackId) -> Self {
        Self { first: track.index(), ..Self::new(1) }
    }

    pub fn absorb(&mut self, other: Self) {
        for (index, (mut needs, unclassified)) in (other.first..).zip(other.needs.into_iter().zip(other.unclassified)) {
            needs.splice(..0, self.needs[index].drain(..));
            self.needs[index] = needs;
            self.unclassified[index].extend(unclassified);
        }
        for (assumption, count) in other.assumptions {
            self.assume(assumption, count);
        }
    }

    pub fn needs(&mut self, track: TrackId) -> &mut Vec<Need> {
        &mut self.needs[track.index() - self.first]
    }

    /// A need of a track for itself is passed over, unless it stands for a group in which that track was the last.
    pub fn need(&mut self, track: TrackId, need: Need) {
        if need.awaited.track != track || need.group.is_some() {
            self.needs(track).push(need);
        }
    }

    pub fn leave_unclassified(&mut self, track: TrackId, range: TimeRange, path: PathId) {
        if range.length() > 0 {
            self.unclassified[track.index() - self.first].push(Unclassified { range, path });
        }
    }

    pub fn assume(&mut self, assumption: Assumption, count: u64) {
        if count > 0 {
            *self.assumptions.entry(assumption).or_default() += count;
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.assumptions.iter().map(|(assumption, &count)| format!("{}: {}.", assumption.text(), units::count(count)))
    }
}

/// The innermost call of a track just after a time.
pub fn path_at(track: &Track, time: Nanos) -> PathId {
    track.calls.at(time).next().map_or(PathId::ROOT, |call| call.path)
}

/// The stretches in which a track does an operation with no call, each with the innermost call around it.
pub fn uncalled(track: &Track, wanted: Operation) -> impl Iterator<Item = (TimeRange, PathId)> {
    track.synchronisation.iter().filter_map(move |record| match record.event {
        SyncEvent::Uncalled { operation, length } if operation == wanted => {
            let stretch = TimeRange::new(record.time, record.time.saturating_add(length));
            let around = track.calls.at(stretch.start).find(|call| call.range.encloses(stretch));
            Some((stretch, around.map_or(PathId::ROOT, |call| call.path)))
        }
        _ => None,
    })
}
