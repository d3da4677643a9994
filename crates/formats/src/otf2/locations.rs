//! Reads the files of all locations that belong to the run, and says which files are missing or were left out.
//!
//! A run does not remove the files that an earlier, larger one has left in its folder. So it is the definitions that
//! decide what belongs to it.

use super::anchor::Anchor;
use super::archive::{self, LocationFiles};
use super::call_stack::CallStack;
use super::chunks;
use super::clock::Clock;
use super::communicators::Listed;
use super::definitions::Definitions;
use super::encoding::is_big_endian;
use super::events::Location;
use super::facts::Facts;
use super::local::Local;
use super::numbers::event;
use super::places::{Place, Places};
use super::run::Run;
use crate::damage::first_few;
use crate::fields::Fields;
use crate::{File, Result, parts};
use rankline_trace::Builder;
use std::collections::BTreeMap;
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
    let (archive, places, mut problems) = Archive::new(anchor, definitions, files);
    let clock = Clock::new(definitions.clock, archive.first_ticks(&places).await?, sane_ticks);
    let processes: Vec<&[Place]> = places.by_process().collect();
    let parts = parts::divide(&processes, |process| process.iter().map(|place| archive.event_bytes(place)).sum());

    let new_run = || Run::new(definitions, &places, clock.clone());
    let mut run = new_run();
    let mut listed = Listed::new(files.iter().map(File::size).sum());
    let read_part = async |processes: &&[&[Place]], builder: &mut Builder| {
        archive.read_processes(processes, new_run(), builder).await
    };
    parts::read_each(&parts, builder, read_part, |whole, part, (part_run, part_problems)| {
        let communicators = listed.add(&part_run.communicators, whole);
        whole.absorb(part, &communicators);
        run.absorb(part_run);
        problems.absorb(part_problems);
        Ok(())
    })
    .await?;

    builder.about.origin = run.clock.origin();
    places.describe(builder);
    problems.warn(builder);
    run.report(builder);
    Ok(run.clock.sane_ticks())
}

pub(super) struct Archive<'a> {
    pub anchor: &'a Anchor,
    pub definitions: &'a Definitions,
    by_location: BTreeMap<u64, LocationFiles<'a>>,
    /// The writer fills in the locations' counts of events.
    counts_events: bool,
}

impl<'a> Archive<'a> {
    /// Also gives the places of the run's locations, and the files that belong to none.
    pub fn new(anchor: &'a Anchor, definitions: &'a Definitions, files: &'a [File]) -> (Self, Places, FileProblems) {
        let by_location = archive::by_location(files);
        let mut problems = FileProblems::default();
        let undefined = by_location.iter().filter(|(location, _)| !definitions.locations.contains_key(location));
        let places = if definitions.is_incomplete || definitions.locations.is_empty() {
            Places::new(definitions, &undefined.map(|(&location, _)| location).collect::<Vec<_>>())
        } else {
            problems.left_over.extend(undefined.filter_map(|(_, own)| own.events).map(|file| file.name().into()));
            Places::new(definitions, &[])
        };

        let archive = Self { anchor, definitions, by_location, counts_events: archive::counts_events(definitions) };
        (archive, places, problems)
    }

    /// Reads some processes into one builder.
    pub async fn read_processes(
        &'a self,
        processes: &[&[Place]],
        run: Run<'a>,
        builder: &mut Builder,
    ) -> Result<(Run<'a>, FileProblems)> {
        let facts = Facts::new(self.definitions);
        let mut reading = Reading { archive: self, run, facts, problems: FileProblems::default() };
        for process in processes {
            for place in *process {
                reading.read_location(place, builder).await?;
            }
            reading.run.requests.finish_process(builder);
        }
        Ok((reading.run, reading.problems))
    }

