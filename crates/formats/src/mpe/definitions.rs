//! The records that say what a log's numbered events mean. A later one replaces an earlier one.

use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// So many states may share the event that ends them.
const MOST_STATES_AN_END: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    pub name: String,
    pub colour: String,
    /// How to show the event's values; see [`Template`](super::Template).
    pub format: String,
}

/// What an event is taken to mean if the log does not define it.
pub(crate) enum Fallback {
    Start(String),
    /// The event before it starts the state.
    End(String),
    Instant(String),
}

/// All that the definitions say of one event. It may end one state and start the next, and is an instant only if it
/// does neither.
#[derive(Default, PartialEq)]
pub(super) struct Reading {
    /// The latest definition comes first.
    pub ends: Vec<NamedState>,
    pub starts: Option<NamedState>,
    pub instant: Option<String>,
    pub format: String,
}

#[derive(PartialEq)]
pub(super) struct NamedState {
    pub name: String,
    pub start_event: i32,
}

/// The position of a definition in the log: an offset, or a line's number.
type Position = u64;

struct Given {
    position: Position,
    definition: Definition,
}

pub(crate) struct Definitions {
    /// By the event that starts them.
    states: FxHashMap<i32, Given>,
    /// For each event that ends states, the events that start them.
    starts_by_end: FxHashMap<i32, FxHashMap<i32, Position>>,
    instants: FxHashMap<i32, Given>,
    fallback: Box<dyn Fn(i32) -> Option<Fallback>>,
}

impl Default for Definitions {
    fn default() -> Self {
        Self {
            states: FxHashMap::default(),
            starts_by_end: FxHashMap::default(),
            instants: FxHashMap::default(),
            fallback: Box::new(|_| None),
        }
    }
}

impl Definitions {
    pub fn set_fallback(&mut self, fallback: impl Fn(i32) -> Option<Fallback> + 'static) {
        self.fallback = Box::new(fallback);
    }

    pub fn define_state(&mut self, position: Position, start: i32, end: i32, mut definition: Definition) {
        if definition.name.trim().is_empty() {
            definition.name = format!("state {start}-{end}");
        }
        keep_latest(&mut self.states, start, Given { position, definition });
        let latest = self.starts_by_end.entry(end).or_default().entry(start).or_default();
        *latest = position.max(*latest);
    }

    pub fn define_instant(&mut self, position: Position, event: i32, definition: Definition) {
        if !definition.name.trim().is_empty() {
            keep_latest(&mut self.instants, event, Given { position, definition });
        }
    }

    /// The definition of the state that this event starts.
    pub(super) fn state(&self, start_event: i32) -> Option<&Definition> {
        self.states.get(&start_event).map(|given| &given.definition)
    }

    pub(super) fn reading(&self, event: i32) -> Reading {
        let ends = self.states_ended_by(event);
        let starts = self.named_state(event);
        if ends.is_empty() && starts.is_none() {
            return self.reading_without_states(event);
        }
        let definitions = ends.iter().chain(&starts).filter_map(|state| self.state(state.start_event));
        let format = definitions.map(|definition| definition.format.trim()).find(|format| !format.is_empty());
        Reading { format: format.unwrap_or_default().into(), ends, starts, instant: None }
    }

    /// An end closes what its start event opens, even if a later definition has given that event another name.
    fn states_ended_by(&self, event: i32) -> Vec<NamedState> {
        let mut starts: Vec<(&i32, &Position)> = self.starts_by_end.get(&event).into_iter().flatten().collect();
        starts.sort_by_key(|&(_, position)| Reverse(position));
        starts.into_iter().take(MOST_STATES_AN_END).filter_map(|(&start, _)| self.named_state(start)).collect()
    }

    fn named_state(&self, start_event: i32) -> Option<NamedState> {
        Some(NamedState { name: self.state(start_event)?.name.trim().into(), start_event })
    }

    fn reading_without_states(&self, event: i32) -> Reading {
        let mut reading = Reading::default();
        if let Some(Given { definition, .. }) = self.instants.get(&event) {
            reading.instant = Some(definition.name.trim().into());
            reading.format = definition.format.trim().into();
            return reading;
        }
        match (self.fallback)(event) {
            Some(Fallback::Start(name)) => reading.starts = Some(NamedState { name, start_event: event }),
            Some(Fallback::End(name)) => {
                reading.ends.push(self.named_state(event - 1).unwrap_or(NamedState { name, start_event: event - 1 }));
            }
            Some(Fallback::Instant(name)) => reading.instant = Some(name),
            None => reading.instant = Some(format!("event {event}")),
        }
        reading
    }
}

/// Definitions may be met in any order, and more than once.
fn keep_latest(by_event: &mut FxHashMap<i32, Given>, event: i32, given: Given) {
    if by_event.get(&event).is_none_or(|known| known.position < given.position) {
        by_event.insert(event, given);
    }
}
