//! What each event id stands for, worked out when it is first met and then kept in a dense table.

use super::copies::Part;
use super::definitions::{Definition, Definitions, Dialect};
use super::layout::{CONTINUATION, INIT, MERGED_INIT, Record};
use super::metadata::{Fact, Metadata};
use rankline_trace::{Builder, Counter, CounterId, ProcedureId, limits};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// The parameter says whether it is entered or left.
    State(ProcedureId),
    Flush(ProcedureId),
    Send,
    Receive,
    Counter(CounterId),
    /// These three have a place in [`Meanings::captions`].
    Entry(u32),
    Instant(u32),
    FlushInstant(u32),
    Metadata(Fact),
    Exit,
    Init,
    Close,
    /// Counts for the tracks and the span, and for nothing else.
    Bookkeeping,
    Payload,
    Copy(Part),
    /// The thread at the other end of the next message, which a merger made from a GPU copy.
    PeerThread,
}

pub struct Caption {
    pub name: String,
    /// A parameter's label, empty if it is not worth showing.
    pub label: String,
    pub procedure: Option<ProcedureId>,
}

/// The parameters that an id has throughout a file.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    entries: bool,
    exits: bool,
    others: bool,
    not_zero: bool,
}

impl Usage {
    pub fn add(&mut self, parameter: i64) {
        *match parameter {
            1 => &mut self.entries,
            -1 => &mut self.exits,
            _ => &mut self.others,
        } = true;
        self.not_zero |= parameter != 0;
    }
}

#[derive(Default)]
pub struct Meanings {
    definitions: Definitions,
    table: Vec<Option<Meaning>>,
    filled: Vec<usize>,
    pub captions: Vec<Caption>,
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

    pub fn forget(&mut self) {
        self.filled.drain(..).for_each(|id| self.table[id] = None);
        self.captions.clear();
    }

    #[inline(always)]
    pub fn known(&self, id: u64) -> Option<Meaning> {
        *self.table.get(id as usize)?
    }

    /// `None` if the definitions lack the id.
    #[cold]
    pub fn look_up(&mut self, id: u64, builder: &mut Builder) -> Option<Meaning> {
        let definition = self.definitions.get(id)?;
        let meaning = match (definition.tag, self.definitions.dialect) {
            (-7, _) => Meaning::Send,
            (-8, _) => Meaning::Receive,
            (_, Dialect::Dynamic) => dynamic(definition, &mut self.captions, &mut self.metadata, builder),
            (_, Dialect::Static) => of_pcxx(definition, &mut self.captions, builder),
        };
        Some(self.keep(id, meaning))
    }

    /// For an id without a definition. True if it is none of the tracer's own, so that its name is unknown.
    pub fn guess(&mut self, id: u64, first: &Record, usages: &FxHashMap<u64, Usage>, builder: &mut Builder) -> bool {
        let usage = usages.get(&id).copied().unwrap_or_default();
        let own = first.has_tracer_ids().then(|| of_tracer(id, usage, &mut self.captions, builder)).flatten();
        let meaning = own.unwrap_or_else(|| match usage {
            _ if id == first.id => Meaning::Bookkeeping,
            Usage { entries: true, exits: true, others: false, .. } => {
                Meaning::State(builder.procedure(&format!("event {id}"), ""))
            }
            _ => {
                let label = if usage.not_zero { "parameter" } else { "" };
                Meaning::Instant(caption(&mut self.captions, &format!("event {id}"), label))
            }
        });
        self.keep(id, meaning);
        own.is_none()
    }

    fn keep(&mut self, id: u64, meaning: Meaning) -> Meaning {
        let id = id as usize;
        self.table.resize(self.table.len().max(id + 1), None);
        self.table[id] = Some(meaning);
        self.filled.push(id);
        meaning
    }
}

/// Both texts are looked up for every record, so their length is bounded.
fn caption(captions: &mut Vec<Caption>, name: &str, label: &str) -> u32 {
    let [name, label] = [name, label].map(|text| text.chars().take(limits::LABEL).collect());
    captions.push(Caption { name, label, procedure: None });
    captions.len() as u32 - 1
}

