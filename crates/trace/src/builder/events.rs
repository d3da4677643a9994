//! How a decoder gives messages, and the other events that are not calls.

use super::draft::{Builder, label};
use crate::limits::{self, Exceeded};
use crate::messages::Surpluses;
use crate::{
    Channel, CounterId, DetailsId, Gap, Instant, Message, Nanos, Receipt, SyncEvent, SyncRecord, TimeRange, TrackId,
};
use rustc_hash::FxHashMap;

/// Names a send for [`Builder::complete_send`] and [`Builder::cancel_send`].
#[derive(Clone, Copy, Debug)]
pub struct SendId {
    track: TrackId,
    index: usize,
}

impl Builder {
    pub fn send(&mut self, track: TrackId, time: Nanos, channel: Channel, bytes: Option<u64>) -> SendId {
        self.add_send(track, time, channel, bytes, None)
    }

    /// Gives a time within the call that completed a non-blocking send.
    pub fn complete_send(&mut self, send: SendId, time: Nanos) {
        let time = self.observe(send.track, time);
        self.tracks[send.track.index()].sends.set_request_time(send.index, time);
    }

    /// Withdraws a send. It matches no receive, and does not count as unmatched.
    #[inline]
    pub fn cancel_send(&mut self, send: SendId) {
        self.tracks[send.track.index()].sends.cancel(send.index);
    }

    /// For a file that does not say which sends were cancelled, once all its ends are given. `first_cancels` has, by
    /// process, when it first cancelled a request. Returns how many receives will stay unmatched for that reason.
    pub fn allow_for_cancelled_sends(&mut self, first_cancels: &FxHashMap<u32, Nanos>) -> u64 {
        if first_cancels.is_empty() {
            return 0;
        }
        let mut surpluses = Surpluses::new(first_cancels);
        for track in &self.tracks {
            surpluses.count(&track.sends, &track.receives);
        }
        self.tracks.iter_mut().map(|track| surpluses.set_apart(&mut track.receives)).sum()
    }

    pub fn receive(&mut self, track: TrackId, time: Nanos, channel: Channel, receipt: Receipt) {
        self.add_receive(track, time, channel, receipt, None);
    }

    /// Adds a message whose two ends the file or the decoder has already paired.
    pub fn message(&mut self, message: Message) {
        let Message { from, to, sent, received, tag, bytes, posted, send_completed } = message;
        let process = |track: TrackId| self.tracks[track.index()].key.process;
        let channel = Channel { from: process(from), to: process(to), tag, context: 0 };
        let pair = Some(self.counts.file_pairs);
        self.counts.file_pairs = self.counts.file_pairs.saturating_add(1);
        let send = self.add_send(from, sent, channel, bytes, pair);
        if let Some(time) = send_completed {
            self.complete_send(send, time);
        }
        self.add_receive(to, received, channel, Receipt { bytes, posted }, pair);
    }

    pub fn instant(&mut self, track: TrackId, time: Nanos, name: &str, details: Option<DetailsId>) {
        let instant = Instant { time: self.observe(track, time), name: self.details.intern(label(name)), details };
        self.tracks[track.index()].instants.push(instant);
    }

    /// Records of one track may be given in any order of time. Those of equal time keep their order.
    pub fn synchronisation(&mut self, track: TrackId, time: Nanos, event: SyncEvent) {
        let time = self.observe(track, time);
        self.tracks[track.index()].synchronisation.push(SyncRecord { time, event });
    }

    pub fn sample(&mut self, track: TrackId, counter: CounterId, time: Nanos, value: f64) {
        let time = self.observe(track, time);
        self.tracks[track.index()].samples.entry(counter).or_default().push((time, value));
    }

    /// Adds a stretch of which the trace says nothing. It is cut to the span and does not widen it, so `Nanos::MAX`
    /// stands for the end of the run.
    pub fn gap(&mut self, track: TrackId, range: TimeRange, reason: impl Into<String>) {
        self.tracks[track.index()].gaps.push(Gap { range, reason: reason.into() });
    }

    fn add_send(
        &mut self,
        track: TrackId,
        time: Nanos,
        channel: Channel,
        bytes: Option<u64>,
        pair: Option<u32>,
    ) -> SendId {
        let time = self.observe(track, time);
        self.counts.sends = self.one_more_end(self.counts.sends);
        SendId { track, index: self.tracks[track.index()].sends.add(time, channel, bytes, pair) }
    }

    fn add_receive(&mut self, track: TrackId, time: Nanos, channel: Channel, receipt: Receipt, pair: Option<u32>) {
        let time = self.observe(track, time);
        let posted = receipt.posted.map(|posted| self.observe(track, posted));
        self.counts.receives = self.one_more_end(self.counts.receives);
        let receives = &mut self.tracks[track.index()].receives;
        let index = receives.add(time, channel, receipt.bytes, pair);
        if let Some(posted) = posted {
            receives.set_request_time(index, posted);
        }
    }

    fn one_more_end(&mut self, count: u32) -> u32 {
        if count == limits::MESSAGES {
            self.exceed(Exceeded::Messages);
            return count;
        }
        count + 1
    }
}

#[cfg(test)]
mod tests {
    use crate::limits::{self, Exceeded};
    use crate::{Builder, Channel, Receipt, TrackKey};

    #[test]
    fn more_sends_or_receives_than_can_be_numbered_are_refused() {
        let outcome = |sends: usize, receives: usize| {
            let mut builder = Builder::new();
            let track = builder.track(TrackKey::new(0, 0));
            builder.counts.sends = limits::MESSAGES - 1;
            builder.counts.receives = limits::MESSAGES - 1;
            for _ in 0..sends {
                builder.send(track, 0, Channel::default(), None);
            }
            for _ in 0..receives {
                builder.receive(track, 0, Channel::default(), Receipt::default());
            }
            builder.finish().err()
        };
        assert_eq!(outcome(1, 1), None);
        assert_eq!(outcome(2, 1), Some(Exceeded::Messages));
        assert_eq!(outcome(1, 2), Some(Exceeded::Messages));
    }
}
