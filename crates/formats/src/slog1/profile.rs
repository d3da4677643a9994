//! What the file says of each interval type: the display profile and the record definitions.

use super::header::Header;
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;
use rustc_hash::FxHashMap;

/// The width of each text in the profile, in versions 0.7 and 0.9.
const TEXT_BYTES: usize = 21;
const EXTENDED_TEXT_BYTES: usize = 35;

/// The number by which records name their state or arrow.
pub(super) type IntervalType = u16;

/// IBM's tools cut a state into pieces wherever an inner state runs or the thread loses its CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Piece {
    First,
    Middle,
    Last,
    Whole,
}

impl Piece {
    pub fn of(code: u8) -> Option<Self> {
        match code {
            0 => Some(Self::Middle),
            1 => Some(Self::First),
            2 => Some(Self::Last),
            3 => Some(Self::Whole),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Profile {
    pub looks: FxHashMap<IntervalType, Look>,
    tails: FxHashMap<(IntervalType, Piece), Tail>,
    argument_labels: FxHashMap<(IntervalType, Piece), Vec<String>>,
}

pub(super) struct Look {
    pub class: String,
    pub label: String,
    pub colour: String,
    /// An arrow of this type was received at its start and sent at its end. Only its label says so.
    pub backward: bool,
}

/// How many four-byte values follow a record's fixed fields.
#[derive(Clone, Copy)]
pub(super) struct Tail {
    pub associations: u16,
    pub arguments: u16,
}

impl Profile {
    pub async fn read(file: &File, header: &Header, builder: &mut Builder) -> Result<Self> {
        let path = file.path();
        let mut profile = Self::default();
        if !header.table(file, header.profile, |fields| profile.add_look(fields, header.is_extended())).await? {
            let offset = header.profile;
            builder.warn(format!("{path}: the display profile at byte {offset} is damaged; names may be missing"));
        }
        if !header.table(file, header.definitions, |fields| profile.add_tail(fields)).await? {
            builder.warn(format!("{path}: the record definitions are missing or damaged; arguments may be missing"));
        }
        Ok(profile)
    }

    pub fn tail(&self, interval_type: IntervalType, piece: Piece) -> Option<Tail> {
        self.tails.get(&(interval_type, piece)).copied()
    }

    pub fn argument_labels(&self, interval_type: IntervalType, piece: Piece) -> &[String] {
        self.argument_labels.get(&(interval_type, piece)).map_or(&[], Vec::as_slice)
    }

    pub fn has_argument(&self, label: &str) -> bool {
        self.argument_labels.values().flatten().any(|other| other == label)
    }

    /// Reads an entry of the display profile, whose numbers are texts too.
    fn add_look(&mut self, fields: &mut Fields<'_>, is_extended: bool) -> Option<()> {
        let mut text = || fields.text(if is_extended { EXTENDED_TEXT_BYTES } else { TEXT_BYTES });
        let interval_type = text()?.trim().parse().ok()?;
        let piece = if is_extended { Piece::of(text()?.trim().parse().ok()?)? } else { Piece::Whole };
        let class = text()?;
        let label = text()?;
        let colour = text()?;
        let has_labels = is_extended && text()?.trim() == "1";
        if has_labels {
            let count: u32 = text()?.trim().parse().ok()?;
            let labels = (0..count).map(|_| text()).collect::<Option<_>>()?;
            self.argument_labels.insert((interval_type, piece), labels);
        }
        let backward = label.to_ascii_lowercase().contains("backward");
        self.looks.entry(interval_type).or_insert(Look { class, label, colour, backward });
        let _line_end = fields.u8()?;
        Some(())
    }

    /// Reads a record definition.
    fn add_tail(&mut self, fields: &mut Fields<'_>) -> Option<()> {
        let interval_type = fields.u16()?;
        let piece = Piece::of(fields.u8()?)?;
        let tail = Tail { associations: fields.u16()?, arguments: fields.u16()? };
        self.tails.entry((interval_type, piece)).or_insert(tail);
        Some(())
    }
}
