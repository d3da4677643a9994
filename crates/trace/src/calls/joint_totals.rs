//! Totals summed across all tracks, so that a table of thousands of short tracks need not unpack each of them.
//!
//! The run is divided by a grid. Each block's intervals are added to the totals of the least range on the grid that
//! holds them. A query takes the totals that lie within its range, and unpacks only the blocks that stick out of it:
//!
//! ```text
//! grid     |    |    |    |    |    |
//! range       [-------------------]
//! track 0  [ a ][ b ][ c  ][ d ][ e ]      b, c, d, g and h come from the sums,
//! track 1  [  f   ][  g  ][ h ][  i ]      and a, e, f and i are unpacked
//! ```

use super::block::Room;
use super::node::{Content, Node};
use super::sums::{Total, Totals};
use crate::{Nanos, Pace, PathId, TimeRange, Trace, Track};
use rustc_hash::FxHashMap;

/// With fewer tracks, asking each of them is quick enough.
const MANY_TRACKS: usize = 256;
/// A step of the grid holds about this many intervals of a track, as a block does, unless that makes too many steps.
const INTERVALS_A_STEP: u64 = 32;
const MOST_STEPS: u64 = 1024;
/// With fewer intervals than this for each sum, the sums are not worth their memory.
const INTERVALS_A_SUM: u64 = 128;

#[derive(Debug)]
pub(crate) struct JointTotals {
    /// The distance between the grid's lines.
    step: Nanos,
    sums: Vec<((TimeRange, PathId), Total)>,
}

impl Trace {
    /// Makes [`add_joint_totals`](Self::add_joint_totals) work, if the trace gains by it. This goes through all
    /// intervals once, so it pays only before many ranges are asked for.
    pub async fn sum_across_tracks(&self, pace: &Pace) {
        if self.joint_totals.get().is_none() {
            let joint = JointTotals::of(self, pace).await;
            self.joint_totals.get_or_init(|| joint);
        }
    }

    /// Adds the intervals of all tracks that overlap the range. Without sums across tracks it adds nothing, and
    /// returns false.
    pub async fn add_joint_totals(&self, range: TimeRange, totals: &mut Totals, pace: &Pace) -> bool {
        let Some(Some(joint)) = self.joint_totals.get() else { return false };
        let summed = TimeRange::new(joint.line_from(range.start), joint.line_until(range.end));
        for &((_, path), total) in joint.sums.iter().filter(|((reach, _), _)| summed.encloses(*reach)) {
            totals.add(path, total);
        }
        let mut room = Room::new();
        for (done, track) in self.tracks.iter().enumerate() {
            let mut work = 1;
            visit_blocks(
                track,
                |reach| range.touches(reach) && !summed.encloses(reach),
                |block| {
                    block.add_totals(range, totals, &mut room);
                    work += block.ended as usize;
                },
            );
            pace.spend(work, || done as f32 / self.tracks.len() as f32).await;
        }
        true
    }
}

impl JointTotals {
    async fn of(trace: &Trace, pace: &Pace) -> Option<Self> {
        if trace.tracks.len() < MANY_TRACKS {
            return None;
        }
        let intervals = trace.interval_count();
        let steps = (intervals / trace.tracks.len() as u64 / INTERVALS_A_STEP).clamp(1, MOST_STEPS);
        let grid = Self { step: trace.span / steps as Nanos + 1, sums: Vec::new() };
        let mut sums: FxHashMap<(TimeRange, PathId), Total> = FxHashMap::default();
        let mut of_block = Totals::default();
        let mut room = Room::new();
        for (done, track) in trace.tracks.iter().enumerate() {
            visit_blocks(
                track,
                |_| true,
                |block| {
                    let reach = TimeRange::new(grid.line_until(block.reach().start), grid.line_from(block.reach().end));
                    of_block.clear();
                    block.add_totals(TimeRange::ALL, &mut of_block, &mut room);
                    for (path, total) in of_block.iter() {
                        sums.entry((reach, path)).or_default().add(total);
                    }
                },
            );
            if sums.len() as u64 * INTERVALS_A_SUM > intervals {
                return None;
            }
            pace.spend(track.calls.count() as usize, || done as f32 / trace.tracks.len() as f32).await;
        }
        Some(Self { sums: sums.into_iter().collect(), ..grid })
    }

    /// The last line of the grid at or before a time.
    fn line_until(&self, time: Nanos) -> Nanos {
        time.saturating_sub(time.rem_euclid(self.step))
    }

    /// The first line of the grid at or after a time.
    fn line_from(&self, time: Nanos) -> Nanos {
        self.line_until(time.saturating_add(self.step - 1))
    }
}

/// Visits the blocks whose reach is `wanted`. Any range around a wanted one must be wanted too.
fn visit_blocks(track: &Track, wanted: impl Fn(TimeRange) -> bool, mut visit: impl FnMut(&Node)) {
    fn descend(nodes: &[Node], wanted: &impl Fn(TimeRange) -> bool, visit: &mut impl FnMut(&Node)) {
        for node in nodes.iter().filter(|node| wanted(node.reach())) {
            match &node.content {
                Content::Branch { children, .. } => descend(children, wanted, visit),
                Content::Block(_) => visit(node),
            }
        }
    }
    descend(track.calls.root.as_slice(), &wanted, &mut visit);
}
