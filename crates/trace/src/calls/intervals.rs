//! Single intervals, found without unpacking the blocks that cannot hold them.

use super::block::{Block, Room};
use super::node::{Calls, Content, Node};
use crate::{Nanos, PathId, TimeRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// Its place on its track, in the order of leaving: children come before their parent.
    pub index: u32,
    pub range: TimeRange,
    pub path: PathId,
}

/// Intervals by rising index. Narrow it down before taking the first.
#[derive(Debug)]
pub struct Intervals<'a> {
    range: TimeRange,
    shortest: Nanos,
    wanted: Option<&'a [bool]>,
    indices: std::ops::Range<u32>,
    backwards: bool,
    /// The nodes that are still to be visited, with the next on top.
    pending: Vec<Pending<'a>>,
    /// What is left of the latest block, with the next on top.
    ready: Vec<Interval>,
}

#[derive(Debug)]
struct Pending<'a> {
    node: &'a Node,
    /// The index of the first interval that ends in it.
    first: u32,
}

impl Calls {
    /// The intervals that [overlap](TimeRange::overlaps) the range, unclipped.
    pub fn intervals(&self, range: TimeRange) -> Intervals<'_> {
        Intervals {
            range,
            shortest: 0,
            wanted: None,
            indices: 0..u32::MAX,
            backwards: false,
            pending: self.root.iter().map(|node| Pending { node, first: 0 }).collect(),
            ready: Vec::new(),
        }
    }

    /// The calls in progress at a time, innermost first. A call that ends then is over.
    pub fn at(&self, time: Nanos) -> impl Iterator<Item = Interval> {
        let moment = TimeRange::new(time, time.saturating_add(1));
        self.intervals(moment).at_least(1)
    }

    pub fn get(&self, index: u32) -> Option<Interval> {
        self.intervals(TimeRange::ALL).with_indices(index..index.saturating_add(1)).next()
    }
}

impl<'a> Intervals<'a> {
    /// Keeps only intervals of this length or more.
    pub fn at_least(self, shortest: Nanos) -> Self {
        Self { shortest, ..self }
    }

    /// Keeps only intervals whose path is flagged; see [`CallPaths::select`](crate::CallPaths::select).
    pub fn of_paths(self, wanted: &'a [bool]) -> Self {
        Self { wanted: Some(wanted), ..self }
    }

    pub fn with_indices(self, indices: std::ops::Range<u32>) -> Self {
        Self { indices, ..self }
    }

    /// Gives the intervals by falling index.
    pub fn backwards(self) -> Self {
        Self { backwards: true, ..self }
    }

    fn may_be_in(&self, node: &Node, first: u32, room: &mut Room) -> bool {
        self.range.touches(node.reach())
            && node.reach().length() >= self.shortest
            && first < self.indices.end
            && self.indices.start < first + node.ended
            && self.wanted.is_none_or(|wanted| node.shares(room).iter().any(|share| wanted[share.path.index()]))
    }

    #[inline(never)]
    fn refill(&mut self) {
        let mut room = Room::new();
        while self.ready.is_empty()
            && let Some(Pending { node, first }) = self.pending.pop()
        {
            match &node.content {
                Content::Branch { children, .. } => self.open_branch(children, first, &mut room),
                Content::Block(block) => self.open_block(block, first, &mut room),
            }
        }
    }

    fn open_branch(&mut self, children: &'a [Node], mut first: u32, room: &mut Room) {
        let earlier = self.pending.len();
        for node in children {
            if self.may_be_in(node, first, room) {
                self.pending.push(Pending { node, first });
            }
            first += node.ended;
        }
        if !self.backwards {
            self.pending[earlier..].reverse();
        }
    }

    fn open_block(&mut self, block: &Block, mut index: u32, room: &mut Room) {
        block.intervals(room, |range, path| {
            if self.wanted.is_none_or(|wanted| wanted[path.index()])
                && self.range.overlaps(range)
                && range.end - range.start >= self.shortest
                && self.indices.contains(&index)
            {
                self.ready.push(Interval { index, range, path });
            }
            index += 1;
        });
        if !self.backwards {
            self.ready.reverse();
        }
    }
}

impl Iterator for Intervals<'_> {
    type Item = Interval;

    #[inline]
    fn next(&mut self) -> Option<Interval> {
        if self.ready.is_empty() {
            self.refill();
        }
        self.ready.pop()
    }
}
