//! Who sends how much to whom. A message counts if its flight touches the range and both its tracks are shown.

use crate::listing::{Field, Line};
use crate::roster::{Rank, Roster};
use rankline_protocol::questions::{Histogram, Matrix, Traffic};
use rankline_protocol::table::{Row, Target, Unit};
use rankline_protocol::{Colouring, Scope};
use rankline_trace::{Cell, Message, MessageEnd, Nanos, Pace, Side, TimeRange, Trace, TrackId, TrackKey};
use rustc_hash::FxHashMap;

/// More ranks than this share the matrix's rows and columns.
const MOST_ROWS: usize = 64;
/// Empty bins of size on either side, so that a single size reads as a bar.
const MARGIN_BINS: usize = 2;

/// Visits the messages with the places of their sender and receiver in the roster, by rising sender.
pub(crate) async fn each_message(
    trace: &Trace,
    roster: &Roster,
    range: TimeRange,
    pace: &Pace,
    mut visit: impl FnMut(usize, usize, &Message),
) {
    let mut places = vec![None; trace.tracks.len()];
    for (place, tracks) in roster.members.iter().enumerate() {
        tracks.iter().for_each(|track| places[track.index()] = Some(place));
    }
    for (from, tracks) in roster.members.iter().enumerate() {
        for &track in tracks {
            for (_, message) in trace.messages.sent_by(track, range) {
                if let Some(to) = places[message.to.index()] {
                    visit(from, to, &message);
                }
                if pace.is_due(2) {
                    pace.pause(from as f32 / roster.members.len() as f32).await;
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
    let roster = Roster::of_processes(trace, &scope.tracks);
    let ranks_a_bin = roster.ranks_a_bin(MOST_ROWS);
    let bins = roster.bins(trace, ranks_a_bin);
    let (rows, mut by_bits) = (bins.len(), [0; 65]);
    let mut matrix = Matrix { bins, cells: vec![Traffic::default(); rows * rows], ..Matrix::default() };
    each_message(trace, &roster, scope.range, pace, |from, to, message| {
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
    Matrix { sizes: sizes(&by_bits), ..matrix }
}

/// From counts by the number of bits in a size. The bins are 0, 1, 2 to 3, 4 to 7 and so on.
fn sizes(by_bits: &[u64]) -> Histogram {
    let is_used = |&count: &u64| count > 0;
    let used = by_bits.iter().position(is_used).zip(by_bits.iter().rposition(is_used));
    let with_margin = used.map(|(first, last)| (first.saturating_sub(MARGIN_BINS), (last + MARGIN_BINS).min(64)));
    with_margin.map_or_else(Histogram::default, |(first, last)| Histogram {
        edges: (first..=last + 1).map(|bits| (1_u128 << bits >> 1).try_into().unwrap_or(u64::MAX)).collect(),
        counts: by_bits[first..=last].to_vec(),
    })
}

pub(crate) fn size(bytes: Option<u64>) -> Cell {
    bytes.map_or(Cell::Empty, Cell::Bytes)
}

pub(crate) fn tag(tag: Option<i32>) -> Cell {
    tag.map_or(Cell::Empty, |tag| tag.try_into().map_or_else(|_| Cell::Text(tag.to_string()), Cell::Count))
}

pub(crate) struct PairLine {
    from: Rank,
    to: Rank,
    traffic: Traffic,
}

impl Line for PairLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("From", Unit::Text, |trace, line| Cell::Text(line.from.label(trace))),
        Field::new("To", Unit::Text, |trace, line| Cell::Text(line.to.label(trace))),
        Field::new("Messages", Unit::Count, |_, line| Cell::Count(line.traffic.count)),
        Field::new("Size", Unit::Bytes, |_, line: &Self| size(line.traffic.bytes))
            .meaning("The sum of the sizes that are known"),
        Field::new("Without size", Unit::Count, |_, line: &Self| Cell::Count(line.traffic.sizeless)).only_in_csv(),
        Field::new("In flight", Unit::Duration, |_, line| Cell::Duration(line.traffic.flight)),
    ];
    const FALLS_BY: Option<&'static str> = Some("Messages");

    fn marks(&self, trace: &Trace, _: &Colouring) -> Row {
        let [from, to] = [self.from, self.to].map(|rank| rank.process(trace));
        Row { target: Some(Target::Arrows((from, from), (to, to))), ..Row::default() }
    }
}

pub(crate) async fn pairs(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<PairLine> {
    let (roster, mut lines) = (Roster::of_processes(trace, &scope.tracks), Vec::new());
    // For each receiver, its latest sender and their line.
    let mut latest = vec![(usize::MAX, 0); roster.members.len()];
    each_message(trace, &roster, scope.range, pace, |from, to, message| {
        if latest[to].0 != from {
            latest[to] = (from, lines.len());
            lines.push(PairLine { from: roster.rank(from), to: roster.rank(to), traffic: Traffic::default() });
        }
        add(&mut lines[latest[to].1].traffic, message.bytes, time_in_flight(message, scope.range));
    })
    .await;
    lines
}

/// The unmatched ends of one track that have their side, peer and tag in common.
pub(crate) struct UnmatchedLine {
    side: Side,
    track: TrackId,
    first: MessageEnd,
    traffic: Traffic,
}

impl UnmatchedLine {
    fn peer(&self) -> u32 {
        if self.side == Side::Send { self.first.channel.to } else { self.first.channel.from }
    }

    fn peer_name(&self, trace: &Trace) -> String {
        let first = trace.tracks.partition_point(|track| track.key < TrackKey::new(self.peer(), 0));
        match trace.tracks.get(first).filter(|track| track.key.process == self.peer()) {
            Some(track) => track.process_name.clone(),
            None => format!("{} (not in the trace)", self.peer() as i32),
        }
    }
}

impl Line for UnmatchedLine {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("Track", Unit::Text, |trace, line| Cell::Text(trace.track(line.track).label())),
        Field::new("End", Unit::Text, |_, line| {
            Cell::Text(if line.side == Side::Send { "send" } else { "receive" }.into())
        }),
        Field::new("Peer", Unit::Text, |trace, line| Cell::Text(line.peer_name(trace))),
        Field::new("Tag", Unit::Count, |_, line| tag(line.first.channel.tag)),
        Field::new("Count", Unit::Count, |_, line| Cell::Count(line.traffic.count)),
        Field::new("Size", Unit::Bytes, |_, line: &Self| size(line.traffic.bytes))
            .meaning("The sum of the sizes that are known"),
        Field::new("First", Unit::Instant, |_, line| Cell::Duration(line.first.time)),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn marks(&self, _: &Trace, _: &Colouring) -> Row {
        Row { target: Some(Target::Time(self.first.time)), ..Row::default() }
    }
}

pub(crate) async fn unmatched(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<UnmatchedLine> {
    let (mut lines, mut places) = (Vec::new(), FxHashMap::default());
    each_unmatched(trace, scope, pace, &mut |side, track, end| {
        let line = UnmatchedLine { side, track, first: end, traffic: Traffic::default() };
        let place = *places.entry((side == Side::Send, track, line.peer(), end.channel.tag)).or_insert_with(|| {
            lines.push(line);
            lines.len() - 1
        });
        add(&mut lines[place].traffic, end.bytes, 0);
    })
    .await;
    lines
}
