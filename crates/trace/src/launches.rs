//! Which call launched the work of a stream or a helper, where the file says so.

use crate::{Nanos, SyncEvent, SyncRecord, TimeRange, Trace, Track, TrackId};
use rustc_hash::FxHashMap;

/// The start of a call that hands over work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    pub track: TrackId,
    pub time: Nanos,
}

/// The launches of one process, by the numbers of their work.
#[derive(Debug, Default)]
pub struct Launches(FxHashMap<u64, Launch>);

impl Launches {
    pub fn on(trace: &Trace, tracks: impl IntoIterator<Item = TrackId>) -> Self {
        let mut launches = FxHashMap::default();
        for track in tracks {
            for &SyncRecord { time, event } in &trace.track(track).synchronisation {
                if let SyncEvent::Launched { work } = event {
                    launches.entry(work).or_insert(Launch { track, time });
                }
            }
        }
        Self(launches)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The launch of the work that starts on a track at a time.
    pub fn of_work(&self, track: &Track, start: Nanos) -> Option<Launch> {
        track.records_in(TimeRange::new(start, start)).iter().find_map(|record| match record.event {
            SyncEvent::WorkBegan { work } => self.0.get(&work).copied(),
            _ => None,
        })
    }
}
