//! Who sends how much to whom. A message counts if its flight touches the range and both its tracks are shown.

use crate::listing::{Entry, Field};
use crate::rank_list::{Rank, RankList, process_name};
use indexmap::IndexMap;
use rankline_protocol::questions::{Extremes, Histogram, Matrix, PairExtremes, Traffic};
use rankline_protocol::table::{Row, Target, Unit};
use rankline_protocol::{Colouring, Measure, Scope};
use rankline_trace::{Cell, Message, MessageEnd, Nanos, Pace, Side, TimeRange, Trace, TrackId};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

/// More ranks than this share the matrix's rows and columns.
const MOST_ROWS: usize = 64;
/// The histogram of sizes has this many empty bins on either side, so that a single size reads as a bar.
const MARGIN_BINS: usize = 2;
const MOST_BITS: usize = u64::BITS as usize;

/// Visits the messages with the places of their sender and receiver among the ranks, by rising sender.
pub(crate) async fn each_message(
    trace: &Trace,
    ranks: &RankList,
    range: TimeRange,
    pace: &Pace,
    mut visit: impl FnMut(usize, usize, &Message),
) {
    let mut places = vec![None; trace.tracks.len()];
    for (place, tracks) in ranks.tracks.iter().enumerate() {
        for track in tracks {
            places[track.index()] = Some(place);
        }
    }
    for (from, tracks) in ranks.tracks.iter().enumerate() {
        for &track in tracks {
            for (_, message) in trace.messages.sent_by(track, range) {
                if let Some(to) = places[message.to.index()] {
                    visit(from, to, &message);
                }
                if pace.is_due(2) {
                    pace.pause(from as f32 / ranks.count() as f32).await;
                }
            }
        }
    }
}

/// Visits the sends and receives that have no partner.
async fn each_unmatched(trace: &Trace, scope: &Scope, pace: &Pace, visit: &mut dyn FnMut(Side, TrackId, MessageEnd)) {
    let tracks = scope.tracks.of(trace);
    for side in [Side::Send, Side::Receive].into_iter().filter(|&side| trace.messages.unmatched(side) > 0) {
        for (done, &track) in tracks.iter().enumerate() {
            for end in trace.messages.ends(track, side, scope.range) {
                if end.message.is_none() {
                    visit(side, track, end);
                }
                if pace.is_due(1) {
                    pace.pause(done as f32 / tracks.len() as f32).await;
                }
            }
        }
    }
}

fn add(traffic: &mut Traffic, bytes: Option<u64>, flight: Nanos) {
    traffic.count += 1;
    traffic.flight = traffic.flight.saturating_add(flight);
    match bytes {
        Some(bytes) => traffic.bytes = Some(traffic.bytes.unwrap_or(0).saturating_add(bytes)),
        None => traffic.sizeless += 1,
    }
}

fn time_in_flight(message: &Message, range: TimeRange) -> Nanos {
    if message.received < message.sent { 0 } else { range.clip(message.flight()).length() }
}

pub async fn matrix(trace: &Trace, scope: &Scope, pace: &Pace) -> Matrix {
    let ranks = RankList::of_processes(trace, &scope.tracks);
    let ranks_a_bin = ranks.ranks_a_bin(MOST_ROWS);
    let bins = ranks.bins(trace, ranks_a_bin);
    let rows = bins.len();
    let mut by_bits = [0; MOST_BITS + 1];
    let mut matrix = Matrix { bins, cells: vec![Traffic::default(); rows * rows], ..Matrix::default() };
    each_message(trace, &ranks, scope.range, pace, |from, to, message| {
        let flight = time_in_flight(message, scope.range);
        add(&mut matrix.cells[from / ranks_a_bin * rows + to / ranks_a_bin], message.bytes, flight);
        add(&mut matrix.total, message.bytes, flight);
        matrix.backward += u64::from(message.received < message.sent);
        if let Some(bytes) = message.bytes {
            by_bits[(u64::BITS - bytes.leading_zeros()) as usize] += 1;
        }
    })
    .await;
    each_unmatched(trace, scope, pace, &mut |side, _, _| match side {
        Side::Send => matrix.unmatched_sends += 1,
        Side::Receive => matrix.unmatched_receives += 1,
    })
    .await;
    if ranks_a_bin > 1 {
        matrix.pairs = pair_extremes(trace, &ranks, scope, pace).await;
    }
    Matrix { sizes: sizes(&by_bits), ..matrix }
}

