//! Blocks and their records. A record carries no length, and what follows a block's last is stale.

use super::preamble::Preamble;
use crate::damage::Damage;
use crate::fields::Fields;
use crate::mpe::{Definition, Dictionary};
use crate::{File, Result};
use std::ops::Range;

pub(super) const END_OF_LOG: u32 = 0;
pub(super) const END_OF_BLOCK: u32 = 1;
pub(super) const STATE: u32 = 2;
pub(super) const INSTANT_NAME: u32 = 3;
pub(super) const BARE_EVENT: u32 = 5;
pub(super) const CARGO_EVENT: u32 = 6;
pub(super) const MESSAGE: u32 = 7;
pub(super) const COMMUNICATOR: u32 = 9;
pub(super) const TIME_SHIFT: u32 = 11;

const END_OF_TIME: f64 = 1e8;
const HEAD_BYTES: usize = 24;
/// By kind.
const BODY_BYTES: [usize; 12] = [0, 0, 112, 104, 40, 8, 40, 24, 16, 48, 48, 8];
const LONGEST_RECORD: usize = HEAD_BYTES + BODY_BYTES[STATE as usize];

pub(super) struct Record<'a> {
    pub seconds: f64,
    pub communicator: i32,
    /// In that communicator.
    pub rank: i32,
    pub thread: i32,
    pub kind: u32,
    pub body: Fields<'a>,
}

impl<'a> Record<'a> {
    /// Takes a record off the front. `None` if it is of no known kind or not whole.
    #[inline(always)]
    pub fn parse(fields: &mut Fields<'a>) -> Option<Self> {
        let mut head = Fields::new(fields.rest.first_chunk::<HEAD_BYTES>()?, fields.big_endian);
        let (seconds, communicator, rank, thread, kind) =
            (head.f64()?, head.i32()?, head.i32()?, head.i32()?, head.u32()?);
        let body = &fields.bytes(HEAD_BYTES + BODY_BYTES.get(kind as usize)?)?[HEAD_BYTES..];
        Some(Self { seconds, communicator, rank, thread, kind, body: Fields::new(body, fields.big_endian) })
    }

    /// Who logged it.
    #[inline]
    pub fn line(&self) -> (i32, i32, i32) {
        (self.communicator, self.rank, self.thread)
    }

    /// `None` if this is no definition.
    #[inline(never)]
    pub fn define(&self, place: u64, dictionary: &mut Dictionary) -> Option<()> {
        let mut body = self.body;
        let texts = |mut body: Fields<'_>| {
            let (_padding, colour) = (body.u32()?, body.text(24)?);
            Some(Definition { colour, name: body.text(32)?, format: body.text(40)? })
        };
        match self.kind {
            STATE => {
                let (_id, start, end) = (body.i32()?, body.i32()?, body.i32()?);
                dictionary.define_state(place, start, end, texts(body)?);
            }
            INSTANT_NAME => dictionary.define_instant(place, body.i32()?, texts(body)?),
            _ => return None,
        }
        Some(())
    }
}

#[derive(Default)]
pub(super) struct Ending {
    /// The end of the log was met.
    pub closed: bool,
    /// Where the bytes ran out within a block.
    pub cut_at: Option<u64>,
    pub damage: Damage,
}

/// Gives each record of some blocks, with its offset.
pub(super) async fn scan(
    file: &File,
    preamble: &Preamble,
    blocks: Range<u64>,
    mut take: impl FnMut(u64, Record<'_>),
) -> Result<Ending> {
    let (mut block_end, mut ending) = (blocks.start + preamble.block_bytes, Ending::default());
    let mut reader = file.reader(blocks);
    while reader.remaining() > 0 {
        reader.fill(LONGEST_RECORD).await?;
        let (offset, in_block) = (reader.offset(), block_end - reader.offset());
        let window = &reader.bytes()[..in_block.min(reader.bytes().len() as u64) as usize];
        let (used, closing) = take_records(Fields::new(window, preamble.big_endian), offset, &mut take);
        let has_room = window.len() >= LONGEST_RECORD || window.len() as u64 == in_block;
        let closing = closing.map(|record| (record.kind, record.seconds));
        let is_last_block = reader.remaining() <= in_block;
        reader.consume(used);
        match closing {
            // Zeros read as the end of the log too, so it counts only at its proper time or place.
            Some((END_OF_LOG, seconds)) if seconds == END_OF_TIME || is_last_block => {
                return Ok(Ending { closed: true, ..ending });
            }
            Some((END_OF_BLOCK, _)) => {}
            None if used > 0 => continue,
            None if !has_room => break,
            _ => ending.damage.note(reader.offset() - closing.map_or(0, |_| HEAD_BYTES as u64)),
        }
        reader.skip(block_end - reader.offset()).await?;
        if reader.remaining() == 0 && reader.offset() == block_end {
            return Ok(ending);
        }
        block_end += preamble.block_bytes;
    }
    Ok(Ending { cut_at: Some(reader.offset()), ..ending })
}

/// Returns the bytes used and, if they end with one, the record that closes the block.
#[inline(never)]
fn take_records<'a>(
    mut fields: Fields<'a>,
    offset: u64,
    take: &mut impl FnMut(u64, Record<'_>),
) -> (usize, Option<Record<'a>>) {
    let (all, mut used) = (fields.rest.len(), 0);
    while let Some(record) = Record::parse(&mut fields) {
        match record.kind {
            END_OF_LOG | END_OF_BLOCK => return (all - fields.rest.len(), Some(record)),
            _ => take(offset + used as u64, record),
        }
        used = all - fields.rest.len();
    }
    (used, None)
}