    pub fn files(&self, place: &Place) -> LocationFiles<'_> {
        self.by_location.get(&place.location).copied().unwrap_or_default()
    }

    fn event_bytes(&self, place: &Place) -> u64 {
        self.files(place).events.map_or(0, File::size)
    }

    pub async fn local(&self, place: &Place, builder: &mut Builder) -> Result<Local> {
        match self.files(place).definitions {
            Some(file) => Local::read(file, self.anchor.definition_chunk, builder).await,
            None => Ok(Local::default()),
        }
    }

    /// The stamp with which the run's first sound chunk of events begins. All parts count their times from it.
    pub async fn first_ticks(&self, places: &Places) -> Result<Option<u64>> {
        for place in places.by_process().flatten() {
            let Some(events) = self.files(place).events else { continue };
            // Damage is reported when the location is read.
            let local = self.local(place, &mut Builder::new()).await?;
            if self.is_left_over(place, events, &local).await? {
                continue;
            }
            for offset in (0..events.size()).step_by(self.anchor.event_chunk) {
                if let Some(ticks) = first_time_stamp(events, offset).await? {
                    return Ok(Some(local.corrected(ticks)));
                }
            }
        }
        Ok(None)
    }

    /// Whether the definitions give a location no events, and its file begins at a time outside the run.
    pub async fn is_left_over(&self, place: &Place, events: &File, local: &Local) -> Result<bool> {
        let definitions = self.definitions;
        if !self.counts_events || place.event_count > 0 || !definitions.locations.contains_key(&place.location) {
            return Ok(false);
        }
        Ok(first_time_stamp(events, 0).await?.is_some_and(|ticks| !definitions.clock.includes(local.corrected(ticks))))
    }
}

/// The reading of one part.
struct Reading<'a> {
    archive: &'a Archive<'a>,
    run: Run<'a>,
    facts: Facts<'a>,
    problems: FileProblems,
}

impl Reading<'_> {
    async fn read_location(&mut self, place: &Place, builder: &mut Builder) -> Result<()> {
        let files = self.archive.files(place);
        let Some(events) = files.events else {
            if place.event_count > 0 || !self.archive.counts_events {
                self.problems.missing_events.push(format!("{}.evt", place.location));
            }
            return Ok(());
        };
        let local = self.archive.local(place, builder).await?;
        if self.archive.is_left_over(place, events, &local).await? {
            self.problems.left_over.push(events.name().into());
            return Ok(());
        }
        self.problems.needs_local_definitions |= !local.is_empty();
        if files.definitions.is_none() {
            self.problems.missing_definitions.push(format!("{}.def", place.location));
        }
        let calls = CallStack::new(builder, &mut self.facts);
        Location::new(place, &local, &mut self.run, calls).read(events, self.archive.anchor.event_chunk).await
    }
}

/// The stamp with which the chunk at this offset begins.
async fn first_time_stamp(events: &File, offset: u64) -> Result<Option<u64>> {
    let head = events.read_at(offset, chunks::HEADER + 1 + size_of::<u64>()).await?;
    let (Some(big_endian), Some([event::TIMESTAMP, stamp @ ..])) = (is_big_endian(&head), head.get(chunks::HEADER..))
    else {
        return Ok(None);
    };
    Ok(Fields::new(stamp, big_endian).u64())
}

/// Each list holds the names of files.
#[derive(Default)]
pub(super) struct FileProblems {
    left_over: Vec<String>,
    missing_events: Vec<String>,
    missing_definitions: Vec<String>,
    /// Some location has id maps or clock offsets, so the others probably had them too.
    needs_local_definitions: bool,
}

impl FileProblems {
    pub fn absorb(&mut self, part: Self) {
        self.left_over.extend(part.left_over);
        self.missing_events.extend(part.missing_events);
        self.missing_definitions.extend(part.missing_definitions);
        self.needs_local_definitions |= part.needs_local_definitions;
    }

    pub fn warn(&self, builder: &mut Builder) {
        if let Some(named) = first_few(self.left_over.iter(), MOST_NAMED) {
            builder.warn(format!(
                "{named}: left out, because this run's definitions list no such events. An earlier run has \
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
