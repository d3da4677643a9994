use super::made::{METRICS, Made, UNKNOWN_EVENT};
use crate::testing::assert_warns;
use rankline_writers::otf2::Field::{Byte, Number};
use rankline_writers::otf2::{definition, event};

const ABSOLUTE: u8 = 0x01;
const AT_A_POINT: u8 = 0x10;
const SINCE_LAST: u8 = 0x20;
const UNTIL_NEXT: u8 = 0x30;
const UNSIGNED: u8 = 4;
const SIGNED: u8 = 8;
const CLASS: u64 = 0;

/// Defines a member that is named `power`, in watts, and scaled by a power of ten.
fn define_member(made: &mut Made, id: u64, mode: u8, exponent: i64) {
    const DECIMAL: u8 = 1;
    let name = Number(made.string("power"));
    let unit = Number(made.string("W"));
    let fields =
        [Number(id), name, name, Byte(0), Byte(mode), Byte(SIGNED), Byte(DECIMAL), Number(exponent as u64), unit];
    made.define(definition::METRIC_MEMBER, &fields);
}

/// An archive whose metric class has one member.
fn with_one_member(mode: u8) -> Made {
    let mut made = Made::new();
    define_member(&mut made, 0, mode, 0);
    made.define(definition::METRIC_CLASS, &[Number(CLASS), Byte(1), Number(0)]);
    made
}

fn add_value(made: &mut Made, microseconds: u64, metric: u64, value: u64) {
    made.event(microseconds, event::METRIC, &[Number(metric), Byte(1), Byte(UNSIGNED), Number(value)]);
}

#[test]
fn metrics_are_scaled_and_bad_ones_do_not_hide_the_calls() {
    const INSTANCE_OF_ITSELF: u64 = 1;
    let mut made = Made::new();
    define_member(&mut made, 0, ABSOLUTE | AT_A_POINT, -3);
    define_member(&mut made, 1, ABSOLUTE | AT_A_POINT, 1 << 40);
    made.define(definition::METRIC_MEMBER, &[Number(2)]);
    made.define(definition::METRIC_CLASS, &[Number(CLASS), Byte(3), Number(0), Number(1), Number(2)]);
    let instance = Number(INSTANCE_OF_ITSELF);
    made.define(definition::METRIC_INSTANCE, &[instance, instance, Number(0), Byte(0), Number(0)]);
    let values = [Byte(3), Byte(SIGNED), Number(-2500i64 as u64), Byte(UNSIGNED), Number(1), Byte(UNSIGNED), Number(1)];
    made.enter(0, "solve");
    made.event(1, event::METRIC, &[&[Number(CLASS)], &values[..]].concat());
    made.event(2, event::METRIC, &[&[instance], &values[..]].concat());
    made.leave(9, "solve");
    let trace = made.open();
    assert_eq!(trace.interval_count(), 1);
    assert_eq!(trace.tracks[0].series[0].samples(), [(1000, -2.5)]);
    assert_eq!(trace.counters[0].unit, "W");
    assert!(!trace.counters[0].accumulates);
    assert_warns(&trace, "badly defined, skipped: 5");
}

#[test]
fn a_value_belongs_to_the_time_that_its_timing_names() {
    let cases = [
        (ABSOLUTE | UNTIL_NEXT, false, [(10, 5.0), (20, 7.0), (40, 2.0)]),
        (ABSOLUTE | SINCE_LAST, false, [(0, 5.0), (10, 7.0), (20, 2.0)]),
        (SINCE_LAST, true, [(10, 5.0), (20, 12.0), (40, 14.0)]),
        (UNTIL_NEXT, true, [(10, 0.0), (20, 5.0), (40, 12.0)]),
    ];
    for (mode, accumulates, wanted) in cases {
        let mut made = with_one_member(mode);
        for location in 0..2 {
            made.on(location).event(0, UNKNOWN_EVENT, &[]);
            for (microseconds, value) in [(10, 5), (20, 7), (40, 2)] {
                add_value(&mut made, microseconds, CLASS, value);
            }
        }
        let trace = made.open();
        assert_eq!(trace.counters[0].accumulates, accumulates, "mode {mode:#x}");
        for track in [0, 1] {
            let wanted = wanted.map(|(microseconds, value)| (microseconds * 1000, value));
            assert_eq!(trace.tracks[track].series[0].samples(), wanted, "mode {mode:#x}");
        }
    }
}

#[test]
fn a_nameless_location_is_named_for_its_metric_and_scopes_are_kept_apart() {
    const LOCATION_GROUP: u8 = 1;
    let mut made = with_one_member(ABSOLUTE);
    made.define_location(9, METRICS, 0);
    for (id, recorder, group) in [(1, 9, 0), (2, 0, 0), (3, 0, 1)] {
        let fields = [Number(id), Number(CLASS), Number(recorder), Byte(LOCATION_GROUP), Number(group)];
        made.define(definition::METRIC_INSTANCE, &fields);
        add_value(made.on(recorder), id, id, 5);
    }
    let trace = made.open();
    assert_eq!(trace.tracks[1].label(), "MPI Rank 0, power");
    let labels: Vec<String> = trace.counters.iter().map(|counter| counter.label()).collect();
    assert_eq!(labels, ["power (MPI Rank 0)", "power (MPI Rank 1)", "power"]);
}
