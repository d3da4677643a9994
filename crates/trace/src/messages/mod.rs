//! Point-to-point messages, kept as their two ends.
//!
//! Each track lists its sends and its receives in time order, 16 bytes an end. An end holds the number of its partner
//! among all ends of the other side, and points to an envelope for what many messages have in common.

mod matching;

pub(crate) use matching::{Matcher, Unsorted};

use crate::{MessageId, Nanos, TimeRange, TrackId};
use std::ops::Range;

/// The n-th send of a channel matches its n-th receive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Channel {
    /// Processes, as in [`TrackKey`](crate::TrackKey).
    pub from: u32,
    pub to: u32,
    pub tag: Option<i32>,
    /// Whatever else must agree: a communicator, a sequence number.
    pub context: u64,
}

/// What a receive may know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Receipt {
    /// Used only if the send has no size.
    pub bytes: Option<u64>,
    /// When a non-blocking receive was posted. Receives match in this order.
    pub posted: Option<Nanos>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message {
    pub from: TrackId,
    pub to: TrackId,
    pub sent: Nanos,
    /// Before `sent` where the clocks disagree.
    pub received: Nanos,
    pub tag: Option<i32>,
    pub bytes: Option<u64>,
    /// When a non-blocking receive was posted.
    pub posted: Option<Nanos>,
    /// A time within the call that completed a non-blocking send.
    pub send_completed: Option<Nanos>,
}

impl Message {
    /// From the earlier of its two times to the later.
    pub fn flight(&self) -> TimeRange {
        TimeRange::between(self.sent, self.received)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Send,
    Receive,
}

/// A send or a receive, matched or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MessageEnd {
    pub time: Nanos,
    pub message: Option<MessageId>,
    pub channel: Channel,
    pub bytes: Option<u64>,
}

const NO_PARTNER: u32 = u32::MAX;
const NO_TIME: Nanos = Nanos::MIN;
const SENDS_IN_RUN: usize = 128;

#[derive(Clone, Copy, Debug)]
struct End {
    time: Nanos,
    envelope: u32,
    partner: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Envelope {
    channel: Channel,
    bytes: Option<u64>,
    /// The file pairs these ends itself.
    paired: bool,
}

/// One side's ends on one track.
#[derive(Clone, Debug, Default)]
struct Ends {
    ends: Vec<End>,
    /// Beside each end, when the receive was posted or the send completed. Shorter where the rest have none.
    request_times: Vec<Nanos>,
}

impl Ends {
    fn request_time(&self, index: usize) -> Option<Nanos> {
        self.request_times.get(index).copied().filter(|&time| time != NO_TIME)
    }

    fn within(&self, range: TimeRange) -> Range<usize> {
        let from = self.ends.partition_point(|end| end.time < range.start);
        from..self.ends.partition_point(|end| end.time <= range.end).max(from)
    }
}

/// One side's ends on all tracks, numbered through.
#[derive(Clone, Debug, Default)]
struct Numbered {
    tracks: Vec<Ends>,
    firsts: Vec<u32>,
}

impl Numbered {
    /// The track and the place on it.
    fn locate(&self, number: u32) -> (usize, usize) {
        let track = self.firsts.partition_point(|&first| first <= number) - 1;
        (track, (number - self.firsts[track]) as usize)
    }

    fn count(&self) -> usize {
        self.tracks.iter().map(|track| track.ends.len()).sum()
    }
}

/// Sums up [`SENDS_IN_RUN`] sends of one track.
#[derive(Clone, Copy, Debug)]
struct Run {
    flights: TimeRange,
    matched: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Messages {
    sends: Numbered,
    receives: Numbered,
    envelopes: Vec<Envelope>,
    runs: Vec<Vec<Run>>,
    matched: u64,
    backward: u64,
    bytes: Option<u64>,
}

impl Messages {
    pub fn count(&self) -> u64 {
        self.matched
    }

    /// The sum of the sizes that are known; `None` if there are messages and none has one.
    pub fn bytes(&self) -> Option<u64> {
        self.bytes.or((self.matched == 0).then_some(0))
    }

    /// How many arrive before they leave.
    pub fn backward(&self) -> u64 {
        self.backward
    }

    pub fn unmatched(&self, side: Side) -> u64 {
        self.side(side).count() as u64 - self.matched
    }

    pub fn get(&self, id: MessageId) -> Option<Message> {
        let (track, index) = (!self.runs.is_empty()).then(|| self.sends.locate(id.0))?;
        self.of_send(track, index)
    }

    /// A track's sends or receives at times within a range, in time order.
    pub fn ends(
        &self,
        track: TrackId,
        side: Side,
        range: TimeRange,
    ) -> impl DoubleEndedIterator<Item = MessageEnd> + ExactSizeIterator {
        let (ends, first) = (&self.side(side).tracks[track.index()], self.side(side).firsts[track.index()]);
        ends.within(range).map(move |index| {
            let End { time, envelope, partner } = ends.ends[index];
            let Envelope { channel, bytes, .. } = self.envelopes[envelope as usize];
            let send = if side == Side::Send { first + index as u32 } else { partner };
            MessageEnd { time, message: (partner != NO_PARTNER).then_some(MessageId(send)), channel, bytes }
        })
    }

