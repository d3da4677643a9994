//! Streams a share of a run's ranks. Of the other ranks' events, only the first few are read.

use super::chunks::{self, RecordTaker};
use super::clock::Clock;
use super::encoding::Encoding;
use super::local::Local;
use super::locations::{Archive, FileProblems};
use super::numbers::event;
use super::places::{Place, Places};
use super::run::Run;
use crate::fields::Fields;
use crate::{File, Halt, Result, Stream};
use rankline_trace::{Builder, Nanos};
use std::collections::BTreeMap;

/// This much of a location's events is enough to tell whether its first time stamp is wild.
const OPENING_BYTES: u64 = 1024;

pub(super) async fn stream(files: &[File], stream: &mut Stream) -> Result<(), Halt> {
    let mut findings = Builder::new();
    let (anchor, definitions) = super::read_definitions(files).await?;
    super::warn_of_definitions(&definitions, &files[1], &mut findings);
    let (archive, places, mut problems) = Archive::new(&anchor, &definitions, &files[2..]);
    let (clock, start) = clock_and_start(&archive, &places).await?;

    // A device may be a process of its own, and still belong to a rank.
    let mut ranks: BTreeMap<u32, Vec<&[Place]>> = BTreeMap::new();
    for process in places.by_process() {
        ranks.entry(process[0].rank()).or_default().push(process);
    }
    let mut all = Run::new(&definitions, &places, clock.clone());
    for (rank, processes) in stream.share.of(&Vec::from_iter(ranks)) {
        let mut builder = stream.begin_rank(start);
        let read = async |clock: Clock, builder: &mut Builder| -> Result<(Run<'_>, FileProblems)> {
            archive.read_processes(processes, Run::new(&definitions, &places, clock), builder).await
        };
        let (mut run, mut own_problems) = read(clock.clone(), &mut builder).await?;
        if let Some(sane) = run.clock.sane_ticks() {
            builder.start_over();
            (run, own_problems) = read(clock.clone().within(sane), &mut builder).await?;
        }
        all.absorb(run);
        problems.absorb(own_problems);
        stream.finish_rank(*rank, builder)?;
    }
    problems.warn(&mut findings);
    all.report(&mut findings);
    stream.warn(findings.about.warnings);
    Ok(())
}

/// The clock that all shares use, and its time at the run's first event.
async fn clock_and_start(archive: &Archive<'_>, places: &Places) -> Result<(Clock, Nanos)> {
    let definition = archive.definitions.clock;
    let first = archive.first_ticks(places).await?;
    let mut openings = Openings { local: Local::default(), clock: Clock::new(definition, first, None), start: 0 };
    for place in places.by_process().flatten() {
        let Some(events) = archive.files(place).events else { continue };
        // Damage is reported by the share that reads the location.
        openings.local = archive.local(place, &mut Builder::new()).await?;
        if !archive.is_left_over(place, events, &openings.local).await? {
            let opening = events.part(events.path(), 0..OPENING_BYTES);
            chunks::read(&opening, archive.anchor.event_chunk, &mut openings).await?;
        }
    }
    Ok(match openings.clock.sane_ticks() {
        Some(sane) => (Clock::new(definition, Some(*sane.start()), None), 0),
        None => (Clock::new(definition, first, None), openings.start),
    })
}

/// Shows a clock the stamps with which the locations begin.
struct Openings {
    local: Local,
    clock: Clock,
    /// The earliest of their times.
    start: Nanos,
}

impl RecordTaker for Openings {
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        match kind {
            event::TIMESTAMP => self.start = self.start.min(self.clock.stamp(self.local.corrected(fields.u64()?))?),
            event::ENTER | event::LEAVE => {
                fields.id()?;
                self.clock.note_call();
            }
            _ if event::is_one_number(kind) => _ = fields.number()?,
            _ => _ = fields.body()?,
        }
        Some(())
    }
}
