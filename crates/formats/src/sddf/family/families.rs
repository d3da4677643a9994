//! Hands each record to its family. A descriptor is recognised by its name and its fields when its first record comes.

use super::clock::Clock;
use super::guess::Guess;
use super::{guessed, hdf, pvm, summary, tau};
use crate::File;
use crate::damage::Damage;
use crate::sddf::container::{Descriptor, Item, Record};
use rankline_trace::{Builder, TimeRange};
use std::collections::BTreeSet;

const MOST_ATTRIBUTES: usize = 200;

enum Meaning {
    Hdf(hdf::Meaning),
    Summary(summary::Meaning),
    Pvm(pvm::Meaning),
    Tau(tau::Meaning),
    Guessed(Box<Guess>),
    /// Its records have no time.
    Table,
}

#[derive(Default)]
pub(crate) struct Families {
    /// By the place of their descriptor in the file that is being read.
    meanings: Vec<Option<Meaning>>,
    clock: Clock,
    hdf: hdf::Hdf,
    summaries: summary::Summaries,
    pvm: pvm::Pvm,
    tau: tau::Tau,
    guessed: guessed::Guessed,
    /// The names of the known families that have been met.
    met: BTreeSet<&'static str>,
    attributes: BTreeSet<(String, String)>,
    senseless_records: Damage,
    table_records: u64,
}

impl Families {
    pub fn take(&mut self, item: Item<'_>, builder: &mut Builder) {
        match item {
            Item::Record(record) => {
                if self.take_record(record, builder).is_none() {
                    self.senseless_records.note(record.offset);
                }
            }
            Item::Attributes(attributes) => {
                let room = MOST_ATTRIBUTES.saturating_sub(self.attributes.len());
                self.attributes.extend(attributes.iter().take(room).cloned());
            }
        }
    }

    /// Warns of what is wrong with the file's records. Returns their earliest and latest time, if they have any.
    pub fn finish_file(&mut self, file: &File, builder: &mut Builder) -> Option<TimeRange> {
        self.meanings.clear();
        self.summaries.finish_file();
        let what = "records whose time or other field makes no sense, skipped";
        std::mem::take(&mut self.senseless_records).warn(what, "at byte", file, builder);
        std::mem::take(&mut self.hdf).finish_file(file, builder);
        self.clock.extent.take()
    }

    /// Returns the names of the families that were met.
    pub fn finish(self, builder: &mut Builder) -> Vec<&'static str> {
        builder.about.origin = self.clock.origin();
        for (name, value) in self.attributes {
            builder.property(None, name, value);
        }
        if self.table_records > 0 {
            builder.property(None, "Records without a time, listed under Records", self.table_records.to_string());
        }
        let mut names = Vec::from_iter(self.met);
        if !self.guessed.is_empty() {
            names.push("records of no known family");
        }
        self.summaries.finish(builder);
        self.pvm.finish(builder);
        self.tau.finish(builder);
        self.guessed.finish(builder);
        names
    }

    /// `None` if the record makes no sense.
    fn take_record(&mut self, record: Record<'_>, builder: &mut Builder) -> Option<()> {
        if self.meanings.len() <= record.kind {
            self.meanings.resize_with(record.kind + 1, || None);
        }
        if self.meanings[record.kind].is_none() {
            self.meanings[record.kind] = Some(self.recognise(record.descriptor, builder));
        }
        let clock = &mut self.clock;
        match self.meanings[record.kind].as_mut()? {
            Meaning::Hdf(meaning) => self.hdf.take(meaning, record, clock, builder),
            Meaning::Summary(meaning) => self.summaries.take(meaning, record, builder),
            Meaning::Pvm(meaning) => self.pvm.take(meaning, record, clock, builder),
            Meaning::Tau(meaning) => self.tau.take(meaning, record, clock, builder),
            Meaning::Guessed(_) if hdf::is_closing_stamp(record) => self.hdf.close(record, clock, builder),
            Meaning::Guessed(guess) => self.guessed.take(guess, record, clock, builder),
            Meaning::Table => {
                self.table_records += 1;
                Some(())
            }
        }
    }

    fn recognise(&mut self, descriptor: &Descriptor, builder: &mut Builder) -> Meaning {
        if let Some(meaning) = pvm::Meaning::of(descriptor, builder) {
            self.met.insert("PVM records");
            Meaning::Pvm(meaning)
        } else if let Some(meaning) = self.tau.meaning(descriptor, builder) {
            self.met.insert("TAU records");
            Meaning::Tau(meaning)
        } else if let Some(meaning) = hdf::Meaning::of(descriptor, builder) {
            self.met.insert("HDF records");
            Meaning::Hdf(meaning)
        } else if let Some(meaning) = summary::Meaning::of(descriptor) {
            self.met.insert("HDF summaries");
            Meaning::Summary(meaning)
        } else {
            Guess::of(descriptor).map_or(Meaning::Table, |guess| Meaning::Guessed(Box::new(guess)))
        }
    }
}