/// For each cell of the matrix, the extremes among the pairs that share it.
async fn pair_extremes(trace: &Trace, ranks: &RankList, scope: &Scope, pace: &Pace) -> Vec<Option<PairExtremes>> {
    let ranks_a_bin = ranks.ranks_a_bin(MOST_ROWS);
    let rows = ranks.count().div_ceil(ranks_a_bin);
    let mut cells: Vec<Option<PairExtremes>> = vec![None; rows * rows];
    // Messages come sender by sender, so only one sender's pairs are held at a time.
    let mut sender = 0;
    let mut by_receiver: BTreeMap<usize, Traffic> = BTreeMap::new();
    let mut settle = |from: usize, by_receiver: BTreeMap<usize, Traffic>| {
        for (to, traffic) in by_receiver {
            let none = || Extremes { least: f64::MAX, most: f64::MIN, top: String::new() };
            let cell =
                cells[from / ranks_a_bin * rows + to / ranks_a_bin].get_or_insert_with(|| [none(), none(), none()]);
            for measure in [Measure::Count, Measure::Bytes, Measure::Flight] {
                let value = traffic.measure(measure).unwrap_or(0.0);
                let extremes = &mut cell[measure as usize];
                extremes.least = extremes.least.min(value);
                if value > extremes.most {
                    extremes.most = value;
                    extremes.top = format!("{} → {}", ranks.rank(from).label(trace), ranks.rank(to).label(trace));
                }
            }
        }
    };
    let count = |from: usize, to: usize, message: &Message| {
        if from != sender {
            settle(sender, std::mem::take(&mut by_receiver));
            sender = from;
        }
        add(by_receiver.entry(to).or_default(), message.bytes, time_in_flight(message, scope.range));
    };
    each_message(trace, ranks, scope.range, pace, count).await;
    settle(sender, by_receiver);
    cells
}

/// Makes the histogram from counts by the number of bits in a size. The bins are 0, 1, 2 to 3, 4 to 7 and so on.
fn sizes(by_bits: &[u64]) -> Histogram {
    let is_used = |&count: &u64| count > 0;
    let Some(first_used) = by_bits.iter().position(is_used) else { return Histogram::default() };
    let last_used = by_bits.iter().rposition(is_used).unwrap_or(first_used);
    let first = first_used.saturating_sub(MARGIN_BINS);
    let last = (last_used + MARGIN_BINS).min(MOST_BITS);
    let least_size = |bits: usize| ((1_u128 << bits) / 2).try_into().unwrap_or(u64::MAX);
    Histogram { edges: (first..=last + 1).map(least_size).collect(), counts: by_bits[first..=last].to_vec() }
}

pub(crate) fn size(bytes: Option<u64>) -> Cell {
    bytes.map_or(Cell::Empty, Cell::Bytes)
}

pub(crate) fn tag(tag: Option<i32>) -> Cell {
    tag.map_or(Cell::Empty, |tag| tag.try_into().map_or_else(|_| Cell::Text(tag.to_string()), Cell::Count))
}

pub(crate) struct PairEntry {
    from: Rank,
    to: Rank,
    traffic: Traffic,
}

