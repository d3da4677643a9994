//! Files of definitions and of events are both made of chunks of one size, and no record crosses a chunk.

use super::encoding::is_big_endian;
use crate::fields::Fields;
use crate::padding::{is_padding, only_padding_from};
use crate::{File, Result};

/// The bytes at the start of each chunk, before its records.
pub(super) const HEADER: usize = 18;
/// The type of record that fills the rest of a chunk with zeros.
const PADDING: u8 = 0;
/// The type of record that ends a file. One more byte follows it.
const END: u8 = 2;
/// Damaged chunks that are listed for one file.
const MOST_LISTED: usize = 3;

/// Takes the records of a file, one by one.
pub(super) trait RecordTaker {
    /// Reads the record that follows its type. Gives `None` if it is damaged or cut short.
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()>;

    /// Is called when `take` has given `None`. Returns true if the record was sound but could not be understood without
    /// a look at the whole file, which has been taken. The record is then offered again.
    async fn look_ahead(&mut self, _file: &File, _chunk_size: usize) -> Result<bool> {
        Ok(false)
    }

    /// Is called after each chunk. `has_lost` tells that some of its records could not be read.
    fn end_chunk(&mut self, _file: &File, _has_lost: bool) -> Result<()> {
        Ok(())
    }
}

/// Why the reading of a chunk stopped.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    EndOfChunk,
    EndOfFile,
    Damage,
}

/// Goes through a file's records, and says what was lost. Damage costs the rest of its chunk.
pub(super) async fn read(file: &File, chunk_size: usize, records: &mut impl RecordTaker) -> Result<Vec<String>> {
    let mut reader = file.reader(0..file.size());
    let mut losses = Vec::new();
    loop {
        reader.fill(chunk_size).await?;
        let chunk = &reader.bytes()[..reader.bytes().len().min(chunk_size)];
        let mut position = 0;
        let mut stop = read_records(chunk, &mut position, records);
        while stop == Stop::Damage && records.look_ahead(file, chunk_size).await? {
            stop = read_records(chunk, &mut position, records);
        }

        let chunk_end = reader.offset() + chunk.len() as u64;
        let bytes_after_chunk = reader.remaining() - chunk.len() as u64;
        // A line end that was added to a full last chunk is no further chunk.
        if stop == Stop::EndOfFile && (bytes_after_chunk == 0 || only_padding_from(file, chunk_end).await?) {
            records.end_chunk(file, false)?;
            return Ok(losses);
        }
        let offset = reader.offset() + position as u64;
        if bytes_after_chunk == 0 {
            records.end_chunk(file, true)?;
            losses.push(format!("cut short or damaged at byte {offset}; all that followed is lost"));
            return Ok(losses);
        }
        let has_lost = stop != Stop::EndOfChunk;
        records.end_chunk(file, has_lost)?;
        if has_lost && losses.len() < MOST_LISTED {
            losses.push(format!("damaged at byte {offset}; the records up to byte {chunk_end} are lost"));
        } else if has_lost && losses.len() == MOST_LISTED {
            losses.push("damaged in further chunks".into());
        }
        reader.consume(chunk_size);
    }
}

/// Reads from `position`, and leaves it at the record that stopped the reading.
// Browsers optimise a function as a whole once it proves hot, and a small one sooner.
#[inline(never)]
fn read_records(chunk: &[u8], position: &mut usize, records: &mut impl RecordTaker) -> Stop {
    let Some(big_endian) = is_big_endian(chunk) else { return Stop::Damage };
    let Some(rest) = chunk.get(HEADER.max(*position)..) else { return Stop::Damage };
    let mut fields = Fields::new(rest, big_endian);
    loop {
        let bytes_left = fields.rest.len();
        let stop = match fields.u8() {
            None => Stop::EndOfChunk,
            Some(PADDING) if fields.rest.iter().all(|&byte| byte == 0) => Stop::EndOfChunk,
            Some(END) if fields.rest.iter().skip(1).all(|&byte| is_padding(byte)) => Stop::EndOfFile,
            Some(PADDING | END) => Stop::Damage,
            Some(kind) => match records.take(kind, &mut fields) {
                Some(()) => continue,
                None => Stop::Damage,
            },
        };
        *position = chunk.len() - bytes_left;
        return stop;
    }
}
