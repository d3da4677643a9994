//! The anchor is the small file that says how the other files of an archive are stored.

use super::chunks;
use super::encoding::{Encoding, is_big_endian};
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;

/// As much as is read of an anchor.
pub(super) const LONGEST: usize = 1 << 20;
const LARGEST_CHUNK: u64 = 16 << 20;
/// The byte order and the word `OTF2`.
const SIGNATURE_BYTES: usize = 7;
const PLAIN_FILES: u8 = 1;
const SIONLIB: u8 = 2;
const UNCOMPRESSED: u8 = 1;
const FIRST_VERSION_WITH_PROPERTIES: u8 = 2;

pub(super) struct Anchor {
    pub event_chunk: usize,
    pub definition_chunk: usize,
    /// How many locations the archive has.
    pub locations: u64,
    variant: String,
    /// Names and values.
    properties: Vec<(String, String)>,
}

/// The fields at the start of an anchor, which all its versions have.
struct Header {
    version: u8,
    /// The major, minor and patch version of the library that wrote it.
    library: [u8; 3],
    event_chunk: u64,
    definition_chunk: u64,
    storage: u8,
    compression: u8,
    locations: u64,
}

pub(super) fn is_anchor(head: &[u8]) -> bool {
    head.get(2..SIGNATURE_BYTES) == Some(b"OTF2\0")
}

impl Anchor {
    pub fn parse(file: &File, bytes: &[u8]) -> Result<Self> {
        let mut fields = Fields::new(bytes, is_big_endian(bytes).unwrap_or(false));
        let header = Header::read(&mut fields).ok_or_else(|| file.error("is an OTF2 anchor that is cut short"))?;
        if let Some(cause) = header.refusal() {
            return Err(file.error(cause));
        }
        let [major, minor, patch] = header.library;
        let order = if fields.big_endian { "big" } else { "little" };
        Ok(Self {
            event_chunk: header.event_chunk as usize,
            definition_chunk: header.definition_chunk as usize,
            locations: header.locations,
            variant: format!("version {major}.{minor}.{patch}, {order}-endian"),
            properties: read_properties(fields, header.version),
        })
    }

    pub fn describe(&self, builder: &mut Builder) {
        builder.about.variant.clone_from(&self.variant);
        for (name, value) in self.properties.iter().filter(|(_, value)| !value.is_empty()) {
            builder.property(None, name, value);
        }
    }
}

impl Header {
    fn read(fields: &mut Fields<'_>) -> Option<Self> {
        fields.bytes(SIGNATURE_BYTES)?;
        let version = fields.u8()?;
        let _trace_format = fields.u8()?;
        let header = Self {
            version,
            library: [fields.u8()?, fields.u8()?, fields.u8()?],
            event_chunk: fields.u64()?,
            definition_chunk: fields.u64()?,
            storage: fields.u8()?,
            compression: fields.u8()?,
            locations: fields.u64()?,
        };
        let _definition_count = fields.u64()?;
        Some(header)
    }

    /// Why the archive cannot be read, if it cannot.
    fn refusal(&self) -> Option<&'static str> {
        let is_possible = |chunk_size: u64| chunk_size > chunks::HEADER as u64 && chunk_size <= LARGEST_CHUNK;
        if self.storage == SIONLIB {
            Some(
                "belongs to an OTF2 archive in SIONlib containers, which Rankline does not read; record with \
                 SCOREP_TRACING_USE_SION=false",
            )
        } else if self.storage != PLAIN_FILES {
            Some("belongs to an OTF2 archive that is not stored in plain files, which Rankline does not read")
        } else if self.compression != UNCOMPRESSED {
            Some("belongs to a compressed OTF2 archive, which Rankline does not read")
        } else if !is_possible(self.event_chunk) || !is_possible(self.definition_chunk) {
            Some("is a damaged OTF2 anchor: its chunk sizes are impossible")
        } else {
            None
        }
    }
}

/// Reads as many of the properties as are whole.
fn read_properties(mut fields: Fields<'_>, version: u8) -> Vec<(String, String)> {
    let mut properties = Vec::new();
    for name in ["Machine", "Creator", "Description"] {
        let Some(value) = fields.string() else { return properties };
        properties.push((name.into(), value));
    }
    if version >= FIRST_VERSION_WITH_PROPERTIES {
        let count = fields.u32().unwrap_or(0);
        properties.extend((0..count).map_while(|_| fields.string().zip(fields.string())));
    }
    properties
}
