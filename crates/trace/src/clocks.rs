//! Corrections for the clocks of processes, and the copy of a trace that has them.

use crate::{Nanos, Pace, TimeRange, Trace, Track, limits};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What to add to the times of one process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClockCorrection {
    /// What is added at the start of the trace.
    pub offset: Nanos,
    /// How much more is added for each second after that, in picoseconds.
    pub drift: i64,
}

impl ClockCorrection {
    /// A drift of this size would be a second in each second.
    pub const DRIFT_UNIT: f64 = 1e12;
    /// No working clock is a tenth too fast or too slow.
    const LARGEST_DRIFT: f64 = 0.1;

    pub fn drift_in_a_second(self) -> Nanos {
        self.drift / 1000
    }

    /// Corrects a time that counts from the start of the trace on the file's clocks.
    pub fn apply(self, time: Nanos) -> Nanos {
        let rate = (self.drift as f64 / Self::DRIFT_UNIT).clamp(-Self::LARGEST_DRIFT, Self::LARGEST_DRIFT);
        time + self.offset.clamp(-limits::TIME, limits::TIME) + (time as f64 * rate) as Nanos
    }
}

/// Corrections by the `process` of a track's key. The default corrects nothing, and so stands for the file's clocks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Clocks(pub BTreeMap<u32, ClockCorrection>);

impl Clocks {
    pub fn from_offsets(offsets: impl IntoIterator<Item = (u32, Nanos)>) -> Self {
        Self(offsets.into_iter().map(|(process, offset)| (process, ClockCorrection { offset, drift: 0 })).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, process: u32) -> ClockCorrection {
        self.0.get(&process).copied().unwrap_or_default()
    }
}

impl Trace {
    /// A copy on corrected clocks, whose time starts at 0 again. It has no aspects, since those keep the file's clocks.
    pub async fn with_clocks(&self, clocks: &Clocks, pace: &Pace) -> Self {
        let corrections: Vec<ClockCorrection> = self.tracks.iter().map(|track| clocks.of(track.key.process)).collect();
        let corrected_extent = |(track, correction): (&Track, &ClockCorrection)| {
            TimeRange::new(correction.apply(track.extent.start), correction.apply(track.extent.end))
        };
        let extents = self.tracks.iter().zip(&corrections).map(corrected_extent);
        let extent = extents.reduce(TimeRange::union).unwrap_or_default();
        let corrected = |track: usize, time: Nanos| corrections[track].apply(time) - extent.start;

        let mut tracks = Vec::with_capacity(self.tracks.len());
        for (index, track) in self.tracks.iter().enumerate() {
            let done = index as f32 / self.tracks.len() as f32;
            let calls = track.calls.retimed(|time| corrected(index, time), pace, done).await;
            tracks.push(track.retimed(calls, |time| corrected(index, time)));
        }
        let mut about = self.about.clone();
        about.origin.seconds += crate::seconds(extent.start);
        Self {
            about,
            span: extent.length(),
            tracks,
            paths: self.paths.clone(),
            messages: self.messages.retimed(corrected),
            counters: self.counters.clone(),
            communicators: self.communicators.clone(),
            details: self.details.clone(),
            stored_preview: self.stored_preview.clone(),
            stored_totals: self.stored_totals.clone(),
            aspects: Vec::new(),
            procedures: self.procedures.clone(),
            collectives: self.collectives.clone(),
            joint_totals: Default::default(),
        }
    }
}
