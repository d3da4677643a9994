//! Gives the calls of a track the numbers that their paths have in another tree of paths.

use super::block::Room;
use super::node::{Content, Node};
use crate::PathId;

impl Node {
    /// `paths` holds the new id of each old one. No two are the same.
    pub(super) fn renumber(&mut self, paths: &[PathId], room: &mut Room) {
        match &mut self.content {
            Content::Block(block) => block.renumber(paths, room),
            Content::Branch { children, shares, totals } => {
                let of_totals = totals.iter_mut().flatten().map(|(path, _)| path);
                for path in shares.iter_mut().map(|share| &mut share.path).chain(of_totals) {
                    *path = paths[path.index()];
                }
                for child in children {
                    child.renumber(paths, room);
                }
            }
        }
    }
}
