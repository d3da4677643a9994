//! Grows a track's tree from its events, one at a time.

use super::block::{Block, EVENTS, Events, Room};
use super::{Calls, Content, Node, Share, Totals};
use crate::{Nanos, PathId, TimeRange};

const FAN_OUT: usize = 8;
/// Below this many intervals, unpacking them is cheap enough for a table.
const INTERVALS_FOR_TOTALS: u32 = 1024;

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
    /// For each path, 1 + its place in `shares`, or 0.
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
        self.shares.drain(..).for_each(|share| self.places[share.path.index()] = 0);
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
        (events.times[events.count], events.paths[events.count]) = (time, path.0);
        if events.count == EVENTS {
            self.seal_block(scratch);
        }
    }

    #[inline(never)]
    fn seal_block(&mut self, scratch: &mut Scratch) {
        let events = &mut self.events;
        let (mut places, mut steps) = ([0; EVENTS], 0);
        for ((from, to, path), place) in events.segments().zip(&mut places) {
            *place = scratch.add_share(path, (to - from) as f32) as u8;
            steps |= to - from;
        }
        let mut bounds = TimeRange::between(events.times[0], events.times[events.count]);
        if steps < 0 {
            events.segments().for_each(|(_, to, _)| bounds.include(to));
        }
        let mut node = Node {
            bounds,
            first_start: self.earlier_starts.iter().copied().fold(bounds.start, Nanos::min),
            ended: events.leaves.count_ones(),
            content: Content::Block(Block::pack(events, &scratch.shares, &places, &self.earlier_starts)),
        };
        scratch.clear_shares();
        (events.times[0], events.paths[0]) = (events.times[events.count], events.paths[events.count]);
        (events.count, events.leaves, self.begun_here) = (0, 0, 0);
        self.earlier_starts.clear();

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

    /// Intervals that are still open are left out.
    pub fn finish(mut self, scratch: &mut Scratch) -> Calls {
        if self.events.count > 0 {
            self.seal_block(scratch);
        }
        let mut root = None;
        for mut level in self.levels {
            level.extend(root);
            root = if level.len() > 1 { Some(branch(level, scratch)) } else { level.pop() };
        }
        Calls { root }
    }
}

fn branch(children: Vec<Node>, scratch: &mut Scratch) -> Node {
    let (mut bounds, mut first_start, mut ended) = (TimeRange::NOTHING, Nanos::MAX, 0);
    let mut room = Room::new();
    for child in &children {
        (bounds, first_start) = (bounds.union(child.bounds), first_start.min(child.first_start));
        ended += child.ended;
        child.shares(&mut room).iter().for_each(|share| _ = scratch.add_share(share.path, share.time));
    }
    let shares: Box<[Share]> = scratch.shares.as_slice().into();
    scratch.clear_shares();
    // With thousands of procedures, totals would be nearly as long as the intervals that they stand for.
    let totals = (ended >= INTERVALS_FOR_TOTALS && shares.len() <= ended as usize / 8).then(|| {
        scratch.totals.clear();
        children.iter().for_each(|child| child.add_totals(TimeRange::ALL, &mut scratch.totals, &mut room));
        scratch.totals.iter().collect()
    });
    Node { bounds, first_start, ended, content: Content::Branch { children: children.into(), shares, totals } }
}
