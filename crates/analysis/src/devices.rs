//! How the devices of each rank divide their time, and why each stream idles.

use crate::listing::{Entry, Field};
use crate::rank_list::process_name;
use rankline_protocol::questions::devices::DeviceTime;
use rankline_protocol::table::{Row, Target, Unit};
use rankline_protocol::{Colouring, Focus, Scope};
use rankline_trace::{Cell, Interval, Launches, Nanos, Operation, Pace, Role, TimeRange, Trace, TrackId, TrackKind};
use std::collections::BTreeMap;

/// A shorter gap before work that was launched in time is the device's own overhead between kernels.
const KERNEL_GAP: Nanos = 30_000;

/// The streams in a scope, by rank.
fn streams(trace: &Trace, scope: &Scope) -> BTreeMap<u32, Vec<TrackId>> {
    let mut streams: BTreeMap<u32, Vec<TrackId>> = BTreeMap::new();
    for id in scope.tracks.of(trace) {
        let track = trace.track(id);
        if track.kind == TrackKind::Stream {
            streams.entry(track.place.process).or_default().push(id);
        }
    }
    streams
}

fn paths_of(trace: &Trace, is_wanted: impl Fn(Role) -> bool) -> Vec<bool> {
    trace.paths.select(|procedure| is_wanted(trace.procedure(procedure).role))
}

pub async fn device_times(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<DeviceTime> {
    let working = paths_of(trace, Role::occupies_device);
    let streams = streams(trace, scope);
    let mut times = Vec::new();
    for (done, (&rank, tracks)) in streams.iter().enumerate() {
        let mut work: Vec<(TimeRange, Role)> = Vec::new();
        for &track in tracks {
            for call in trace.track(track).calls.intervals(scope.range).of_paths(&working) {
                work.push((scope.range.clip(call.range), trace.procedure_at(call.path).role));
                if pace.is_due(4) {
                    pace.pause(done as f32 / streams.len() as f32).await;
                }
            }
        }
        work.sort_by_key(|(range, _)| range.start);
        let Some(span) = work.iter().map(|&(range, _)| range).reduce(TimeRange::union) else { continue };
        let communicates = |role: Role| role.is_between_processes();
        let computes = |role: Role| !communicates(role) && role.operation != Operation::Copy;
        let compute = union_length(&work, computes);
        let communication = union_length(&work, communicates);
        times.push(DeviceTime {
            rank,
            name: process_name(trace, rank).map_or_else(|| format!("rank {rank}"), String::from),
            span: span.length(),
            busy: union_length(&work, |_| true),
            compute,
            communication,
            overlapped: compute + communication - union_length(&work, |role| computes(role) || communicates(role)),
        });
    }
    times
}

/// The time in which any of the wanted work is under way. It must be sorted by its start.
fn union_length(work: &[(TimeRange, Role)], is_wanted: impl Fn(Role) -> bool) -> Nanos {
    let mut length = 0;
    let mut covered_until = Nanos::MIN;
    for (range, _) in work.iter().filter(|&&(_, role)| is_wanted(role)) {
        length += (range.end - range.start.max(covered_until)).max(0);
        covered_until = covered_until.max(range.end);
    }
    length
}

impl Entry for DeviceTime {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("rank", "Rank", Unit::Text, |_, it: &Self| Cell::Text(it.name.clone())),
        Field::new("compute", "Compute", Unit::Duration, |_, it: &Self| Cell::Duration(it.compute))
            .meaning("Some stream runs a kernel that computes"),
        Field::new("exposed_communication", "Exposed", Unit::Duration, |_, it: &Self| {
            Cell::Duration(it.exposed_communication())
        })
        .meaning("Exposed communication: some stream communicates, and none computes"),
        Field::new("copying", "Copying", Unit::Duration, |_, it: &Self| Cell::Duration(it.exposed_copying()))
            .meaning("The device only copies or fills memory"),
        Field::new("idle", "Idle", Unit::Duration, |_, it: &Self| Cell::Duration(it.idle()))
            .meaning("No stream works, between the start of the first work and the end of the last"),
        Field::new("overlap", "Overlap", Unit::Fraction, |_, it: &Self| {
            it.overlap().map_or(Cell::Empty, Cell::Fraction)
        })
        .meaning("The part of the communication during which another stream computes"),
        Field::new("span", "Span", Unit::Duration, |_, it: &Self| Cell::Duration(it.span)).only_in_csv(),
    ];
    const FALLS_BY: Option<&'static str> = None;

    fn decoration(&self, _: &Trace, _: &Colouring) -> Row {
        Row::default()
    }
}

/// The gaps between the kernels and copies of one stream, by their cause.
pub(crate) struct StreamIdle {
    track: TrackId,
    busy: Nanos,
    host_wait: Nanos,
    kernel_wait: Nanos,
    other: Nanos,
    /// The longest gap, and the work that ends it.
    longest: Option<(TimeRange, Interval)>,
}

