//! Event traces of TAU and of its ancestor pC++: bare arrays of records (`.trc`), and text that defines their ids
//! (`.edf`).

mod companions;
mod copies;
mod definitions;
mod events;
mod grouping;
mod layout;
mod meanings;
pub(crate) mod message;
pub(crate) mod metadata;
mod name;
mod records;
mod threads;
pub(crate) mod triples;

use crate::format::{Claim, Claimed, Format, Group};
use crate::neighbours::Beside;
use crate::reader::Reader;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use definitions::{Definitions, Dialect};
use events::Events;
use layout::{Layout, Record, SAMPLE_BYTES};
use meanings::Usage;
use name::Name;
use rankline_trace::{Builder, Origin};
use records::Records;
use rustc_hash::FxHashMap;
use std::mem::take;

/// From 1990 to 2100, in microseconds.
const DATES: std::ops::Range<u64> = 631_152_000_000_000..4_102_444_800_000_000;

pub(crate) struct Tau;

#[async_trait(?Send)]
impl Format for Tau {
    fn id(&self) -> &'static str {
        "tau"
    }

    fn name(&self) -> &'static str {
        "TAU"
    }

    fn claim(&self, file: &File, head: &[u8]) -> Option<Claim> {
        let name = Name::of(file);
        // An array of small numbers passes for records, so a first id that says nothing needs support.
        let is_trace = Layout::of(head).is_some_and(|(layout, first)| {
            first.has_tracer_ids() || name.says_trace || layout.shows_merging(head, &first) || layout.shows_a_call(head)
        });
        if is_trace || Dialect::of(head).is_some() {
            return Some(Claim::Read);
        }
        let is_named_by_tau = name.node.is_some() || name.stem == "tau";
        let cause = match head {
            [] if name.says_trace => "is empty: it holds no events",
            _ if is_named_by_tau && name.says_trace => "is named like a TAU trace, but does not start like one",
            _ if is_named_by_tau && name.says_definitions => {
                "is named like TAU's definitions, but does not start with their count in plain text"
            }
            _ => return None,
        };
        Some(Claim::Refuse(cause.into()))
    }

    fn has_companions(&self, head: &[u8]) -> bool {
        Dialect::of(head).is_none()
    }

    fn is_chosen_companion(&self, head: &[u8]) -> bool {
        Dialect::of(head).is_some()
    }

    async fn companions(&self, file: &File, beside: &Beside<'_>) -> Result<Vec<File>> {
        companions::definitions_of(file, beside).await
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        grouping::group(&files)
    }

    /// A trace file goes by the last definitions before it in the list, and by none if there are none.
    async fn decode(&self, files: &[File], builder: &mut Builder, _: &dyn Listener) -> Result<()> {
        let mut decoder = Decoder::default();
        for file in files {
            let mut reader = file.reader(0..file.size());
            reader.fill(SAMPLE_BYTES).await?;
            match (Dialect::of(reader.bytes()), Layout::of(reader.bytes())) {
                (Some(dialect), _) => decoder.read_definitions(file, reader, dialect, builder).await?,
                (_, Some((layout, first))) => decoder.read_trace(file, reader, layout, first, builder).await?,
                _ => return Err(file.error("changed while it was read")),
            }
        }
        decoder.finish(builder);
        Ok(())
    }
}

#[derive(Default)]
struct Decoder<'a> {
    events: Events,
    /// Where the definitions in force come from.
    defined_in: Option<&'a File>,
    /// Of the first trace file.
    first: Option<(Layout, Record)>,
    is_merged: bool,
    /// Trace files without definitions, each with the name of the file that it lacks.
    nameless: Vec<(&'a File, String)>,
}

impl<'a> Decoder<'a> {
    async fn read_definitions(
        &mut self,
        file: &'a File,
        mut reader: Reader,
        dialect: Dialect,
        builder: &mut Builder,
    ) -> Result<()> {
        if file.size() > Definitions::LARGEST {
            let limit = Definitions::LARGEST >> 20;
            return Err(file.error(format_args!("has more than {limit} MiB of definitions, which is Rankline's limit")));
        }
        reader.fill(file.size() as usize).await?;
        let Events { meanings, threads, .. } = &mut self.events;
        if !meanings.definitions().were_read_from(reader.bytes()) {
            meanings.define(Definitions::new(dialect, reader.bytes()));
            meanings.definitions().loss().into_iter().for_each(|loss| builder.warn(file.error(loss).to_string()));
        }
        Name::of(file).node.into_iter().for_each(|node| threads.expect(node.into()));
        self.defined_in = Some(file);
        Ok(())
    }

