//! Each indexed query against a slow, obvious twin, on random tracks.

use fastrand::Rng;
use rankline_trace::{Builder, Nanos, Note, PathId, Stretch, TimeRange, Totals, Trace, TrackKey};
use std::collections::BTreeMap;

/// A call as the generator made it, in the order of leaving.
#[derive(Clone, Debug)]
struct Call {
    range: TimeRange,
    name: String,
    caller: Option<String>,
}

/// Seeds vary the size, the number of names, the tick, and whether the clock steps back.
fn random_track(seed: u64) -> (Trace, Vec<Call>) {
    let mut random = Rng::with_seed(seed);
    let count = [1, 33, 700, 9000][seed as usize % 4];
    let names = [3, 400][seed as usize / 4 % 2];
    let tick = [1, 1000, 3_000_000_007][seed as usize % 3];
    let least_step = [0, 0, 0, 0, -3][seed as usize % 5];
    let mut builder = Builder::new();
    let track = builder.track(TrackKey::new(0, 0));
    builder.observe(track, 0);
    let mut now = 100 * tick;
    let mut open = Vec::<(Nanos, String)>::new();
    let mut calls = Vec::new();
    while calls.len() < count {
        now += random.i64(least_step..40) * tick;
        if open.is_empty() || (calls.len() + open.len() < count && open.len() < 7 && random.bool()) {
            open.push((now, format!("p{}", random.u32(..names))));
            let procedure = builder.procedure(&open[open.len() - 1].1, "");
            builder.enter(track, procedure, now);
        } else {
            let (start, name) = open.pop().unwrap();
            builder.leave_innermost(track, now);
            let caller = open.last().map(|(_, name)| name.clone());
            calls.push(Call { range: TimeRange::new(start, now.max(start)), name, caller });
        }
    }
    (builder.finish().unwrap(), calls)
}

fn ranges(trace: &Trace, calls: &[Call], seed: u64) -> Vec<TimeRange> {
    let mut random = Rng::with_seed(seed);
    let mut time = || match (random.u8(..3), calls[random.usize(..calls.len())].range) {
        (0, call) => call.start,
        (1, call) => call.end,
        _ => random.i64(0..=trace.span),
    };
    (0..6).map(|_| TimeRange::between(time(), time())).chain([trace.range()]).collect()
}

fn time_within(range: TimeRange, call: &Call) -> Option<Nanos> {
    let length = call.range.end.min(range.end) - call.range.start.max(range.start);
    let is_inside = range.start <= call.range.start && call.range.end <= range.end;
    (is_inside || (call.range.start < range.end && range.start < call.range.end)).then_some(length)
}

/// Calls, inclusive, exclusive, shortest, longest.
fn slow_table(calls: &[Call], range: TimeRange) -> BTreeMap<String, (u64, Nanos, Nanos, Nanos, Nanos)> {
    let mut table = BTreeMap::new();
    for (call, time) in calls.iter().filter_map(|call| Some((call, time_within(range, call)?))) {
        let row = table.entry(call.name.clone()).or_insert((0, 0, 0, Nanos::MAX, 0));
        *row = (row.0 + 1, row.1 + time, row.2 + time, row.3.min(time), row.4.max(time));
        if let Some(caller) = &call.caller {
            table.entry(caller.clone()).or_insert((0, 0, 0, Nanos::MAX, 0)).2 -= time;
        }
    }
    table.retain(|_, row| row.0 > 0);
    for row in table.values_mut() {
        row.2 = row.2.max(0);
    }
    table
}

fn table(trace: &Trace, range: TimeRange) -> BTreeMap<String, (u64, Nanos, Nanos, Nanos, Nanos)> {
    let mut totals = Totals::default();
    trace.tracks[0].calls.add_totals(range, &mut totals);
    let rows = totals.by_procedure(&trace.paths).into_iter().map(|row| {
        let figures = (row.total.calls, row.total.inclusive, row.exclusive, row.total.shortest, row.total.longest);
        (trace.procedure(row.procedure).name.clone(), figures)
    });
    rows.collect()
}

