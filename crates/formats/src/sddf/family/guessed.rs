//! Records of no known family, read by the names that Pablo's own tools give to fields. Every guess is reported.

use super::{Clock, PROCESSOR, detail, duration};
use crate::sddf::container::{Descriptor, Record, Type, shorten};
use rankline_trace::{
    Builder, Cell, Channel, Counter, Nanos, Note, ProcedureId, Receipt, Side, StoredTable, TimeRange, TrackId,
    TrackKey, Value,
};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The numbers are places of fields.
pub(super) struct Meaning {
    /// Without `Trace`, `Entry` and the like.
    name: String,
    kind: Kind,
    time: usize,
    process: Option<usize>,
    thread: Option<usize>,
    /// Tells one procedure or loop from another, and is added to the name.
    identifier: Option<usize>,
    /// Sandia's records have a label in place of a name, and are stamped at their end.
    label: Option<usize>,
    peer: Option<(Side, usize)>,
    bytes: Option<usize>,
    /// The rest.
    details: Vec<usize>,
    /// Numbers the name, once a record has been met.
    stem: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Entry,
    Exit,
    Interval { duration: usize },
    Sample { value: usize },
    Instant,
}

impl Meaning {
    pub fn of(descriptor: &Descriptor) -> Option<Self> {
        let number = |names: &[&str]| descriptor.find_number(names);
        let is_real = |&field: &usize| matches!(descriptor.fields[field].kind, Type::Float | Type::Double);
        let time = number(&["Seconds"]).or(number(&["Timestamp", "time stamp"]).filter(is_real))?;
        let label = descriptor
            .find(&["data"])
            .filter(|_| ["timestamp", "id", "pid"].iter().all(|name| number(&[name]).is_some()));

        let mut words: Vec<&str> = descriptor.name.split_whitespace().collect();
        words.truncate(words.len() - usize::from(words.len() > 1 && words.ends_with(&["Trace"])));
        let mut take = |marks: [&str; 2]| {
            let place = words.iter().rposition(|word| marks.iter().any(|mark| word.eq_ignore_ascii_case(mark)));
            place.filter(|_| words.len() > 1).map(|place| words.remove(place))
        };
        let kind = (take(["Entry", "Begin"]).map(|_| Kind::Entry))
            .or_else(|| take(["Exit", "End"]).map(|_| Kind::Exit))
            .or(number(&["Duration"]).map(|duration| Kind::Interval { duration }))
            .or(label.and(number(&["count"])).map(|value| Kind::Sample { value }))
            .unwrap_or(Kind::Instant);
        let mut name = words.join(" ");
        shorten(&mut name);
        let lower = name.to_lowercase();
        let mentions = |parts: &[&str]| parts.iter().any(|part| lower.contains(part));

        let destination =
            number(&["Destination Node"]).filter(|_| kind != Kind::Exit && !mentions(&["recv", "receive"]));
        let source = number(&["Source Node", "Source", "Sender"])
            .filter(|_| kind != Kind::Entry && mentions(&["recv", "receive"]));
        let peer = destination.map(|field| (Side::Send, field)).or(source.map(|field| (Side::Receive, field)));
        let mut meaning = Self {
            kind,
            time,
            process: number(&[PROCESSOR, "node", "pid", "tid"]),
            thread: number(&["Thread Id"]),
            identifier: number(&["Event Identifier", "Event ID"]).filter(|_| mentions(&["proc", "loop"])),
            label,
            peer,
            bytes: peer.and(number(&["Message Length", "Message Size", "Bytes", "Length", "Size"])),
            details: Vec::new(),
            stem: None,
            name,
        };
        // Pablo's `Timestamp` is a second, raw clock.
        let used =
            [Some(time), meaning.process, meaning.thread, meaning.identifier, label, descriptor.find(&["Timestamp"])];
        meaning.details = (0..descriptor.fields.len()).filter(|&field| !used.contains(&Some(field))).collect();
        Some(meaning)
    }

    /// A row of the table of guesses.
    fn report(&self, descriptor: &Descriptor) -> [String; 4] {
        let name = |field: usize| format!("“{}”", descriptor.fields[field].name);
        let mut reading = match (self.kind, self.label) {
            (Kind::Entry, _) => format!("start of {}", self.name),
            (Kind::Exit, _) => format!("end of {}", self.name),
            (Kind::Interval { duration }, None) => format!("interval of {} from the time", name(duration)),
            (Kind::Interval { duration }, Some(_)) => format!("interval of {} up to the time", name(duration)),
            (Kind::Sample { value }, _) => format!("counter of {}", name(value)),
            (Kind::Instant, _) => if self.peer.is_some() { "message" } else { "instant" }.into(),
        };
        let peer = self.peer.map(|(side, field)| (if side == Side::Send { "sent to" } else { "received from" }, field));
        let more = [
            self.label.or(self.identifier).map(|field| ("named by", field)),
            peer,
            self.bytes.map(|field| ("size", field)),
        ];
        reading.extend(more.into_iter().flatten().map(|(role, field)| format!(", {role} {}", name(field))));
        let track: Vec<String> = self.process.into_iter().chain(self.thread).map(name).collect();
        [descriptor.name.clone(), reading, name(self.time), track.join(" and ")]
    }
}

