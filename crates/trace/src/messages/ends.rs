//! The sends, or the receives, of one track and of all tracks.

use super::message::Channel;
use super::packed_rows::PackedRows;
use crate::{Nanos, TimeRange, cores};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// These two stand in place of a partner's number, which [`limits::MESSAGES`](crate::limits::MESSAGES) keeps below them.
const NO_PARTNER: u32 = u32::MAX;
const CANCELLED: u32 = u32::MAX - 1;
const NO_TIME: Nanos = Nanos::MIN;
const NO_TAG: u64 = 1 << 32;
const NO_SIZE: u64 = u64::MAX;

// The columns of an envelope.
const FROM: usize = 0;
const TO: usize = 1;
const TAG: usize = 2;
const CONTEXT: usize = 3;
const SIZE: usize = 4;

/// Tells the channels into one process apart, and orders them.
pub(super) type ChannelKey = [u64; 3];

/// The number of an end's partner. Threads set those of different ends of one track side by side.
#[derive(Debug)]
struct Partner(AtomicU32);

impl Partner {
    #[inline]
    fn new(number: u32) -> Self {
        Self(AtomicU32::new(number))
    }

    #[inline]
    fn get(&self) -> u32 {
        self.0.load(Ordering::Relaxed)
    }
}

impl Clone for Partner {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

/// One side's ends on one track. They are in the decoder's order until they are [`sorted`](Self::sorted).
#[derive(Clone, Debug, Default)]
pub(crate) struct Ends {
    times: Vec<Nanos>,
    /// Until matching, an end that the file itself pairs holds the number of that pair here.
    partners: Vec<Partner>,
    envelopes: PackedRows<5>,
    /// When each receive was posted or each send completed. The list is shorter where the rest have no such time.
    request_times: Vec<Nanos>,
    /// How many have been drained. The indices that a builder is given and gives back count those too.
    drained: usize,
    has_cancelled_too_late: bool,
}

impl Ends {
    /// Returns the end's index.
    #[inline]
    pub fn add(&mut self, time: Nanos, channel: Channel, bytes: Option<u64>, pair: Option<u32>) -> usize {
        let tag = channel.tag.map_or(NO_TAG, |tag| i64::from(tag) as u64);
        let size = bytes.map_or(NO_SIZE, |bytes| bytes.min(NO_SIZE - 1));
        let envelope = [channel.from.into(), channel.to.into(), tag, channel.context, size];
        self.drained + self.push(time, pair.unwrap_or(NO_PARTNER), envelope)
    }

    pub fn set_request_time(&mut self, index: usize, time: Nanos) {
        let Some(index) = index.checked_sub(self.drained) else { return };
        if self.request_times.len() <= index {
            self.request_times.resize(index + 1, NO_TIME);
        }
        self.request_times[index] = time;
    }

    /// Puts other ends before these.
    pub fn put_after(&mut self, mut earlier: Self) {
        if earlier.len() > 0 {
            earlier.copy_from(self, 0..self.len());
            *self = earlier;
        }
    }

    pub fn cancel(&mut self, index: usize) {
        match index.checked_sub(self.drained) {
            Some(index) => self.partners[index] = Partner::new(CANCELLED),
            None => self.has_cancelled_too_late = true,
        }
    }

    /// Whether an end was cancelled after it had been drained.
    #[cfg(not(target_family = "wasm"))]
    pub fn has_cancelled_too_late(&self) -> bool {
        self.has_cancelled_too_late
    }

    /// Before matching, visits and forgets the ends. Each comes with its request's time and the number of its pair.
    #[cfg(not(target_family = "wasm"))]
    pub fn drain(&mut self, mut visit: impl FnMut(super::MessageEnd, Option<Nanos>, Option<u32>)) {
        for index in (0..self.len()).filter(|&index| self.partners[index].get() != CANCELLED) {
            let (time, channel, bytes) = (self.time(index), self.channel(index), self.bytes(index));
            visit(
                super::MessageEnd { time, message: None, channel, bytes },
                self.request_time(index),
                self.partner(index),
            );
        }
        *self = Self { drained: self.drained + self.len(), ..Self::default() };
    }

    #[inline]
    fn push(&mut self, time: Nanos, partner: u32, envelope: [u64; 5]) -> usize {
        let index = self.len();
        // Doubling would leave up to half of the largest lists unused, in memory that wasm never gives back.
        if index == self.times.capacity() {
            self.times.reserve_exact(index / 4 + 4);
            self.partners.reserve_exact(index / 4 + 4);
        }
        self.times.push(time);
        self.partners.push(Partner::new(partner));
        self.envelopes.push(envelope);
        index
    }

    /// The ends in time order, without those that were cancelled.
    fn sorted(mut self) -> Self {
        if !self.times.is_sorted() || self.partners.iter().any(|partner| partner.get() == CANCELLED) {
            let mut order: Vec<usize> =
                (0..self.len()).filter(|&index| self.partners[index].get() != CANCELLED).collect();
            order.sort_by_key(|&index| self.times[index]);
            self = self.in_order(&order);
        }
        self.times.shrink_to_fit();
        self.partners.shrink_to_fit();
        self.envelopes.shrink_to_fit();
        self.request_times.shrink_to_fit();
        self
    }

