//! What records mean. Each descriptor is recognised by its name and its fields when its first record comes.

mod guessed;
mod hdf;
mod pvm;
mod summary;
mod tau;

use super::container::{Datum, Descriptor, Item, Record};
use crate::damage::Damage;
use rankline_trace::{Builder, Nanos, Origin, Value, limits, nanos_from_seconds};
use std::collections::BTreeSet;

pub(super) const PROCESSOR: &str = "Processor Number";
const MOST_ATTRIBUTES: usize = 200;

enum Meaning {
    Hdf(hdf::Meaning),
    Summary(summary::Meaning),
    Pvm(pvm::Meaning),
    Tau(tau::Meaning),
    Guessed(Box<guessed::Meaning>),
    /// It has no time.
    Table,
}

#[derive(Default)]
pub(super) struct Families {
    /// By the place of their descriptor in the file that is being read.
    meanings: Vec<Option<Meaning>>,
    clock: Clock,
    hdf: hdf::Hdf,
    summaries: summary::Summaries,
    pvm: pvm::Pvm,
    tau: tau::Tau,
    guesses: guessed::Guesses,
    seen: BTreeSet<&'static str>,
    attributes: BTreeSet<(String, String)>,
    senseless: Damage,
    table_records: u64,
}

impl Families {
    pub fn take(&mut self, item: Item<'_>, builder: &mut Builder) {
        let record = match item {
            Item::Record(record) => record,
            Item::Attributes(attributes) => {
                let room = MOST_ATTRIBUTES.saturating_sub(self.attributes.len());
                return self.attributes.extend(attributes.iter().take(room).cloned());
            }
        };
        if self.meanings.get(record.kind).is_none_or(Option::is_none) {
            self.meanings.resize_with(self.meanings.len().max(record.kind + 1), || None);
            self.meanings[record.kind] = Some(self.recognise(record.descriptor, builder));
        }
        let clock = &mut self.clock;
        let understood = match &mut self.meanings[record.kind] {
            Some(Meaning::Hdf(meaning)) => self.hdf.take(meaning, record, clock, builder),
            Some(Meaning::Summary(meaning)) => self.summaries.take(meaning, record, builder),
            Some(Meaning::Pvm(meaning)) => self.pvm.take(meaning, record, clock, builder),
            Some(Meaning::Tau(meaning)) => self.tau.take(meaning, record, clock, builder),
            Some(Meaning::Guessed(_)) if hdf::is_closing_stamp(record) => self.hdf.close(record, clock, builder),
            Some(Meaning::Guessed(meaning)) => self.guesses.take(meaning, record, clock, builder),
            Some(Meaning::Table) | None => {
                self.table_records += 1;
                Some(())
            }
        };
        if understood.is_none() {
            self.senseless.note(record.offset);
        }
    }

    fn recognise(&mut self, descriptor: &Descriptor, builder: &mut Builder) -> Meaning {
        let known = (pvm::Meaning::of(descriptor, builder).map(|meaning| (Meaning::Pvm(meaning), "PVM records")))
            .or_else(|| self.tau.meaning(descriptor, builder).map(|meaning| (Meaning::Tau(meaning), "TAU records")))
            .or_else(|| hdf::Meaning::of(descriptor, builder).map(|meaning| (Meaning::Hdf(meaning), "HDF records")))
            .or_else(|| summary::Meaning::of(descriptor).map(|meaning| (Meaning::Summary(meaning), "HDF summaries")));
        let Some((meaning, family)) = known else {
            return guessed::Meaning::of(descriptor).map_or(Meaning::Table, |meaning| Meaning::Guessed(meaning.into()));
        };
        self.seen.insert(family);
        meaning
    }

    /// Returns what is wrong with the file's records.
    pub fn finish_file(&mut self) -> Vec<String> {
        self.meanings.clear();
        self.summaries.finish_file();
        let what = "records whose time or other field makes no sense, skipped";
        let senseless = std::mem::take(&mut self.senseless).loss(what, "at byte");
        senseless.into_iter().chain(self.hdf.finish_file()).collect()
    }

    /// Returns the families that were met.
    pub fn finish(self, builder: &mut Builder) -> impl Iterator<Item = String> + use<> {
        let origin = self.clock.origin.unwrap_or(0) as f64;
        // A clock that has run for 19 years counts from 1970.
        builder.about.origin = Origin { seconds: origin, since_1970: (6e8..5e9).contains(&origin) };
        self.attributes.into_iter().for_each(|(name, value)| builder.property(None, name, value));
        if self.table_records > 0 {
            builder.property(None, "Records without a time, listed under Records", self.table_records.to_string());
        }
        self.summaries.finish(builder);
        self.tau.finish(builder);
        let guessed = self.guesses.finish(builder).then_some("records of no known family");
        self.seen.into_iter().chain(guessed).map(String::from)
    }
}

/// Counts from the whole second of the first record.
#[derive(Default)]
struct Clock {
    origin: Option<i64>,
}

impl Clock {
    /// `None` for what cannot be a time.
    fn at(&mut self, seconds: i64, nanos: Nanos) -> Option<Nanos> {
        let origin =
            *self.origin.get_or_insert(Some(seconds).filter(|seconds| seconds.unsigned_abs() < 100_000_000_000)?);
        let time = seconds.checked_sub(origin)?.checked_mul(1_000_000_000)?.checked_add(nanos)?;
        (-limits::TIME..=limits::TIME).contains(&time).then_some(time)
    }

    fn at_seconds(&mut self, seconds: f64) -> Option<Nanos> {
        self.at(seconds.floor() as i64, nanos_from_seconds(seconds - seconds.floor())?)
    }
}

/// `None` for what cannot be one.
fn duration(seconds: f64) -> Option<Nanos> {
    nanos_from_seconds(seconds).filter(|nanos| (0..=limits::TIME).contains(nanos))
}

/// A field's value as a detail of a call or an instant.
fn detail(record: Record<'_>, field: usize) -> Value<String> {
    match record.values.fields[field] {
        Datum::Integer(value) => Value::Integer(value),
        Datum::Real(value) => Value::Real(value),
        ref other => Value::Text(record.values.spell(other)),
    }
}
