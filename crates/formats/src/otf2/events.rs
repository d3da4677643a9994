//! The loop over one location's events.

use super::chunks::{self, Encodings, Records};
use super::facts::{Fact, Raw};
use super::local::{Id, Local};
use super::places::Place;
use super::regions;
use super::requests::{End, Handle, Start};
use super::run::Run;
use crate::fields::Fields;
use crate::id_map::IdMap;
use crate::{File, Result};
use rankline_trace::{Builder, Channel, Collective, Nanos, ProcedureId, Receipt, TimeRange, TrackId, Value};

const TIMESTAMP: u8 = 5;
const ATTRIBUTES: u8 = 6;
const ENTER: u8 = 12;
const LEAVE: u8 = 13;
/// Stands for a peer that the definitions do not give.
const NOBODY: u32 = u32::MAX;
const LOST: &str = "lost: the file is cut short or damaged";

pub(super) struct Location<'a, 'run> {
    place: &'a Place,
    local: &'a Local,
    run: &'a mut Run<'run>,
    builder: &'a mut Builder,
    /// A location becomes a track with its first time stamp.
    track: Option<TrackId>,
    ticks: u64,
    time: Nanos,
    depth: u64,
    /// By local region.
    procedures: IdMap,
    /// Since when nothing is known, and why.
    silence: Option<(Nanos, &'static str)>,
    wild_stamps: u64,
    properties: u8,
}

impl<'a, 'run> Location<'a, 'run> {
    pub fn new(place: &'a Place, local: &'a Local, run: &'a mut Run<'run>, builder: &'a mut Builder) -> Self {
        Self {
            place,
            local,
            run,
            builder,
            track: None,
            ticks: 0,
            time: 0,
            depth: 0,
            procedures: IdMap::default(),
            silence: None,
            wild_stamps: 0,
            properties: 0,
        }
    }

    pub async fn read(mut self, file: &File, chunk_size: usize) -> Result<()> {
        let mut problems = chunks::read(file, chunk_size, &mut self).await?;
        if let Some(track) = self.track {
            self.end_silence(track, Nanos::MAX);
            self.attach_details(track);
        }
        if self.wild_stamps > 0 {
            let what = "time stamps that lie far outside the run, replaced by the time of the event before";
            problems.push(format!("{what}: {}", self.wild_stamps));
        }
        problems.into_iter().for_each(|problem| self.builder.warn(format!("{}: {problem}", file.name())));
        self.run.requests.finish_thread();
        self.run.facts.finish_thread();
        Ok(())
    }

    #[inline]
    fn stamp(&mut self, ticks: u64) {
        self.ticks = self.local.corrected(ticks);
        match self.run.clock.stamp(self.ticks) {
            Some(time) => self.time = time,
            None => self.wild_stamps += 1,
        }
        match self.track {
            None => self.track = Some(self.place.track(self.builder)),
            Some(track) if self.silence.is_some_and(|(_, reason)| reason == LOST) => self.end_silence(track, self.time),
            Some(_) => {}
        }
    }

    fn end_silence(&mut self, track: TrackId, time: Nanos) {
        if let Some((since, reason)) = self.silence.take() {
            self.builder.gap(track, TimeRange::new(since, time), reason);
        }
    }

    #[inline(always)]
    fn local_procedure(&mut self, region: u32) -> ProcedureId {
        self.procedures.get(region).map_or_else(|| self.new_procedure(region), ProcedureId)
    }

    #[cold]
    fn new_procedure(&mut self, region: u32) -> ProcedureId {
        let procedure = self.procedure(self.local.global(Id::Region, region));
        self.procedures.insert(region, procedure.0);
        procedure
    }

    fn procedure(&mut self, region: u32) -> ProcedureId {
        *self.run.procedures.entry(region).or_insert_with(|| {
            regions::procedure(self.run.definitions, region, self.builder).unwrap_or_else(|| {
                self.run.nameless_regions += 1;
                self.builder.procedure(&format!("region {region}"), "")
            })
        })
    }

