//! TAU stores facts about a run as counters named `KEY | VALUE`, some seventy on every thread and mostly the same.

use rankline_trace::{Builder, CounterId};
use rustc_hash::{FxHashMap, FxHashSet};

/// Of all the properties that are listed.
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Metadata {
    places: FxHashMap<(String, String), u32>,
    /// By place, the nodes that state it.
    nodes: Vec<Vec<u16>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fact {
    place: u32,
    pub counter: Option<CounterId>,
}

impl Metadata {
    pub fn define(&mut self, key: &str, value: &str, counter: Option<CounterId>) -> Fact {
        let place = *self.places.entry((key.into(), value.into())).or_insert(self.nodes.len() as u32);
        self.nodes.resize_with(self.places.len(), Vec::new);
        Fact { place, counter }
    }

    pub fn state(&mut self, fact: Fact, node: u16) {
        let nodes = &mut self.nodes[fact.place as usize];
        if nodes.last() != Some(&node) {
            nodes.push(node);
        }
    }

    /// What holds on every node of `node_count` is a property of the run.
    pub fn finish(self, node_count: usize, builder: &mut Builder) {
        let mut properties = Vec::new();
        for (fact, &place) in &self.places {
            let nodes: FxHashSet<u16> = self.nodes[place as usize].iter().copied().collect();
            match nodes.len() == node_count {
                true => properties.push((None, fact)),
                false => properties.extend(nodes.into_iter().map(|node| (Some(u32::from(node)), fact))),
            }
        }
        let (mut room, count) = (MOST_BYTES, properties.len());
        properties.sort();
        for (listed, (node, (key, value))) in properties.into_iter().enumerate() {
            let Some(left) = room.checked_sub(key.len() + value.len()) else {
                return builder.warn(format!(
                    "Metadata beyond {} MiB, not listed: {}",
                    MOST_BYTES >> 20,
                    count - listed
                ));
            };
            room = left;
            builder.property(node, key, value);
        }
    }
}
