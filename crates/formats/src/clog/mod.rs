//! CLOG version 1, the default log of MPE in MPICH 1.1 to 1.2.7.
//!
//! The MPI calls are defined by the last records, and only the end shows whether the file was cut, which decides
//! what an undefined event means. So the definitions are read in a pass of their own.

mod records;
#[cfg(test)]
mod tests;

use crate::damage::warn_of;
use crate::fields::Fields;
use crate::format::{Claim, Format};
use crate::mpe::{Clock, Definition, Definitions, Dictionary, Event, Events, Fallback, states};
use crate::{File, Listener, Result};
use async_trait::async_trait;
use rankline_trace::Builder;
use records::{Ending, Record, is_big_endian, scan};

/// An event with this number records the value of one of MPI's constants, and is no event of the run.
const CONSTANT: i32 = -201;
const TEXT_BYTES: usize = 16;
const COLOUR_BYTES: usize = 24;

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
        let big_endian = is_big_endian(&file.read_at(0, 2 * records::LONGEST_RECORD).await?).unwrap_or(true);
        builder.about.variant = if big_endian { "big-endian" } else { "little-endian" }.into();

        let mut dictionary = Dictionary::default();
        read_definitions(file, big_endian, &mut dictionary.definitions, builder).await?;
        read_events(file, big_endian, &mut dictionary, builder).await?;
        dictionary.settle(builder);
        let what = "states whose definitions were cut off, named from MPE's fixed numbers for MPI calls";
        warn_of(dictionary.undefined_states(), what, file, builder);
        Ok(())
    }
}

/// Also warns of damage and of a cut.
async fn read_definitions(
    file: &File,
    big_endian: bool,
    definitions: &mut Definitions,
    builder: &mut Builder,
) -> Result<()> {
    let take = |offset: u64, record: Record<'_>| {
        match record.kind {
            records::STATE => define_state(offset, record.body, definitions),
            records::INSTANT_NAME => define_instant(offset, record.body, definitions),
            _ => None,
        };
        Ok(())
    };
    let Ending { cut_at, damage } = scan(file, big_endian, take).await?;
    if let Some(offset) = cut_at {
        builder.warn(format!("{}: cut short at byte {offset}", file.path()));
        definitions.set_fallback(fixed_state);
    }
    damage.warn("damaged stretches, skipped", "at byte", file, builder);
    Ok(())
}

fn define_state(offset: u64, mut body: Fields<'_>, definitions: &mut Definitions) -> Option<()> {
    let _state_id = body.i32()?;
    let start_event = body.i32()?;
    let end_event = body.i32()?;
    let _padding = body.i32()?;
    let colour = body.text(COLOUR_BYTES)?;
    let name = body.text(TEXT_BYTES)?;
    definitions.define_state(offset, start_event, end_event, Definition { name, colour, ..Definition::default() });
    Some(())
}

fn define_instant(offset: u64, mut body: Fields<'_>, definitions: &mut Definitions) -> Option<()> {
    let event = body.i32()?;
    let _padding = body.i32()?;
    let name = body.text(TEXT_BYTES)?;
    definitions.define_instant(offset, event, Definition { name, ..Definition::default() });
    Some(())
}

/// MPI call k, counted from 0, starts with event 2k + 1 and ends with the next.
fn fixed_state(event: i32) -> Option<Fallback> {
    let from_first = usize::try_from(event).ok()?.checked_sub(1)?;
    let call = Some(from_first / 2).filter(|&call| call < states::MPI_1_CALLS)?;
    let name = states::old_state_name(call)?;
    Some(if from_first % 2 == 0 { Fallback::Start(name) } else { Fallback::End(name) })
}

async fn read_events(file: &File, big_endian: bool, dictionary: &mut Dictionary, builder: &mut Builder) -> Result<()> {
    let mut clock = Clock::default();
    let mut events = Events::default();
    let mut skipped = 0;
    let take = |_offset: u64, record: Record<'_>| {
        if record.kind == records::EVENT && add_event(record, &mut clock, &mut events, dictionary, builder).is_none() {
            skipped += 1;
        }
        builder.check().map_err(|limit| file.error(limit))
    };
    scan(file, big_endian, take).await?;
    events.finish(None, file, builder);
    builder.about.origin.seconds = clock.origin();
    warn_of(skipped, "events with an impossible rank or time, skipped", file, builder);
    Ok(())
}

/// `None` if the record's rank or time is impossible.
fn add_event(
    record: Record<'_>,
    clock: &mut Clock,
    events: &mut Events,
    dictionary: &mut Dictionary,
    builder: &mut Builder,
) -> Option<()> {
    let mut body = record.body;
    let number = body.i32()?;
    let data = body.i32()?.into();
    let _source_and_padding = body.u64()?;
    if number != CONSTANT {
        let text = body.text(TEXT_BYTES)?;
        let event =
            Event { rank: record.rank.try_into().ok()?, time: clock.nanos(record.seconds)?, number, data, text: &text };
        events.add(&event, dictionary, builder);
    }
    Some(())
}