#[derive(Default)]
pub(super) struct Guesses {
    /// An exit's identifier need not be its entry's, so it ends the latest entry of its name.
    open: FxHashMap<(TrackId, usize), Vec<ProcedureId>>,
    stems: FxHashMap<String, usize>,
    reports: BTreeSet<[String; 4]>,
}

impl Guesses {
    pub fn take(
        &mut self,
        meaning: &mut Meaning,
        record: Record<'_>,
        clock: &mut Clock,
        builder: &mut Builder,
    ) -> Option<()> {
        let values = record.values;
        let label = meaning.label.map(|field| values.text(field)).filter(|label| !label.is_empty());
        // Trilinos starts with a dummy record of each type.
        if label.as_deref() == Some("init") {
            return Some(());
        }
        let stem = meaning.stem.unwrap_or_else(|| {
            self.reports.insert(meaning.report(record.descriptor));
            let next = self.stems.len();
            *self.stems.entry(meaning.name.clone()).or_insert(next)
        });
        meaning.stem = Some(stem);
        let number =
            |field: Option<usize>| field.map_or(Some(0), |field| values.integer(field).map(|value| value as u32));
        let (key, time) = (
            TrackKey::new(number(meaning.process)?, number(meaning.thread)?),
            clock.at_seconds(values.real(meaning.time)?)?,
        );
        let track = builder.track(key);
        let numbered =
            meaning.identifier.and_then(|field| Some(format!("{} {}", meaning.name, values.integer(field)?)));
        let name = label.as_deref().or(numbered.as_deref()).unwrap_or(&meaning.name);
        if add_message(meaning, record, key.process, (track, time), builder).is_some() && meaning.kind == Kind::Instant
        {
            return Some(());
        }
        let details: Vec<(&str, Value<String>)> = meaning
            .details
            .iter()
            .map(|&field| (record.descriptor.fields[field].name.as_str(), detail(record, field)))
            .collect();
        let details = details.iter().map(|(label, value)| (*label, value.borrowed()));
        match meaning.kind {
            Kind::Entry => {
                let procedure = builder.procedure(name, "");
                self.open.entry((track, stem)).or_default().push(procedure);
                builder.enter(track, procedure, time);
                builder.add_details(track, None, details);
            }
            Kind::Exit => {
                let entered = self.open.get_mut(&(track, stem)).and_then(Vec::pop);
                let procedure = entered.unwrap_or_else(|| builder.procedure(name, ""));
                builder.add_details(track, Some(procedure), details);
                builder.leave(track, procedure, time);
            }
            Kind::Interval { duration: field } => {
                let length = duration(values.real(field)?)?;
                let range =
                    TimeRange::between(time, if meaning.label.is_some() { time - length } else { time + length });
                let (procedure, details) = (builder.procedure(name, ""), builder.details(details));
                builder.interval(track, procedure, range, Note { details, ..Note::default() });
            }
            Kind::Sample { value } => {
                let counter = builder.counter(Counter {
                    name: name.into(),
                    scope: String::new(),
                    unit: String::new(),
                    accumulates: false,
                });
                builder.sample(track, counter, time, values.real(value)?);
            }
            Kind::Instant => {
                let details = builder.details(details);
                builder.instant(track, time, name, details);
            }
        }
        Some(())
    }

    /// True if anything was guessed.
    pub fn finish(self, builder: &mut Builder) -> bool {
        const TITLE: &str = "Guessed meanings of records";
        let Some([record, reading, time, _]) = self.reports.first() else { return false };
        builder.warn(format!(
            "Record types of no known family, read by guessing from their names: {}. For example, “{record}”: {reading}, \
             with the time in {time}. “{TITLE}” lists them all",
            self.reports.len()
        ));
        let columns = ["Record", "Read as", "Time in seconds", "Track"].map(String::from).into();
        let rows = self.reports.into_iter().map(|report| report.map(Cell::Text).into()).collect();
        builder.about.tables.push(StoredTable { title: TITLE.into(), columns, rows });
        true
    }
}

/// `None` if the record is no end of a message.
fn add_message(
    meaning: &Meaning,
    record: Record<'_>,
    own: u32,
    (track, time): (TrackId, Nanos),
    builder: &mut Builder,
) -> Option<()> {
    let (side, peer) = meaning.peer?;
    let peer = u32::try_from(record.values.integer(peer)?).ok()?;
    let bytes = meaning.bytes.and_then(|field| record.values.integer(field)?.try_into().ok());
    match side {
        Side::Send => _ = builder.send(track, time, Channel { from: own, to: peer, ..Channel::default() }, bytes),
        Side::Receive => builder.receive(
            track,
            time,
            Channel { from: peer, to: own, ..Channel::default() },
            Receipt { bytes, posted: None },
        ),
    }
    Some(())
}