pub(crate) async fn idle_streams(trace: &Trace, scope: &Scope, pace: &Pace) -> Vec<StreamIdle> {
    let working = paths_of(trace, Role::occupies_device);
    let launching = paths_of(trace, |role| matches!(role.operation, Operation::Launch | Operation::AwaitDevice));
    let mut hosts: BTreeMap<u32, Vec<TrackId>> = BTreeMap::new();
    for track in trace.track_ids().filter(|&track| trace.track(track).kind != TrackKind::Stream) {
        hosts.entry(trace.track(track).place.process).or_default().push(track);
    }
    let mut entries = Vec::new();
    for (rank, tracks) in streams(trace, scope) {
        let launches = HostLaunches::new(trace, &hosts.remove(&rank).unwrap_or_default(), &launching);
        for track in tracks {
            let mut work: Vec<Interval> = trace.track(track).calls.intervals(scope.range).of_paths(&working).collect();
            work.sort_by_key(|call| call.range.start);
            entries.extend(StreamIdle::new(trace, track, &work, scope.range, &launches));
            pace.spend(8 * work.len(), || track.0 as f32 / trace.tracks.len() as f32).await;
        }
    }
    entries
}

/// When the work of one rank was launched.
struct HostLaunches {
    linked: Launches,
    /// The starts of all launches, if the file links none to its work.
    unlinked: Vec<Nanos>,
}

impl HostLaunches {
    fn new(trace: &Trace, hosts: &[TrackId], launching: &[bool]) -> Self {
        let linked = Launches::on(trace, hosts.iter().copied());
        let mut unlinked = Vec::new();
        for &host in hosts.iter().filter(|_| linked.is_empty()) {
            let calls = trace.track(host).calls.intervals(TimeRange::ALL).of_paths(launching);
            unlinked.extend(calls.map(|call| call.range.start));
        }
        unlinked.sort_unstable();
        Self { linked, unlinked }
    }

    /// Without links, work is taken to come from the last launch before it.
    fn time_of(&self, trace: &Trace, stream: TrackId, start: Nanos) -> Option<Nanos> {
        let last_before = || self.unlinked[..self.unlinked.partition_point(|&time| time <= start)].last().copied();
        self.linked.of_work(trace.track(stream), start).map(|launch| launch.time).or_else(last_before)
    }
}

impl StreamIdle {
    /// `work` is sorted by its start. `None` if there is none.
    fn new(
        trace: &Trace,
        track: TrackId,
        work: &[Interval],
        range: TimeRange,
        launches: &HostLaunches,
    ) -> Option<Self> {
        let mut idle = Self { track, busy: 0, host_wait: 0, kernel_wait: 0, other: 0, longest: None };
        let mut busy_until = range.clip(work.first()?.range).start;
        for &call in work {
            let TimeRange { start, end } = range.clip(call.range);
            if start > busy_until {
                idle.add_gap(TimeRange::new(busy_until, start), call, launches.time_of(trace, track, start));
            }
            idle.busy += (end - start.max(busy_until)).max(0);
            busy_until = busy_until.max(end);
        }
        Some(idle)
    }

    fn add_gap(&mut self, gap: TimeRange, next: Interval, launched: Option<Nanos>) {
        if launched.is_some_and(|time| time > gap.start) {
            self.host_wait += gap.length();
        } else if gap.length() < KERNEL_GAP {
            self.kernel_wait += gap.length();
        } else {
            self.other += gap.length();
        }
        if self.longest.is_none_or(|(longest, _)| gap.length() > longest.length()) {
            self.longest = Some((gap, next));
        }
    }
}

impl Entry for StreamIdle {
    const FIELDS: &'static [Field<Self>] = &[
        Field::new("stream", "Stream", Unit::Text, |trace, it: &Self| Cell::Text(trace.track(it.track).label())),
        Field::new("busy", "Busy", Unit::Duration, |_, it: &Self| Cell::Duration(it.busy)),
        Field::new("host_wait", "Host wait", Unit::Duration, |_, it: &Self| Cell::Duration(it.host_wait))
            .meaning("Gaps before work that the host launched only after the stream had run dry"),
        Field::new("kernel_wait", "Kernel wait", Unit::Duration, |_, it: &Self| Cell::Duration(it.kernel_wait))
            .meaning("Gaps of less than 30 µs before work that was launched in time"),
        Field::new("other", "Other", Unit::Duration, |_, it: &Self| Cell::Duration(it.other))
            .meaning("Longer gaps before work that was launched in time, as when it needs another stream"),
    ];
    const FALLS_BY: Option<&'static str> = None;

    /// A click shows the longest gap.
    fn decoration(&self, trace: &Trace, _: &Colouring) -> Row {
        let scene = |(gap, next): (TimeRange, Interval)| {
            Target::Scene(Focus::call(trace, self.track, next), gap.union(next.range))
        };
        Row { target: self.longest.map(scene), ..Row::default() }
    }
}
