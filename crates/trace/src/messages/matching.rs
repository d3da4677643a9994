//! Pairs sends with receives once all are known, since files give them in any order.
//!
//! The ends are grouped by the receiving process and then sorted by channel. Nothing is kept for each channel, of which
//! there are as many as messages if a program numbers its steps with the tag.

use super::ends::{ChannelKey, EndPlace, NumberedEnds};
use crate::{Nanos, cores};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::ops::Range;

/// For each process, when it posted receives of which the file does not say what they got. The times ascend.
pub(crate) type UnrecordedReceives = FxHashMap<u32, Vec<Nanos>>;

/// Gives each end the number of its partner. `file_pairs` is how many messages the file itself pairs.
pub(super) fn pair(sends: &NumberedEnds, receives: &NumberedEnds, file_pairs: u32, unrecorded: &UnrecordedReceives) {
    let matcher = Matcher { sends, receives };
    matcher.join_file_pairs(file_pairs);
    let (mut sent, mut received) = cores::both(|| ByDestination::new(sends), || ByDestination::new(receives));
    let mut sent: FxHashMap<u32, &mut [EndPlace]> = sent.groups().collect();
    let processes =
        received.groups().filter_map(|(process, received)| Some((process, sent.remove(&process)?, received)));
    cores::map(processes, |(process, sent, received)| {
        matcher.pair_at_process(sent, received, unrecorded.get(&process).map_or(&[], Vec::as_slice));
    });
}

/// One side's unpaired ends, grouped by a counting sort.
struct ByDestination {
    places: Vec<EndPlace>,
    /// For each receiving process, where its ends are in `places`.
    groups: IndexMap<u32, Range<usize>, FxBuildHasher>,
}

impl ByDestination {
    fn new(side: &NumberedEnds) -> Self {
        let mut groups: IndexMap<u32, Range<usize>, FxBuildHasher> = IndexMap::default();
        for ends in &side.tracks {
            for (destination, indices) in ends.unpaired_by_destination() {
                groups.entry(destination).or_default().end += indices.len();
            }
        }
        // Each group is moved to its start and emptied, and then grows again as it is filled.
        let mut count = 0;
        for group in groups.values_mut() {
            let size = group.len();
            *group = count..count;
            count += size;
        }
        let mut places = vec![EndPlace::default(); count];
        for (track, ends) in side.tracks.iter().enumerate() {
            for (destination, indices) in ends.unpaired_by_destination() {
                let group = &mut groups[&destination];
                for index in indices {
                    places[group.end] = EndPlace::new(track, index);
                    group.end += 1;
                }
            }
        }
        Self { places, groups }
    }

    /// Each receiving process with its ends.
    fn groups(&mut self) -> impl Iterator<Item = (u32, &mut [EndPlace])> {
        let mut rest = self.places.as_mut_slice();
        self.groups
            .iter()
            .map(move |(&process, group)| (process, rest.split_off_mut(..group.len()).unwrap_or_default()))
    }
}

struct Matcher<'a> {
    sends: &'a NumberedEnds,
    receives: &'a NumberedEnds,
}

/// The ends of one channel that has sends.
struct ChannelEnds<'a> {
    sent: &'a mut [EndPlace],
    received: &'a mut [EndPlace],
}

impl ChannelEnds<'_> {
    /// How many more sends there are than receives.
    fn surplus(&self) -> usize {
        self.sent.len().saturating_sub(self.received.len())
    }
}

