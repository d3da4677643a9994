use crate::made::*;
use pollster::block_on;
use rankline_protocol::questions::{RankBars, Subject};
use rankline_protocol::{Colouring, Scope};
use rankline_trace::{Builder, Counter, Note, Pace, TimeRange, Trace, TrackKey};

fn bars(trace: &Trace) -> RankBars {
    block_on(rankline_analysis::rank_bars(trace, &Scope::whole(trace), &Colouring::default(), &Pace::default()))
}

#[test]
fn bars_stack_computation_below_communication() {
    let layers = bars(&two_ranks()).layers;
    let layers: Vec<_> =
        layers.iter().map(|layer| (layer.label.as_str(), [layer.values[0], layer.values[1]])).collect();
    assert_eq!(
        layers,
        [("solve", [30.0, 50.0]), ("dot", [10.0, 35.0]), ("main", [20.0, 15.0]), ("MPI_Recv", [40.0, 0.0])]
    );
}

#[test]
fn a_rank_that_never_calls_a_procedure_counts_with_no_time() {
    let trace = calls(&[(0, "a", 0, 30), (1, "b", 0, 6), (2, "a", 0, 60), (2, "b", 60, 63)]).finish().unwrap();
    let expected = ["a|0|rank 1|30|60|rank 2|30|50.0%", "b|0|rank 0|3|6|rank 1|3|50.0%"];
    assert_eq!(table(&trace, Subject::Imbalance(Scope::whole(&trace))), expected);
    assert_eq!(table(&trace, Subject::Imbalance(within(0, 60, "0-1")))[0], "a|0|rank 1|15|30|rank 0|15|50.0%");
}

#[test]
fn time_between_calls_shows_the_slow_rank_of_a_trace_of_mpi_alone() {
    let barriers =
        [(0, "MPI_Init", 0, 5), (0, "MPI_Barrier", 15, 100), (1, "MPI_Init", 0, 5), (1, "MPI_Barrier", 95, 100)];
    let trace = calls(&barriers).finish().unwrap();
    assert_eq!(
        table(&trace, Subject::Imbalance(Scope::whole(&trace)))[0],
        "(in no call)|10|rank 0|50|90|rank 1|40|44.4%"
    );
    assert_eq!(bars(&trace).layers[0].values, [10.0, 90.0]);
}

#[test]
fn threads_are_summed_unless_one_process_is_alone() {
    let mut builder = Builder::new();
    for (process, thread, end) in [(0, 0, 10), (0, 1, 20), (1, 0, 5)] {
        let track = builder.track(TrackKey::new(process, thread));
        let work = builder.procedure("work", "");
        builder.interval(track, work, TimeRange::new(0, end), Note::default());
    }
    let trace = builder.finish().unwrap();
    assert_eq!(
        table(&trace, Subject::RankTimes(within(0, 20, ""), None)),
        ["rank 0|work|2|30|30|30", "rank 1|work|1|5|5|5"]
    );
    let threads = ["rank 0, thread 0|work|1|10|10|10", "rank 0, thread 1|work|1|20|20|20"];
    assert_eq!(table(&trace, Subject::RankTimes(within(0, 20, "0"), Some("work".into()))), threads);
}

#[test]
fn many_ranks_share_bars_by_their_mean() {
    let trace = calls(&(0..1001).map(|rank| (rank, "work", 0, i64::from(rank))).collect::<Vec<_>>()).finish().unwrap();
    let RankBars { bins, layers, .. } = bars(&trace);
    assert_eq!((bins[1].label.as_str(), layers[0].values[1]), ("rank 4 to rank 7", 5.5));
    assert_eq!((bins.len(), bins[250].label.as_str(), layers[0].values[250]), (251, "rank 1000", 1000.0));
}

#[test]
fn minor_procedures_are_summed_and_lose_no_time() {
    let names: Vec<String> = (0..100).map(|number| format!("f{number}")).collect();
    let one_each: Vec<_> = names.iter().zip(0..).map(|(name, at)| (0, name.as_str(), at, at + 1)).collect();
    let layers = bars(&calls(&one_each).finish().unwrap()).layers;
    assert_eq!((layers.len(), layers[14].label.as_str(), layers[14].values[0]), (15, "other computation", 86.0));
}

