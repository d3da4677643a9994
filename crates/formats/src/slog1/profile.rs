//! What the file says of each interval type: the display profile and the record definitions.

use super::header::Header;
use super::record::Piece;
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Profile {
    pub looks: FxHashMap<u16, Look>,
    pub tails: FxHashMap<(u16, Piece), Tail>,
    labels: FxHashMap<(u16, Piece), Vec<String>>,
}

pub(super) struct Look {
    pub class: String,
    pub label: String,
    pub colour: String,
    /// Of an arrow: it was received at its start and sent at its end.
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
        let mut profile = Self::default();
        if !header.table(file, header.profile, |fields| profile.add_look(fields, header.is_extended())).await? {
            let (path, offset) = (file.path(), header.profile);
            builder.warn(format!("{path}: the display profile at byte {offset} is damaged; names may be missing"));
        }
        if !header.table(file, header.definitions, |fields| profile.add_tail(fields)).await? {
            let path = file.path();
            builder.warn(format!("{path}: the record definitions are missing or damaged; arguments may be missing"));
        }
        Ok(profile)
    }

    pub fn labels(&self, interval_type: u16, piece: Piece) -> &[String] {
        self.labels.get(&(interval_type, piece)).map_or(&[], Vec::as_slice)
    }

    fn add_look(&mut self, fields: &mut Fields<'_>, extended: bool) -> Option<()> {
        let mut text = || fields.text(if extended { 35 } else { 21 });
        let interval_type = text()?.trim().parse().ok()?;
        let piece = if extended { Piece::of(text()?.trim().parse().ok()?)? } else { Piece::Whole };
        let (class, label, colour) = (text()?, text()?, text()?);
        if extended && text()?.trim() == "1" {
            let count: u32 = text()?.trim().parse().ok()?;
            self.labels.insert((interval_type, piece), (0..count).map(|_| text()).collect::<Option<_>>()?);
        }
        let backward = label.to_ascii_lowercase().contains("backward");
        self.looks.entry(interval_type).or_insert(Look { class, label, colour, backward });
        fields.u8().map(drop)
    }

    fn add_tail(&mut self, fields: &mut Fields<'_>) -> Option<()> {
        let key = (fields.u16()?, Piece::of(fields.u8()?)?);
        self.tails.entry(key).or_insert(Tail { associations: fields.u16()?, arguments: fields.u16()? });
        Some(())
    }
}