#[test]
fn totals_are_exact_for_any_range() {
    for seed in 0..40 {
        let (trace, calls) = random_track(seed);
        for range in ranges(&trace, &calls, seed) {
            assert_eq!(table(&trace, range), slow_table(&calls, range), "seed {seed}, {range:?}");
        }
    }
}

#[test]
fn narrowed_intervals_are_those_that_a_scan_finds() {
    for seed in 0..40 {
        let (trace, calls) = random_track(seed);
        let wanted = trace.paths.select(|id| trace.procedure(id).name.ends_with('1'));
        let shortest = calls[0].range.length();
        let indices = calls.len() as u32 / 5..calls.len() as u32 * 4 / 5 + 1;
        for range in ranges(&trace, &calls, seed) {
            let query = || trace.tracks[0].calls.intervals(range).of_paths(&wanted).at_least(shortest);
            let found: Vec<_> = query().with_indices(indices.clone()).map(|call| (call.index, call.range)).collect();
            let scanned = (0..).zip(&calls).filter(|(index, call)| {
                indices.contains(index)
                    && call.name.ends_with('1')
                    && call.range.length() >= shortest
                    && time_within(range, call).is_some()
            });
            assert_eq!(found, scanned.map(|(index, call)| (index, call.range)).collect::<Vec<_>>(), "seed {seed}");
            assert!(query().backwards().eq(query().collect::<Vec<_>>().into_iter().rev()), "seed {seed}");
        }
    }
}

#[test]
fn the_calls_at_a_time_come_innermost_first() {
    let (trace, calls) = random_track(3);
    for time in ranges(&trace, &calls, 3).iter().map(|range| range.start) {
        let open = calls.iter().filter(|call| call.range.start <= time && time < call.range.end);
        assert!(trace.tracks[0].calls.at(time).map(|call| call.range).eq(open.map(|call| call.range)));
    }
}

#[test]
fn stretches_add_up_to_exclusive_time_at_any_grain() {
    for seed in 0..24 {
        let (trace, calls) = random_track(seed);
        for grain in [0, trace.span / 100, trace.span + 1] {
            let mut times: BTreeMap<String, f64> = BTreeMap::new();
            let mut add = |path: PathId, time: f64| {
                if path != PathId::ROOT {
                    *times.entry(trace.procedure_at(path).name.clone()).or_default() += time;
                }
            };
            trace.tracks[0].calls.stretches(trace.range(), grain, |stretch| match stretch {
                Stretch::Plain { from, to, path } => add(path, (to - from) as f64),
                Stretch::Mixed { range, shares } => {
                    assert!(range.length() < grain);
                    for share in shares {
                        add(share.path, share.time.into());
                    }
                }
            });
            for (name, (_, inclusive, exclusive, ..)) in slow_table(&calls, trace.range()) {
                let error = (times[&name].max(0.0) - exclusive as f64).abs();
                assert!(error <= inclusive as f64 * 1e-5, "seed {seed}, {name}: {} for {exclusive}", times[&name]);
            }
        }
    }
}

#[test]
fn a_picture_visits_stretches_by_its_width_and_not_by_the_trace() {
    let (trace, _) = random_track(3);
    let mut visits = 0;
    trace.tracks[0].calls.stretches(trace.range(), trace.span / 20, |_| visits += 1);
    assert!(visits < 200, "{visits} stretches for 9000 calls");
}

#[test]
fn whole_intervals_in_any_order_nest_as_entered_ones_do() {
    let (entered, mut calls) = random_track(7);
    // Equal intervals and those of no length do not show which is the caller.
    calls.dedup_by_key(|call| call.range);
    calls.retain(|call| call.range.length() > 0);
    Rng::with_seed(7).shuffle(&mut calls);
    let mut builder = Builder::new();
    let track = builder.track(TrackKey::new(0, 0));
    builder.observe(track, 0);
    for call in &calls {
        let procedure = builder.procedure(&call.name, "");
        builder.interval(track, procedure, call.range, Note::default());
    }
    let exclusive = |trace: &Trace| -> BTreeMap<String, Nanos> {
        table(trace, trace.range()).into_iter().map(|(name, row)| (name, row.2)).filter(|row| row.1 > 0).collect()
    };
    assert_eq!(exclusive(&builder.finish().unwrap()), exclusive(&entered));
}