#[test]
fn a_meter_is_no_idle_rank() {
    let mut builder = calls(&[(0, "a", 0, 30), (1, "a", 0, 10)]);
    let power = Counter { name: "Power".into(), scope: String::new(), unit: String::new(), accumulates: false };
    let meter = builder.track(TrackKey::new(2, 0));
    let power = builder.counter(power);
    builder.sample(meter, power, 5, 1.0);
    let rows = table(&builder.finish().unwrap(), Subject::Imbalance(within(0, 30, "")));
    assert_eq!(rows, ["a|10|rank 1|20|30|rank 0|10|33.3%"]);
}

#[test]
fn a_stream_that_is_in_no_call_does_no_work() {
    let mut builder = Builder::new();
    let kernel = builder.procedure("kernel", "");
    for (rank, last_start) in [(0, 10), (1, 90)] {
        let [host, stream] = [0, 1].map(|thread| builder.track(TrackKey::new(rank, thread)));
        builder.mark_as_stream(stream, rank);
        for (track, start) in [(host, 0), (host, 40), (stream, 0), (stream, last_start)] {
            builder.interval(track, kernel, TimeRange::new(start, start + 10), Note::default());
        }
    }
    let layers = bars(&builder.finish().unwrap()).layers;
    assert_eq!((layers[0].label.as_str(), &layers[0].values[..]), ("(in no call)", &[30.0, 30.0][..]));
}

#[test]
fn an_axis_names_a_process_whose_number_is_no_rank() {
    let mut builder = Builder::new();
    let work = builder.procedure("work", "");
    for process in [3, 0x4000_0002] {
        let track = builder.track(TrackKey::new(process, 0));
        builder.interval(track, work, TimeRange::new(0, 10), Note::default());
    }
    builder.name_process(0x4000_0002, "t40002 app");
    let ticks: Vec<String> = bars(&builder.finish().unwrap()).bins.into_iter().map(|bin| bin.tick).collect();
    assert_eq!(ticks, ["3", "t40002"]);
}

#[test]
fn gaps_that_overlap_are_left_out_once() {
    let mut builder = calls(&[(0, "a", 0, 10), (0, "a", 90, 100)]);
    let track = builder.track(TrackKey::new(0, 0));
    for (from, to) in [(20, 50), (25, 30), (40, 60)] {
        builder.gap(track, TimeRange::new(from, to), "");
    }
    assert_eq!(bars(&builder.finish().unwrap()).layers[0].values, [40.0]);
}

#[test]
fn ranks_that_share_a_bar_or_a_cell_show_their_extremes_and_name_the_top_one() {
    let solves: Vec<_> = (0..1000).map(|rank| (rank, "solve", 0, if rank == 737 { 90 } else { 50 })).collect();
    let mut builder = calls(&solves);
    for (ranks, bytes) in [([736, 0], 10), ([737, 1], 70), ([737, 1], 5)] {
        add_message(&mut builder, ranks, [1, 2], Some(bytes));
    }
    let trace = builder.finish().unwrap();
    let scope = within(0, 90, "");
    let pace = rankline_trace::Pace::default();
    let bars = pollster::block_on(rankline_analysis::rank_bars(&trace, &scope, &Default::default(), &pace));
    assert_eq!(bars.top().unwrap(), "rank 737, 90 ns");
    assert_eq!([bars.extremes[737 / 4].least, bars.extremes[737 / 4].most], [50.0, 90.0]);

    let matrix = pollster::block_on(rankline_analysis::matrix(&trace, &scope, &pace));
    let [_, bytes, _] = matrix.pairs.iter().flatten().next().unwrap();
    assert_eq!((bytes.least, bytes.most, bytes.top.as_str()), (10.0, 75.0, "rank 737 → rank 1"));
}
