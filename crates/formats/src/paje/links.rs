//! Pairs the starts and ends of links. A pair is a message if both its containers have states; the others describe
//! SimGrid's network.

use super::containers::{Container, Containers};
use super::dialect::Dialect;
use super::layout::{Field, Record};
use super::words::number;
use rankline_trace::{Builder, Message, Nanos, Side};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::str::FromStr;

/// What the two halves of a link have in common.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub kind: usize,
    /// An ancestor of both ends.
    pub container: usize,
    pub word: Box<[u8]>,
}

#[derive(Clone, Copy)]
pub(super) struct Half {
    side: Side,
    container: usize,
    time: Nanos,
    bytes: Option<u64>,
    tag: Option<i32>,
}

impl Half {
    pub fn start(record: Record<'_>, container: usize, time: Nanos, dialect: Dialect) -> Self {
        let extra = |wanted: &str| record.extras().find(|&(name, _)| name == wanted).map(|(_, word)| word);
        let value = record.get(Field::Value).unwrap_or_default();
        let bytes = extra("Size").and_then(number).or_else(|| number_after(b"len=", value)).or_else(|| number(value));
        let tag = match dialect {
            // The key is `from_to_tag_serial`.
            Dialect::SimGrid => record.get(Field::Key).and_then(|key| number(key.split(|&byte| byte == b'_').nth(2)?)),
            Dialect::StarPu => extra("MPITAG").and_then(number),
            Dialect::EzTrace | Dialect::Unknown => number_after(b"tag=", value),
        };
        Self { side: Side::Send, container, time, bytes, tag }
    }

    pub fn end(container: usize, time: Nanos) -> Self {
        Self { side: Side::Receive, container, time, bytes: None, tag: None }
    }
}

/// Reads a field of EZTrace's value `src=0, dest=1, len=800, tag=0`.
fn number_after<Number: FromStr>(label: &[u8], value: &[u8]) -> Option<Number> {
    number(value.split(|&byte| byte == b',' || byte == b' ').find_map(|field| field.strip_prefix(label))?)
}

struct Pair {
    start: Half,
    end: Half,
}

#[derive(Default)]
pub(super) struct Links {
    /// The halves that wait for their partner, oldest first. Those of one key are all of one side.
    waiting: FxHashMap<Key, VecDeque<Half>>,
    /// The pairs with a container that has had no state so far.
    undecided: Vec<Pair>,
}

impl Links {
    pub fn add(&mut self, key: Key, half: Half, containers: &Containers, builder: &mut Builder) {
        let Some(partner) = self.take_partner(key, half) else { return };
        let pair = match half.side {
            Side::Send => Pair { start: half, end: partner },
            Side::Receive => Pair { start: partner, end: half },
        };
        match pair.message(&containers.list) {
            Some(message) => builder.message(message),
            None => self.undecided.push(pair),
        }
    }

    /// Returns how many halves of messages found no partner.
    pub fn finish(self, containers: &Containers, builder: &mut Builder) -> u64 {
        for message in self.undecided.iter().filter_map(|pair| pair.message(&containers.list)) {
            builder.message(message);
        }
        let has_states = |half: &&Half| !containers.list[half.container].stacks.is_empty();
        self.waiting.values().flatten().filter(has_states).count() as u64
    }

    /// If there is none yet, the half is left to wait for it.
    fn take_partner(&mut self, key: Key, half: Half) -> Option<Half> {
        match self.waiting.entry(key) {
            Entry::Occupied(mut waiting) if waiting.get()[0].side != half.side => {
                let partner = waiting.get_mut().pop_front();
                if waiting.get().is_empty() {
                    waiting.remove();
                }
                partner
            }
            entry => {
                entry.or_insert_with(|| VecDeque::with_capacity(1)).push_back(half);
                None
            }
        }
    }
}

impl Pair {
    fn message(&self, containers: &[Container]) -> Option<Message> {
        Some(Message {
            from: containers[self.start.container].stacks.first()?.track,
            to: containers[self.end.container].stacks.first()?.track,
            sent: self.start.time,
            received: self.end.time,
            tag: self.start.tag,
            bytes: self.start.bytes,
            posted: None,
            send_completed: None,
        })
    }
}
