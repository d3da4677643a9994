use rankline_analysis::{describe, device_times, listing};
use rankline_protocol::questions::Subject;
use rankline_protocol::table::Arrangement;
use rankline_protocol::{Colouring, Focus, Scope, TrackFilter};
use rankline_trace::{
    Builder, Cell, Nanos, Note, Operation, Pace, Paradigm, Role, SyncEvent, TimeRange, Trace, TrackId, TrackKey,
};

const MICROSECOND: Nanos = 1000;

/// A host, a stream that computes and copies, and a stream that communicates.
fn run(is_linked: bool) -> Trace {
    let mut builder = Builder::new();
    let [host, compute, network] = [0, 1, 2].map(|thread| builder.track(TrackKey::new(0, thread)));
    for stream in [compute, network] {
        builder.mark_as_stream(stream, 0);
    }
    let annotation = builder.procedure("forward", "");
    builder.role(annotation, Role::new(Paradigm::Program, Operation::Annotation));
    let mut add = |track, name, start: Nanos, end: Nanos| {
        let procedure = builder.procedure(name, "");
        builder.interval(track, procedure, TimeRange::new(start * MICROSECOND, end * MICROSECOND), Note::default());
    };
    // Each has the time of its launch, and its start and end.
    let work = [
        (compute, "gemm", 0, 100, 200),
        (compute, "gemm", 10, 210, 300),
        (network, "ncclKernel_AllReduce_RING", 20, 250, 400),
        (compute, "gemm", 30, 400, 500),
        (compute, "Memory copy", 600, 700, 720),
    ];
    add(host, "aten::mm", 0, 16);
    add(compute, "forward", 100, 500);
    for (stream, name, launch, start, end) in work {
        add(host, "cudaLaunchKernel", launch, launch + 5);
        add(stream, name, start, end);
    }
    for (work, (stream, _, launch, start, _)) in (0..).zip(work).filter(|_| is_linked) {
        builder.synchronisation(host, launch * MICROSECOND, SyncEvent::Launched { work });
        builder.synchronisation(stream, start * MICROSECOND, SyncEvent::WorkBegan { work });
    }
    builder.finish().unwrap()
}

fn whole() -> Scope {
    Scope { range: TimeRange::ALL, tracks: TrackFilter::default() }
}

#[test]
fn the_time_of_a_device_is_divided_over_all_its_streams() {
    let times = pollster::block_on(device_times(&run(true), &whole(), &Pace::default()));
    let time = &times[0];
    let parts = [time.compute, time.exposed_communication(), time.exposed_copying(), time.idle()];
    assert_eq!(parts.map(|part| part / MICROSECOND), [290, 100, 20, 210]);
    assert_eq!(time.overlap(), Some(50.0 / 150.0));
}

#[test]
fn each_gap_of_a_stream_has_its_cause_with_or_without_links() {
    for trace in [run(true), run(false)] {
        let subject = Subject::IdleStreams(whole());
        let table = pollster::block_on(listing(&trace, &subject, &Arrangement::default(), &Pace::default()));
        let cells = table.cells(&trace).next().unwrap();
        assert_eq!(cells[1..], [310, 200, 10, 100].map(|time| Cell::Duration(time * MICROSECOND)));
    }
}

#[test]
fn a_kernel_leads_to_its_launch_and_operator_and_they_lead_back() {
    let trace = run(true);
    let related = |focus: &Focus| {
        let details = pollster::block_on(describe(&trace, focus, &Colouring::default(), &Pace::default()));
        details.unwrap().relations.remove(0)
    };
    let kernel = Focus::call(&trace, TrackId(1), trace.tracks[1].calls.get(1).unwrap());
    let launched_by = related(&kernel);
    let labels: Vec<&str> = launched_by.entries.iter().map(|entry| entry.label.as_str()).collect();
    assert_eq!(labels, ["cudaLaunchKernel", "aten::mm"]);
    let [launch, operator] = [0, 1].map(|place| related(launched_by.entries[place].focus.as_ref().unwrap()).entries);
    assert_eq!([launch.len(), operator.len()], [1, 2]);
    assert_eq!([&launch[0].focus, &operator[1].focus], [&Some(kernel.clone()); 2]);
}
