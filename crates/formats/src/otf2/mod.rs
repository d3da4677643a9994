//! OTF2, as Score-P, EZTrace and APEX write it: an anchor, global definitions, and for each *location* (a thread,
//! an accelerator stream or a source of metrics) a file of events and one of id maps and clock offsets.

mod anchor;
mod archive;
mod chunks;
mod clock;
mod communicators;
mod companions;
mod definitions;
mod events;
mod facts;
mod local;
mod metrics;
mod places;
mod regions;
mod requests;
mod run;

use crate::format::{Claim, Claimed, Format, Group};
use crate::neighbours::Beside;
use crate::{File, Listener, Result};
use anchor::Anchor;
use async_trait::async_trait;
use clock::Clock;
use definitions::Definitions;
use events::Location;
use local::Local;
use places::Places;
use rankline_trace::{Builder, limits};
use run::Run;
use std::ops::RangeInclusive;

pub(crate) struct Otf2;

#[async_trait(?Send)]
impl Format for Otf2 {
    fn id(&self) -> &'static str {
        "otf2"
    }

    fn name(&self) -> &'static str {
        "OTF2"
    }

    fn claim(&self, file: &File, head: &[u8]) -> Option<Claim> {
        chunks::is_big_endian(head)?;
        (anchor::is_anchor(head) || archive::Kind::of(file).is_some()).then_some(Claim::Read)
    }

    fn has_companions(&self, head: &[u8]) -> bool {
        anchor::is_anchor(head)
    }

    async fn companions(&self, file: &File, beside: &Beside<'_>) -> Result<Vec<File>> {
        companions::archive_of(file, beside).await
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        archive::group(files)
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _: &dyn Listener) -> Result<()> {
        let anchor = Anchor::parse(&files[0], &files[0].read_at(0, anchor::LONGEST).await?)?;
        let definitions = Definitions::read(&files[1], anchor.definition_chunk).await?;
        if definitions.locations.len() > limits::TRACKS {
            return Err(files[1].error(limits::Exceeded::Tracks));
        }
        // Which times are wild shows only once all are known. That is rare enough to read the events again.
        if let Some(sane) = read_events(files, &anchor, &definitions, None, builder).await? {
            *builder = Builder::new();
            read_events(files, &anchor, &definitions, Some(sane), builder).await?;
        }
        Ok(())
    }
}

/// Returns the ticks that the run really spans, if some lie far outside them.
async fn read_events(
    files: &[File],
    anchor: &Anchor,
    definitions: &Definitions,
    sane: Option<RangeInclusive<u64>>,
    builder: &mut Builder,
) -> Result<Option<RangeInclusive<u64>>> {
    anchor.describe(builder);
    definitions.problems.iter().for_each(|problem| builder.warn(format!("{}: {problem}", files[1].name())));
    let by_location = archive::by_location(&files[2..]);
    let places = Places::new(definitions, by_location.keys().copied());
    let bytes = files.iter().map(File::size).sum();
    let mut run = Run::new(definitions, &places, Clock::new(definitions.clock, sane), bytes);
    let (mut without_events, mut without_maps, mut some_have_maps) = (Vec::new(), Vec::new(), false);
    for process in places.in_order.chunk_by(|one, other| one.key.process == other.key.process) {
        for place in process {
            let pair = by_location.get(&place.location).copied().unwrap_or_default();
            let Some(events) = pair.events else {
                without_events.extend(place.has_events.then_some(place.location));
                continue;
            };
            let local = match pair.definitions {
                Some(file) => Local::read(file, anchor.definition_chunk, builder).await?,
                None => Local::default(),
            };
            some_have_maps |= !local.is_empty();
            without_maps.extend(pair.definitions.is_none().then_some(place.location));
            Location::new(place, &local, &mut run, builder).read(events, anchor.event_chunk).await?;
        }
        run.requests.finish_process(builder);
    }
    without_maps.retain(|_| some_have_maps);
    let missing = [
        (without_events, "evt", "its events are not shown"),
        (without_maps, "def", "its calls may have the wrong names and times"),
    ];
    for (locations, extension, loss) in missing {
        if let Some((first, rest)) = locations.split_first() {
            let more = if rest.is_empty() { String::new() } else { format!(", and likewise for {} more", rest.len()) };
            builder.warn(format!("{first}.{extension} is missing or empty, so {loss}{more}. Drop the whole folder"));
        }
    }
    Ok(run.finish(builder))
}