    /// The messages from a track whose [flight](Message::flight) touches a range, by time of sending.
    pub fn sent_by(&self, track: TrackId, range: TimeRange) -> impl Iterator<Item = (MessageId, Message)> {
        self.sample(track, range, 1)
    }

    /// About one in `stride` of [`sent_by`](Self::sent_by), at a cost by the number given. The choice does not
    /// depend on the range, favours no rhythm of the program, and for a power of two includes that of the next.
    pub fn sample(&self, track: TrackId, range: TimeRange, stride: u32) -> impl Iterator<Item = (MessageId, Message)> {
        let (track, first) = (track.index(), self.sends.firsts[track.index()]);
        let levels = stride.max(1).ilog2();
        let touched = self.runs[track].iter().enumerate().filter(move |(_, run)| range.touches(run.flights));
        touched.flat_map(move |(run, _)| {
            let sends = run * SENDS_IN_RUN..((run + 1) * SENDS_IN_RUN).min(self.sends.tracks[track].ends.len());
            let (low, high) = (first + sends.start as u32, first + sends.end as u32);
            (low >> levels..=(high - 1) >> levels)
                .map(move |group| chosen_from(group, levels))
                .filter(move |number| (low..high).contains(number))
                .filter_map(move |number| Some((MessageId(number), self.of_send(track, (number - first) as usize)?)))
                .filter(move |(_, message)| range.touches(message.flight()))
        })
    }

    /// How many [`sent_by`](Self::sent_by) would give, without visiting most of them.
    pub fn count_sent_by(&self, track: TrackId, range: TimeRange) -> u64 {
        let count_in = |(number, run): (usize, &Run)| match run.flights {
            flights if !range.touches(flights) => 0,
            flights if range.encloses(flights) => run.matched.into(),
            _ => self.of_run(track.index(), number).filter(|message| range.touches(message.flight())).count() as u64,
        };
        self.runs[track.index()].iter().enumerate().map(count_in).sum()
    }

    fn side(&self, side: Side) -> &Numbered {
        match side {
            Side::Send => &self.sends,
            Side::Receive => &self.receives,
        }
    }

    #[inline]
    fn of_send(&self, from: usize, index: usize) -> Option<Message> {
        let sends = &self.sends.tracks[from];
        let send = sends.ends.get(index).filter(|send| send.partner != NO_PARTNER)?;
        let (to, place) = self.receives.locate(send.partner);
        let receives = &self.receives.tracks[to];
        let (envelope, receive) = (&self.envelopes[send.envelope as usize], receives.ends[place]);
        Some(Message {
            from: TrackId(from as u32),
            to: TrackId(to as u32),
            sent: send.time,
            received: receive.time,
            tag: envelope.channel.tag,
            bytes: envelope.bytes.or(self.envelopes[receive.envelope as usize].bytes),
            posted: receives.request_time(place),
            send_completed: sends.request_time(index),
        })
    }

    fn of_run(&self, track: usize, run: usize) -> impl Iterator<Item = Message> {
        (run * SENDS_IN_RUN..(run + 1) * SENDS_IN_RUN).filter_map(move |index| self.of_send(track, index))
    }

    /// A copy in which `corrected` has changed each time. It is given the index of the track and the time.
    pub(crate) fn retimed(&self, corrected: impl Fn(usize, Nanos) -> Nanos) -> Self {
        let mut copy = self.clone();
        copy.retime(corrected);
        copy
    }

    pub(crate) fn shift(&mut self, by_track: &[Nanos]) {
        self.retime(|track, time| time + by_track[track]);
    }

    /// Moves each track's ends in time, and works out again all that depends on times.
    fn retime(&mut self, corrected: impl Fn(usize, Nanos) -> Nanos) {
        for side in [&mut self.sends, &mut self.receives] {
            for (index, track) in side.tracks.iter_mut().enumerate() {
                let end_times = track.ends.iter_mut().map(|end| &mut end.time);
                let request_times = track.request_times.iter_mut().filter(|time| **time != NO_TIME);
                for time in end_times.chain(request_times) {
                    *time = corrected(index, *time);
                }
            }
        }
        let (mut matched, mut backward, mut bytes) = (0, 0, None);
        let mut sum_up = |track: usize, number: usize| {
            let mut run = Run { flights: TimeRange::NOTHING, matched: 0 };
            for message in self.of_run(track, number) {
                run = Run { flights: run.flights.union(message.flight()), matched: run.matched + 1 };
                backward += u64::from(message.received < message.sent);
                bytes = message.bytes.map(|size| size.saturating_add(bytes.unwrap_or(0))).or(bytes);
            }
            matched += u64::from(run.matched);
            run
        };
        let runs_of = |(track, sends): (usize, &Ends)| {
            (0..sends.ends.len().div_ceil(SENDS_IN_RUN)).map(|run| sum_up(track, run)).collect()
        };
        self.runs = self.sends.tracks.iter().enumerate().map(runs_of).collect();
        (self.matched, self.backward, self.bytes) = (matched, backward, bytes);
    }
}

/// One number out of the `group`-th run of 2^`levels`, found by halving it at random but always alike.
fn chosen_from(group: u32, levels: u32) -> u32 {
    (0..levels).rev().fold(group, |group, level| {
        let mixed = (group ^ level << 27).wrapping_mul(0x9e37_79b9);
        group << 1 | (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b) >> 31
    })
}