    #[inline(always)]
    fn cross(&mut self, track: TrackId, procedure: ProcedureId, enters: bool) {
        self.run.clock.note_call();
        if enters {
            self.builder.enter(track, procedure, self.time);
            self.depth += 1;
            self.run.facts.keep_attributes(self.depth);
        } else {
            self.run.facts.keep_attributes(self.depth);
            if self.run.facts.are_open(self.depth) {
                self.attach_details(track);
            }
            self.builder.leave(track, procedure, self.time);
            self.depth = self.depth.saturating_sub(1);
        }
    }

    #[inline(never)]
    fn attach_details(&mut self, track: TrackId) {
        if let Some(details) = self.run.facts.close(self.depth, self.run.definitions, self.builder) {
            self.builder.open_note(track, None).into_iter().for_each(|note| note.details = Some(details));
        }
    }

    /// Reads a peer, a communicator and a tag.
    #[inline]
    fn channel(&mut self, body: &mut Fields<'_>, sends: bool) -> Option<Channel> {
        let (rank, communicator, tag) = (body.id()?, self.local.global(Id::Communicator, body.id()?), body.id()?);
        let own = self.place.key.process;
        let peer = self.run.communicators.peer(communicator, own, rank);
        self.run.unknown_peers += u64::from(peer.is_none());
        let (from, to) = if sends { (own, peer.unwrap_or(NOBODY)) } else { (peer.unwrap_or(NOBODY), own) };
        Some(Channel { from, to, tag: Some(tag as i32), context: communicator.into() })
    }

    fn end_request(&mut self, track: TrackId, handle: Handle, end: End) {
        self.run.requests.end(handle, track, self.time, end, self.builder);
    }

    /// The events that are one number, with no length before it.
    #[inline(never)]
    fn take_bare(&mut self, track: TrackId, kind: u8, request: u64) {
        match kind {
            16 => self.end_request(track, Handle::Request(request), End::Send),
            17 => self.run.requests.start(Handle::Request(request), self.time, Start::Receive),
            20 => {}
            21 => self.end_request(track, Handle::Request(request), End::Cancelled),
            _ => self.run.not_shown += 1,
        }
    }

    #[inline(never)]
    fn take_body(&mut self, track: TrackId, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let (time, local) = (self.time, self.local);
        match kind {
            10 => {
                let length = self.run.clock.nanos(local.corrected(body.u64()?).wrapping_sub(self.ticks) as i64);
                let details = self.builder.details([("Duration", Value::Duration(length))]);
                self.builder.instant(track, time, "Trace buffer flushed", details);
            }
            11 if body.u8()? == 2 => _ = self.silence.get_or_insert((time, "measurement was off")),
            11 => self.end_silence(track, time),
            14 | 15 => {
                let channel = self.channel(&mut body, true)?;
                let send = self.builder.send(track, time, channel, known(body.number()?));
                if kind == 15 {
                    self.run.requests.start(Handle::Request(body.number()?), time, Start::Send(send));
                }
            }
            18 => {
                let channel = self.channel(&mut body, false)?;
                self.builder.receive(track, time, channel, Receipt { bytes: known(body.number()?), posted: None });
            }
            19 => {
                let end = End::Receive { channel: self.channel(&mut body, false)?, bytes: known(body.number()?) };
                self.end_request(track, Handle::Request(body.number()?), end);
            }
            23 | 86 => self.take_collective(track, body, kind == 23)?,
            31 => self.run.metrics.sample(local.global(Id::Metric, body.id()?), body, track, time, self.builder),
            32..=34 => {
                let (parameter, value) = (local.global(Id::Parameter, body.id()?), body.number()?);
                let raw = match kind {
                    32 => Raw::String(local.global(Id::String, value as u32)),
                    33 => Raw::Signed(value as i64),
                    _ => Raw::Unsigned(value),
                };
                self.run.facts.add(self.depth, Fact::Parameter(parameter, raw));
            }
            66 | 67 => {
                let region = self.run.definitions.contexts.get(&local.global(Id::Context, body.id()?));
                let procedure = self.procedure(region.copied().unwrap_or(u32::MAX));
                self.cross(track, procedure, kind == 66);
            }
            68 => self.run.samples += 1,
            83 => self.take_program(body)?,
            84 => {
                let status = known(body.number()?).filter(|&status| status as i64 != i64::MIN);
                status.into_iter().for_each(|status| self.property("Exit status", (status as i64).to_string()));
            }
            89 => {
                // A plain probe may ask for any source, and consumes nothing.
                let mut fields = body;
                if let Some(message) = known((0..4).try_fold(0, |_, _| fields.number())?) {
                    let channel = self.channel(&mut body, false)?;
                    self.run.requests.start(Handle::Message(message), time, Start::Probe(channel));
                }
            }
            90 => self.end_request(
                track,
                Handle::Message(body.number()?),
                End::MatchedReceive { bytes: known(body.number()?) },
            ),
            91 => {
                let start = Start::MatchedReceive(body.number()?);
                self.run.requests.start(Handle::Request(body.number()?), time, start);
            }
            92 => self.end_request(
                track,
                Handle::Request(body.number()?),
                End::MatchedReceive { bytes: known(body.number()?) },
            ),
            22 | 85 => {}
            _ => self.run.not_shown += 1,
        }
        Some(())
    }

