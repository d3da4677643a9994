//! One pass through a run's records, from events to the builder.

use super::communicators::{Communicators, Index, Joining, WORLD};
use super::preamble::Preamble;
use super::records::{BARE_EVENT, CARGO_EVENT, COMMUNICATOR, Ending, MESSAGE, Record, TIME_SHIFT, scan};
use crate::damage::warn_of;
use crate::id_map::IdMap;
use crate::mpe::{Clock, Dictionary, RECEIVE, SEND};
use crate::{File, Result};
use rankline_trace::{Builder, Channel, Collective, Nanos, Receipt, TimeRange, TrackId, TrackKey};
use rustc_hash::FxHashMap;

pub(super) struct Log {
    merged: bool,
    clock: Clock,
    communicators: Communicators,
    /// Ends of messages whose peer has not yet said who it is, by the peer's communicator and rank.
    waiting: FxHashMap<(Index, i32), Vec<MessageEnd>>,
    /// These are of the file being read.
    lines: FxHashMap<(i32, i32, i32), Line>,
    /// By rank, the tracks of the usual lines: first threads, in the world.
    usual_lines: IdMap,
    shift: f64,
    latest: Nanos,
    skipped: u64,
}

/// A thread as the member of one communicator.
#[derive(Clone, Copy)]
struct Line {
    track: TrackId,
    process: u32,
    communicator: Index,
}

struct MessageEnd {
    line: Line,
    time: Nanos,
    is_send: bool,
    tag: i32,
    bytes: Option<u64>,
    /// The sender's communicator and the receiver's.
    context: u64,
}

impl Log {
    pub fn new(preamble: &Preamble) -> Self {
        let (clock, waiting, lines, usual_lines) = Default::default();
        let communicators = Communicators::new(preamble.ranks);
        Self {
            merged: preamble.merged,
            clock,
            communicators,
            waiting,
            lines,
            usual_lines,
            shift: 0.0,
            latest: 0,
            skipped: 0,
        }
    }

    pub async fn read(
        &mut self,
        file: &File,
        preamble: &Preamble,
        place: u64,
        dictionary: &mut Dictionary,
        builder: &mut Builder,
    ) -> Result<()> {
        self.communicators.start_file();
        (self.lines, self.usual_lines) = Default::default();
        (self.shift, self.latest, self.skipped) = (0.0, Nanos::MIN, 0);
        let ending = scan(file, preamble, preamble.blocks(file), |offset, record| {
            let taken = match record.kind {
                // A limit may have been passed only for want of a definition that is still to come.
                BARE_EVENT | CARGO_EVENT | MESSAGE | COMMUNICATOR if builder.check().is_err() => Some(()),
                BARE_EVENT | CARGO_EVENT => self.event(record, dictionary, builder),
                MESSAGE => self.message(record, builder),
                COMMUNICATOR => self.communicator(record, builder),
                TIME_SHIFT => self.time_shift(record, builder),
                _ => record.define(place + offset, dictionary).or(Some(())),
            };
            self.skipped += u64::from(taken.is_none());
        });
        let Ending { closed, cut_at, damage } = ending.await?;
        if let Some(offset) = cut_at.or((self.merged && !closed && damage.is_empty()).then_some(file.size())) {
            builder.warn(format!("{}: cut short at byte {offset}", file.path()));
        }
        damage.warn("damaged blocks, whose rest is lost", "at byte", file, builder);
        warn_of(self.skipped, "records with an impossible time or an unknown rank, skipped", file, builder);
        if !closed && !self.merged {
            let mut tracks: Vec<TrackId> = self.lines.values().map(|line| line.track).collect();
            tracks.sort();
            tracks.dedup();
            let rest = TimeRange::new(self.latest, Nanos::MAX);
            tracks.into_iter().for_each(|track| builder.gap(track, rest, "its log ends here"));
        }
        Ok(())
    }

    pub fn finish(self, file: &File, builder: &mut Builder) {
        let strangers = self.waiting.values().map(|ends| ends.len() as u64).sum();
        warn_of(strangers, "sends and receives whose peer is not in the log, left out", file, builder);
        if !self.merged {
            let what =
                "the run left its logs unmerged, so its end is missing and the clocks of its ranks are not aligned";
            builder.warn(format!("{}: {what}", file.path()));
        }
        self.communicators.finish(builder);
        builder.about.origin.seconds = self.clock.origin();
    }

