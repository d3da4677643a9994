//! Decides which delays matter, and on which tracks.
//!
//! Somebody is always last, so causing waits is not enough. A delay must cost a noticeable part of all time, and must
//! be either large where it happens or always on the same tracks.

use super::blame::{Blame, Delay, MARKED};
use super::comparison::Source;
use super::sample::Sampled;
use super::times::Times;
use crate::graph::Activity;
use crate::replay::Fix;
use rankline_protocol::questions::waits::Shape;
use rankline_trace::{Nanos, TrackId};

/// The least part of all time that a finding costs.
const NOTICEABLE: f64 = 0.02;
/// The least part of what the first finding causes that a further one does.
const WORTH_LISTING: f64 = 0.1;
const MOST_FINDINGS: usize = 5;
/// The least part of what the worst track causes that another does, if it is to be named beside it.
const AMONG_THE_CULPRITS: f64 = 0.25;
/// With fewer calls than this, a slight difference between tracks may be chance.
const FEWEST_CALLS: u64 = 9;

/// A finding before it is put into words.
pub struct Suspect {
    pub fix: Fix,
    pub shape: Shape,
    pub caused: Nanos,
    /// The wait of which it causes most, and the track that causes that; `None` if the finding is inferred.
    pub worst: Option<(Sampled, TrackId)>,
    /// When it causes its waiting.
    pub moments: Vec<(Nanos, f64)>,
}

/// By falling waiting. `times` covers all tracks.
pub fn suspects(blame: &Blame, times: &Times, all_time: Nanos) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    for (source, delay) in &blame.delays {
        if let Source::Work(activity) = *source
            && delay.caused >= NOTICEABLE * all_time as f64
        {
            suspects.extend(Case::new(activity, delay, times).suspect());
        }
    }
    suspects.sort_by_key(|suspect| std::cmp::Reverse(suspect.caused));
    let most = suspects.first().map_or(0, |first| first.caused);
    suspects.retain(|suspect| suspect.caused as f64 >= WORTH_LISTING * most as f64);
    suspects.truncate(MOST_FINDINGS);
    suspects
}

/// A delay, with the time that its procedure takes on each track.
struct Case<'a> {
    activity: Activity,
    delay: &'a Delay,
    times: &'a Times,
    /// The tracks that run the procedure, by rising time in it.
    runners: Vec<(Nanos, TrackId)>,
}

impl<'a> Case<'a> {
    fn new(activity: Activity, delay: &'a Delay, times: &'a Times) -> Self {
        // A stream that is in no kernel does nothing.
        let working = times.tracks.iter().filter(|track| activity.is_some() || track.is_thread && track.takes_part);
        let mut runners: Vec<_> = working.map(|track| (track.work_in(activity).time, track.track)).collect();
        runners.retain(|&(time, _)| time > 0);
        runners.sort_unstable();
        Self { activity, delay, times, runners }
    }

    fn time_on(&self, track: TrackId) -> Nanos {
        self.times.of(track).map_or(0, |time| time.work_in(self.activity).time)
    }

    fn suspect(&self) -> Option<Suspect> {
        let (&main, culprit) =
            self.delay.culprits.iter().max_by(|one, other| one.1.caused.total_cmp(&other.1.caused))?;
        let is_named = |track: &TrackId| self.delay.culprits[track].caused >= AMONG_THE_CULPRITS * culprit.caused;
        let mut tracks: Vec<TrackId> = self.delay.culprits.keys().copied().filter(is_named).collect();
        let victims_run_it = self.victims_time() >= self.time_on(main) as f64 / 100.0;
        // A coordinator is meant to wait for its workers, so only those that are slower than the rest delay it.
        let is_coordinated = !victims_run_it && self.victim_count() < self.runners.len() as f64 / 2.0;
        let is_serial = !victims_run_it && !is_coordinated && self.is_most(self.delay.unshared);
        let usual_time = match victims_run_it {
            true => self.victims_time() as Nanos,
            false if is_serial => (self.time_on(main) - self.wait_of_a_victim() as Nanos).max(0),
            false => self.time_on_others(main),
        };
        let is_lasting = is_serial || self.is_lasting(main, usual_time);
        if !is_lasting && (is_coordinated || !self.is_most(self.delay.marked)) {
            return None;
        }
        if is_lasting {
            let extra = self.time_on(main) - usual_time;
            tracks.retain(|&track| self.time_on(track) >= usual_time + extra / 3);
            // Of tracks that are slow alike, only the last may ever be waited for.
            let as_slow = self.runners.iter().filter(|&&(time, _)| time >= usual_time + extra / 4 * 3);
            tracks.extend(as_slow.map(|&(_, track)| track));
            tracks.sort_unstable();
            tracks.dedup();
        }
        let shape = match tracks.len() {
            _ if is_serial => Shape::Serial,
            2.. if !is_lasting && self.is_most(self.delay.relayed + self.delay.unshared) => Shape::OneAtATime,
            2.. if !is_lasting => Shape::InTurn,
            _ => Shape::Slower,
        };
        let named = || tracks.iter().filter_map(|track| Some((self.delay.culprits.get(track)?, *track)));
        let worst = named().max_by(|one, other| one.0.worst.load.total_cmp(&other.0.worst.load));
        // More than the victims wait cannot be the excess, however little they do themselves.
        let least_usual_time = self.time_on(main) - self.wait_of_a_victim() as Nanos;
        let usual_time = is_lasting.then_some(usual_time.max(least_usual_time));
        Some(Suspect {
            shape,
            caused: named().map(|(culprit, _)| culprit.caused).sum::<f64>().round() as Nanos,
            worst: worst.map(|(culprit, track)| (culprit.worst, track)),
            moments: self.delay.moments.clone(),
            fix: Fix { activity: self.activity, usual_time, tracks },
        })
    }

    fn is_most(&self, part: f64) -> bool {
        part >= self.delay.caused / 2.0
    }

    /// The lower quartile of the procedure's time on the other tracks that run it.
    fn time_on_others(&self, main: TrackId) -> Nanos {
        let others: Vec<Nanos> =
            self.runners.iter().filter(|&&(_, track)| track != main).map(|&(time, _)| time).collect();
        others.get(others.len() / 4).copied().unwrap_or(0)
    }

    /// Whether the track's extra time over the whole range explains half of what any one victim waits.
    fn is_lasting(&self, main: TrackId, usual_time: Nanos) -> bool {
        let calls = self.times.of(main).map_or(0, |time| time.work_in(self.activity).calls);
        let extra = (self.time_on(main) - usual_time) as f64;
        let is_more_than_chance = calls >= FEWEST_CALLS || extra >= MARKED * self.time_on(main) as f64;
        usual_time > 0 && is_more_than_chance && extra >= self.wait_of_a_victim() / 2.0
    }

    fn wait_of_a_victim(&self) -> f64 {
        self.delay.caused / self.victim_count()
    }

    /// The victims' own time in the procedure, as a mean weighted by their waiting.
    fn victims_time(&self) -> f64 {
        let weighted = self.delay.victims.iter().map(|(&track, waited)| self.time_on(track) as f64 * waited);
        weighted.sum::<f64>() / self.delay.caused
    }

    /// How many tracks wait, counting little those that wait little.
    fn victim_count(&self) -> f64 {
        self.delay.caused.powi(2) / self.delay.victims.values().map(|waited| waited * waited).sum::<f64>()
    }
}
