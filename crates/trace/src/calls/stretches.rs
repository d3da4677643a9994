//! Which call was innermost when, only as finely as a picture can show.

use super::block::{Room, Share};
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

/// The same with the plain stretches of a block together, for a loop that must be quick.
#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    /// The path at each place holds from the time at that place to the next. There is one more time than paths.
    Walk {
        times: &'a [Nanos],
        paths: &'a [PathId],
    },
    Mixed {
        range: TimeRange,
        shares: &'a [Share],
    },
}

impl Calls {
    /// Visits what touches the range. Runs of calls that fit in `grain` are summed up; a grain of 0 sums up nothing.
    pub fn stretches(&self, range: TimeRange, grain: Nanos, visit: impl FnMut(Stretch<'_>)) {
        self.stretches_by(range, |run| run.length() < grain, visit);
    }

    /// Visits what touches the range, and sums up the runs of calls whose range `fits`.
    pub fn stretches_by(&self, range: TimeRange, fits: impl Fn(TimeRange) -> bool, mut visit: impl FnMut(Stretch<'_>)) {
        self.pieces(range, fits, |piece| match piece {
            Piece::Mixed { range, shares } => visit(Stretch::Mixed { range, shares }),
            Piece::Walk { times, paths } => {
                for ((&from, &to), &path) in times.iter().zip(&times[1..]).zip(paths) {
                    if range.touches(TimeRange::between(from, to)) {
                        visit(Stretch::Plain { from, to, path });
                    }
                }
            }
        });
    }

    /// Works as [`stretches_by`](Self::stretches_by) does, but where time steps back a walk may leave the range.
    pub fn pieces(&self, range: TimeRange, fits: impl Fn(TimeRange) -> bool, mut visit: impl FnMut(Piece<'_>)) {
        if let Some(root) = &self.root {
            root.pieces(range, &fits, &mut Room::new(), &mut visit);
        }
    }
}

impl Node {
    fn pieces(
        &self,
        range: TimeRange,
        fits: &impl Fn(TimeRange) -> bool,
        room: &mut Room,
        visit: &mut impl FnMut(Piece<'_>),
    ) {
        match &self.content {
            _ if !range.touches(self.bounds) => {}
            _ if fits(self.bounds) => visit(Piece::Mixed { range: self.bounds, shares: self.shares(room) }),
            Content::Branch { children, .. } => {
                for child in children {
                    child.pieces(range, fits, room, visit);
                }
            }
            Content::Block(block) => {
                let events = block.events(room);
                let times = &events.times[..=events.count];
                let first = times.iter().take_while(|&&time| time < range.start).count().saturating_sub(1);
                let last =
                    events.count - times.iter().rev().take_while(|&&time| time > range.end).count().saturating_sub(1);
                if first < last {
                    visit(Piece::Walk { times: &times[first..=last], paths: &events.paths[first..last] });
                }
            }
        }
    }
}
