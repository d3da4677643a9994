//! Reads the files of all locations that belong to the run, and says which files are missing or were left out.
//!
//! A run does not remove the files that an earlier, larger one has left in its folder. So it is the definitions that
//! decide what belongs to it.

use super::anchor::Anchor;
use super::archive::{self, LocationFiles};
use super::call_stack::CallStack;
use super::chunks;
use super::clock::Clock;
use super::definitions::Definitions;
use super::encoding::is_big_endian;
use super::events::Location;
use super::facts::Facts;
use super::local::Local;
use super::numbers::event;
use super::places::{Place, Places};
use super::run::Run;
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;
use std::ops::RangeInclusive;

/// Files that a warning names. It counts the rest.
const MOST_NAMED: usize = 4;

/// `sane_ticks` is what an earlier call returned: the ticks that the run really spans, if some lie far outside them.
pub(super) async fn read(
    anchor: &Anchor,
    definitions: &Definitions,
    files: &[File],
    sane_ticks: Option<RangeInclusive<u64>>,
    builder: &mut Builder,
) -> Result<Option<RangeInclusive<u64>>> {
    let by_location = archive::by_location(files);
    let mut problems = FileProblems::default();
    let undefined = by_location.iter().filter(|(location, _)| !definitions.locations.contains_key(location));
    let places = if definitions.is_incomplete || definitions.locations.is_empty() {
        Places::new(definitions, &undefined.map(|(&location, _)| location).collect::<Vec<_>>())
    } else {
        problems.left_over.extend(undefined.filter_map(|(_, own)| own.events).map(|file| file.name().into()));
        Places::new(definitions, &[])
    };

    let clock = Clock::new(definitions.clock, sane_ticks);
    let mut reading = Reading {
        anchor,
        run: Run::new(definitions, &places, clock, files.iter().map(File::size).sum()),
        facts: Facts::new(definitions),
        counts_events: definitions.locations.values().any(|location| location.event_count > 0),
        problems,
    };
    for process in places.by_process() {
        for place in process {
            let own = by_location.get(&place.location).copied().unwrap_or_default();
            reading.read_location(place, own, builder).await?;
        }
        reading.run.requests.finish_process(builder);
    }

    builder.about.origin = reading.run.clock.origin();
    places.describe(builder);
    reading.problems.warn(builder);
    reading.run.report(builder);
    Ok(reading.run.clock.sane_ticks())
}

struct Reading<'a> {
    anchor: &'a Anchor,
    run: Run<'a>,
    facts: Facts<'a>,
    /// The writer fills in the locations' counts of events.
    counts_events: bool,
    problems: FileProblems,
}

impl Reading<'_> {
    async fn read_location(&mut self, place: &Place, files: LocationFiles<'_>, builder: &mut Builder) -> Result<()> {
        let Some(events) = files.events else {
            if place.event_count > 0 {
                self.problems.missing_events.push(format!("{}.evt", place.location));
            }
            return Ok(());
        };
        let local = match files.definitions {
            Some(file) => Local::read(file, self.anchor.definition_chunk, builder).await?,
            None => Local::default(),
        };
        if self.is_left_over(place, events, &local).await? {
            self.problems.left_over.push(events.name().into());
            return Ok(());
        }
        self.problems.needs_local_definitions |= !local.is_empty();
        if files.definitions.is_none() {
            self.problems.missing_definitions.push(format!("{}.def", place.location));
        }
        let calls = CallStack::new(builder, &mut self.facts);
        Location::new(place, &local, &mut self.run, calls).read(events, self.anchor.event_chunk).await
    }

    /// Whether the definitions give a location no events, and its file begins at a time outside the run.
    async fn is_left_over(&self, place: &Place, events: &File, local: &Local) -> Result<bool> {
        let definitions = self.run.definitions;
        if !self.counts_events || place.event_count > 0 || !definitions.locations.contains_key(&place.location) {
            return Ok(false);
        }
        let head = events.read_at(0, chunks::HEADER + 1 + size_of::<u64>()).await?;
        Ok(first_time_stamp(&head).is_some_and(|ticks| !definitions.clock.includes(local.corrected(ticks))))
    }
}

fn first_time_stamp(head: &[u8]) -> Option<u64> {
    let mut fields = Fields::new(head.get(chunks::HEADER..)?, is_big_endian(head)?);
    if fields.u8()? == event::TIMESTAMP { fields.u64() } else { None }
}

/// Each list holds the names of files.
#[derive(Default)]
struct FileProblems {
    left_over: Vec<String>,
    missing_events: Vec<String>,
    missing_definitions: Vec<String>,
    /// Some location has id maps or clock offsets, so the others probably had them too.
    needs_local_definitions: bool,
}

impl FileProblems {
    fn warn(&self, builder: &mut Builder) {
        if !self.left_over.is_empty() {
            let named = self.left_over[..self.left_over.len().min(MOST_NAMED)].join(", ");
            let more = match self.left_over.len().saturating_sub(MOST_NAMED) {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            builder.warn(format!(
                "{named}{more}: left out, because this run's definitions list no such events. An earlier run has \
                 probably used the same folder"
            ));
        }
        warn_of_missing(&self.missing_events, "its events are not shown", builder);
        if self.needs_local_definitions {
            warn_of_missing(&self.missing_definitions, "its calls may have the wrong names and times", builder);
        }
    }
}

fn warn_of_missing(names: &[String], loss: &str, builder: &mut Builder) {
    let Some((first, rest)) = names.split_first() else { return };
    let more = if rest.is_empty() { String::new() } else { format!(", and likewise for {} more", rest.len()) };
    builder.warn(format!("{first} is missing or empty, so {loss}{more}. Open the whole folder"));
}
