//! All messages of a trace, and finding those in a range of time.

use super::ends::{EndPlace, Ends, NumberedEnds};
use super::matching::{self, UnrecordedReceives};
use super::message::{Message, MessageEnd, Side};
use crate::{MessageId, Nanos, TimeRange, TrackId, cores};
use std::ops::Range;

const SENDS_IN_BATCH: usize = 128;

/// Sums up [`SENDS_IN_BATCH`] consecutive sends of one track.
#[derive(Clone, Copy, Debug)]
struct Batch {
    /// It encloses the flights of the sends that are matched.
    flights: TimeRange,
    /// The least and the greatest time from a send to its receive. Both take in 0.
    delays: TimeRange,
    matched: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    matched: u64,
    backward: u64,
    bytes: Option<u64>,
}

impl Sums {
    fn add_bytes(&mut self, bytes: Option<u64>) {
        if let Some(bytes) = bytes {
            self.bytes = Some(bytes.saturating_add(self.bytes.unwrap_or(0)));
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Messages {
    sends: NumberedEnds,
    receives: NumberedEnds,
    /// For each track, its batches.
    batches: Vec<Vec<Batch>>,
    sums: Sums,
}

impl Messages {
    pub fn count(&self) -> u64 {
        self.sums.matched
    }

    /// The sum of the sizes that are known; `None` if there are messages and none has one.
    pub fn bytes(&self) -> Option<u64> {
        self.sums.bytes.or((self.count() == 0).then_some(0))
    }

    /// How many arrive before they leave.
    pub fn backward(&self) -> u64 {
        self.sums.backward
    }

    pub fn unmatched(&self, side: Side) -> u64 {
        self.side(side).count() as u64 - self.count()
    }

    pub fn get(&self, id: MessageId) -> Option<Message> {
        if self.sends.tracks.is_empty() {
            return None;
        }
        self.of_send(self.sends.locate(id.0))
    }

    /// A track's sends or receives at times within a range, in time order.
    pub fn ends(
        &self,
        track: TrackId,
        side: Side,
        range: TimeRange,
    ) -> impl DoubleEndedIterator<Item = MessageEnd> + ExactSizeIterator {
        let ends = &self.side(side).tracks[track.index()];
        let first_number = self.side(side).number(EndPlace::new(track.index(), 0));
        ends.within(range).map(move |index| {
            let send_number = |partner| if side == Side::Send { first_number + index as u32 } else { partner };
            MessageEnd {
                time: ends.time(index),
                message: ends.partner(index).map(send_number).map(MessageId),
                channel: ends.channel(index),
                bytes: ends.bytes(index),
            }
        })
    }

    /// The messages from a track whose [flight](Message::flight) touches a range, by time of sending.
    pub fn sent_by(&self, track: TrackId, range: TimeRange) -> impl Iterator<Item = (MessageId, Message)> {
        self.sample(track, range, 1)
    }

    /// About one in `stride` of [`sent_by`](Self::sent_by), at a cost by the number given. The choice does not
    /// depend on the range, favours no rhythm of the program, and for a power of two includes that of the next.
    pub fn sample(&self, track: TrackId, range: TimeRange, stride: u32) -> impl Iterator<Item = (MessageId, Message)> {
        let track = track.index();
        let first_number = self.sends.number(EndPlace::new(track, 0));
        let halvings = stride.max(1).ilog2();
        let batches = self.batches[track].iter().enumerate();
        let touched = batches.filter(move |(_, batch)| range.touches(batch.flights));
        let near = touched.map(move |(batch, _)| self.indices_near(track, batch, range));
        let numbers = near.filter(|indices| !indices.is_empty()).flat_map(move |indices| {
            chosen_among(first_number + indices.start as u32..first_number + indices.end as u32, halvings)
        });
        numbers.filter_map(move |number| {
            let message = self.of_send(EndPlace::new(track, (number - first_number) as usize))?;
            range.touches(message.flight()).then_some((MessageId(number), message))
        })
    }

    /// How many [`sent_by`](Self::sent_by) would give, without visiting most of them.
    pub fn count_sent_by(&self, track: TrackId, range: TimeRange) -> u64 {
        let sends = &self.sends.tracks[track.index()];
        let touches = |&index: &usize| {
            if range.contains(sends.time(index)) {
                return sends.partner(index).is_some();
            }
            self.of_send(EndPlace::new(track.index(), index)).is_some_and(|message| range.touches(message.flight()))
        };
        let mut count = 0;
        for (number, batch) in self.batches[track.index()].iter().enumerate() {
            if !range.touches(batch.flights) {
                continue;
            }
            count += if range.encloses(batch.flights) {
                u64::from(batch.matched)
            } else {
                self.indices_near(track.index(), number, range).filter(touches).count() as u64
            };
        }
        count
    }

    /// Takes each track's sends and receives. The result still needs a [`shift`](Self::shift), which sums it up.
    pub(crate) fn new(sends: Vec<Ends>, receives: Vec<Ends>, file_pairs: u32, unrecorded: &UnrecordedReceives) -> Self {
        let sends = NumberedEnds::new(sends);
        let receives = NumberedEnds::new(receives);
        matching::pair(&sends, &receives, file_pairs, unrecorded);
        Self { sends, receives, ..Self::default() }
    }

    /// A copy in which `corrected` has changed each time. It is given the index of the track and the time.
    pub(crate) fn retimed(&self, corrected: impl Fn(usize, Nanos) -> Nanos + Sync) -> Self {
        let mut copy = self.clone();
        copy.retime(corrected);
        copy
    }

    pub(crate) fn shift(&mut self, by: Nanos) {
        self.retime(|_, time| time + by);
    }

    /// Moves each track's ends in time, and works out again all that depends on times.
    fn retime(&mut self, corrected: impl Fn(usize, Nanos) -> Nanos + Sync) {
        for side in [&mut self.sends, &mut self.receives] {
            cores::map(side.tracks.iter_mut().enumerate(), |(track, ends)| ends.retime(|time| corrected(track, time)));
        }
        let by_track = cores::map(self.sends.tracks.iter().enumerate(), |(track, sends)| {
            let mut sums = Sums::default();
            let numbers = 0..sends.len().div_ceil(SENDS_IN_BATCH);
            (numbers.map(|number| self.sum_up(track, number, &mut sums)).collect(), sums)
        });
        self.batches.clear();
        self.sums = Sums::default();
        for (batches, sums) in by_track {
            self.batches.push(batches);
            self.sums.matched += sums.matched;
            self.sums.backward += sums.backward;
            self.sums.add_bytes(sums.bytes);
        }
    }

    fn sum_up(&self, track: usize, number: usize, sums: &mut Sums) -> Batch {
        let mut batch = Batch { flights: TimeRange::NOTHING, delays: TimeRange::default(), matched: 0 };
        for message in self.in_batch(track, number) {
            batch.flights = batch.flights.union(message.flight());
            batch.delays.include(message.received - message.sent);
            batch.matched += 1;
            sums.backward += u64::from(message.received < message.sent);
            sums.add_bytes(message.bytes);
        }
        sums.matched += u64::from(batch.matched);
        batch
    }

    fn side(&self, side: Side) -> &NumberedEnds {
        match side {
            Side::Send => &self.sends,
            Side::Receive => &self.receives,
        }
    }

    #[inline]
    fn of_send(&self, send: EndPlace) -> Option<Message> {
        let sends = self.sends.at(send);
        let receive = self.receives.locate(sends.partner(send.index())?);
        let receives = self.receives.at(receive);
        Some(Message {
            from: TrackId(send.track() as u32),
            to: TrackId(receive.track() as u32),
            sent: sends.time(send.index()),
            received: receives.time(receive.index()),
            tag: sends.tag(send.index()),
            bytes: sends.bytes(send.index()).or_else(|| receives.bytes(receive.index())),
            posted: receives.request_time(receive.index()),
            send_completed: sends.request_time(send.index()),
        })
    }

    fn indices_in(&self, track: usize, batch: usize) -> Range<usize> {
        batch * SENDS_IN_BATCH..((batch + 1) * SENDS_IN_BATCH).min(self.sends.tracks[track].len())
    }

    /// The sends of a batch that are near enough to a range for their flights to touch it.
    fn indices_near(&self, track: usize, batch: usize, range: TimeRange) -> Range<usize> {
        let Batch { flights, delays, .. } = self.batches[track][batch];
        let all = self.indices_in(track, batch);
        if range.encloses(flights) {
            return all;
        }
        let times = TimeRange::new(range.start.saturating_sub(delays.end), range.end.saturating_sub(delays.start));
        let near = self.sends.tracks[track].within(times);
        all.start.max(near.start)..all.end.min(near.end)
    }

    fn in_batch(&self, track: usize, batch: usize) -> impl Iterator<Item = Message> {
        self.indices_in(track, batch).filter_map(move |index| self.of_send(EndPlace::new(track, index)))
    }
}

/// All numbers fall into groups of 2^`halvings`, and one of each group is chosen. This gives those within a range,
/// which must not be empty.
fn chosen_among(numbers: Range<u32>, halvings: u32) -> impl Iterator<Item = u32> {
    let groups = numbers.start >> halvings..=(numbers.end - 1) >> halvings;
    groups.map(move |group| chosen_from(group, halvings)).filter(move |number| numbers.contains(number))
}

/// Halves a group again and again, and keeps the half that a hash picks, so that the choice is always the same.
fn chosen_from(mut group: u32, halvings: u32) -> u32 {
    for level in (0..halvings).rev() {
        let mixed = (group ^ (level << 27)).wrapping_mul(0x9e37_79b9);
        let half = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 31;
        group = (group << 1) | half;
    }
    group
}
