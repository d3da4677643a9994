//! Traces spelled out call by call, and tables spelled out row by row.

use pollster::block_on;
use rankline_analysis::Listing;
use rankline_protocol::Scope;
use rankline_protocol::questions::Subject;
use rankline_protocol::table::{Arrangement, Sort};
use rankline_trace::{Builder, Cell, Message, Nanos, Note, Pace, TimeRange, Trace, TrackKey};

/// Each call is a rank, a name, a start and an end. A name may follow a group and a colon.
pub fn calls(calls: &[(u32, &str, Nanos, Nanos)]) -> Builder {
    let mut builder = Builder::new();
    for &(rank, name, start, end) in calls {
        let (group, name) = name.split_once(':').unwrap_or(("", name));
        let track = builder.track(TrackKey::new(rank, 0));
        let procedure = builder.procedure(name, group);
        builder.interval(track, procedure, TimeRange::new(start, end), Note::default());
    }
    builder
}

pub fn add_message(builder: &mut Builder, ranks: [u32; 2], [sent, received]: [Nanos; 2], bytes: Option<u64>) {
    let [from, to] = ranks.map(|rank| builder.track(TrackKey::new(rank, 0)));
    builder.message(Message { from, to, sent, received, tag: Some(7), bytes, posted: None, send_completed: None });
}

pub fn two_ranks() -> Trace {
    let rank_0 = [("main", 0, 100), ("solve", 10, 50), ("dot", 20, 30), ("MPI_Recv", 50, 90)];
    let rank_1 = [("main", 0, 100), ("solve", 0, 80), ("dot", 10, 40), ("dot", 85, 90)];
    let on = |rank| move |(name, start, end)| (rank, name, start, end);
    calls(&[rank_0.map(on(0)), rank_1.map(on(1))].concat()).finish().unwrap()
}

pub fn within(start: Nanos, end: Nanos, tracks: &str) -> Scope {
    let tracks = rankline_protocol::TrackFilter { text: tracks.into(), ..Default::default() };
    Scope { range: TimeRange::new(start, end), tracks }
}

pub fn sorted(column: &str, descending: bool) -> Arrangement {
    Arrangement { sort: Some(Sort { column: column.into(), descending }), ..Default::default() }
}

pub fn filtered(filter: &str) -> Arrangement {
    Arrangement { filter: filter.into(), ..Default::default() }
}

pub fn listing(trace: &Trace, subject: Subject, arrangement: &Arrangement) -> Listing {
    block_on(rankline_analysis::listing(trace, &subject, arrangement, &Pace::default()))
}

pub fn table(trace: &Trace, subject: Subject) -> Vec<String> {
    spelled(trace, &listing(trace, subject, &Arrangement::default()))
}

pub fn spelled(trace: &Trace, listing: &Listing) -> Vec<String> {
    let spell = |cell| match cell {
        Cell::Empty => "-".into(),
        Cell::Text(text) => text,
        Cell::Count(number) | Cell::Bytes(number) => number.to_string(),
        Cell::Duration(time) => time.to_string(),
        Cell::Fraction(fraction) => format!("{:.1}%", fraction * 100.0),
    };
    listing.cells(trace).map(|cells| cells.into_iter().map(spell).collect::<Vec<_>>().join("|")).collect()
}

pub fn first_cells(trace: &Trace, listing: &Listing) -> String {
    spelled(trace, listing).iter().filter_map(|row| row.split('|').next()).collect::<Vec<_>>().join(" ")
}
