//! What the numbered events of a log mean.
//!
//! A definition may come after its events, and a later one replaces an earlier. To read a log in one pass all the
//! same, an event means what is known when it is first met; [`Dictionary::settle`] then tells whether that held.

use super::{Template, calls, x11_colour};
use crate::id_map::IdMap;
use rankline_trace::limits::{self, Exceeded};
use rankline_trace::{Builder, ProcedureId, Role};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Start,
    End,
    Instant,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Definition {
    pub name: String,
    pub colour: String,
    /// For the event's values; see [`Template`].
    pub format: String,
}

/// One event may end a state and start the next. It is an instant only if it does neither.
pub(crate) struct Meaning {
    pub ends: Option<State>,
    pub starts: Option<State>,
    pub instant: Option<String>,
    pub template: Option<Template>,
    reading: Reading,
}

static NO_MEANING: Meaning = Meaning { ends: None, starts: None, instant: None, template: None, reading: Vec::new() };

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub procedure: ProcedureId,
    pub role: Role,
}

/// The parts that an event plays, each with its name and format.
type Reading = Vec<(Part, String, String)>;
/// Names an event that the log does not define.
type Fallback = Box<dyn Fn(i32) -> Option<(Part, String)>>;

pub(crate) struct Dictionary {
    definitions: Definitions,
    used: Vec<(i32, Meaning)>,
    /// By event, its place in `used`.
    places: IdMap,
}

struct Definitions {
    /// Each with its place in the log.
    given: FxHashMap<(i32, Part), (u64, Definition)>,
    fallback: Fallback,
}

impl Dictionary {
    pub fn new(fallback: impl Fn(i32) -> Option<(Part, String)> + 'static) -> Self {
        let definitions = Definitions { given: FxHashMap::default(), fallback: Box::new(fallback) };
        Self { definitions, used: Vec::new(), places: IdMap::default() }
    }

    pub fn set_fallback(&mut self, fallback: impl Fn(i32) -> Option<(Part, String)> + 'static) {
        self.definitions.fallback = Box::new(fallback);
    }

    pub fn define_state(&mut self, place: u64, start: i32, end: i32, mut definition: Definition) {
        if definition.name.trim().is_empty() {
            definition.name = format!("state {start}-{end}");
        }
        self.define(place, start, Part::Start, definition.clone());
        self.define(place, end, Part::End, definition);
    }

    pub fn define_instant(&mut self, place: u64, event: i32, definition: Definition) {
        if !definition.name.trim().is_empty() {
            self.define(place, event, Part::Instant, definition);
        }
    }

    #[inline(always)]
    pub fn meaning(&mut self, event: i32, builder: &mut Builder) -> &Meaning {
        match self.places.get(event as u32) {
            Some(place) => &self.used[place as usize].1,
            None => self.new_meaning(event, builder),
        }
    }

    /// Ends a pass through the log. If no event has changed its meaning since it was met, gives the states their
    /// colours. Otherwise empties the builder and returns false, and the log must be read again.
    pub fn settle(&mut self, builder: &mut Builder) -> bool {
        if self.used.iter().any(|(event, meaning)| meaning.reading != self.definitions.reading(*event)) {
            (self.used, self.places) = Default::default();
            *builder = Builder::new();
            return false;
        }
        for &(event, ref meaning) in &self.used {
            if let (Some(state), Some((_, definition))) =
                (meaning.starts, self.definitions.given.get(&(event, Part::Start)))
            {
                builder.colour(state.procedure, x11_colour(&definition.colour));
            }
        }
        true
    }

    /// How many states were met that only the fallback names.
    pub fn undefined_states(&self) -> u64 {
        let started = self.used.iter().filter(|(_, meaning)| meaning.starts.is_some());
        started.filter(|&&(event, _)| !self.definitions.given.contains_key(&(event, Part::Start))).count() as u64
    }

    #[cold]
    fn new_meaning(&mut self, event: i32, builder: &mut Builder) -> &Meaning {
        let place = self.used.len();
        if place == limits::KINDS {
            builder.exceed(Exceeded::EventNumbers);
            return &NO_MEANING;
        }
        self.places.insert(event as u32, place as u32);
        self.used.push((event, Meaning::new(self.definitions.reading(event), builder)));
        &self.used[place].1
    }

    fn define(&mut self, place: u64, event: i32, part: Part, definition: Definition) {
        let given = &mut self.definitions.given;
        if given.get(&(event, part)).is_none_or(|&(known, _)| known < place) {
            given.insert((event, part), (place, definition));
        }
    }
}

impl Definitions {
    fn reading(&self, event: i32) -> Reading {
        let defined = |part| {
            let (_, Definition { name, format, .. }) = self.given.get(&(event, part))?;
            Some((part, name.trim().to_owned(), format.trim().to_owned()))
        };
        let states: Reading = [Part::End, Part::Start].into_iter().filter_map(defined).collect();
        if !states.is_empty() {
            return states;
        }
        vec![defined(Part::Instant).unwrap_or_else(|| {
            let (part, name) = (self.fallback)(event).unwrap_or_else(|| (Part::Instant, format!("event {event}")));
            (part, name, String::new())
        })]
    }
}

impl Meaning {
    fn new(reading: Reading, builder: &mut Builder) -> Self {
        let name = |wanted| reading.iter().find(|&&(part, ..)| part == wanted).map(|(_, name, _)| name);
        let mut state = |part| {
            let (procedure, role) = calls::procedure(builder, name(part)?, "");
            Some(State { procedure, role })
        };
        let format = reading.iter().map(|(.., format)| format).find(|format| !format.is_empty());
        Self {
            ends: state(Part::End),
            starts: state(Part::Start),
            instant: name(Part::Instant).cloned(),
            template: format.map(|format| Template::parse(format)),
            reading,
        }
    }
}
