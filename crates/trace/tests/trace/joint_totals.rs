//! Totals that are summed across tracks, against those of each track.

use fastrand::Rng;
use pollster::block_on;
use rankline_trace::{Builder, Nanos, Pace, PathId, TimeRange, Total, Totals, Trace, TrackKey};

/// Each track is in `main` throughout, goes at a speed of its own, and has a clock that steps back now and then.
fn random_run(tracks: u32, names: u32) -> Trace {
    let mut random = Rng::with_seed(1);
    let mut builder = Builder::new();
    let main = builder.procedure("main", "");
    let procedures: Vec<_> = (0..names).map(|number| builder.procedure(&format!("p{number}"), "")).collect();
    for process in 0..tracks {
        let track = builder.track(TrackKey::new(process, 0));
        let longest_step = random.i64(30..40);
        let mut now = random.i64(0..100);
        builder.enter(track, main, now);
        for _ in 0..200 {
            now += random.i64(-2..longest_step);
            builder.enter(track, procedures[random.usize(..procedures.len())], now);
            now += random.i64(0..longest_step);
            builder.leave_innermost(track, now);
        }
        builder.leave_innermost(track, now);
    }
    builder.finish().unwrap()
}

fn listed(totals: &Totals) -> Vec<(PathId, Total)> {
    let mut list: Vec<_> = totals.iter().collect();
    list.sort_by_key(|(path, _)| path.index());
    list
}

fn joint(trace: &Trace, range: TimeRange) -> Option<Vec<(PathId, Total)>> {
    let mut totals = Totals::default();
    block_on(trace.sum_across_tracks(&Pace::default()));
    block_on(trace.add_joint_totals(range, &mut totals, &Pace::default())).then(|| listed(&totals))
}

#[test]
fn joint_totals_are_those_of_all_tracks_for_any_range() {
    let trace = random_run(300, 3);
    let mut random = Rng::with_seed(2);
    let step = trace.span / 6 + 1;
    let mut time = || -> Nanos { if random.bool() { random.i64(0..trace.span) } else { random.i64(0..7) * step } };
    for range in (0..40).map(|_| TimeRange::between(time(), time())).chain([trace.range(), TimeRange::ALL]) {
        let mut plain = Totals::default();
        for track in &trace.tracks {
            track.calls.add_totals(range, &mut plain);
        }
        assert_eq!(joint(&trace, range), Some(listed(&plain)), "{range:?}");
    }
}

#[test]
fn there_are_none_for_few_tracks_or_where_they_would_sum_up_little() {
    assert_eq!(joint(&random_run(20, 3), TimeRange::ALL), None);
    assert_eq!(joint(&random_run(300, 1000), TimeRange::ALL), None);
}
