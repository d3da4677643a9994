//! Looks up what each event of a log means.
//!
//! A definition may come after its events, and a later one replaces an earlier one. To read a log in one pass all the
//! same, an event means what is known when it is first met. [`Dictionary::settle`] then tells whether that held.

use super::colour::x11_colour;
use super::definitions::{Definitions, NamedState, Reading};
use super::states::{Evidence, State};
use super::template::Template;
use crate::id_map::IdMap;
use rankline_trace::limits::{self, Exceeded};
use rankline_trace::{Builder, TrackId};

#[derive(Default)]
pub(crate) struct Meaning {
    /// Nearly always one state, or none.
    ends: Vec<State>,
    pub starts: Option<State>,
    pub instant: Option<String>,
    pub template: Option<Template>,
}

struct MetEvent {
    event: i32,
    /// What the definitions said when it was first met.
    reading: Reading,
    meaning: Meaning,
}

#[derive(Default)]
pub(crate) struct Dictionary {
    pub definitions: Definitions,
    met: Vec<MetEvent>,
    /// By event, its place in `met`.
    places: IdMap,
    /// Stands for the events beyond the limit.
    no_meaning: Meaning,
}

impl Dictionary {
    #[inline(always)]
    pub fn meaning(&mut self, event: i32, builder: &mut Builder) -> &Meaning {
        match self.places.get(event as u32) {
            Some(place) => &self.met[place as usize].meaning,
            None => self.meet(event, builder),
        }
    }

    /// Ends a pass through the log. If no event has changed its meaning since it was met, this gives the states their
    /// colours. Otherwise it empties the builder and returns false, and the log must be read again.
    pub fn settle(&mut self, builder: &mut Builder) -> bool {
        if self.met.iter().any(|met| met.reading != self.definitions.reading(met.event)) {
            self.met.clear();
            self.places = IdMap::default();
            *builder = Builder::new();
            return false;
        }
        for (event, state) in self.started_states() {
            if let Some(definition) = self.definitions.state(event) {
                builder.colour(state.procedure, x11_colour(&definition.colour));
            }
        }
        true
    }

    /// How many states were met that only the fallback names.
    pub fn undefined_states(&self) -> u64 {
        self.started_states().filter(|&(event, _)| self.definitions.state(event).is_none()).count() as u64
    }

    /// Each state that has been started, with the event that starts it.
    fn started_states(&self) -> impl Iterator<Item = (i32, State)> {
        self.met.iter().filter_map(|met| Some((met.event, met.meaning.starts?)))
    }

    #[cold]
    fn meet(&mut self, event: i32, builder: &mut Builder) -> &Meaning {
        let place = self.met.len();
        if place == limits::KINDS {
            builder.exceed(Exceeded::EventNumbers);
            return &self.no_meaning;
        }
        let reading = self.definitions.reading(event);
        self.places.insert(event as u32, place as u32);
        self.met.push(MetEvent { event, meaning: Meaning::new(&reading, builder), reading });
        &self.met[place].meaning
    }
}

impl Meaning {
    fn new(reading: &Reading, builder: &mut Builder) -> Self {
        Self {
            ends: reading.ends.iter().map(|named| state(named, builder)).collect(),
            starts: reading.starts.as_ref().map(|named| state(named, builder)),
            instant: reading.instant.clone(),
            template: (!reading.format.is_empty()).then(|| Template::parse(&reading.format)),
        }
    }

    /// The state that the event ends on this track. If several states share the event, it ends the innermost open call
    /// if that is one of them, and else any that is open.
    #[inline(always)]
    pub fn ends(&self, track: TrackId, builder: &mut Builder) -> Option<State> {
        if self.ends.len() < 2 {
            return self.ends.first().copied();
        }
        let innermost = self.ends.iter().find(|state| builder.innermost(track) == Some(state.procedure));
        let open = || self.ends.iter().find(|state| builder.is_open(track, state.procedure));
        innermost.or_else(open).or(self.ends.first()).copied()
    }
}

/// In the first MPE, state n has the events 2n − 1 and 2n.
fn state(named: &NamedState, builder: &mut Builder) -> State {
    let old_number = (i64::from(named.start_event) + 1) / 2;
    State::new(&named.name, "", Evidence::of_old_number(old_number, &named.name), builder)
}
