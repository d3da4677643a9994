use crate::made::*;
use rankline_protocol::TrackFilter;
use rankline_protocol::questions::Subject;

#[test]
fn a_call_that_ends_at_the_cursor_is_over() {
    let at = |time| table(&two_ranks(), Subject::Stacks(TrackFilter::default(), time));
    assert_eq!(at(30), ["rank 0|solve|main|10|40", "rank 1|dot|solve ‹ main|10|30"]);
}

#[test]
fn a_track_in_no_call_says_why() {
    let trace = calls(&[(0, "a", 0, 5), (1, "a", 0, 1), (1, "a", 9, 10), (2, "a", 8, 9)]).finish().unwrap();
    let expected = ["rank 0|(ended)|-|-|-", "rank 1|(in no call)|-|-|-", "rank 2|(not yet started)|-|-|-"];
    assert_eq!(table(&trace, Subject::Stacks(TrackFilter::default(), 6)), expected);
}

#[test]
fn a_message_is_in_flight_from_its_send_until_its_arrival() {
    let mut builder = calls(&[]);
    for times in [[0, 5], [2, 9], [5, 6], [6, 7], [8, 3]] {
        add_message(&mut builder, [0, 1], times, None);
    }
    let flying = table(&builder.finish().unwrap(), Subject::InFlight(TrackFilter::default(), 5));
    assert_eq!(flying, ["rank 0|rank 1|7|-|2|9", "rank 0|rank 1|7|-|5|6"]);
}

#[test]
fn a_track_whose_record_is_cut_short_has_not_ended() {
    let mut builder = calls(&[(0, "a", 0, 5), (1, "a", 0, 10)]);
    let killed = builder.track(rankline_trace::TrackKey::new(0, 0));
    builder.cut_short(killed);
    let rows = table(&builder.finish().unwrap(), Subject::Stacks(TrackFilter::default(), 6));
    assert_eq!(rows[0], "rank 0|(record stops: hung or killed)|-|-|-");
}
