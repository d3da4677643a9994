use super::made::{MAIN, Record, call, made};
use crate::testing::look;
use rankline_trace::{Operation, Paradigm, Pattern, Role, Trace, TrackKind};

/// Each thread of node 0 calls the procedures whose names are given for it.
fn with_calls(threads: &[&[&str]]) -> Trace {
    let mut lines = Vec::new();
    let mut records: Vec<Record> = Vec::new();
    for (thread, names) in (0..).zip(threads) {
        for name in *names {
            let id = lines.len() as u64 + 1;
            lines.push(format!("{id} TAU_USER 0 \"{name} \" EntryExit"));
            records.extend(call(id, (0, thread), id, id + 1));
        }
    }
    made(&lines.iter().map(String::as_str).collect::<Vec<_>>(), &records)
}

fn role(name: &str, group: &str) -> Role {
    let trace = made(&[&format!("1 {group} 0 \"{name}  \" EntryExit")], &call(1, MAIN, 1, 2));
    look(&trace, name).1
}

#[test]
fn a_programs_own_routine_is_no_call_of_mpi() {
    for name in ["MPI_TEST", "mpi_test_", "mpi_test", "MPI_TEST [{a.f90} {1,1}-{9,3}]", "int mpi_heat(int)"] {
        assert_eq!(role(name, "TAU_DEFAULT"), Role::WORK, "{name}");
    }
    assert_eq!(role("MPI_Test()", "MPI"), Role::mpi(Operation::Test));
    assert_eq!(role("MPI Collective Sync", "MPI"), Role::mpi(Operation::Collective(Pattern::All)));
}

#[test]
fn the_names_of_tau_itself_and_of_threads_and_devices_are_known() {
    let cases = [
        (".TAU application", Paradigm::Tracer, Operation::Work),
        ("FLUSH", Paradigm::Tracer, Operation::Local),
        ("[CALLSITE] MPI_Bcast() [@] [master] [{a.c} {20}]", Paradigm::Tracer, Operation::Work),
        ("OpenMP_Implicit_Task", Paradigm::OpenMp, Operation::Parallel),
        ("OpenMP_Sync_Region_Barrier_Implicit solve [{a.c} {20, 0}]", Paradigm::OpenMp, Operation::ThreadBarrier),
        ("OpenMP_Sync_Region_Taskwait ADDR <4021>", Paradigm::OpenMp, Operation::AwaitTasks),
        ("OpenMP_Mutex_Waiting_Critical ADDR <4021>", Paradigm::OpenMp, Operation::AcquireLock),
        ("OpenMP_Work_Loop ADDR <4021>", Paradigm::OpenMp, Operation::Work),
        ("for (barrier enter/exit) [OpenMP location: file:a.c <3, 9>]", Paradigm::OpenMp, Operation::ThreadBarrier),
        ("omp_set_lock [OpenMP]", Paradigm::OpenMp, Operation::AcquireLock),
        ("pthread_join", Paradigm::Pthread, Operation::JoinThread),
        ("cudaError_t cudaDeviceSynchronize(void) C", Paradigm::Device, Operation::AwaitDevice),
        ("Memory copy Host to Device", Paradigm::Device, Operation::Copy),
    ];
    for (name, paradigm, operation) in cases {
        assert_eq!(role(name, "TAU_DEFAULT"), Role::new(paradigm, operation), "{name}");
    }
}

#[test]
fn a_gpus_threads_are_streams() {
    let kinds = |trace: Trace| trace.tracks.iter().map(|track| track.kind).collect::<Vec<_>>();
    let with_gpu = with_calls(&[&["cudaLaunchKernel"], &["kernel"], &["[PTHREAD] worker"], &["MPI_Send()"]]);
    assert_eq!(kinds(with_gpu), [TrackKind::Thread, TrackKind::Stream, TrackKind::Thread, TrackKind::Thread]);
    let only_copies = with_calls(&[&["main"], &["Memory copy Host to Device"], &["worker"]]);
    assert_eq!(kinds(only_copies), [TrackKind::Thread, TrackKind::Stream, TrackKind::Thread]);
}
