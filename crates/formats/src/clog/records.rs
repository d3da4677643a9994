//! Blocks and their records. What follows the record that closes a block is garbage.

use crate::damage::Damage;
use crate::fields::Fields;
use crate::{File, Result};
use std::ops::RangeInclusive;

// The kinds of record.
const END_OF_LOG: i32 = -2;
const END_OF_BLOCK: i32 = -1;
pub(super) const EVENT: i32 = 1;
const MESSAGE: i32 = 2;
const COLLECTIVE: i32 = 3;
const COMMUNICATOR: i32 = 4;
pub(super) const INSTANT_NAME: i32 = 5;
pub(super) const STATE: i32 = 6;
const SOURCE_PLACE: i32 = 7;
const CLOCK_SHIFT: i32 = 8;

/// A record gives its length in words of this size.
const WORD_BYTES: usize = 8;
const HEAD_BYTES: usize = 24;
pub(super) const LONGEST_RECORD: usize = 80;
/// Blocks have this size or 64 times it, and are full to within a few records.
const BLOCK_UNIT: u64 = 1024;

pub(super) struct Record<'a> {
    pub seconds: f64,
    pub kind: i32,
    pub rank: i32,
    length: usize,
    /// All the bytes after the head, which may be more or fewer than the record has.
    pub body: Fields<'a>,
}

impl<'a> Record<'a> {
    /// `None` if the bytes do not start with the head of a record.
    #[inline]
    fn parse(bytes: &'a [u8], big_endian: bool) -> Option<Self> {
        let mut fields = Fields::new(bytes, big_endian);
        let seconds = fields.f64()?;
        let kind = fields.i32()?;
        let words = fields.u32()?;
        let rank = fields.i32()?;
        let _padding = fields.u32()?;
        let is_sound = possible_words(kind)?.contains(&words);
        is_sound.then(|| Self { seconds, kind, rank, length: WORD_BYTES * words as usize, body: fields })
    }
}

/// The lengths that a kind of record can have. They are known less surely for the kinds that say nothing of the run.
#[inline]
fn possible_words(kind: i32) -> Option<RangeInclusive<u32>> {
    match kind {
        END_OF_LOG | END_OF_BLOCK => Some(3..=3),
        EVENT => Some(7..=7),
        INSTANT_NAME => Some(6..=6),
        STATE => Some(10..=10),
        SOURCE_PLACE => Some(9..=9),
        MESSAGE | COLLECTIVE | COMMUNICATOR | CLOCK_SHIFT => Some(4..=10),
        _ => None,
    }
}

/// The byte order of a log that starts with these bytes; `None` if no log does. Its first record is the place in MPE's
/// source at which logging began.
pub(super) fn is_big_endian(head: &[u8]) -> Option<bool> {
    let starts_a_log = |big_endian: bool| {
        let first = Record::parse(head, big_endian).filter(|first| first.kind == SOURCE_PLACE);
        first.and_then(|first| Record::parse(head.get(first.length..)?, big_endian)).is_some()
    };
    [true, false].into_iter().find(|&big_endian| starts_a_log(big_endian))
}

/// How a walk through the records ended.
#[derive(Default)]
pub(super) struct Ending {
    /// Where the bytes ran out, if they did so before the end of the log.
    pub cut_at: Option<u64>,
    pub damage: Damage,
}

/// Gives each record with its offset.
pub(super) async fn scan(
    file: &File,
    big_endian: bool,
    mut take: impl FnMut(u64, Record<'_>) -> Result<()>,
) -> Result<Ending> {
    let mut reader = file.reader(0..u64::MAX);
    let mut ending = Ending::default();
    let mut is_in_damage = false;
    loop {
        if reader.bytes().len() < LONGEST_RECORD {
            reader.fill(LONGEST_RECORD).await?;
        }
        let offset = reader.offset();
        let available = reader.bytes().len();
        match Record::parse(reader.bytes(), big_endian) {
            Some(Record { kind: END_OF_LOG, .. }) => return Ok(ending),
            Some(Record { kind: END_OF_BLOCK, length, .. }) => {
                let next_block = (offset + length as u64).next_multiple_of(BLOCK_UNIT);
                reader.skip(next_block - offset).await?;
            }
            Some(record @ Record { length, .. }) if length <= available => {
                take(offset, record)?;
                is_in_damage = false;
                reader.consume(length);
            }
            // A kind and its length seldom meet by chance, so the next record is sought word by word.
            None if available >= HEAD_BYTES => {
                if !is_in_damage {
                    ending.damage.note(offset);
                }
                is_in_damage = true;
                reader.consume(WORD_BYTES);
            }
            _ => return Ok(Ending { cut_at: Some(offset), ..ending }),
        }
    }
}
