//! Which call was innermost when, only as finely as a picture can show.

use super::block::{Room, Segment, Share};
use super::node::{Calls, Content, Node};
use crate::{Nanos, PathId, TimeRange};

/// Part of a track. Stretches come in time order unless time steps back, and may reach past the range asked for.
/// The path is [`PathId::ROOT`] between outermost calls; nothing is given before the first call or after the last.
#[derive(Clone, Copy, Debug)]
pub enum Stretch<'a> {
    /// One path throughout. `to` is less than `from` where time steps back; that time is then taken off the path.
    Plain { from: Nanos, to: Nanos, path: PathId },
    /// Many short calls, no wider than the grain together.
    Mixed { range: TimeRange, shares: &'a [Share] },
}

impl Calls {
    /// Visits what touches the range. Runs of calls that fit in `grain` are summed up; a grain of 0 sums up nothing.
    pub fn stretches(&self, range: TimeRange, grain: Nanos, visit: impl FnMut(Stretch<'_>)) {
        self.stretches_by(range, |run| run.length() < grain, visit);
    }

    /// Visits what touches the range, and sums up the runs of calls whose range `fits`.
    pub fn stretches_by(&self, range: TimeRange, fits: impl Fn(TimeRange) -> bool, mut visit: impl FnMut(Stretch<'_>)) {
        if let Some(root) = &self.root {
            root.stretches(range, &fits, &mut Room::new(), &mut visit);
        }
    }
}

impl Node {
    fn stretches(
        &self,
        range: TimeRange,
        fits: &impl Fn(TimeRange) -> bool,
        room: &mut Room,
        visit: &mut impl FnMut(Stretch<'_>),
    ) {
        match &self.content {
            _ if !range.touches(self.bounds) => {}
            _ if fits(self.bounds) => visit(Stretch::Mixed { range: self.bounds, shares: self.shares(room) }),
            Content::Branch { children, .. } => {
                for child in children {
                    child.stretches(range, fits, room, visit);
                }
            }
            Content::Block(block) => {
                let is_inside = range.encloses(self.bounds);
                for Segment { from, to, path } in block.events(room).segments() {
                    if is_inside || range.touches(TimeRange::between(from, to)) {
                        visit(Stretch::Plain { from, to, path });
                    }
                }
            }
        }
    }
}