    /// A non-blocking collective ends inside a wait, which is not itself the collective call.
    fn take_collective(&mut self, track: TrackId, mut body: Fields<'_>, blocking: bool) -> Option<()> {
        let (_operation, communicator, own) =
            (body.u8()?, self.local.global(Id::Communicator, body.id()?), self.place.key.process);
        let root = Some(body.id()?)
            .filter(|&rank| rank != u32::MAX)
            .and_then(|rank| self.run.communicators.peer(communicator, own, rank));
        self.run
            .facts
            .add(self.depth, Fact::Collective { communicator, root, sent: body.number()?, received: body.number()? });
        if let Some(communicator) = self.run.communicators.shared(communicator, own, self.builder).filter(|_| blocking)
        {
            let collective = self.builder.collective(Collective { communicator, root });
            self.builder.open_note(track, None).into_iter().for_each(|note| note.collective = Some(collective));
        }
        Some(())
    }

    fn take_program(&mut self, mut body: Fields<'_>) -> Option<()> {
        const MOST_ARGUMENTS: u32 = 64;
        let (name, count) = (body.id()?, body.id()?);
        let words = std::iter::once(name).chain((0..count.min(MOST_ARGUMENTS)).map_while(|_| body.id()));
        let words = words.map(|word| self.run.definitions.string(self.local.global(Id::String, word)));
        let line: String = words.flat_map(|word| word.chars().chain([' '])).take(1024).collect();
        self.property("Command line", line.trim_end().into());
        Some(())
    }

    fn property(&mut self, name: &str, value: String) {
        const MOST: u8 = 2;
        if self.properties < MOST {
            self.properties += 1;
            self.builder.property(Some(self.place.key.process), name, value);
        }
    }
}

fn known(number: u64) -> Option<u64> {
    (number != u64::MAX).then_some(number)
}

impl Records for Location<'_, '_> {
    #[inline]
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        match (kind, self.track) {
            (TIMESTAMP, _) => return fields.u64().map(|ticks| self.stamp(ticks)),
            (ATTRIBUTES, _) => return fields.body().map(|body| self.run.facts.read_attributes(body, self.local)),
            (_, None) => return None,
            (ENTER | LEAVE, Some(track)) => {
                let procedure = self.local_procedure(fields.id()?);
                self.cross(track, procedure, kind == ENTER);
            }
            (16 | 17 | 20 | 21 | 24 | 28..=30, Some(track)) => {
                self.take_bare(track, kind, fields.number()?);
                self.builder.observe(track, self.time);
            }
            (_, Some(track)) => {
                self.take_body(track, kind, fields.body()?)?;
                self.builder.observe(track, self.time);
            }
        }
        self.run.facts.attributes.clear();
        Some(())
    }

    fn end_chunk(&mut self, file: &File, lost: bool) -> Result<()> {
        if let Some(track) = self.track.filter(|_| lost) {
            // The ends of the open calls may be among what was lost, so later calls must not nest in them.
            self.attach_details(track);
            self.builder.abandon(track, self.time);
            self.run.facts.finish_thread();
            self.depth = 0;
            self.silence.get_or_insert((self.time, LOST));
        }
        self.builder.check().map_err(|limit| file.error(limit))
    }
}
