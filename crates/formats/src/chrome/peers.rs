//! Whom a rank's sends and receives in gloo are meant for.
//!
//! A call names its peer by a place within a process group, and does not name the group. The peer is certain if all of the
//! rank's groups that have another rank at that place have the same one there.

use rankline_trace::Side;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub side: Side,
    /// A place within the group.
    pub partner: u32,
    pub tag: Option<i32>,
}

pub(super) struct Peers {
    /// By place within a group, the ranks that it may stand for.
    candidates: FxHashMap<u32, BTreeSet<u32>>,
    /// By side and tag, the ranks for which a transfer with several candidates may be meant.
    doubtful: FxHashMap<(Side, Option<i32>), FxHashSet<u32>>,
}

impl Peers {
    pub fn new(rank: u32, groups: &[Arc<[u32]>], transfers: impl Iterator<Item = Transfer>) -> Self {
        let mut peers = Self { candidates: FxHashMap::default(), doubtful: FxHashMap::default() };
        for Transfer { side, partner, tag } in transfers {
            let candidates = peers.candidates.entry(partner).or_insert_with(|| {
                let at_that_place = groups.iter().filter_map(|group| group.get(partner as usize).copied());
                at_that_place.filter(|&peer| peer != rank).collect()
            });
            if candidates.len() > 1 {
                peers.doubtful.entry((side, tag)).or_default().extend(candidates.iter());
            }
        }
        peers
    }

    /// Ends are paired in order, so one that is left out would shift the others with its peer and tag. Those get `None` too.
    pub fn certain(&self, Transfer { side, partner, tag }: Transfer) -> Option<u32> {
        let peer = *self.candidates.get(&partner)?.first()?;
        self.doubtful.get(&(side, tag)).is_none_or(|ranks| !ranks.contains(&peer)).then_some(peer)
    }
}
