//! One link in a chain of waits: was the partner late because it was busy, or because it had waited itself?
//!
//! ```text
//! C  ==================>|                 B waited 8 more than A did since they last met, so of A's wait of 10
//! B  ==========|........|=====>|          8 are passed back to B's wait for C, and 2 are B's own doing.
//! A  ================|.........|
//! ```

use super::Waits;
use super::list::Wait;
use rankline_trace::{Nanos, TimeRange, TrackId};

/// How many waits are searched for the last meeting. The bound keeps the analysis linear.
pub const LOOK_BACK: usize = 64;
/// From this part on a wait is passed back whole, since a message takes a while to arrive and be acted on.
const NEARLY_ALL: f64 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// From when the two last met until the wait ends.
    pub apart: TimeRange,
    /// The index of the partner's first wait in that time.
    pub first: usize,
    pub partner_waited: Nanos,
    /// The part of the wait that the partner's own waiting explains.
    pub passed: f64,
}

impl Waits {
    /// `ended` is how many of the partner's waits are over when this one ends.
    pub(super) fn link(&self, track: TrackId, index: usize, wait: Wait, ended: usize) -> Link {
        let (own, partner) = (&self.lists[track.index()], &self.lists[wait.peer.index()]);
        let (mut mine, mut theirs, mut since) = (index, ended, 0);
        // Two tracks meet when one has waited for the other, or both for the same arrival of a third.
        for step in 0..=LOOK_BACK {
            let one = mine.checked_sub(1).map(|index| own.get(index));
            let other = theirs.checked_sub(1).map(|index| partner.get(index));
            let [my_end, their_end] = [one, other].map(|wait| wait.map(|wait| wait.range.end));
            let Some(end) = my_end.max(their_end) else { break };
            let [my_peer, their_peer] =
                [one, other].map(|wait| wait.filter(|wait| wait.range.end == end).map(|wait| wait.peer));
            if my_peer == Some(wait.peer) || their_peer == Some(track) || my_peer == their_peer || step == LOOK_BACK {
                since = end;
                break;
            }
            if their_peer.is_some() { theirs -= 1 } else { mine -= 1 }
        }
        let apart = TimeRange::new(since.min(wait.range.end), wait.range.end);
        let waited = |waits: &super::WaitList, indices: std::ops::Range<usize>| -> Nanos {
            indices.map(|index| apart.clip(waits.get(index).range).length()).sum()
        };
        let partner_waited = waited(partner, theirs..ended);
        let part = (partner_waited - waited(own, mine..index)).max(0) as f64 / wait.range.length() as f64;
        Link { apart, first: theirs, partner_waited, passed: if part >= NEARLY_ALL { 1.0 } else { part } }
    }

    /// A wait's link, and the track at the end of the chain that explains most of it.
    pub(super) fn follow(&self, mut track: TrackId, mut index: usize) -> (Link, TrackId) {
        let (mut first, mut hops) = (None, 0);
        loop {
            let wait = self.lists[track.index()].get(index);
            let partner = &self.lists[wait.peer.index()];
            let ended = partner.ended_by(wait.range.end);
            let link = self.link(track, index, wait, ended);
            let first = *first.get_or_insert(link);
            // Only clocks that disagree can make a chain that goes round in a circle.
            match (link.first..ended).max_by_key(|&index| partner.get(index).range.length()) {
                Some(longest) if link.passed > 0.5 && hops < 4096 => (track, index) = (wait.peer, longest),
                _ => return (first, wait.peer),
            }
            hops += 1;
        }
    }
}