    #[inline]
    fn event(&mut self, mut record: Record<'_>, dictionary: &mut Dictionary, builder: &mut Builder) -> Option<()> {
        let (time, line) = (self.time(&record)?, self.line(&record, builder)?);
        let (event, _padding) = (record.body.i32()?, record.body.u32()?);
        let (meaning, track) = (dictionary.meaning(event, builder), line.track);
        let template = meaning.template.as_ref().filter(|_| record.kind == CARGO_EVENT);
        let details = template.and_then(|template| template.details(record.body.rest, &[], builder));
        if let Some(state) = meaning.ends {
            if details.is_some() {
                builder.open_note(track, Some(state.procedure)).into_iter().for_each(|note| note.details = details);
            }
            builder.leave(track, state.procedure, time);
        }
        if let Some(state) = meaning.starts {
            builder.enter(track, state.procedure, time);
            // MPE does not log the root.
            let communicator = state.role.is_collective().then(|| self.communicators.list(line.communicator));
            let collective =
                communicator.map(|communicator| builder.collective(Collective { communicator, root: None }));
            if details.is_some() || collective.is_some() {
                let note = builder.open_note(track, None)?;
                (note.details, note.collective) = (details, collective);
            }
        }
        if let Some(name) = &meaning.instant {
            builder.instant(track, time, name, details);
        }
        Some(())
    }

    #[inline(never)]
    fn message(&mut self, mut record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let body = &mut record.body;
        let (kind, peer_id, peer_rank, tag, bytes) = (body.i32()?, body.i32()?, body.i32()?, body.i32()?, body.i32()?);
        // The null process.
        if peer_rank < 0 {
            return Some(());
        }
        let is_send = [SEND, RECEIVE].contains(&kind).then_some(kind == SEND)?;
        let (own, peer) = self.communicators.sides(record.communicator, peer_id)?;
        let (from, to) = if is_send { (own, peer) } else { (peer, own) };
        let (time, line) = (self.time(&record)?, self.line(&record, builder)?);
        let context = u64::from(from) << 32 | u64::from(to);
        let end = MessageEnd { line, time, is_send, tag, bytes: bytes.try_into().ok(), context };
        match self.communicators.world_rank(peer, peer_rank) {
            Some(process) => end.add(process, builder),
            None => self.waiting.entry((peer, peer_rank)).or_default().push(end),
        }
        Some(())
    }

    #[inline(never)]
    fn communicator(&mut self, record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let joining = Joining::parse(record.body)?;
        if let Some((index, process)) = self.communicators.join(&joining, self.merged).zip(joining.world_rank()) {
            self.waiting.remove(&(index, joining.rank)).into_iter().flatten().for_each(|end| end.add(process, builder));
            joining.host().into_iter().for_each(|host| builder.property(Some(process), "Host", host));
        }
        Some(())
    }

    /// Merging applies a shift, and stores it negated.
    #[inline(never)]
    fn time_shift(&mut self, mut record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let seconds = record.body.f64().filter(|seconds| seconds.is_finite())?;
        if !self.merged {
            self.shift = seconds;
        } else if let Some(process) =
            self.communicators.world_rank(0, record.rank).filter(|_| record.communicator == 0 && seconds != 0.0)
        {
            builder.property(Some(process), "Clock moved by MPE", format!("{:+.9} s", -seconds));
        }
        Some(())
    }

    #[inline(always)]
    fn time(&mut self, record: &Record<'_>) -> Option<Nanos> {
        let time = self.clock.nanos(record.seconds + self.shift)?;
        self.latest = self.latest.max(time);
        Some(time)
    }

    #[inline(always)]
    fn line(&mut self, record: &Record<'_>, builder: &mut Builder) -> Option<Line> {
        match self.usual_lines.get(record.rank as u32).filter(|_| (record.communicator, record.thread) == (0, 0)) {
            Some(track) => Some(Line { track: TrackId(track), process: record.rank as u32, communicator: WORLD }),
            None => self.other_line(record.line(), builder),
        }
    }

    #[inline(never)]
    fn other_line(&mut self, key @ (id, rank, thread): (i32, i32, i32), builder: &mut Builder) -> Option<Line> {
        if let Some(&line) = self.lines.get(&key) {
            return Some(line);
        }
        let communicator = self.communicators.index(id)?;
        let process = self.communicators.world_rank(communicator, rank)?;
        let line =
            Line { track: builder.track(TrackKey::new(process, thread.try_into().ok()?)), process, communicator };
        self.lines.insert(key, line);
        if (id, thread) == (0, 0) {
            self.usual_lines.insert(process, line.track.0);
        }
        Some(line)
    }
}

impl MessageEnd {
    fn add(self, peer: u32, builder: &mut Builder) {
        let Self { line: Line { track, process, .. }, time, is_send, tag, bytes, context } = self;
        if is_send {
            builder.send(track, time, Channel { from: process, to: peer, tag: Some(tag), context }, bytes);
        } else {
            let channel = Channel { from: peer, to: process, tag: Some(tag), context };
            builder.receive(track, time, channel, Receipt { bytes, posted: None });
        }
    }
}
