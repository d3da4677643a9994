//! Grows a track's tree from its events, one at a time.

use super::block::{Block, EVENTS, Events, Room, Share};
use super::node::{Calls, Content, Node};
use super::sums::{Total, Totals};
use crate::{Nanos, PathId, TimeRange};

const FAN_OUT: usize = 8;
/// Below this many intervals, unpacking them is cheap enough for a table.
const INTERVALS_FOR_TOTALS: u32 = 1024;
/// With fewer intervals than this for each path, totals would be nearly as long as the intervals that they stand for.
const INTERVALS_FOR_EACH_TOTAL: usize = 8;

#[derive(Debug)]
pub(crate) struct Writer {
    events: Events,
    /// Starts of the intervals that end in the open block and began before it.
    earlier_starts: Vec<Nanos>,
    /// Intervals that began in the open block and have not ended.
    begun_here: u32,
    /// Finished nodes that have no parent yet, blocks first.
    levels: Vec<Vec<Node>>,
}

/// Working space that all tracks share, because it grows with the number of paths.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// For each path, one more than its place in `shares`, or 0 if it has none.
    places: Vec<u32>,
    shares: Vec<Share>,
    totals: Totals,
}

impl Scratch {
    /// Returns the share's place.
    #[inline(always)]
    fn add_share(&mut self, path: PathId, time: f32) -> usize {
        let place = match self.places.get(path.index()) {
            Some(&place @ 1..) => place as usize - 1,
            _ => self.new_share(path),
        };
        self.shares[place].time += time;
        place
    }

    #[inline(never)]
    fn new_share(&mut self, path: PathId) -> usize {
        if self.places.len() <= path.index() {
            self.places.resize(path.index() + 1, 0);
        }
        self.shares.push(Share { path, time: 0.0 });
        self.places[path.index()] = self.shares.len() as u32;
        self.shares.len() - 1
    }

    fn clear_shares(&mut self) {
        for share in self.shares.drain(..) {
            self.places[share.path.index()] = 0;
        }
    }
}

impl Writer {
    pub fn new() -> Self {
        Self { events: Events::new(), earlier_starts: Vec::new(), begun_here: 0, levels: Vec::new() }
    }

    #[inline]
    pub fn enter(&mut self, time: Nanos, path: PathId, scratch: &mut Scratch) {
        if self.events.count == 0 && self.levels.is_empty() {
            self.events.times[0] = time;
        }
        self.begun_here += 1;
        self.push(time, path, scratch);
    }

    /// Ends the innermost interval, which began at `range.start`.
    #[inline]
    pub fn leave(&mut self, range: TimeRange, caller: PathId, scratch: &mut Scratch) {
        match self.begun_here {
            0 => self.earlier_starts.push(range.start),
            _ => self.begun_here -= 1,
        }
        self.events.leaves |= 1 << self.events.count;
        self.push(range.end, caller, scratch);
    }

    #[inline]
    fn push(&mut self, time: Nanos, path: PathId, scratch: &mut Scratch) {
        let events = &mut self.events;
        events.count += 1;
        events.times[events.count] = time;
        events.paths[events.count] = path;
        if events.count == EVENTS {
            self.seal_block(scratch);
        }
    }

    #[inline(never)]
    fn seal_block(&mut self, scratch: &mut Scratch) {
        let node = self.pack_block(scratch);
        self.events.start_next_block();
        self.begun_here = 0;
        self.earlier_starts.clear();
        self.add_to_tree(node, scratch);
    }

    #[inline(always)]
    fn pack_block(&self, scratch: &mut Scratch) -> Node {
        let events = &self.events;
        let mut places = [0; EVENTS];
        let mut steps_back = false;
        for (segment, place) in events.segments().zip(&mut places) {
            *place = scratch.add_share(segment.path, (segment.to - segment.from) as f32) as u8;
            steps_back |= segment.to < segment.from;
        }
        let mut bounds = TimeRange::between(events.times[0], events.times[events.count]);
        if steps_back {
            for segment in events.segments() {
                bounds.include(segment.to);
            }
        }
        let block = Block::pack(events, &scratch.shares, &places, &self.earlier_starts);
        scratch.clear_shares();
        Node {
            bounds,
            first_start: self.earlier_starts.iter().copied().fold(bounds.start, Nanos::min),
            ended: events.leaves.count_ones(),
            content: Content::Block(block),
        }
    }

    /// A level that becomes full turns into one node of the level above, as a digit carries.
    fn add_to_tree(&mut self, mut node: Node, scratch: &mut Scratch) {
        for level in &mut self.levels {
            level.reserve_exact(FAN_OUT - level.len());
            level.push(node);
            if level.len() < FAN_OUT {
                return;
            }
            node = branch(std::mem::take(level), scratch);
        }
        self.levels.push(vec![node]);
    }

    /// `paths` holds the new id of each old one.
    pub fn renumber(&mut self, paths: &[PathId]) {
        for path in &mut self.events.paths[..=self.events.count] {
            *path = paths[path.index()];
        }
        let mut room = Room::new();
        for node in self.levels.iter_mut().flatten() {
            node.renumber(paths, &mut room);
        }
    }

    /// Intervals that are still open are left out.
    pub fn finish(mut self, scratch: &mut Scratch) -> Calls {
        if self.events.count > 0 {
            self.seal_block(scratch);
        }
        self.take_sealed(scratch)
    }

    /// How many intervals end in the blocks that are full.
    #[cfg(not(target_family = "wasm"))]
    pub fn sealed_count(&self) -> usize {
        self.levels.iter().flatten().map(|node| node.ended as usize).sum()
    }

    /// Takes out the blocks that are full.
    pub fn take_sealed(&mut self, scratch: &mut Scratch) -> Calls {
        let mut root = None;
        for mut level in self.levels.iter_mut().map(std::mem::take) {
            level.extend(root);
            root = if level.len() > 1 { Some(branch(level, scratch)) } else { level.pop() };
        }
        Calls { root }
    }
}

fn branch(children: Vec<Node>, scratch: &mut Scratch) -> Node {
    let bounds = children.iter().map(|child| child.bounds).fold(TimeRange::NOTHING, TimeRange::union);
    let first_start = children.iter().map(|child| child.first_start).fold(Nanos::MAX, Nanos::min);
    let ended: u32 = children.iter().map(|child| child.ended).sum();
    let mut room = Room::new();
    let shares = sum_shares(&children, scratch, &mut room);
    let is_worth_totals = ended >= INTERVALS_FOR_TOTALS && shares.len() <= ended as usize / INTERVALS_FOR_EACH_TOTAL;
    let totals = is_worth_totals.then(|| sum_totals(&children, scratch, &mut room));
    Node { bounds, first_start, ended, content: Content::Branch { children: children.into(), shares, totals } }
}

fn sum_shares(children: &[Node], scratch: &mut Scratch, room: &mut Room) -> Box<[Share]> {
    for child in children {
        for share in child.shares(room) {
            scratch.add_share(share.path, share.time);
        }
    }
    let shares = scratch.shares.as_slice().into();
    scratch.clear_shares();
    shares
}

fn sum_totals(children: &[Node], scratch: &mut Scratch, room: &mut Room) -> Box<[(PathId, Total)]> {
    scratch.totals.clear();
    for child in children {
        child.add_totals(TimeRange::ALL, &mut scratch.totals, room);
    }
    scratch.totals.iter().collect()
}
