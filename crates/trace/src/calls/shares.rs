//! Which call was innermost when, only as finely as a picture can show.

use super::block::Room;
use super::{Calls, Content, Node};
use crate::{Nanos, PathId, TimeRange};

/// The nanoseconds for which a path was the innermost. Negative where time stepped back under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub path: PathId,
    pub time: f32,
}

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

    /// Likewise, but sums up the runs of calls whose range `fits`.
    pub fn stretches_by(&self, range: TimeRange, fits: impl Fn(TimeRange) -> bool, mut visit: impl FnMut(Stretch<'_>)) {
        self.root.iter().for_each(|root| root.stretches(range, &fits, &mut Room::new(), &mut visit));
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
                children.iter().for_each(|child| child.stretches(range, fits, room, visit));
            }
            Content::Block(block) => {
                let inside = range.encloses(self.bounds);
                for (from, to, path) in block.events(room).segments() {
                    if inside || range.touches(TimeRange::between(from, to)) {
                        visit(Stretch::Plain { from, to, path });
                    }
                }
            }
        }
    }
}
