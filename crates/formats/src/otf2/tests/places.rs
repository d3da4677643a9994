use super::made::{Made, STREAM};
use crate::testing::{labels, recording};
use rankline_trace::{TrackKey, TrackKind};
use rankline_writers::otf2::Field::{Byte, Number};
use rankline_writers::otf2::{LOCATIONS_GROUP, UNDEFINED, definition, string};

const PROCESS: u8 = 1;
const ACCELERATOR: u8 = 2;
const DEVICE_GROUP: u64 = 5;
const STREAM_LOCATION: u64 = 1 << 32;

fn with_calls_everywhere(mut made: Made) -> rankline_trace::Trace {
    made.define_location(STREAM_LOCATION, STREAM, DEVICE_GROUP);
    for location in [0, 1, STREAM_LOCATION] {
        made.on(location).call(0, 1, "work");
    }
    made.open()
}

#[test]
fn a_process_is_its_mpi_rank_and_owns_the_streams_that_it_made() {
    let mut made = Made::new();
    made.define_group(0, LOCATIONS_GROUP, &[1, 0]);
    let name = Number(made.string("GPU 0"));
    made.define(definition::LOCATION_GROUP, &[Number(DEVICE_GROUP), name, Byte(ACCELERATOR), Number(0), Number(1)]);
    let trace = with_calls_everywhere(made);
    assert_eq!(labels(&trace), ["MPI Rank 1, Master thread", "MPI Rank 1, GPU 0 stream 1", "MPI Rank 0"]);
    let found: Vec<_> = trace.tracks.iter().map(|track| (track.key.process, track.place.process, track.kind)).collect();
    assert_eq!(found, [(0, 0, TrackKind::Thread), (0, 0, TrackKind::Stream), (1, 1, TrackKind::Thread)]);
}

#[test]
fn a_device_without_a_creator_keeps_its_key_and_belongs_to_the_only_process_on_its_machine() {
    let mut made = Made::new();
    let [machine, socket, device] = ["node02", "socket", "GPU"].map(|text| Number(made.string(text)));
    made.define(definition::SYSTEM_NODE, &[Number(1), machine, Number(string::NODE), UNDEFINED]);
    made.define(definition::SYSTEM_NODE, &[Number(2), socket, socket, Number(1)]);
    made.define(definition::LOCATION_GROUP, &[Number(1), Number(string::FIRST_RANK + 1), Byte(PROCESS), Number(2)]);
    made.define(definition::LOCATION_GROUP, &[Number(DEVICE_GROUP), device, Byte(ACCELERATOR), Number(1), UNDEFINED]);
    let trace = with_calls_everywhere(made);
    let nodes: Vec<_> = trace.tracks.iter().map(|track| track.place.node.as_deref()).collect();
    assert_eq!(nodes, ["node01", "node02", "node02"].map(Some));
    assert_eq!(trace.tracks[2].key, TrackKey::new(2, 0));
    assert_eq!(trace.tracks[2].place.process, 1);
}

#[test]
fn eztrace_names_no_machine() {
    assert_eq!(recording("otf2-eztrace-ring").tracks[0].place.node, None);
}
