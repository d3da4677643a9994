//! CLOG version 1, the default log of MPE in MPICH 1.1 to 1.2.7.
//!
//! The MPI calls are defined by the last records, and only the end shows whether the file was cut, which decides
//! what an undefined event means. So the definitions are read in a pass of their own.

#[cfg(test)]
mod tests;

use crate::damage::{Damage, warn_of};
use crate::fields::Fields;
use crate::format::{Claim, Format};
use crate::mpe::{Clock, Definition, Dictionary, Event, Events, Part, calls};
use crate::{File, Listener, Result};
use async_trait::async_trait;
use rankline_trace::Builder;

const END_OF_LOG: i32 = -2;
const END_OF_BLOCK: i32 = -1;
const EVENT: i32 = 1;
const INSTANT_NAME: i32 = 5;
const STATE: i32 = 6;
const SOURCE_PLACE: i32 = 7;

const HEAD_BYTES: usize = 24;
const LONGEST_RECORD: usize = 80;
/// Blocks are of this size or 64 times it, and are full to within a few records.
const BLOCK_UNIT: u64 = 1024;

pub(crate) struct Clog;

#[async_trait(?Send)]
impl Format for Clog {
    fn id(&self) -> &'static str {
        "clog"
    }

    fn name(&self) -> &'static str {
        "CLOG"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        is_big_endian(head).map(|_| Claim::Read)
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        let file = &files[0];
        let big_endian = is_big_endian(&file.read_at(0, 2 * LONGEST_RECORD).await?).unwrap_or(true);
        builder.about.variant = if big_endian { "big-endian" } else { "little-endian" }.into();

        let mut dictionary = Dictionary::new(|_| None);
        let ending = scan(file, big_endian, |place, record| {
            define(place, record, &mut dictionary);
            Ok(())
        });
        let Ending { cut_at, damage } = ending.await?;
        if let Some(offset) = cut_at {
            builder.warn(format!("{}: cut short at byte {offset}", file.path()));
            dictionary.set_fallback(fixed_state);
        }
        damage.warn("damaged stretches, skipped", "at byte", file, builder);

        let (mut clock, mut events, mut skipped) = (Clock::default(), Events::default(), 0);
        let read = scan(file, big_endian, |_, record| {
            let mut body = record.body;
            if let Some(number) = body.i32().filter(|&number| record.kind == EVENT && number != Events::CONSTANT) {
                let (data, _source_and_padding, text) = (body.i32(), body.bytes(8), body.text(16));
                match (u32::try_from(record.rank), clock.nanos(record.seconds), data.zip(text)) {
                    (Ok(rank), Some(time), Some((data, text))) => {
                        events.add(
                            &Event { rank, time, number, data: data.into(), text: &text },
                            &mut dictionary,
                            builder,
                        );
                    }
                    _ => skipped += 1,
                }
            }
            builder.check().map_err(|limit| file.error(limit))
        });
        read.await?;
        events.finish(None, builder);
        dictionary.settle(builder);
        builder.about.origin.seconds = clock.origin();
        warn_of(skipped, "events with an impossible rank or time, skipped", file, builder);
        let what = "states whose definitions were cut off, named from MPE's fixed numbers for MPI calls";
        warn_of(dictionary.undefined_states(), what, file, builder);
        Ok(())
    }
}

struct Record<'a> {
    seconds: f64,
    kind: i32,
    rank: i32,
    body: Fields<'a>,
}

impl<'a> Record<'a> {
    /// The record's head, with all that follows for a body, and its length; `None` if it cannot be one.
    fn parse(bytes: &'a [u8], big_endian: bool) -> Option<(Self, usize)> {
        let mut fields = Fields::new(bytes, big_endian);
        let (seconds, kind, eighths, rank, _) =
            (fields.f64()?, fields.i32()?, fields.u32()?, fields.i32()?, fields.u32()?);
        let expected = match kind {
            END_OF_LOG | END_OF_BLOCK => 3,
            1..=8 => [7, 6, 6, 5, 6, 10, 9, 4][kind as usize - 1],
            _ => return None,
        };
        // The lengths of the kinds that say nothing of the run are known less surely.
        let matters = matches!(kind, EVENT | INSTANT_NAME | STATE | SOURCE_PLACE | END_OF_LOG | END_OF_BLOCK);
        (eighths == expected || !matters && (4..=10).contains(&eighths))
            .then(|| (Self { seconds, kind, rank, body: fields }, 8 * eighths as usize))
    }
}

/// A log starts with the place in MPE's source at which logging began. `None` if these bytes do not.
fn is_big_endian(head: &[u8]) -> Option<bool> {
    [true, false].into_iter().find(|&big_endian| {
        let first = Record::parse(head, big_endian).filter(|(record, _)| record.kind == SOURCE_PLACE);
        first.and_then(|(_, length)| Record::parse(head.get(length..)?, big_endian)).is_some()
    })
}

fn define(place: u64, Record { kind, mut body, .. }: Record<'_>, dictionary: &mut Dictionary) -> Option<()> {
    if kind == STATE {
        let (_id, start, end, _) = (body.i32()?, body.i32()?, body.i32()?, body.i32()?);
        let (colour, name) = (body.text(24)?, body.text(16)?);
        dictionary.define_state(place, start, end, Definition { name, colour, ..Definition::default() });
    } else if kind == INSTANT_NAME {
        let (event, _, name) = (body.i32()?, body.i32()?, body.text(16)?);
        dictionary.define_instant(place, event, Definition { name, ..Definition::default() });
    }
    Some(())
}

/// MPI call k starts with event 2k + 1.
fn fixed_state(event: i32) -> Option<(Part, String)> {
    const CALLS: usize = 126;
    let number = usize::try_from(event).ok()?.checked_sub(1).filter(|number| number / 2 < CALLS)?;
    Some((if number % 2 == 0 { Part::Start } else { Part::End }, calls::old_state_name(number / 2)?))
}

#[derive(Default)]
struct Ending {
    cut_at: Option<u64>,
    damage: Damage,
}

/// Gives each record with its offset.
async fn scan(file: &File, big_endian: bool, mut take: impl FnMut(u64, Record<'_>) -> Result<()>) -> Result<Ending> {
    let (mut reader, mut ending, mut lost) = (file.reader(0..u64::MAX), Ending::default(), false);
    loop {
        if reader.bytes().len() < LONGEST_RECORD {
            reader.fill(LONGEST_RECORD).await?;
        }
        let (offset, bytes) = (reader.offset(), reader.bytes());
        let step = match Record::parse(bytes, big_endian) {
            Some((Record { kind: END_OF_LOG, .. }, _)) => return Ok(ending),
            Some((Record { kind: END_OF_BLOCK, .. }, length)) => {
                (offset + length as u64).next_multiple_of(BLOCK_UNIT) - offset
            }
            Some((record, length)) if length <= bytes.len() => {
                take(offset, record)?;
                lost = false;
                reader.consume(length);
                continue;
            }
            // A kind and its length seldom meet by chance, so the next record is sought word by word.
            None if bytes.len() >= HEAD_BYTES => {
                if !std::mem::replace(&mut lost, true) {
                    ending.damage.note(offset);
                }
                8
            }
            _ => return Ok(Ending { cut_at: Some(offset), ..ending }),
        };
        reader.skip(step).await?;
    }
}
