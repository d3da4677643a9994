//! Blocks and their records. A record carries no length, and what follows the last record of a block is stale.

use super::preamble::Preamble;
use crate::damage::Damage;
use crate::fields::Fields;
use crate::mpe::{Definition, Definitions};
use crate::{File, Result};
use std::ops::Range;

// The kinds of record. Those that have no name here say nothing that is shown.
const END_OF_LOG: u32 = 0;
const END_OF_BLOCK: u32 = 1;
const STATE: u32 = 2;
const INSTANT_NAME: u32 = 3;
pub(super) const BARE_EVENT: u32 = 5;
pub(super) const CARGO_EVENT: u32 = 6;
pub(super) const MESSAGE: u32 = 7;
pub(super) const COMMUNICATOR: u32 = 9;
pub(super) const TIME_SHIFT: u32 = 11;

/// The time of the record that ends a merged log.
const END_OF_TIME: f64 = 1e8;
const HEAD_BYTES: usize = 24;
/// By kind.
const BODY_BYTES: [usize; 12] = [0, 0, 112, 104, 40, 8, 40, 24, 16, 48, 48, 8];
const LONGEST_RECORD: usize = HEAD_BYTES + BODY_BYTES[STATE as usize];

// The widths of a definition's texts.
const COLOUR_BYTES: usize = 24;
const NAME_BYTES: usize = 32;
const FORMAT_BYTES: usize = 40;

/// Who logged a record. An MPI call is logged under the communicator that it was called on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Author {
    pub communicator: i32,
    /// The rank in that communicator.
    pub rank: i32,
    pub thread: i32,
}

pub(super) struct Record<'a> {
    pub seconds: f64,
    pub author: Author,
    pub kind: u32,
    pub body: Fields<'a>,
}

impl<'a> Record<'a> {
    /// Takes a record off the front. `None` if it is of no known kind, or not whole.
    #[inline(always)]
    pub fn parse(fields: &mut Fields<'a>) -> Option<Self> {
        let mut head = Fields::new(fields.rest.first_chunk::<HEAD_BYTES>()?, fields.big_endian);
        let seconds = head.f64()?;
        let author = Author { communicator: head.i32()?, rank: head.i32()?, thread: head.i32()? };
        let kind = head.u32()?;
        let bytes = fields.bytes(HEAD_BYTES + BODY_BYTES.get(kind as usize)?)?;
        Some(Self { seconds, author, kind, body: Fields::new(&bytes[HEAD_BYTES..], fields.big_endian) })
    }

    /// Adds the record to the definitions, if it is one. `position` is its offset in the run as a whole.
    #[inline(never)]
    pub fn define(&self, position: u64, definitions: &mut Definitions) -> Option<()> {
        let mut body = self.body;
        match self.kind {
            STATE => {
                let _state_id = body.i32()?;
                let start_event = body.i32()?;
                let end_event = body.i32()?;
                definitions.define_state(position, start_event, end_event, definition(body)?);
            }
            INSTANT_NAME => {
                let event = body.i32()?;
                definitions.define_instant(position, event, definition(body)?);
            }
            _ => {}
        }
        Some(())
    }
}

fn definition(mut body: Fields<'_>) -> Option<Definition> {
    let _padding = body.u32()?;
    Some(Definition {
        colour: body.text(COLOUR_BYTES)?,
        name: body.text(NAME_BYTES)?,
        format: body.text(FORMAT_BYTES)?,
    })
}

/// How a walk through the blocks ended.
#[derive(Default)]
pub(super) struct Ending {
    /// The end of the log was met.
    pub closed: bool,
    /// Where the bytes ran out within a block.
    pub cut_at: Option<u64>,
    pub damage: Damage,
}

/// What ended a row of records.
enum Stop {
    EndOfLog {
        seconds: f64,
    },
    EndOfBlock,
    /// The bytes that follow are no whole record.
    NoRecord,
}

/// Gives each record of some blocks, with its offset.
pub(super) async fn scan(
    file: &File,
    preamble: &Preamble,
    blocks: Range<u64>,
    mut take: impl FnMut(u64, Record<'_>),
) -> Result<Ending> {
    let mut block_end = blocks.start + preamble.block_bytes;
    let mut ending = Ending::default();
    let mut reader = file.reader(blocks);
    while reader.remaining() > 0 {
        reader.fill(LONGEST_RECORD).await?;
        let left_in_block = block_end - reader.offset();
        let is_last_block = reader.remaining() <= left_in_block;
        let window = &reader.bytes()[..left_in_block.min(reader.bytes().len() as u64) as usize];
        let is_cut = window.len() < LONGEST_RECORD && (window.len() as u64) < left_in_block;
        let (used, stop) = take_records(Fields::new(window, preamble.big_endian), reader.offset(), &mut take);
        reader.consume(used);
        match stop {
            // Zeros read as the end of the log too, so it counts only at its proper time or place.
            Stop::EndOfLog { seconds } if seconds == END_OF_TIME || is_last_block => {
                return Ok(Ending { closed: true, ..ending });
            }
            Stop::EndOfBlock => {}
            Stop::NoRecord if used > 0 => continue,
            Stop::NoRecord if is_cut => break,
            Stop::NoRecord | Stop::EndOfLog { .. } => ending.damage.note(reader.offset()),
        }
        reader.skip(block_end - reader.offset()).await?;
        if reader.remaining() == 0 && reader.offset() == block_end {
            return Ok(ending);
        }
        block_end += preamble.block_bytes;
    }
    Ok(Ending { cut_at: Some(reader.offset()), ..ending })
}

/// Gives the records at the start of a window. Returns their length in bytes, and what follows them.
#[inline(never)]
fn take_records(mut fields: Fields<'_>, offset: u64, take: &mut impl FnMut(u64, Record<'_>)) -> (usize, Stop) {
    let window_bytes = fields.rest.len();
    let mut used = 0;
    while let Some(record) = Record::parse(&mut fields) {
        match record.kind {
            END_OF_LOG => return (used, Stop::EndOfLog { seconds: record.seconds }),
            END_OF_BLOCK => return (used, Stop::EndOfBlock),
            _ => take(offset + used as u64, record),
        }
        used = window_bytes - fields.rest.len();
    }
    (used, Stop::NoRecord)
}