impl Entry for PairEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("from", "From", Unit::Text, |trace, entry| Cell::Text(entry.from.label(trace))),
        Field::new("to", "To", Unit::Text, |trace, entry| Cell::Text(entry.to.label(trace))),
        Field::new("messages", "Messages", Unit::Count, |_, entry| Cell::Count(entry.traffic.count)),
        Field::new("size", "Size", Unit::Bytes, |_, entry: &Self| size(entry.traffic.bytes))
            .meaning("The sum of the sizes that are known"),
        Field::new("without_size", "Without size", Unit::Count, |_, entry: &Self| Cell::Count(entry.traffic.sizeless))
            .only_in_csv(),
        Field::new("in_flight", "In flight", Unit::Duration, |_, entry| Cell::Duration(entry.traffic.flight)),
    ];
    const FALLS_BY: Option<&'static str> = Some("messages");

    fn decoration(&self, trace: &Trace, _: &Colouring) -> Row {
        let from = self.from.process(trace);
        let to = self.to.process(trace);
        Row { target: Some(Target::Arrows((from, from), (to, to))), ..Row::default() }
    }
}

pub(crate) async fn pairs(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<PairEntry> {
    let ranks = RankList::of_processes(trace, &scope.tracks);
    let mut entries = Vec::new();
    // Messages come sender by sender, so each receiver needs to know only its latest sender and their entry.
    let mut latest_sender = vec![None; ranks.count()];
    let mut latest_entry = vec![0; ranks.count()];
    let count = |from: usize, to: usize, message: &Message| {
        if latest_sender[to] != Some(from) {
            latest_sender[to] = Some(from);
            latest_entry[to] = entries.len();
            entries.push(PairEntry { from: ranks.rank(from), to: ranks.rank(to), traffic: Traffic::default() });
        }
        add(&mut entries[latest_entry[to]].traffic, message.bytes, time_in_flight(message, scope.range));
    };
    each_message(trace, &ranks, scope.range, pace, count).await;
    entries
}

/// Names the process that an unmatched end was meant for. Decoders give -1 for one that the file does not identify.
pub(crate) fn peer_name(trace: &Trace, peer: u32) -> String {
    process_name(trace, peer).map_or_else(|| format!("{} (not in the trace)", peer as i32), String::from)
}

/// The unmatched ends of one track that have their side, peer and tag in common.
pub(crate) struct UnmatchedEntry {
    side: Side,
    track: TrackId,
    first: MessageEnd,
    traffic: Traffic,
}

impl UnmatchedEntry {
    fn peer(&self) -> u32 {
        if self.side == Side::Send { self.first.channel.to } else { self.first.channel.from }
    }
}

impl Entry for UnmatchedEntry {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("track", "Track", Unit::Text, |trace, entry| Cell::Text(trace.track(entry.track).label())),
        Field::new("end", "End", Unit::Text, |_, entry| {
            Cell::Text(if entry.side == Side::Send { "send" } else { "receive" }.into())
        }),
        Field::new("peer", "Peer", Unit::Text, |trace, entry| Cell::Text(peer_name(trace, entry.peer()))),
        Field::new("tag", "Tag", Unit::Count, |_, entry| tag(entry.first.channel.tag)),
        Field::new("count", "Count", Unit::Count, |_, entry| Cell::Count(entry.traffic.count)),
        Field::new("size", "Size", Unit::Bytes, |_, entry: &Self| size(entry.traffic.bytes))
            .meaning("The sum of the sizes that are known"),
        Field::new("first", "First", Unit::Instant, |_, entry| Cell::Duration(entry.first.time)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn decoration(&self, _: &Trace, _: &Colouring) -> Row {
        Row { target: Some(Target::Time(self.first.time)), ..Row::default() }
    }
}

pub(crate) async fn unmatched(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<UnmatchedEntry> {
    let mut entries: IndexMap<_, UnmatchedEntry, FxBuildHasher> = IndexMap::default();
    let mut count = |side: Side, track: TrackId, end: MessageEnd| {
        let alone = UnmatchedEntry { side, track, first: end, traffic: Traffic::default() };
        let kind = (side == Side::Send, track, alone.peer(), end.channel.tag);
        add(&mut entries.entry(kind).or_insert(alone).traffic, end.bytes, 0);
    };
    each_unmatched(trace, scope, pace, &mut count).await;
    entries.into_values().collect()
}
