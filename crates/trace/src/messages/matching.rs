//! Pairs sends with receives once all are known, since files give them in any order.

use super::{Channel, End, Ends, Envelope, Messages, NO_PARTNER, NO_TIME, Numbered};
use crate::Nanos;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// One side's ends on one track, as the decoder gave them.
#[derive(Debug, Default)]
pub(crate) struct Unsorted(Ends);

impl Unsorted {
    pub fn set_request_time(&mut self, index: usize, time: Nanos) {
        let times = &mut self.0.request_times;
        if times.len() <= index {
            times.resize(index + 1, NO_TIME);
        }
        times[index] = time;
    }

    fn sorted(self) -> Ends {
        let mut given = self.0;
        if given.ends.is_sorted_by_key(|end| end.time) {
            given.ends.shrink_to_fit();
            return given;
        }
        let mut order: Vec<usize> = (0..given.ends.len()).collect();
        order.sort_by_key(|&index| given.ends[index].time);
        let with_requests = if given.request_times.is_empty() { &[] } else { order.as_slice() };
        Ends {
            ends: order.iter().map(|&index| given.ends[index]).collect(),
            request_times: with_requests.iter().map(|&index| given.request_time(index).unwrap_or(NO_TIME)).collect(),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Matcher {
    envelopes: IndexSet<Envelope, FxBuildHasher>,
    /// Messages that the file itself pairs. Until the end, both ends hold the pair's number as their partner.
    pairs: u32,
}

impl Matcher {
    pub fn new_pair(&mut self) -> u32 {
        self.pairs += 1;
        self.pairs - 1
    }

    /// Returns the end's place in `ends`.
    pub fn add(
        &mut self,
        ends: &mut Unsorted,
        time: Nanos,
        channel: Channel,
        bytes: Option<u64>,
        pair: Option<u32>,
    ) -> usize {
        let (ends, envelope) = (&mut ends.0.ends, Envelope { channel, bytes, paired: pair.is_some() });
        let envelope = match ends.last() {
            Some(last) if self.envelopes[last.envelope as usize] == envelope => last.envelope,
            _ => self.envelopes.insert_full(envelope).0 as u32,
        };
        // Doubling would leave up to half of the largest lists unused, in memory that wasm never gives back.
        if ends.len() == ends.capacity() {
            ends.reserve_exact(ends.len() / 4 + 16);
        }
        ends.push(End { time, envelope, partner: pair.unwrap_or(NO_PARTNER) });
        ends.len() - 1
    }

    /// Takes each track's sends and receives. The result still needs a [`shift`](Messages::shift) to sum it up.
    pub fn finish(self, sends: Vec<Unsorted>, receives: Vec<Unsorted>) -> Messages {
        let mut channels = IndexSet::with_hasher(FxBuildHasher);
        let channel_of: Vec<u32> =
            self.envelopes.iter().map(|envelope| channels.insert_full(envelope.channel).0 as u32).collect();
        // Every pair made by the file is a queue of its own.
        let queue_of = |end: &End| match self.envelopes[end.envelope as usize].paired {
            true => channels.len() + end.partner as usize,
            false => channel_of[end.envelope as usize] as usize,
        };
        let queue_count = channels.len() + self.pairs as usize;
        let (mut sends, mut receives) = (numbered(sends), numbered(receives));
        let mut sent = Queues::new(&sends, queue_count, queue_of);
        let mut received = Queues::new(&receives, queue_count, queue_of);
        for queue in 0..queue_count {
            let sent = sent.in_order(queue, |track, index| sends.tracks[track].ends[index].time);
            let received = received.in_order(queue, |track, index| {
                let ends = &receives.tracks[track];
                ends.request_time(index).unwrap_or(ends.ends[index].time)
            });
            for (&send, &receive) in sent.iter().zip(received.iter()) {
                let (send_number, receive_number) = (sends.number(send), receives.number(receive));
                sends.tracks[send.track as usize].ends[send.index as usize].partner = receive_number;
                receives.tracks[receive.track as usize].ends[receive.index as usize].partner = send_number;
            }
        }
        Messages { sends, receives, envelopes: self.envelopes.into_iter().collect(), ..Messages::default() }
    }
}

fn numbered(tracks: Vec<Unsorted>) -> Numbered {
    let tracks: Vec<Ends> = tracks.into_iter().map(Unsorted::sorted).collect();
    let firsts = tracks.iter().scan(0, |next, track| Some(std::mem::replace(next, *next + track.ends.len() as u32)));
    Numbered { firsts: firsts.collect(), tracks }
}

#[derive(Clone, Copy, Default)]
struct Place {
    track: u32,
    index: u32,
}

impl Numbered {
    fn number(&self, place: Place) -> u32 {
        self.firsts[place.track as usize] + place.index
    }
}

/// One side's ends, grouped by a counting sort.
struct Queues {
    places: Vec<Place>,
    /// Where each queue ends in `places`.
    ends: Vec<u32>,
}

impl Queues {
    fn new(side: &Numbered, count: usize, queue_of: impl Fn(&End) -> usize) -> Self {
        let mut next = vec![0; count];
        side.tracks.iter().flat_map(|track| &track.ends).for_each(|end| next[queue_of(end)] += 1);
        next.iter_mut().fold(0, |before, size| before + std::mem::replace(size, before));
        let mut places = vec![Place::default(); side.count()];
        for (track, ends) in side.tracks.iter().enumerate() {
            for (index, end) in ends.ends.iter().enumerate() {
                let next = &mut next[queue_of(end)];
                places[*next as usize] = Place { track: track as u32, index: index as u32 };
                *next += 1;
            }
        }
        Self { places, ends: next }
    }

    fn in_order(&mut self, queue: usize, time: impl Fn(usize, usize) -> Nanos) -> &[Place] {
        let start = queue.checked_sub(1).map_or(0, |before| self.ends[before]);
        let places = &mut self.places[start as usize..self.ends[queue] as usize];
        places.sort_by_key(|place| time(place.track as usize, place.index as usize));
        places
    }
}
