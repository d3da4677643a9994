//! Reads records of no known family by their [`Guess`]es, and reports every guess that was used.

use super::clock::Clock;
use super::fields::{Details, borrowed, detail, duration};
use super::guess::{Guess, Kind, MessageFields, Report};
use crate::sddf::container::{Place, Record};
use rankline_trace::{
    Builder, Cell, Channel, Counter, Nanos, Note, ProcedureId, Receipt, Side, StoredTable, TimeRange, TrackId, TrackKey,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Trilinos starts with a dummy record of each type, which has this label.
const DUMMY_LABEL: &str = "init";
const TABLE_TITLE: &str = "Guessed meanings of records";

#[derive(Default)]
pub(super) struct Guessed {
    /// The open calls on each track, by the number of their stem. An exit's identifier need not be that of its entry,
    /// so an exit ends the latest entry with the same stem.
    open: FxHashMap<(TrackId, usize), Vec<ProcedureId>>,
    stem_numbers: FxHashMap<String, usize>,
    reports: BTreeSet<Report>,
}

/// What a record says, whatever its kind.
struct Event<'a> {
    track: TrackId,
    time: Nanos,
    name: &'a str,
    details: Details<'a>,
}

impl Guessed {
    pub fn is_empty(&self) -> bool {
        self.reports.is_empty()
    }

    pub fn take(
        &mut self,
        guess: &mut Guess,
        record: Record<'_>,
        clock: &mut Clock,
        builder: &mut Builder,
    ) -> Option<()> {
        let values = record.values;
        let label = guess.label.map(|field| values.text(field)).filter(|label| !label.is_empty());
        if label.as_deref() == Some(DUMMY_LABEL) {
            return Some(());
        }
        let stem_number = self.stem_number(guess, record);
        let number =
            |field: Option<Place>| field.map_or(Some(0), |field| values.integer(field).map(|value| value as u32));
        let key = TrackKey::new(number(guess.process)?, number(guess.thread)?);
        let time = clock.at_seconds(values.real(guess.time)?)?;
        let track = builder.track(key);
        let message = guess.message.and_then(|fields| add_message(fields, record, key.process, track, time, builder));
        if message.is_some() && guess.kind == Kind::Instant {
            return Some(());
        }
        let numbered = guess.identifier.and_then(|field| Some(format!("{} {}", guess.stem, values.integer(field)?)));
        let own_name = label.as_deref().or(numbered.as_deref());
        let name = own_name.unwrap_or(&guess.stem);
        let mut event = Event { track, time, name, details: Vec::new() };
        for &field in &guess.details {
            event.details.push((&record.descriptor.fields[field].name, detail(record, field)));
        }
        match guess.kind {
            Kind::Entry => {
                let procedure = match own_name {
                    Some(name) => builder.procedure(name, ""),
                    None => *guess.stem_procedure.get_or_insert_with(|| builder.procedure(name, "")),
                };
                self.enter(&event, procedure, stem_number, builder);
            }
            Kind::Exit => self.leave(&event, stem_number, builder),
            Kind::Interval { duration: field } => {
                let length = duration(values.real(field)?)?;
                event.add_interval(if guess.label.is_some() { time - length } else { time + length }, builder);
            }
            Kind::Sample { value } => event.add_sample(values.real(value)?, builder),
            Kind::Instant => event.add_instant(builder),
        }
        Some(())
    }

    pub fn finish(self, builder: &mut Builder) {
        let Some(Report { record, reading, time, .. }) = self.reports.first() else { return };
        builder.warn(format!(
            "Record types of no known family, read by guessing from their names: {}. For example, “{record}”: {reading}, \
             with the time in {time}. “{TABLE_TITLE}” lists them all",
            self.reports.len()
        ));
        let columns = ["Record", "Read as", "Time in seconds", "Track"].map(String::from).into();
        let row = |Report { record, reading, time, track }| [record, reading, time, track].map(Cell::Text).into();
        let rows = self.reports.into_iter().map(row).collect();
        builder.about.tables.push(StoredTable { title: TABLE_TITLE.into(), columns, rows });
    }

    /// The first use of a guess also reports it.
    fn stem_number(&mut self, guess: &mut Guess, record: Record<'_>) -> usize {
        if let Some(number) = guess.stem_number {
            return number;
        }
        self.reports.insert(guess.report(record.descriptor));
        let next = self.stem_numbers.len();
        let number = *self.stem_numbers.entry(guess.stem.clone()).or_insert(next);
        guess.stem_number = Some(number);
        number
    }

    fn enter(&mut self, event: &Event<'_>, procedure: ProcedureId, stem_number: usize, builder: &mut Builder) {
        builder.enter(event.track, procedure, event.time);
        // A call of no length is closed at once if its exit came first.
        if builder.is_open(event.track, procedure) {
            self.open.entry((event.track, stem_number)).or_default().push(procedure);
            builder.add_details(event.track, None, borrowed(&event.details));
        }
    }

    fn leave(&mut self, event: &Event<'_>, stem_number: usize, builder: &mut Builder) {
        let entered = self.open.get_mut(&(event.track, stem_number)).and_then(Vec::pop);
        let procedure = entered.unwrap_or_else(|| builder.procedure(event.name, ""));
        builder.add_details(event.track, Some(procedure), borrowed(&event.details));
        builder.leave(event.track, procedure, event.time);
    }
}

impl Event<'_> {
    fn add_interval(&self, other_end: Nanos, builder: &mut Builder) {
        let procedure = builder.procedure(self.name, "");
        let note = Note { details: builder.details(borrowed(&self.details)), ..Note::default() };
        builder.interval(self.track, procedure, TimeRange::between(self.time, other_end), note);
    }

    fn add_sample(&self, value: f64, builder: &mut Builder) {
        let counter = Counter { name: self.name.into(), scope: String::new(), unit: String::new(), accumulates: false };
        let counter = builder.counter(counter);
        builder.sample(self.track, counter, self.time, value);
    }

    fn add_instant(&self, builder: &mut Builder) {
        let details = builder.details(borrowed(&self.details));
        builder.instant(self.track, self.time, self.name, details);
    }
}

/// `None` if the record names no peer.
fn add_message(
    fields: MessageFields,
    record: Record<'_>,
    process: u32,
    track: TrackId,
    time: Nanos,
    builder: &mut Builder,
) -> Option<()> {
    let peer = u32::try_from(record.values.integer(fields.peer)?).ok()?;
    let bytes = fields.bytes.and_then(|field| record.values.integer(field)?.try_into().ok());
    match fields.side {
        Side::Send => {
            builder.send(track, time, Channel { from: process, to: peer, ..Channel::default() }, bytes);
        }
        Side::Receive => {
            let channel = Channel { from: peer, to: process, ..Channel::default() };
            builder.receive(track, time, channel, Receipt { bytes, posted: None });
        }
    }
    Some(())
}
