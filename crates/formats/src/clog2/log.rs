//! One pass through a run's records.

use super::communicators::{Communicators, Index, Joining, WORLD, WORLD_ID};
use super::part::Part;
use super::preamble::Preamble;
use super::records::{Author, BARE_EVENT, CARGO_EVENT, COMMUNICATOR, Ending, MESSAGE, Record, TIME_SHIFT, scan};
use crate::damage::warn_of;
use crate::id_map::IdMap;
use crate::mpe::{Clock, Dictionary, MessageEnd, MessageEnds, State, side_of_event};
use crate::{File, Result};
use rankline_trace::{Builder, Collective, DetailsId, Nanos, Side, TimeRange, TrackId, TrackKey};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(super) struct Log {
    merged: bool,
    clock: Clock,
    communicators: Communicators,
    message_ends: MessageEnds,
    /// The ends of messages whose peer has not yet said who it is.
    waiting: FxHashMap<Peer, Vec<MessageEnd>>,
    in_file: InFile,
}

/// What holds only within the file that is being read.
#[derive(Default)]
struct InFile {
    members: FxHashMap<Author, Member>,
    /// By rank, the tracks of the usual authors, who are first threads in `MPI_COMM_WORLD`.
    usual_tracks: IdMap,
    /// The seconds that are added to each time.
    shift: f64,
    latest: Option<Nanos>,
    skipped: u64,
}

/// A thread, as a member of one communicator.
#[derive(Clone, Copy)]
struct Member {
    track: TrackId,
    process: u32,
    communicator: Index,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Peer {
    communicator: Index,
    rank: i32,
}

impl Log {
    pub fn new(preamble: &Preamble) -> Self {
        Self {
            merged: preamble.merged,
            clock: Clock::default(),
            communicators: Communicators::new(preamble.ranks),
            message_ends: MessageEnds::default(),
            waiting: FxHashMap::default(),
            in_file: InFile::default(),
        }
    }

    pub async fn read(&mut self, part: &Part<'_>, dictionary: &mut Dictionary, builder: &mut Builder) -> Result<()> {
        self.communicators.start_file();
        self.in_file = InFile::default();
        let take = |offset: u64, record: Record<'_>| {
            let understood = match record.kind {
                // A limit may have been passed only for want of a definition that is still to come, so the search for
                // definitions goes on.
                BARE_EVENT | CARGO_EVENT | MESSAGE | COMMUNICATOR if builder.check().is_err() => Some(()),
                BARE_EVENT | CARGO_EVENT => self.take_event(record, dictionary, builder),
                MESSAGE => self.take_message(record, builder),
                COMMUNICATOR => self.take_joining(record, builder),
                TIME_SHIFT => self.take_time_shift(record, builder),
                _ => record.define(part.position + offset, &mut dictionary.definitions),
            };
            self.in_file.skipped += u64::from(understood.is_none());
        };
        let ending = scan(part.file, &part.preamble, part.blocks.clone(), take).await?;
        self.finish_file(&ending, part.file, builder);
        Ok(())
    }

    /// `file` stands for the run in warnings.
    pub fn finish(self, file: &File, builder: &mut Builder) {
        let strangers = self.waiting.values().map(|ends| ends.len() as u64).sum();
        warn_of(strangers, "sends and receives whose peer is not in the log, left out", file, builder);
        self.message_ends.finish(file, builder);
        if !self.merged {
            let what =
                "the run left its logs unmerged, so its end is missing and the clocks of its ranks are not aligned";
            builder.warn(format!("{}: {what}", file.path()));
        }
        self.communicators.finish(builder);
        builder.about.origin.seconds = self.clock.origin();
    }

    fn finish_file(&self, ending: &Ending, file: &File, builder: &mut Builder) {
        let is_cut_between_blocks = self.merged && !ending.closed && ending.damage.is_empty();
        if let Some(offset) = ending.cut_at.or(is_cut_between_blocks.then_some(file.size())) {
            builder.warn(format!("{}: cut short at byte {offset}", file.path()));
        }
        ending.damage.warn("damaged blocks, whose rest is lost", "at byte", file, builder);
        warn_of(self.in_file.skipped, "records with an impossible time or an unknown rank, skipped", file, builder);
        if let Some(latest) = self.in_file.latest.filter(|_| !ending.closed && !self.merged) {
            let tracks: BTreeSet<TrackId> = self.in_file.members.values().map(|member| member.track).collect();
            for track in tracks {
                builder.gap(track, TimeRange::new(latest, Nanos::MAX), "its log ends here");
                builder.cut_short(track);
            }
        }
    }

