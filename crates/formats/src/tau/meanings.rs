//! What each event id stands for. That is worked out when the id is first met, and then kept in a dense table.

use super::copies::Part;
use super::definitions::{COUNTER, Definition, Definitions, Dialect, INIT_NAMES, STATE};
use super::ids;
use super::layout::Record;
use super::metadata::{self, Fact, Metadata};
use super::roles::{self, Signs};
use super::usage::Usage;
use rankline_trace::{Builder, Counter, CounterId, ProcedureId, Side, limits};

/// The tags of definitions.
const SEND_TAG: i64 = -7;
const RECEIVE_TAG: i64 = -8;
const RUNNING_TOTAL_TAG: i64 = 1;
const STATIC_INSTANT_TAG: i64 = 0;
const STATIC_EXIT_TAG: i64 = -9;
/// In the static dialect, an entry's name ends with a dash and five letters, such as `-Entry`.
const STATIC_SUFFIX_LENGTH: usize = 6;
const TIMERS_OF_A_KIND: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// The parameter says whether it is entered or left.
    State(ProcedureId, Signs),
    /// The state in which the tracer writes its buffer. It may fall between the records of one sample.
    Flush(ProcedureId),
    Message(Side),
    Counter(CounterId),
    Metadata(Fact),
    /// In the static dialect, an entry and an exit have ids of their own.
    Entry(ProcedureId, CaptionId),
    Exit,
    Instant(CaptionId),
    /// The older form of a flush.
    FlushInstant(CaptionId),
    Init,
    Close,
    /// It counts for the tracks and the span, and for nothing else.
    Bookkeeping,
    /// A part of a long event. Not even its node and time are real.
    Payload,
    Copy(Part),
    /// It gives the thread at the other end of the next message, which a merger has made from a GPU copy.
    PeerThread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaptionId(u32);

pub struct Caption {
    pub name: String,
    /// The label of the parameter. It is empty if the parameter is not worth showing.
    pub label: String,
}

#[derive(Default)]
pub struct Meanings {
    definitions: Definitions,
    /// By id.
    table: Vec<Option<Meaning>>,
    /// The ids that have a meaning, so that forgetting them does not cost by the size of the table.
    filled: Vec<usize>,
    captions: Vec<Caption>,
    pub metadata: Metadata,
}

impl Meanings {
    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    pub fn define(&mut self, definitions: Definitions) {
        self.definitions = definitions;
        self.forget();
    }

    /// Takes over a part's metadata, and the definitions with which it has ended.
    pub fn absorb(&mut self, part: Self) {
        self.metadata.absorb(part.metadata);
        self.define(part.definitions);
    }

    pub fn forget(&mut self) {
        for id in self.filled.drain(..) {
            self.table[id] = None;
        }
        self.captions.clear();
    }

    pub fn caption(&self, id: CaptionId) -> &Caption {
        &self.captions[id.0 as usize]
    }

    #[inline(always)]
    pub fn known(&self, id: u64) -> Option<Meaning> {
        *self.table.get(id as usize)?
    }

    /// Gives `None` if the definitions lack the id.
    #[cold]
    pub fn look_up(&mut self, id: u64, builder: &mut Builder) -> Option<Meaning> {
        let definition = self.definitions.get(id)?;
        let mut maker = Maker { captions: &mut self.captions, metadata: &mut self.metadata, builder };
        let meaning = match (definition.tag, self.definitions.dialect) {
            (SEND_TAG, _) => Meaning::Message(Side::Send),
            (RECEIVE_TAG, _) => Meaning::Message(Side::Receive),
            (_, Dialect::Dynamic) => maker.of_dynamic(definition),
            (_, Dialect::Static) => maker.of_static(definition),
        };
        self.keep(id, meaning);
        Some(meaning)
    }

    /// Gives a meaning to an id that has no definition. `first` is the first record of its file.
    /// Returns true if the event has no known name, and so is shown by its number.
    pub fn guess(&mut self, id: u64, first: &Record, usage: Usage, builder: &mut Builder) -> bool {
        let mut maker = Maker { captions: &mut self.captions, metadata: &mut self.metadata, builder };
        let known = if first.has_tracer_ids() { maker.of_tracer(id, usage) } else { None };
        let meaning = match known {
            Some(meaning) => meaning,
            None if id == first.id => Meaning::Bookkeeping,
            None => maker.of_unknown(id, usage),
        };
        self.keep(id, meaning);
        known.is_none()
    }

    fn keep(&mut self, id: u64, meaning: Meaning) {
        let id = id as usize;
        if self.table.len() <= id {
            self.table.resize(id + 1, None);
        }
        self.table[id] = Some(meaning);
        self.filled.push(id);
    }
}

/// Makes the meaning of one id, and whatever that refers to.
struct Maker<'a> {
    captions: &'a mut Vec<Caption>,
    metadata: &'a mut Metadata,
    builder: &'a mut Builder,
}