    async fn read_trace(
        &mut self,
        file: &'a File,
        reader: Reader,
        layout: Layout,
        first: Record,
        builder: &mut Builder,
    ) -> Result<()> {
        let origin = self.first.get_or_insert((layout, first)).1.microseconds;
        let is_merged = first.id != layout::INIT || layout.shows_merging(reader.bytes(), &first);
        self.is_merged |= is_merged;
        self.doubt_definitions(file, &first, builder);
        let events = &mut self.events;
        events.threads.files.push(file.path().into());
        let is_narrow = layout.size == 16 || events.meanings.definitions().dialect == Dialect::Static;
        events.message_bits = if is_narrow { u32::MAX.into() } else { u64::MAX };

        let (mut records, mut usages, mut guessed) = (Records::new(reader, layout, first, origin), None, Vec::new());
        while records.fill().await? {
            while let Some((record, time)) = records.offer(|record, time| events.take(record, time, builder)) {
                let usages = match &mut usages {
                    Some(usages) => usages,
                    None => {
                        usages.insert(survey(Records::new(file.reader(0..file.size()), layout, first, origin)).await?)
                    }
                };
                if events.meanings.guess(record.id, &first, usages, builder) {
                    guessed.push(record.id);
                }
                events.take(record, time, builder);
            }
            builder.check().map_err(|limit| file.error(limit))?;
        }
        if usages.is_some() {
            events.meanings.forget();
        }

        let mut losses: Vec<String> = records.losses().collect();
        if let count @ 1.. = take(&mut events.senseless) {
            losses.push(format!("records of procedures that are neither an entry nor an exit skipped: {count}"));
        }
        match (self.defined_in, guessed.first()) {
            (Some(definitions), Some(id)) => losses.push(format!(
                "ids that {} does not define: {}, the first being {id}. They are shown by number; is that file \
                 of another run?",
                definitions.path(),
                guessed.len()
            )),
            (None, _) if is_merged => self.nameless.push((file, "tau.edf".into())),
            (None, _) => {
                self.nameless.push((file, format!("events.{}.edf", Name::of(file).node.unwrap_or(first.node))))
            }
            _ => {}
        }
        losses.into_iter().for_each(|loss| builder.warn(file.error(loss).to_string()));
        Ok(())
    }

    /// Sets aside definitions that take a file's first record for anything but the start of a thread.
    fn doubt_definitions(&mut self, file: &File, first: &Record, builder: &mut Builder) {
        let definitions = self.events.meanings.definitions();
        let name = definitions.get(first.id).map(|definition| definition.name.trim());
        let fits = definitions.dialect == Dialect::Static
            || name.map_or(first.has_tracer_ids(), |name| matches!(name, "EV_INIT" | "FLUSH_INITM"));
        if let Some(unfit) = self.defined_in.take_if(|_| !fits) {
            builder.warn(format!("{}: not used, because its ids are not those of {}", unfit.path(), file.path()));
            self.events.meanings.define(Definitions::default());
        }
    }

    fn finish(self, builder: &mut Builder) {
        if let Some((file, wanted)) = self.nameless.first() {
            let (others, like) = match self.nameless.len() - 1 {
                0 => (String::new(), ""),
                count => (format!(" and {count} more"), " and the like"),
            };
            let doubt = match self.is_merged {
                true => "messages may be missing",
                false => "one number may stand for different procedures on different ranks",
            };
            builder.warn(format!(
                "{}{others}: no definitions, so names are missing, events are shown by number and {doubt}. \
                 Add {wanted}{like}",
                file.path()
            ));
        }
        if let Some((layout, Record { microseconds, .. })) = self.first {
            let files = if self.is_merged { "merged" } else { "per node" };
            let is_static = self.events.meanings.definitions().dialect == Dialect::Static;
            builder.about.variant = format!("{layout}, {files}{}", if is_static { ", pC++ definitions" } else { "" });
            builder.about.origin =
                Origin { seconds: microseconds as f64 / 1e6, since_1970: DATES.contains(&microseconds) };
        }
        self.events.finish(builder);
    }
}

/// A pass of its own over a file, made only when an id has no definition.
async fn survey(mut records: Records) -> Result<FxHashMap<u64, Usage>> {
    let mut usages: FxHashMap<u64, Usage> = FxHashMap::default();
    let mut note = |record: Record, _| {
        usages.entry(record.id).or_default().add(record.parameter);
        true
    };
    while records.fill().await? {
        records.offer(&mut note);
    }
    Ok(usages)
}
