//! Exact figures for any range of time, from a few nodes and the blocks at its ends.

use super::block::Room;
use super::node::{Calls, Content, Node};
use super::sums::{Total, Totals};
use crate::TimeRange;

impl Calls {
    /// Adds the intervals that [overlap](TimeRange::overlaps) the range.
    pub fn add_totals(&self, range: TimeRange, totals: &mut Totals) {
        if let Some(root) = &self.root {
            root.add_totals(range, totals, &mut Room::new());
        }
    }
}

impl Node {
    pub(super) fn add_totals(&self, range: TimeRange, sums: &mut Totals, room: &mut Room) {
        match &self.content {
            _ if !range.touches(self.reach()) => {}
            Content::Branch { totals: Some(totals), .. } if range.encloses(self.reach()) => {
                for &(path, total) in totals {
                    sums.add(path, total);
                }
            }
            Content::Branch { children, .. } => {
                for child in children {
                    child.add_totals(range, sums, room);
                }
            }
            Content::Block(block) if range.encloses(self.reach()) => {
                block.intervals(room, |interval, path| sums.add(path, Total::of_one(interval.end - interval.start)));
            }
            Content::Block(block) => block.intervals(room, |interval, path| {
                if range.overlaps(interval) {
                    sums.add(path, Total::of_one(interval.end.min(range.end) - interval.start.max(range.start)));
                }
            }),
        }
    }
}
