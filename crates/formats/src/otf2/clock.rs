//! Turns ticks into nanoseconds, and finds time stamps so wild that they would shrink the run to a sliver.
//!
//! The clock's definition cannot settle which stamps are wild: some writers get its length wrong, and others stretch it
//! over the wild stamp. So the stamps are gathered into clusters, with more than a minute between any two. A cluster is
//! wild if it is one moment or holds no calls, and lies very far from the clusters that do hold calls.

use rankline_trace::{Nanos, Origin};
use std::ops::RangeInclusive;

/// A cluster belongs to the run unless it is this many times as far from it as the run is long.
const WILD_DISTANCE: u64 = 100;
/// A cluster that the clock's definition includes belongs to the run if it is within this many minutes of it.
const TRUSTED_MINUTES: u64 = 60;

/// The clock as the global definitions give it, in ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct ClockDefinition {
    pub ticks_per_second: u64,
    pub start: u64,
    pub length: u64,
    /// Nanoseconds since 1970 at `start`.
    pub wall_time: Option<u64>,
}

impl ClockDefinition {
    pub fn includes(&self, ticks: u64) -> bool {
        (self.start..=self.start.saturating_add(self.length)).contains(&ticks)
    }
}

#[derive(Clone, Copy)]
struct Cluster {
    first: u64,
    last: u64,
    has_calls: bool,
}

#[derive(Clone)]
pub(super) struct Clock {
    definition: ClockDefinition,
    nanos_per_tick: f64,
    /// Many clocks count nanoseconds or microseconds, and integers convert those in a fraction of the time.
    whole_nanos_per_tick: Option<Nanos>,
    ticks_per_minute: u64,
    /// Ticks may exceed what a double holds, and the definition's start may be 0, so time counts from a real stamp.
    origin: u64,
    /// Stamps outside this range are known to be wild.
    sane: RangeInclusive<u64>,
    earlier_clusters: Vec<Cluster>,
    /// The cluster of the latest stamp.
    cluster: Option<Cluster>,
}

impl Clock {
    /// `first` is the first stamp in the run's files, and `sane` is what [`sane_ticks`](Self::sane_ticks) gave after an
    /// earlier reading of the same run.
    pub fn new(definition: ClockDefinition, first: Option<u64>, sane: Option<RangeInclusive<u64>>) -> Self {
        Self {
            definition,
            nanos_per_tick: 1e9 / definition.ticks_per_second as f64,
            whole_nanos_per_tick: match definition.ticks_per_second {
                1_000_000_000 => Some(1),
                1_000_000 => Some(1000),
                _ => None,
            },
            ticks_per_minute: definition.ticks_per_second.saturating_mul(60),
            origin: sane.as_ref().map(|sane| *sane.start()).or(first).unwrap_or(definition.start),
            sane: sane.unwrap_or(0..=u64::MAX),
            earlier_clusters: Vec::new(),
            cluster: None,
        }
    }

    /// The same clock, to which stamps outside a range are wild.
    #[cfg(not(target_family = "wasm"))]
    pub fn within(self, sane: RangeInclusive<u64>) -> Self {
        Self { sane, ..self }
    }

    /// The time of a stamp, or `None` if it is known to be wild.
    #[inline]
    pub fn stamp(&mut self, ticks: u64) -> Option<Nanos> {
        if !self.sane.contains(&ticks) {
            return None;
        }
        match &mut self.cluster {
            Some(cluster) if ticks >= cluster.last && ticks - cluster.last <= self.ticks_per_minute => {
                cluster.last = ticks;
            }
            Some(cluster) if (cluster.first..cluster.last).contains(&ticks) => {}
            _ => self.begin_cluster(ticks),
        }
        Some(self.between(self.origin, ticks))
    }

    #[cold]
    fn begin_cluster(&mut self, ticks: u64) {
        self.earlier_clusters.extend(self.cluster);
        self.cluster = Some(Cluster { first: ticks, last: ticks, has_calls: false });
    }

    /// The time from one reading of the clock to another, which may be earlier.
    #[inline]
    pub fn between(&self, from: u64, to: u64) -> Nanos {
        let ticks = to.wrapping_sub(from) as i64;
        if let Some(nanos_per_tick) = self.whole_nanos_per_tick {
            return ticks.saturating_mul(nanos_per_tick);
        }
        let nanos = ticks as f64 * self.nanos_per_tick;
        // This rounds to the nearest, and is quicker than `round`.
        (nanos + 0.5f64.copysign(nanos)) as Nanos
    }

    /// Notes that the latest stamp is that of a call.
    #[inline]
    pub fn note_call(&mut self) {
        if let Some(cluster) = &mut self.cluster {
            cluster.has_calls = true;
        }
    }

    /// Adds the stamps that a copy of this clock has seen.
    pub fn absorb(&mut self, other: Self) {
        self.earlier_clusters.extend(other.earlier_clusters.into_iter().chain(other.cluster));
    }

    pub fn origin(&self) -> Origin {
        let ClockDefinition { start, wall_time, .. } = self.definition;
        let since_start = self.between(start, self.origin);
        Origin { seconds: (since_start as f64 + wall_time.unwrap_or(0) as f64) / 1e9, since_1970: wall_time.is_some() }
    }

    /// The ticks that the run really spans, if any stamp is wild.
    pub fn sane_ticks(&self) -> Option<RangeInclusive<u64>> {
        let clusters = self.merged_clusters();
        let is_solid = |cluster: &Cluster| cluster.has_calls && cluster.first < cluster.last;
        let mut low = clusters.iter().position(is_solid)?;
        let mut high = clusters.iter().rposition(is_solid)?;
        loop {
            let run = clusters[low].first..=clusters[high].last;
            if low > 0 && self.is_near(clusters[low - 1].last, &run) {
                low -= 1;
            } else if clusters.get(high + 1).is_some_and(|next| self.is_near(next.first, &run)) {
                high += 1;
            } else {
                let leaves_some_out = low > 0 || high + 1 < clusters.len();
                return leaves_some_out.then_some(run);
            }
        }
    }

    /// The clusters of all locations, in time order.
    fn merged_clusters(&self) -> Vec<Cluster> {
        let mut clusters: Vec<Cluster> = self.earlier_clusters.iter().copied().chain(self.cluster).collect();
        clusters.sort_by_key(|cluster| cluster.first);
        let mut merged: Vec<Cluster> = Vec::new();
        for cluster in clusters {
            match merged.last_mut() {
                Some(previous) if cluster.first <= previous.last.saturating_add(self.ticks_per_minute) => {
                    previous.last = previous.last.max(cluster.last);
                    previous.has_calls |= cluster.has_calls;
                }
                _ => merged.push(cluster),
            }
        }
        merged
    }

    fn is_near(&self, ticks: u64, run: &RangeInclusive<u64>) -> bool {
        let distance = ticks.abs_diff(*run.start()).min(ticks.abs_diff(*run.end()));
        let is_vouched_for = self.definition.includes(ticks) && distance / TRUSTED_MINUTES <= self.ticks_per_minute;
        distance / WILD_DISTANCE <= run.end() - run.start() || is_vouched_for
    }
}
