use crate::testing::{
    Files, assert_warns, collectives, details, labels, look, messages, nodes, open, recording, runs_in_chunks, written,
};
use rankline_trace::{Launches, Operation, Pattern, SyncEvent, TimeRange, TrackKind};
use rankline_writers::{Script, pytorch};
use serde_json::{Value, json};

fn training(ranks: u32) -> Files {
    written(|create| pytorch::write(&Script { seed: 0, ranks, steps: 3 }, create))
}

fn changed(files: &Files, path: impl Fn(usize, &str) -> String, from: &str, to: &str) -> Files {
    let change = |(place, (name, bytes)): (usize, &(String, Vec<u8>))| {
        (path(place, name), String::from_utf8_lossy(bytes).replace(from, to).into_bytes())
    };
    files.iter().enumerate().map(change).collect()
}

fn sizes_of_runs(files: &Files) -> Vec<usize> {
    runs_in_chunks(files, 1 << 20).unwrap().iter().map(|run| run.files().len()).collect()
}

#[test]
fn the_files_of_a_run_give_each_rank_its_threads_and_streams() {
    let trace = open(&training(2)).unwrap();
    assert_eq!(labels(&trace)[3..], ["rank 1, thread 4000", "rank 1, stream 7", "rank 1, stream 20"]);
    let kinds: Vec<TrackKind> = trace.tracks[..3].iter().map(|track| track.kind).collect();
    assert_eq!(kinds, [TrackKind::Thread, TrackKind::Stream, TrackKind::Stream]);
    assert_eq!(nodes(&trace)[2..4], [Some("node0"), Some("node1")]);
    assert_eq!(look(&trace, "ProfilerStep").1.operation, Operation::Step);
    assert!(details(&trace, 0, "ProfilerStep")[2].starts_with("Step: 2;"));
    assert_eq!(collectives(&trace, 2), [[0, 1]; 3]);
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn a_kernel_is_linked_to_its_own_launch_and_not_to_the_last() {
    let trace = open(&training(2)).unwrap();
    let launches = Launches::on(&trace, trace.track_ids().take(1));
    let kernels = trace.tracks[1].calls.intervals(TimeRange::ALL).take(2);
    let times: Vec<i64> = kernels.map(|it| launches.of_work(&trace.tracks[1], it.range.start).unwrap().time).collect();
    assert_eq!(times, [2_005_000, 2_030_000]);
}

#[test]
fn runs_are_told_apart_by_rank_size_and_time_and_not_by_name() {
    let first = training(4);
    let later = changed(&first, |place, _| format!("a{place}.json"), "\"ts\": 7000000", "\"ts\": 7000001");
    let smaller = changed(&training(2), |_, name| format!("small-{name}"), "", "");
    assert_eq!(sizes_of_runs(&[first.clone(), later, smaller].concat()), [4, 4, 2]);
    assert_eq!(sizes_of_runs(&changed(&first, |place, _| format!("worker{place}/trace.json"), "", "")), [4]);
    assert_eq!(sizes_of_runs(&changed(&first, |_, name| name.into(), "distributedInfo", "other")), [1; 4]);
}

#[test]
fn missing_ranks_are_named() {
    let mut files = training(4);
    files.remove(2);
    let trace = open(&files).unwrap();
    assert_warns(&trace, "1 of the run's 4 ranks is missing (2)");
    assert_eq!(trace.about.missing_ranks, 1);
}

#[test]
fn a_cut_file_that_has_lost_its_base_time_stays_on_the_clock_of_its_run() {
    let mut files = training(2);
    let whole = open(&files).unwrap();
    let length = files[0].1.len();
    files[0].1.truncate(length / 2);
    let cut = open(&files).unwrap();
    assert_eq!(cut.span, whole.span);
    assert_warns(&cut, "the base of its times is lost");
}

#[test]
fn kernels_name_their_groups_and_ranks_may_differ_in_their_base_time() {
    let trace = recording("chrome-nccl-groups-synthetic");
    assert_eq!(trace.span, 46_860_000);
    assert_eq!(collectives(&trace, 14), [[2, 3]; 6]);
    assert_eq!(collectives(&trace, 15), [[0, 1, 2, 3]; 6]);
}

#[test]
fn a_send_in_nccl_is_of_two_ranks_or_else_cannot_be_paired() {
    let with = |args: &str| open(&changed(&training(4), |_, name| name.into(), r#""allreduce""#, args)).unwrap();
    let to_rank_3 = with(r#""send", "Dst Rank": 3"#);
    assert_eq!(collectives(&to_rank_3, 2), [[0, 3]; 3]);
    let has = |trace: &rankline_trace::Trace, pattern| {
        trace.tracks[2].synchronisation.iter().any(|it| it.event == SyncEvent::CollectiveCall { pattern, number: None })
    };
    assert!(has(&to_rank_3, Some(Pattern::Some)));
    assert!(has(&with(r#""send""#), None));
}

#[test]
fn gloo_has_helpers_groups_and_messages() {
    let trace = recording("chrome-gloo-kinds");
    let kinds: Vec<TrackKind> = trace.tracks[8..12].iter().map(|track| track.kind).collect();
    assert_eq!(kinds, [TrackKind::Thread, TrackKind::Helper, TrackKind::Helper, TrackKind::Helper]);
    assert_eq!(collectives(&trace, 3), [[0, 1]]);
    assert_eq!(collectives(&trace, 11), [[2, 3]]);
    let [message] = messages(&trace)[..] else { panic!("there is one message") };
    assert_eq!((message.from.0, message.to.0, message.tag), (8, 12, Some(5)));
}

/// Four ranks, each in the groups that list it. A transfer is a rank, `send` or `recv`, a place in a group and a tag.
/// Gives the ranks of each arrow, and the warnings.
fn gloo_arrows(groups: &[&[u32]], transfers: &[(u32, &str, u32, u32)]) -> (Vec<(u32, u32)>, Vec<String>) {
    let file = |rank: u32| {
        let own_groups = groups.iter().enumerate().filter(|(_, ranks)| ranks.contains(&rank));
        let config: Vec<Value> =
            own_groups.map(|(name, ranks)| json!({"pg_name": name.to_string(), "ranks": ranks})).collect();
        let call = |name: String, start: usize, length: usize, args: Value| {
            json!({
                "ph": "X", "cat": "cpu_op", "name": name, "pid": 1, "tid": 1, "ts": start, "dur": length, "args": args
            })
        };
        let mut events = vec![call("main".into(), 1, 1000, json!({}))];
        for (step, (_, kind, partner, tag)) in transfers.iter().enumerate().filter(|(_, it)| it.0 == rank) {
            let inputs = json!({"Concrete Inputs": ["", "", partner.to_string(), tag.to_string()]});
            events.push(call(format!("c10d::{kind}"), 10 * step + 1, 8, inputs));
            events.push(call(format!("gloo:{kind}"), 10 * step + 2, 6, json!({})));
        }
        let info = json!({"rank": rank, "world_size": 4, "pg_config": config});
        let text = format!(r#"{{"schemaVersion": 1, "distributedInfo": {info}, "traceEvents": {}}}"#, json!(events));
        (format!("{rank}.json"), text.into_bytes())
    };
    let trace = open(&(0..4).map(file).collect()).unwrap();
    (messages(&trace).iter().map(|message| (message.from.0, message.to.0)).collect(), trace.about.warnings)
}

#[test]
fn a_peer_in_gloo_is_found_through_its_group() {
    let within_halves = [(0, "send", 1, 0), (1, "recv", 0, 0), (3, "send", 0, 0), (2, "recv", 1, 0)];
    assert_eq!(gloo_arrows(&[&[0, 1], &[2, 3]], &within_halves), (vec![(0, 1), (3, 2)], vec![]));
}

#[test]
fn a_peer_that_depends_on_the_group_gets_no_arrow_and_shifts_none() {
    // Rank 2 sends to rank 3 within their half, which in the group of all would be to rank 1, and then in that group.
    let groups: [&[u32]; 3] = [&[0, 1, 2, 3], &[0, 1], &[2, 3]];
    let transfers = [(2, "send", 1, 0), (2, "send", 3, 0), (2, "send", 3, 7), (1, "recv", 2, 0), (3, "recv", 2, 7)];
    let (arrows, warnings) = gloo_arrows(&groups, &transfers);
    assert_eq!(arrows, [(2, 3)]);
    assert!(matches!(&warnings[..], [only] if only.contains("of rank 2") && only.ends_with(": 2")), "{warnings:?}");
    assert_eq!(gloo_arrows(&[], &transfers).0, []);
}

#[test]
fn a_rank_may_be_spelled_as_text_or_with_a_point_and_one_that_is_unreadable_is_warned_of() {
    let spelled =
        |rank: &str| changed(&training(2), |_, name| name.into(), r#""rank": 1"#, &format!(r#""rank": {rank}"#));
    for rank in ["1.0", r#""1""#] {
        assert_eq!(labels(&open(&spelled(rank)).unwrap())[3], "rank 1, thread 4000");
    }
    assert_warns(&open(&spelled("?").split_off(1)).unwrap(), "gives no rank");
}
