//! Passes the waiting of a range back to those who caused it.
//!
//! The waits of all tracks are taken from the last to the first. By the time a wait is taken it carries its own length
//! and all that later waits passed back to it; that load is divided between the partner and the partner's own waits.

use super::Waits;
use super::chain::Link;
use super::delay::Sample;
use super::list::Wait;
use rankline_trace::{Nanos, Pace, TimeRange, TrackId};
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, VecDeque};

/// A delay of this part of the time since two tracks met is more than jitter.
const MARKED: f64 = 0.15;

/// What one track caused, in nanoseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blame {
    pub caused: f64,
    /// The part that comes from delays that are more than jitter.
    pub marked: f64,
    /// The sum of squares over its late arrivals, by which `caused` may be told from chance.
    pub squares: f64,
    /// The largest load, with the track and index of its wait.
    pub worst: Option<(f64, TrackId, usize)>,
    /// The latest arrival seen, and its load so far.
    arrival: (Nanos, f64),
}

impl Blame {
    pub fn merge(&mut self, other: Self) {
        self.caused += other.caused;
        self.marked += other.marked;
        self.squares += other.squares;
        self.worst = [self.worst, other.worst].into_iter().flatten().max_by(|one, other| one.0.total_cmp(&other.0));
    }

    fn add(&mut self, load: f64, track: TrackId, index: usize, wait: Wait, link: Link) {
        self.caused += load;
        if (1.0 - link.passed) * wait.range.length() as f64 >= MARKED * link.apart.length() as f64 {
            self.marked += load;
        }
        let before = if self.arrival.0 == wait.range.end { self.arrival.1 } else { 0.0 };
        self.squares += load * (load + 2.0 * before);
        self.arrival = (wait.range.end, before + load);
        if self.worst.is_none_or(|(most, ..)| load >= most) {
            self.worst = Some((load, track, index));
        }
    }
}

#[derive(Clone, Default)]
struct Position {
    is_counted: bool,
    /// Waits not yet taken.
    left: usize,
    /// What has been passed back to them, the latest first.
    loads: VecDeque<f64>,
    /// Its next wait ends at the time being taken.
    is_due: bool,
    /// How many that are due wait for it.
    awaited_by: u32,
}

struct Replay<'a> {
    waits: &'a Waits,
    range: TimeRange,
    positions: Vec<Position>,
    /// The length of all `loads` together.
    loaded: usize,
    blame: Vec<Blame>,
    sample: Sample,
}

impl Waits {
    /// By track, and a sample of the delays behind it.
    pub(super) async fn blame(&self, range: TimeRange, tracks: &[TrackId], pace: &Pace) -> (Vec<Blame>, Sample) {
        let overhang = |list: &super::WaitList| list.within(TimeRange::new(range.end, range.end)).next();
        let last = self.lists.iter().filter_map(overhang).map(|(_, wait)| wait.range.end).fold(range.end, Nanos::max);
        let start = |list: &super::WaitList| Position { left: list.ended_by(last), ..Position::default() };
        let mut replay = Replay {
            waits: self,
            range,
            positions: self.lists.iter().map(start).collect(),
            loaded: 0,
            blame: vec![Blame::default(); self.lists.len()],
            sample: Sample::default(),
        };
        tracks.iter().for_each(|track| replay.positions[track.index()].is_counted = true);

        let all = (0..self.lists.len() as u32).map(TrackId);
        let mut queue: BinaryHeap<_> =
            all.filter_map(|track| Some((replay.upcoming(track, 0)?.range.end, track))).collect();
        let mut due = Vec::new();
        while let Some(&(time, _)) = queue.peek().filter(|(time, _)| *time > range.start || replay.loaded > 0) {
            while let Some(mut top) = queue.peek_mut().filter(|top| top.0 == time) {
                let Some(wait) = replay.upcoming(top.1, 0) else { break };
                due.push((top.1, wait));
                match replay.upcoming(top.1, 1) {
                    Some(earlier) => top.0 = earlier.range.end,
                    None => drop(PeekMut::pop(top)),
                }
            }
            replay.take_together(&due);
            if pace.is_due(8 * due.len()) {
                pace.pause(
                    (range.end - range.clip(TimeRange::new(time, time)).end) as f32 / range.length().max(1) as f32,
                )
                .await;
            }
            due.clear();
        }
        (replay.blame, replay.sample)
    }
}

impl Replay<'_> {
    fn upcoming(&self, track: TrackId, skipped: usize) -> Option<Wait> {
        let index = self.positions[track.index()].left.checked_sub(1 + skipped)?;
        Some(self.waits.lists[track.index()].get(index))
    }

    /// Waits that end on the same tick may form a chain, whose far end must be taken first.
    fn take_together(&mut self, due: &[(TrackId, Wait)]) {
        for (track, wait) in due {
            self.positions[track.index()].is_due = true;
            self.positions[wait.peer.index()].awaited_by += 1;
        }
        for breaks_circles in [false, true] {
            for &(mut track, _) in due {
                while let Position { is_due: true, awaited_by, .. } = self.positions[track.index()]
                    && (awaited_by == 0 || breaks_circles)
                {
                    track = self.take(track);
                }
            }
        }
    }

    /// Returns the partner.
    fn take(&mut self, track: TrackId) -> TrackId {
        let position = &mut self.positions[track.index()];
        (position.left, position.is_due) = (position.left - 1, false);
        let (index, inherited) = (position.left, position.loads.pop_front());
        self.loaded -= usize::from(inherited.is_some());
        let wait = self.waits.lists[track.index()].get(index);
        let own = if position.is_counted { self.range.clip(wait.range).length() } else { 0 };
        let load = own as f64 + inherited.unwrap_or(0.0);

        let partner = &mut self.positions[wait.peer.index()];
        partner.awaited_by -= 1;
        if load == 0.0 {
            return wait.peer;
        }
        let link = self.waits.link(track, index, wait, partner.left);
        // Less than a nanosecond is not worth following to the start of the run.
        let passed = if load * link.passed < 1.0 { 0.0 } else { load * link.passed };
        if passed > 0.0 {
            let count = partner.left - link.first;
            self.loaded += count.saturating_sub(partner.loads.len());
            partner.loads.resize(count.max(partner.loads.len()), 0.0);
            for (load, index) in partner.loads.iter_mut().zip((link.first..partner.left).rev()) {
                let length = link.apart.clip(self.waits.lists[wait.peer.index()].get(index).range).length();
                *load += passed * length as f64 / link.partner_waited as f64;
            }
        }
        if load > passed {
            self.blame[wait.peer.index()].add(load - passed, track, index, wait, link);
            self.sample.offer(load - passed, track, wait.peer, link.apart);
        }
        wait.peer
    }
}
