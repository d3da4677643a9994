//! The small file that says how the others are stored.

use super::chunks::{self, Encodings};
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;

/// As much as is read of an anchor.
pub(super) const LONGEST: usize = 1 << 20;
const LARGEST_CHUNK: u64 = 16 << 20;

pub(super) struct Anchor {
    pub event_chunk: usize,
    pub definition_chunk: usize,
    pub locations: u64,
    variant: String,
    properties: Vec<(String, String)>,
}

pub(super) fn is_anchor(head: &[u8]) -> bool {
    head.get(2..7) == Some(b"OTF2\0")
}

impl Anchor {
    pub fn parse(file: &File, bytes: &[u8]) -> Result<Self> {
        let big_endian = chunks::is_big_endian(bytes).unwrap_or(false);
        let mut fields = Fields::new(bytes, big_endian);
        let mut fixed = || {
            Some((fields.bytes(12)?, [fields.u64()?, fields.u64()?], fields.bytes(2)?, fields.u64()?, fields.u64()?))
        };
        let (start, chunks, storage, locations, _) =
            fixed().ok_or_else(|| file.error("is an OTF2 anchor that is cut short"))?;
        let refusal = match *storage {
            [1, 1] if chunks.iter().all(|size| (chunks::HEADER as u64 + 1..=LARGEST_CHUNK).contains(size)) => None,
            [1, 1] => Some("is a damaged OTF2 anchor: its chunk sizes are impossible"),
            [1, _] => Some("belongs to a compressed OTF2 archive, which Rankline does not read"),
            [2, _] => Some(
                "belongs to an OTF2 archive in SIONlib containers, which Rankline does not read; record with SCOREP_TRACING_USE_SION=false",
            ),
            _ => Some("belongs to an OTF2 archive that is not stored in plain files, which Rankline does not read"),
        };
        if let Some(cause) = refusal {
            return Err(file.error(cause));
        }
        let mut properties: Vec<(String, String)> = ["Machine", "Creator", "Description"]
            .into_iter()
            .map_while(|name| Some((name.into(), fields.string()?)))
            .collect();
        let count = fields.u32().filter(|_| start[7] >= 2).unwrap_or(0);
        properties.extend((0..count).map_while(|_| fields.string().zip(fields.string())));
        let order = if big_endian { "big" } else { "little" };
        let variant = format!("version {}.{}.{}, {order}-endian", start[9], start[10], start[11]);
        Ok(Self {
            event_chunk: chunks[0] as usize,
            definition_chunk: chunks[1] as usize,
            locations,
            variant,
            properties,
        })
    }

    pub fn describe(&self, builder: &mut Builder) {
        builder.about.variant.clone_from(&self.variant);
        for (name, value) in self.properties.iter().filter(|(_, value)| !value.is_empty()) {
            builder.property(None, name, value);
        }
    }
}