impl Matcher<'_> {
    fn join(&self, send: EndPlace, receive: EndPlace) {
        self.sends.set_partner(send, self.receives.number(receive));
        self.receives.set_partner(receive, self.sends.number(send));
    }

    fn join_file_pairs(&self, count: u32) {
        if count == 0 {
            return;
        }
        let places_by_pair = |side: &NumberedEnds| {
            let mut places = vec![EndPlace::default(); count as usize];
            for place in side.places() {
                if let Some(pair) = side.at(place).partner(place.index()) {
                    places[pair as usize] = place;
                }
            }
            places
        };
        let (sent, received) = cores::both(|| places_by_pair(self.sends), || places_by_pair(self.receives));
        for (send, receive) in sent.into_iter().zip(received) {
            self.join(send, receive);
        }
    }

    fn pair_at_process(&self, sent: &mut [EndPlace], received: &mut [EndPlace], unrecorded: &[Nanos]) {
        sort_by(sent, |place| channel_key(self.sends, place));
        sort_by(received, |place| channel_key(self.receives, place));
        let mut doubt = Doubt { unrecorded, surplus_of_all: 0 };
        if !unrecorded.is_empty() {
            let mut rest = ChannelEnds { sent, received };
            while let Some(channel) = self.take_channel(&mut rest) {
                doubt.surplus_of_all += channel.surplus();
            }
        }
        let mut rest = ChannelEnds { sent, received };
        while let Some(channel) = self.take_channel(&mut rest) {
            self.pair_on_channel(channel, &doubt);
        }
    }

    /// Splits the first channel that has sends off the ends that are left, which are sorted by channel.
    fn take_channel<'a>(&self, rest: &mut ChannelEnds<'a>) -> Option<ChannelEnds<'a>> {
        let key = channel_key(self.sends, *rest.sent.first()?);
        let sent = take_while(&mut rest.sent, |place| channel_key(self.sends, place) == key);
        take_while(&mut rest.received, |place| channel_key(self.receives, place) < key);
        let received = take_while(&mut rest.received, |place| channel_key(self.receives, place) == key);
        Some(ChannelEnds { sent, received })
    }

    fn pair_on_channel(&self, channel: ChannelEnds<'_>, doubt: &Doubt<'_>) {
        sort_by(channel.sent, |place| self.sends.at(place).time(place.index()));
        sort_by(channel.received, |place| self.posted(place));
        let surplus = channel.surplus();
        for (order, &receive) in channel.received.iter().take(channel.sent.len()).enumerate() {
            if let Some(taken) = doubt.sends_taken_before(self.posted(receive), surplus) {
                self.join(channel.sent[order + taken], receive);
            }
        }
    }

    #[inline]
    fn posted(&self, receive: EndPlace) -> Nanos {
        let ends = self.receives.at(receive);
        ends.request_time(receive.index()).unwrap_or(ends.time(receive.index()))
    }
}

#[inline(always)]
fn channel_key(side: &NumberedEnds, place: EndPlace) -> ChannelKey {
    side.at(place).channel_key(place.index())
}

/// The ends are often in order already. Otherwise each key is looked up only once, unless that takes much memory.
fn sort_by<Key: Ord + Copy>(places: &mut [EndPlace], key: impl Fn(EndPlace) -> Key) {
    const MOST_KEPT_KEYS: usize = 1 << 18;
    if places.iter().map(|&place| key(place)).is_sorted() {
        return;
    }
    if places.len() > MOST_KEPT_KEYS {
        return places.sort_by_key(|&place| key(place));
    }
    let mut keyed: Vec<(Key, EndPlace)> = places.iter().map(|&place| (key(place), place)).collect();
    keyed.sort_by_key(|&(key, _)| key);
    for (slot, (_, place)) in places.iter_mut().zip(keyed) {
        *slot = place;
    }
}

/// Splits off the places that belong, which must all be at the front. The cost is the logarithm of their number.
fn take_while<'a>(places: &mut &'a mut [EndPlace], belongs: impl Fn(EndPlace) -> bool) -> &'a mut [EndPlace] {
    let mut known = 0;
    while places.get(2 * known).is_some_and(|&place| belongs(place)) {
        known = 2 * known + 1;
    }
    let doubtful = &places[known..places.len().min(2 * known)];
    let count = known + doubtful.partition_point(|&place| belongs(place));
    places.split_off_mut(..count).unwrap_or_default()
}

/// What one process's unrecorded receives leave open. Each may have taken a send from any channel with a surplus.
struct Doubt<'a> {
    unrecorded: &'a [Nanos],
    /// The sum of the surpluses of all channels into the process.
    surplus_of_all: usize,
}

impl Doubt<'_> {
    /// How many of a channel's surplus sends went to unrecorded receives before one that was posted at this time.
    /// `None` if that is not certain. The receive then stays unmatched, since a false pair would mislead.
    #[inline]
    fn sends_taken_before(&self, posted: Nanos, surplus: usize) -> Option<usize> {
        if surplus == 0 || self.unrecorded.is_empty() {
            return Some(0);
        }
        let before = self.unrecorded.partition_point(|&time| time < posted);
        let after = self.unrecorded.len() - before;
        let most = surplus.min(before);
        let least = if surplus == self.surplus_of_all {
            most
        } else if self.surplus_of_all <= self.unrecorded.len() {
            surplus.saturating_sub(after)
        } else {
            // Some sends were never received at all, so the later receives prove nothing.
            0
        };
        (least == most).then_some(most)
    }
}