fn dynamic(
    definition: Definition<'_>,
    captions: &mut Vec<Caption>,
    metadata: &mut Metadata,
    builder: &mut Builder,
) -> Meaning {
    let (name, group) = (definition.name.trim(), definition.group);
    match (definition.last_word, name) {
        ("EntryExit", "FLUSH") => Meaning::Flush(builder.procedure(name, group)),
        ("EntryExit", _) => Meaning::State(builder.procedure(name, group)),
        (_, "RemoteMessageThreadID") => Meaning::PeerThread,
        ("TriggerValue", _) => triggered(definition, metadata, builder),
        (_, "EV_INIT" | "FLUSH_INITM") => Meaning::Init,
        (_, "FLUSH_CLOSE") => Meaning::Close,
        (_, "WALL_CLOCK") => Meaning::Bookkeeping,
        (_, "CONT_EVENT") => Meaning::Payload,
        (_, "FLUSH_ENTER" | "FLUSH_EXIT") => Meaning::FlushInstant(caption(captions, name, "")),
        ("none", _) => Meaning::Instant(caption(captions, name, "")),
        _ => Meaning::Instant(caption(captions, name, "parameter")),
    }
}

fn triggered(definition: Definition<'_>, metadata: &mut Metadata, builder: &mut Builder) -> Meaning {
    let name = definition.name.trim();
    let mut counter = || {
        builder.counter(Counter {
            name: name.into(),
            scope: String::new(),
            unit: String::new(),
            accumulates: definition.tag == 1,
        })
    };
    if let Some((key, value)) = definition.name.split_once(" | ") {
        // Tools that trim names take a key without a value for a counter, so it is listed as both.
        Meaning::Metadata(metadata.define(key.trim(), value.trim(), (!name.contains(" | ")).then(counter)))
    } else if name.starts_with("TauTraceClockOffset") {
        Meaning::Bookkeeping
    } else if name.starts_with("ONESIDED_MESSAGE") {
        Meaning::Copy(Part::with_id(definition.id).unwrap_or_else(|| Part::named(name)))
    } else {
        Meaning::Counter(counter())
    }
}

fn of_pcxx(definition: Definition<'_>, captions: &mut Vec<Caption>, builder: &mut Builder) -> Meaning {
    let Definition { id, group, tag, name, last_word: label } = definition;
    match tag {
        0 => bookkeeping(id).unwrap_or_else(|| Meaning::Instant(caption(captions, name, label))),
        -9 => Meaning::Exit,
        _ => {
            let suffix = name.char_indices().nth_back(5).filter(|&(at, dash)| at > 0 && dash == '-');
            let name = suffix.map_or(name, |(at, _)| &name[..at]);
            let place = caption(captions, name, label);
            captions[place as usize].procedure = Some(builder.procedure(name, if group == "-" { "" } else { group }));
            Meaning::Entry(place)
        }
    }
}

fn bookkeeping(id: u64) -> Option<Meaning> {
    match id {
        INIT | MERGED_INIT => Some(Meaning::Init),
        60003 => Some(Meaning::Close),
        60005 => Some(Meaning::Bookkeeping),
        CONTINUATION => Some(Meaning::Payload),
        _ => None,
    }
}

fn of_tracer(id: u64, usage: Usage, captions: &mut Vec<Caption>, builder: &mut Builder) -> Option<Meaning> {
    let clock = if id < 60300 { "wall-clock" } else { "CPU" };
    Some(match id {
        60001 if !usage.others => Meaning::Flush(builder.procedure("FLUSH", "TRACER")),
        60001 => Meaning::FlushInstant(caption(captions, "FLUSH_ENTER", "records")),
        60002 => Meaning::FlushInstant(caption(captions, "FLUSH_EXIT", "")),
        60007 => Meaning::Send,
        60008 => Meaning::Receive,
        60199 | 60399 => Meaning::Instant(caption(captions, &format!("{clock} timer cleared"), "timer")),
        60100..60500 if id % 100 < 64 => {
            let change = if id / 100 % 2 == 1 { "started" } else { "stopped" };
            Meaning::Instant(caption(captions, &format!("{clock} timer {} {change}", id % 100), ""))
        }
        _ => return bookkeeping(id).or(Part::with_id(id).map(Meaning::Copy)),
    })
}