impl Maker<'_> {
    fn of_dynamic(&mut self, definition: Definition<'_>) -> Meaning {
        let name = definition.name.trim();
        match (definition.last_word, name) {
            (STATE, _) => self.state(name, definition.group),
            (_, "RemoteMessageThreadID") => Meaning::PeerThread,
            (COUNTER, _) => self.of_counter(definition),
            _ if INIT_NAMES.contains(&name) => Meaning::Init,
            (_, "FLUSH_CLOSE") => Meaning::Close,
            (_, "WALL_CLOCK") => Meaning::Bookkeeping,
            (_, "CONT_EVENT") => Meaning::Payload,
            (_, "FLUSH_ENTER" | "FLUSH_EXIT") => Meaning::FlushInstant(self.caption(name, "")),
            ("none", _) => Meaning::Instant(self.caption(name, "")),
            _ => Meaning::Instant(self.caption(name, "parameter")),
        }
    }

    fn state(&mut self, name: &str, group: &str) -> Meaning {
        let role = roles::role(name, group);
        let procedure = self.builder.procedure(name, group);
        self.builder.role(procedure, role);
        if name == roles::FLUSH { Meaning::Flush(procedure) } else { Meaning::State(procedure, Signs::of(name, role)) }
    }

    /// TAU defines several things as counters that are none.
    fn of_counter(&mut self, definition: Definition<'_>) -> Meaning {
        let name = definition.name.trim();
        if let Some((key, value)) = metadata::split(definition.name) {
            Meaning::Metadata(self.metadata.define(key, value))
        } else if name.starts_with("TauTraceClockOffset") {
            Meaning::Bookkeeping
        } else if name.starts_with("ONESIDED_MESSAGE") {
            Meaning::Copy(Part::with_id(definition.id).unwrap_or_else(|| Part::named(name)))
        } else {
            let accumulates = definition.tag == RUNNING_TOTAL_TAG;
            let counter = Counter { name: name.into(), scope: String::new(), unit: String::new(), accumulates };
            Meaning::Counter(self.builder.counter(counter))
        }
    }

    fn of_static(&mut self, definition: Definition<'_>) -> Meaning {
        let Definition { id, group, tag, name, last_word: label } = definition;
        match tag {
            STATIC_INSTANT_TAG => bookkeeping(id).unwrap_or_else(|| Meaning::Instant(self.caption(name, label))),
            STATIC_EXIT_TAG => Meaning::Exit,
            _ => {
                let name = match name.char_indices().nth_back(STATIC_SUFFIX_LENGTH - 1) {
                    Some((dash @ 1.., '-')) => &name[..dash],
                    _ => name,
                };
                let procedure = self.builder.procedure(name, if group == "-" { "" } else { group });
                Meaning::Entry(procedure, self.caption(name, label))
            }
        }
    }

    /// Gives `None` unless the id is one of the tracer's own.
    fn of_tracer(&mut self, id: u64, usage: Usage) -> Option<Meaning> {
        Some(match id {
            ids::FLUSH if usage.could_be_a_state() => self.state(roles::FLUSH, "TRACER"),
            ids::FLUSH => Meaning::FlushInstant(self.caption("FLUSH_ENTER", "records")),
            ids::FLUSH_EXIT => Meaning::FlushInstant(self.caption("FLUSH_EXIT", "")),
            ids::SEND => Meaning::Message(Side::Send),
            ids::RECEIVE => Meaning::Message(Side::Receive),
            ids::FIRST_TIMER..ids::AFTER_TIMERS => Meaning::Instant(self.timer_caption(id)?),
            _ => bookkeeping(id).or(Part::with_id(id).map(Meaning::Copy))?,
        })
    }

    fn timer_caption(&mut self, id: u64) -> Option<CaptionId> {
        let clock = if id < ids::FIRST_CPU_TIMER { "wall-clock" } else { "CPU" };
        if matches!(id, ids::CLEAR_TIMER | ids::CLEAR_CPU_TIMER) {
            return Some(self.caption(&format!("{clock} timer cleared"), "timer"));
        }
        let block = (id - ids::FIRST_TIMER) / 100;
        let timer = id % 100;
        let change = if block.is_multiple_of(2) { "started" } else { "stopped" };
        (timer < TIMERS_OF_A_KIND).then(|| self.caption(&format!("{clock} timer {timer} {change}"), ""))
    }

    fn of_unknown(&mut self, id: u64, usage: Usage) -> Meaning {
        let name = format!("event {id}");
        if usage.is_a_state() {
            return self.state(&name, "");
        }
        Meaning::Instant(self.caption(&name, if usage.is_always_zero() { "" } else { "parameter" }))
    }

    /// Both texts are looked up for every record, so their length is bounded.
    fn caption(&mut self, name: &str, label: &str) -> CaptionId {
        let bounded = |text: &str| text.chars().take(limits::LABEL).collect();
        self.captions.push(Caption { name: bounded(name), label: bounded(label) });
        CaptionId(self.captions.len() as u32 - 1)
    }
}

fn bookkeeping(id: u64) -> Option<Meaning> {
    match id {
        ids::INIT | ids::MERGED_INIT => Some(Meaning::Init),
        ids::CLOSE => Some(Meaning::Close),
        ids::WALL_CLOCK => Some(Meaning::Bookkeeping),
        ids::CONTINUATION => Some(Meaning::Payload),
        _ => None,
    }
}
