use fastrand::Rng;
use rankline_trace::{Builder, Counter, Trace, TrackKey};

fn counted(accumulates: bool, samples: &[(i64, f64)]) -> Trace {
    let mut builder = Builder::new();
    let track = builder.track(TrackKey::new(0, 0));
    let counter =
        builder.counter(Counter { name: "load".into(), scope: String::new(), unit: String::new(), accumulates });
    for &(time, value) in samples {
        builder.sample(track, counter, time, value);
    }
    builder.finish().unwrap()
}

#[test]
fn extremes_are_those_that_a_scan_finds() {
    let mut random = Rng::with_seed(1);
    let samples: Vec<(i64, f64)> = (0..5000).map(|time| (time, random.f64())).collect();
    let trace = counted(false, &samples);
    for _ in 0..200 {
        let start = random.usize(..5000);
        let indices = start..random.usize(start..=5000);
        let values = || samples[indices.clone()].iter().map(|sample| sample.1);
        let scanned = values().reduce(f64::min).zip(values().reduce(f64::max));
        assert_eq!(trace.tracks[0].series[0].extremes(indices.clone()), scanned);
    }
}

#[test]
fn a_running_total_is_drawn_as_its_rate() {
    let trace = counted(true, &[(0, 10.0), (500_000_000, 30.0), (500_000_000, 31.0), (1_500_000_000, 36.0)]);
    assert_eq!(trace.tracks[0].series[0].extremes(0..4), Some((5.0, 40.0)));
}

#[test]
fn a_running_total_that_falls_is_drawn_as_it_is() {
    let trace = counted(true, &[(0, 90.0), (10, 250.0), (20, 88.0)]);
    assert!(!trace.counters[0].accumulates);
    assert_eq!(trace.tracks[0].series[0].extremes(0..3), Some((88.0, 250.0)));
}

#[test]
fn an_infinite_sample_is_left_out_of_the_scale() {
    let trace = counted(false, &[(0, 1.0), (10, f64::INFINITY), (20, 3.0)]);
    assert_eq!(trace.tracks[0].series[0].extremes(0..3), Some((1.0, 3.0)));
}

#[test]
fn a_running_total_that_never_rises_is_drawn_as_it_is() {
    let trace = counted(true, &[(0, 1.3e9), (10, 1.3e9), (20, 1.3e9)]);
    assert_eq!(trace.tracks[0].series[0].extremes(0..3), Some((1.3e9, 1.3e9)));
}

#[test]
fn a_level_that_steps_up_once_is_no_running_total() {
    let stepping = |steps: [i64; 2]| {
        let level = |time| 1299.0 + steps.iter().filter(|&&step| step <= time).count() as f64;
        counted(true, &(0..200).map(|time| (time, level(time))).collect::<Vec<_>>()).counters[0].accumulates
    };
    assert_eq!([stepping([40, 40]), stepping([40, 80])], [false, true]);
}
