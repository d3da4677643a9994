//! Pairs sends with receives once all are known, since files give them in any order.
//!
//! The ends are grouped by the receiving process and then sorted by channel. Nothing is kept for each channel, of which
//! there are as many as messages if a program numbers its steps with the tag.

use super::ends::{ChannelKey, EndPlace, NumberedEnds};
use crate::Nanos;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// For each process, when it posted receives of which the file does not say what they got. The times ascend.
pub(crate) type UnrecordedReceives = FxHashMap<u32, Vec<Nanos>>;

/// The processes that have receives, numbered from 0.
type Destinations = IndexSet<u32, FxBuildHasher>;

/// Gives each end the number of its partner. `file_pairs` is how many messages the file itself pairs.
pub(super) fn pair(
    sends: &mut NumberedEnds,
    receives: &mut NumberedEnds,
    file_pairs: u32,
    unrecorded: &UnrecordedReceives,
) {
    let mut matcher = Matcher { sends, receives };
    matcher.join_file_pairs(file_pairs);
    let mut destinations = Destinations::default();
    for place in unpaired(matcher.receives) {
        destinations.insert(matcher.receives.at(place).destination(place.index()));
    }
    let mut sent = ByDestination::new(matcher.sends, &destinations);
    let mut received = ByDestination::new(matcher.receives, &destinations);
    for (destination, process) in destinations.iter().enumerate() {
        let unrecorded = unrecorded.get(process).map_or(&[][..], Vec::as_slice);
        matcher.pair_at_process(sent.of(destination), received.of(destination), unrecorded);
    }
}

fn unpaired(side: &NumberedEnds) -> impl Iterator<Item = EndPlace> {
    side.places().filter(|&place| side.at(place).partner(place.index()).is_none())
}

/// One side's unpaired ends, grouped by a counting sort.
struct ByDestination {
    places: Vec<EndPlace>,
    /// Where each group ends in `places`.
    group_ends: Vec<usize>,
}

impl ByDestination {
    fn new(side: &NumberedEnds, destinations: &Destinations) -> Self {
        let with_group = |place: EndPlace| {
            let group = destinations.get_index_of(&side.at(place).destination(place.index()))?;
            Some((place, group))
        };
        let mut sizes = vec![0; destinations.len()];
        for (_, group) in unpaired(side).filter_map(with_group) {
            sizes[group] += 1;
        }
        let mut next_free = Vec::with_capacity(sizes.len());
        let mut count = 0;
        for size in sizes {
            next_free.push(count);
            count += size;
        }
        let mut places = vec![EndPlace::default(); count];
        for (place, group) in unpaired(side).filter_map(with_group) {
            places[next_free[group]] = place;
            next_free[group] += 1;
        }
        Self { places, group_ends: next_free }
    }

    fn of(&mut self, group: usize) -> &mut [EndPlace] {
        let start = group.checked_sub(1).map_or(0, |before| self.group_ends[before]);
        &mut self.places[start..self.group_ends[group]]
    }
}

struct Matcher<'a> {
    sends: &'a mut NumberedEnds,
    receives: &'a mut NumberedEnds,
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
    fn join(&mut self, send: EndPlace, receive: EndPlace) {
        self.sends.set_partner(send, self.receives.number(receive));
        self.receives.set_partner(receive, self.sends.number(send));
    }

    fn join_file_pairs(&mut self, count: u32) {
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
        let sent = places_by_pair(self.sends);
        let received = places_by_pair(self.receives);
        for (send, receive) in sent.into_iter().zip(received) {
            self.join(send, receive);
        }
    }

    fn pair_at_process(&mut self, sent: &mut [EndPlace], received: &mut [EndPlace], unrecorded: &[Nanos]) {
        sent.sort_by_key(|&place| channel_key(self.sends, place));
        received.sort_by_key(|&place| channel_key(self.receives, place));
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

    fn pair_on_channel(&mut self, channel: ChannelEnds<'_>, doubt: &Doubt<'_>) {
        channel.sent.sort_by_key(|&place| self.sends.at(place).time(place.index()));
        channel.received.sort_by_key(|&place| self.posted(place));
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

#[inline]
fn channel_key(side: &NumberedEnds, place: EndPlace) -> ChannelKey {
    side.at(place).channel_key(place.index())
}

fn take_while<'a>(places: &mut &'a mut [EndPlace], belongs: impl Fn(EndPlace) -> bool) -> &'a mut [EndPlace] {
    let count = places.iter().take_while(|&&place| belongs(place)).count();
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