    fn in_order(&self, order: &[usize]) -> Self {
        let mut ordered = Self::default();
        ordered.copy_from(self, order.iter().copied());
        ordered
    }

    fn copy_from(&mut self, other: &Self, indices: impl Iterator<Item = usize>) {
        for index in indices {
            let new_index = self.push(other.times[index], other.partners[index].get(), other.envelopes.row(index));
            if let Some(time) = other.request_time(index) {
                self.set_request_time(new_index, time);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.times.len()
    }

    #[inline]
    pub(super) fn time(&self, index: usize) -> Nanos {
        self.times[index]
    }

    #[inline]
    pub(super) fn request_time(&self, index: usize) -> Option<Nanos> {
        self.request_times.get(index).copied().filter(|&time| time != NO_TIME)
    }

    /// `None` if the end is unmatched, or if there is no such end.
    #[inline]
    pub(super) fn partner(&self, index: usize) -> Option<u32> {
        self.partners.get(index).map(Partner::get).filter(|&partner| partner != NO_PARTNER)
    }

    #[inline]
    pub(super) fn channel(&self, index: usize) -> Channel {
        Channel {
            from: self.envelopes.get(index, FROM) as u32,
            to: self.destination(index),
            tag: self.tag(index),
            context: self.envelopes.get(index, CONTEXT),
        }
    }

    #[inline(always)]
    pub(super) fn channel_key(&self, index: usize) -> ChannelKey {
        [self.envelopes.get(index, FROM), self.envelopes.get(index, CONTEXT), self.envelopes.get(index, TAG)]
    }

    #[inline]
    fn destination(&self, index: usize) -> u32 {
        self.envelopes.get(index, TO) as u32
    }

    #[inline]
    pub(super) fn tag(&self, index: usize) -> Option<i32> {
        let tag = self.envelopes.get(index, TAG);
        (tag != NO_TAG).then_some(tag as i32)
    }

    #[inline]
    pub(super) fn bytes(&self, index: usize) -> Option<u64> {
        Some(self.envelopes.get(index, SIZE)).filter(|&size| size != NO_SIZE)
    }

    /// The ends that have no partner yet, as stretches of indices that have one destination each.
    pub(super) fn unpaired_by_destination(&self) -> impl Iterator<Item = (u32, Range<usize>)> {
        let is_unpaired = |index: &usize| self.partners[*index].get() == NO_PARTNER;
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = (next..self.len()).find(is_unpaired)?;
            let destination = self.destination(first);
            let is_alike = |index: &usize| is_unpaired(index) && self.destination(*index) == destination;
            next = first + 1 + (first + 1..self.len()).take_while(is_alike).count();
            Some((destination, first..next))
        })
    }

    /// The indices of the ends whose times lie in a range.
    pub(super) fn within(&self, range: TimeRange) -> Range<usize> {
        let first = self.times.partition_point(|&time| time < range.start);
        first..self.times.partition_point(|&time| time <= range.end).max(first)
    }

    pub(super) fn retime(&mut self, corrected: impl Fn(Nanos) -> Nanos) {
        let request_times = self.request_times.iter_mut().filter(|time| **time != NO_TIME);
        for time in self.times.iter_mut().chain(request_times) {
            *time = corrected(*time);
        }
    }
}

/// Where an end is kept.
#[derive(Clone, Copy, Default)]
pub(super) struct EndPlace {
    track: u32,
    index: u32,
}

impl EndPlace {
    pub fn new(track: usize, index: usize) -> Self {
        Self { track: track as u32, index: index as u32 }
    }

    pub fn track(self) -> usize {
        self.track as usize
    }

    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// One side's ends on all tracks, numbered through.
#[derive(Clone, Debug, Default)]
pub(super) struct NumberedEnds {
    pub tracks: Vec<Ends>,
    /// The number of each track's first end.
    firsts: Vec<u32>,
}

impl NumberedEnds {
    pub fn new(unsorted: Vec<Ends>) -> Self {
        let tracks = cores::map(unsorted, Ends::sorted);
        let mut firsts = Vec::with_capacity(tracks.len());
        let mut count = 0;
        for track in &tracks {
            firsts.push(count);
            count += track.len() as u32;
        }
        Self { tracks, firsts }
    }

    pub fn count(&self) -> usize {
        self.tracks.iter().map(Ends::len).sum()
    }

    /// The ends of the track that holds a place.
    #[inline]
    pub fn at(&self, place: EndPlace) -> &Ends {
        &self.tracks[place.track()]
    }

    #[inline]
    pub fn number(&self, place: EndPlace) -> u32 {
        self.firsts[place.track()] + place.index
    }

    /// The place of the end with this number. There must be a track.
    #[inline]
    pub fn locate(&self, number: u32) -> EndPlace {
        let track = self.firsts.partition_point(|&first| first <= number) - 1;
        EndPlace { track: track as u32, index: number - self.firsts[track] }
    }

    /// Every place, by rising number.
    pub fn places(&self) -> impl Iterator<Item = EndPlace> {
        let tracks = self.tracks.iter().enumerate();
        tracks.flat_map(|(track, ends)| (0..ends.len()).map(move |index| EndPlace::new(track, index)))
    }

    #[inline]
    pub fn set_partner(&self, place: EndPlace, partner: u32) {
        self.tracks[place.track()].partners[place.index()].0.store(partner, Ordering::Relaxed);
    }
}