    #[inline]
    fn take_event(&mut self, mut record: Record<'_>, dictionary: &mut Dictionary, builder: &mut Builder) -> Option<()> {
        let time = self.time(&record)?;
        let member = self.member(record.author, builder)?;
        let event = record.body.i32()?;
        let _padding = record.body.u32()?;
        let meaning = dictionary.meaning(event, builder);
        let template = meaning.template.as_ref().filter(|_| record.kind == CARGO_EVENT);
        let details = template.and_then(|template| template.details(record.body.rest, &[], builder));
        if let Some(state) = meaning.ends(member.track, builder) {
            // The values of the end replace those of the start.
            if details.is_some()
                && let Some(note) = builder.open_note(member.track, Some(state.procedure))
            {
                note.details = details;
            }
            builder.leave(member.track, state.procedure, time);
        }
        if let Some(state) = meaning.starts {
            builder.enter(member.track, state.procedure, time);
            if state.cancels {
                self.message_ends.cancel(member.process, time);
            }
            if details.is_some() || state.role.is_collective() {
                self.describe_call(state, member, details, builder);
            }
        }
        if let Some(name) = &meaning.instant {
            builder.instant(member.track, time, name, details);
        }
        Some(())
    }

    /// Gives the call that has just been entered its details and, if it is a collective, its communicator.
    fn describe_call(&mut self, state: State, member: Member, details: Option<DetailsId>, builder: &mut Builder) {
        let collective = state.role.is_collective().then(|| {
            // MPE does not log the root.
            builder.collective(Collective { communicator: self.communicators.list(member.communicator), root: None })
        });
        if let Some(note) = builder.open_note(member.track, Some(state.procedure)) {
            note.details = details;
            note.collective = collective;
        }
    }

    #[inline(never)]
    fn take_message(&mut self, mut record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let side = side_of_event(record.body.i32()?);
        let peer_id = record.body.i32()?;
        let peer_rank = record.body.i32()?;
        let tag = Some(record.body.i32()?);
        let bytes = record.body.i32()?.try_into().ok();
        // A negative rank is the null process.
        if peer_rank < 0 {
            return Some(());
        }
        let side = side?;
        let groups = self.communicators.groups(record.author.communicator, peer_id)?;
        let context = match side {
            Side::Send => context(groups.own, groups.peer),
            Side::Receive => context(groups.peer, groups.own),
        };
        let time = self.time(&record)?;
        let Member { track, process, .. } = self.member(record.author, builder)?;
        let end = MessageEnd { side, track, process, time, tag, bytes, context };
        match self.communicators.world_rank(groups.peer, peer_rank) {
            Some(peer) => self.message_ends.add(end, peer, builder),
            None => self.waiting.entry(Peer { communicator: groups.peer, rank: peer_rank }).or_default().push(end),
        }
        Some(())
    }

    #[inline(never)]
    fn take_joining(&mut self, record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let joining = Joining::parse(record.body)?;
        let joined = self.communicators.join(&joining, record.author, self.merged);
        let Some((communicator, process)) = joined.zip(joining.world_rank) else { return Some(()) };
        for end in self.waiting.remove(&Peer { communicator, rank: joining.rank }).unwrap_or_default() {
            self.message_ends.add(end, process, builder);
        }
        if let Some(host) = joining.host() {
            builder.name_node(process, &host);
            builder.property(Some(process), "Host", host);
        }
        Some(())
    }

    #[inline(never)]
    fn take_time_shift(&mut self, mut record: Record<'_>, builder: &mut Builder) -> Option<()> {
        let seconds = record.body.f64().filter(|seconds| seconds.is_finite())?;
        if !self.merged {
            self.in_file.shift = seconds;
        } else if seconds != 0.0
            && record.author.communicator == WORLD_ID
            && let Some(process) = self.communicators.world_rank(WORLD, record.author.rank)
        {
            // Merging has applied the shift, and stores it negated.
            builder.property(Some(process), "Clock moved by MPE", format!("{:+.9} s", -seconds));
        }
        Some(())
    }

    #[inline(always)]
    fn time(&mut self, record: &Record<'_>) -> Option<Nanos> {
        let time = self.clock.nanos(record.seconds + self.in_file.shift)?;
        self.in_file.latest = self.in_file.latest.max(Some(time));
        Some(time)
    }

    #[inline(always)]
    fn member(&mut self, author: Author, builder: &mut Builder) -> Option<Member> {
        let process = author.rank as u32;
        match self.in_file.usual_tracks.get(process).filter(|_| is_usual(author)) {
            Some(track) => Some(Member { track: TrackId(track), process, communicator: WORLD }),
            None => self.other_member(author, builder),
        }
    }

    #[inline(never)]
    fn other_member(&mut self, author: Author, builder: &mut Builder) -> Option<Member> {
        if let Some(&member) = self.in_file.members.get(&author) {
            return Some(member);
        }
        let communicator = self.communicators.index(author.communicator)?;
        let process = self.communicators.world_rank(communicator, author.rank)?;
        let track = builder.track(TrackKey::new(process, author.thread.try_into().ok()?));
        let member = Member { track, process, communicator };
        self.in_file.members.insert(author, member);
        if is_usual(author) {
            self.in_file.usual_tracks.insert(process, track.0);
        }
        Some(member)
    }
}

fn is_usual(author: Author) -> bool {
    author.communicator == WORLD_ID && author.thread == 0
}

/// One number for the sender's group and the receiver's.
fn context(sender: Index, receiver: Index) -> u64 {
    u64::from(sender) << Index::BITS | u64::from(receiver)
}
