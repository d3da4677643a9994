//! TAU stores facts about a run as counters named `KEY | VALUE`. Each node has some seventy, and most are the same.

use rankline_trace::Builder;
use rustc_hash::FxHashMap;

/// The key whose value is the name of a node's machine.
pub const HOST: &str = "Hostname";
/// The key whose value is the time at which a node started, in microseconds.
pub const START: &str = "Starting Timestamp";
/// The size of all the properties that are listed.
const MOST_MIB: usize = 32;

/// The key and the value in a counter's name, if it is metadata. `tau_multimerge` trims the name of an empty value.
pub fn split(name: &str) -> Option<(&str, &str)> {
    let (key, value) = name.split_once(" | ").or_else(|| Some((name.strip_suffix(" |")?, "")))?;
    Some((key.trim(), value.trim()))
}

#[derive(Default)]
pub struct Metadata {
    /// By key and value.
    facts: FxHashMap<(String, String), Fact>,
    /// By fact, the nodes that state it.
    nodes: Vec<Vec<u16>>,
}

/// One key with one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fact(u32);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Property<'a> {
    /// This is `None` for the run as a whole.
    node: Option<u16>,
    key: &'a str,
    value: &'a str,
}

impl Metadata {
    pub fn define(&mut self, key: &str, value: &str) -> Fact {
        *self.facts.entry((key.into(), value.into())).or_insert_with(|| {
            self.nodes.push(Vec::new());
            Fact(self.nodes.len() as u32 - 1)
        })
    }

    /// Notes that a node has a record of the fact.
    pub fn state(&mut self, fact: Fact, node: u16) {
        let nodes = &mut self.nodes[fact.0 as usize];
        if nodes.last() != Some(&node) {
            nodes.push(node);
        }
    }

    pub fn absorb(&mut self, part: Self) {
        for ((key, value), fact) in &part.facts {
            let own = self.define(key, value);
            self.nodes[own.0 as usize].extend(&part.nodes[fact.0 as usize]);
        }
    }

    /// What holds on all `node_count` nodes is a property of the run.
    pub fn finish(mut self, node_count: usize, builder: &mut Builder) {
        let mut properties = Vec::new();
        for ((key, value), fact) in &self.facts {
            let nodes = &mut self.nodes[fact.0 as usize];
            nodes.sort_unstable();
            nodes.dedup();
            if key == HOST && !value.is_empty() {
                for &node in nodes.iter() {
                    builder.name_node(node.into(), value);
                }
            }
            if nodes.len() == node_count {
                properties.push(Property { node: None, key, value });
            } else {
                properties.extend(nodes.iter().map(|&node| Property { node: Some(node), key, value }));
            }
        }
        properties.sort();
        list(&properties, builder);
    }
}

fn list(properties: &[Property<'_>], builder: &mut Builder) {
    let mut bytes = 0;
    for (index, &Property { node, key, value }) in properties.iter().enumerate() {
        bytes += key.len() + value.len();
        if bytes > MOST_MIB << 20 {
            return builder.warn(format!("Metadata beyond {MOST_MIB} MiB, not listed: {}", properties.len() - index));
        }
        builder.property(node.map(u32::from), key, value);
    }
}
