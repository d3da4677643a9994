//! The critical path, and replays of the run with a change. `docs/gains.md` defines each figure.

use super::processes::ProcessNames;
use crate::{Focus, units};
use rankline_trace::{Nanos, TimeRange, TrackKey};
use serde::{Deserialize, Serialize};

/// The part of the run's critical path that lies within a range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathQuestion(pub TimeRange);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PathReport {
    pub length: Nanos,
    /// Each of these lists is sorted by falling time.
    pub procedures: Vec<PathShare>,
    pub call_paths: Vec<PathShare>,
    pub ranks: Vec<(u32, Nanos)>,
    pub names: ProcessNames,
}

/// A procedure's or a call path's exclusive time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathShare {
    /// `None` for the time outside any procedure.
    pub name: Option<String>,
    /// On the critical path.
    pub time: Nanos,
    /// On the average track, waiting included.
    pub mean: Nanos,
}

/// The first leg of the critical path that begins after a time, or the last that begins before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextLegQuestion {
    pub time: Nanos,
    pub is_backwards: bool,
}

/// A stretch of the critical path on one track.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathLeg {
    pub track: TrackKey,
    pub range: TimeRange,
    /// The longest call within it.
    pub call: Option<Focus>,
}

/// How much sooner the run would end with a change to the work within a range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayQuestion {
    pub range: TimeRange,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// The procedure, and the work that it calls, runs at this percentage of its speed: 200 is twice as fast.
    Faster { procedure: String, percent: u32 },
    /// Calls between processes take no time once their partners have come.
    FreeNetwork,
}

/// The outcome of a replay with one procedure at another speed.
#[derive(Clone, Debug, PartialEq)]
pub struct WhatIf {
    pub procedure: String,
    pub percent: u32,
    /// Whether only its calls in a part of the run are changed.
    pub is_in_range: bool,
    /// The run's length as it was.
    pub span: Nanos,
    pub gain: Nanos,
}

impl WhatIf {
    pub fn speedup(&self) -> f64 {
        f64::from(self.percent) / 100.0
    }

    pub fn sentence(&self) -> String {
        let place = if self.is_in_range { " in this range only" } else { "" };
        let condition =
            format!("If {} were {} times as fast{place}", units::shortened(&self.procedure), self.speedup());
        let before = units::duration(self.span);
        if self.gain == 0 {
            return format!("{condition}, the run would still take {before}.");
        }
        let after = units::duration(self.span - self.gain);
        let part = units::percent(self.gain.abs() as f64 / self.span.max(1) as f64);
        format!(
            "{condition}, the run would take {after} instead of {before} ({part} {}).",
            if self.gain > 0 { "less" } else { "more" }
        )
    }
}

/// Communication efficiency, as the product of two parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CommunicationSplit {
    /// What is left to lose on a network that costs nothing, because tracks must take turns.
    pub serialisation: f64,
    pub transfer: f64,
}

impl CommunicationSplit {
    /// `saved` is what [`Change::FreeNetwork`] saves within the range.
    pub fn new(communication_efficiency: f64, range: TimeRange, saved: Nanos) -> Self {
        let transfer = (1.0 - saved as f64 / range.length().max(1) as f64).min(1.0).max(communication_efficiency);
        Self { serialisation: communication_efficiency / transfer, transfer }
    }

    pub fn parts(self) -> [(&'static str, f64); 2] {
        [("Serialisation efficiency", self.serialisation), ("Transfer efficiency", self.transfer)]
    }
}
