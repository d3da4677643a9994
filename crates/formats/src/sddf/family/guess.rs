//! Guesses what a record of no known family means, from the names that Pablo's own tools give to records and fields.

use super::fields::PROCESSOR;
use crate::sddf::container::{Descriptor, Place, Type, shorten};
use rankline_trace::{ProcedureId, Side};

pub(super) struct Guess {
    /// The record's name without `Trace`, `Entry` and the like.
    pub stem: String,
    /// The number of the stem, once a record has been met.
    pub stem_number: Option<usize>,
    /// The procedure that the stem names, once one of its calls has been entered.
    pub stem_procedure: Option<ProcedureId>,
    pub kind: Kind,
    pub time: Place,
    pub process: Option<Place>,
    pub thread: Option<Place>,
    /// Tells one procedure or loop from another, and is added to the name.
    pub identifier: Option<Place>,
    /// Sandia's records have a label in place of a name, and are stamped at their end.
    pub label: Option<Place>,
    pub message: Option<MessageFields>,
    /// The fields that are shown as they are.
    pub details: Vec<Place>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Entry,
    Exit,
    Interval { duration: Place },
    Sample { value: Place },
    Instant,
}

#[derive(Clone, Copy)]
pub(super) struct MessageFields {
    pub side: Side,
    pub peer: Place,
    pub bytes: Option<Place>,
}

/// A guess in words, as a row of the table that lists them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Report {
    pub record: String,
    pub reading: String,
    pub time: String,
    pub track: String,
}

impl Guess {
    /// `None` if the record has no time.
    pub fn of(descriptor: &Descriptor) -> Option<Self> {
        let time = time_field(descriptor)?;
        let label = sandias_label(descriptor);
        let mut words: Vec<&str> = descriptor.name.split_whitespace().collect();
        if words.len() > 1 && words.ends_with(&["Trace"]) {
            words.pop();
        }
        let kind = take_kind(&mut words, descriptor, label.is_some());
        let mut stem = words.join(" ");
        shorten(&mut stem);
        let process = descriptor.find_number(&[PROCESSOR, "node", "pid", "tid"]);
        let thread = descriptor.find_number(&["Thread Id"]);
        let identifier =
            descriptor.find_number(&["Event Identifier", "Event ID"]).filter(|_| mentions(&stem, ["proc", "loop"]));
        // Pablo's `Timestamp` is a second, raw clock.
        let used = [Some(time), process, thread, identifier, label, descriptor.find(&["Timestamp"])];
        let details = (0..descriptor.fields.len()).filter(|&field| !used.contains(&Some(field))).collect();
        let message = message_fields(descriptor, &stem, kind);
        Some(Self {
            stem,
            stem_number: None,
            stem_procedure: None,
            kind,
            time,
            process,
            thread,
            identifier,
            label,
            message,
            details,
        })
    }

    pub fn report(&self, descriptor: &Descriptor) -> Report {
        let name = |field: Place| format!("“{}”", descriptor.fields[field].name);
        let mut reading = match self.kind {
            Kind::Entry => format!("start of {}", self.stem),
            Kind::Exit => format!("end of {}", self.stem),
            Kind::Interval { duration } if self.label.is_some() => {
                format!("interval of {} up to the time", name(duration))
            }
            Kind::Interval { duration } => format!("interval of {} from the time", name(duration)),
            Kind::Sample { value } => format!("counter of {}", name(value)),
            Kind::Instant if self.message.is_some() => "message".into(),
            Kind::Instant => "instant".into(),
        };
        if let Some(field) = self.label.or(self.identifier) {
            reading += &format!(", named by {}", name(field));
        }
        if let Some(MessageFields { side, peer, bytes }) = self.message {
            let direction = if side == Side::Send { "sent to" } else { "received from" };
            reading += &format!(", {direction} {}", name(peer));
            reading.extend(bytes.map(|field| format!(", size {}", name(field))));
        }
        let track: Vec<String> = self.process.into_iter().chain(self.thread).map(name).collect();
        Report { record: descriptor.name.clone(), reading, time: name(self.time), track: track.join(" and ") }
    }
}

/// A time stamp counts only if it is a real number, since the unit of any other is unknown.
fn time_field(descriptor: &Descriptor) -> Option<Place> {
    let is_real = |&field: &Place| matches!(descriptor.fields[field].kind, Type::Float | Type::Double);
    let stamp = descriptor.find_number(&["Timestamp", "time stamp"]).filter(is_real);
    descriptor.find_number(&["Seconds"]).or(stamp)
}

fn sandias_label(descriptor: &Descriptor) -> Option<Place> {
    let is_sandias = ["timestamp", "id", "pid"].iter().all(|name| descriptor.find_number(&[name]).is_some());
    descriptor.find(&["data"]).filter(|_| is_sandias)
}

/// Removes the word of a record's name that marks an entry or an exit, if there is one.
fn take_kind(words: &mut Vec<&str>, descriptor: &Descriptor, is_sandias: bool) -> Kind {
    for (kind, marks) in [(Kind::Entry, ["Entry", "Begin"]), (Kind::Exit, ["Exit", "End"])] {
        let marked = words.iter().rposition(|word| marks.iter().any(|mark| word.eq_ignore_ascii_case(mark)));
        if let Some(place) = marked.filter(|_| words.len() > 1) {
            words.remove(place);
            return kind;
        }
    }
    if let Some(duration) = descriptor.find_number(&["Duration"]) {
        return Kind::Interval { duration };
    }
    match descriptor.find_number(&["count"]) {
        Some(value) if is_sandias => Kind::Sample { value },
        _ => Kind::Instant,
    }
}

/// A message leaves at the entry of a send, and arrives at the exit of a receive.
fn message_fields(descriptor: &Descriptor, stem: &str, kind: Kind) -> Option<MessageFields> {
    let side = if mentions(stem, ["recv", "receive"]) { Side::Receive } else { Side::Send };
    let peer = match side {
        Side::Send if kind != Kind::Exit => descriptor.find_number(&["Destination Node"])?,
        Side::Receive if kind != Kind::Entry => descriptor.find_number(&["Source Node", "Source", "Sender"])?,
        _ => return None,
    };
    let bytes = descriptor.find_number(&["Message Length", "Message Size", "Bytes", "Length", "Size"]);
    Some(MessageFields { side, peer, bytes })
}

fn mentions(name: &str, parts: [&str; 2]) -> bool {
    let name = name.to_lowercase();
    parts.iter().any(|part| name.contains(part))
}
