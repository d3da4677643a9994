use super::made::{FUNCTION, Made};
use crate::otf2::numbers::{paradigm, region_role};
use crate::testing::{look, open, recording, written};
use rankline_trace::{Operation, Paradigm, Pattern, Role};
use rankline_writers::{Script, otf2};

/// The group and role that a region gets in an archive whose writer marks MPI's calls.
fn judged(name: &str, paradigm: u8, role: u8) -> (String, Role) {
    let mut made = Made::new();
    made.define_region(name, paradigm, role);
    made.call(0, 1, name);
    let trace = made.open();
    let (group, role, _) = look(&trace, name);
    (group.into(), role)
}

#[test]
fn regions_keep_their_group_and_source_and_tracks_their_names() {
    let trace = open(&written(|create| otf2::write(&Script { seed: 5, ranks: 3, steps: 8 }, create))).unwrap();
    for (name, group, source) in [("solve", "Compiler", "solver.c:20"), ("MPI_Send", "MPI", "")] {
        let procedure = trace.procedure(trace.find_procedure(name).unwrap());
        assert_eq!(procedure.group, group);
        assert_eq!(procedure.source, source);
    }
    assert_eq!(trace.tracks[2].label(), "MPI Rank 2");
}

#[test]
fn a_call_is_mpis_only_if_its_name_is_and_the_file_does_not_say_otherwise() {
    let own = [
        ("mpi_test", paradigm::COMPILER),
        ("MPI_Test", paradigm::COMPILER),
        ("MPI_Barrier", paradigm::USER),
        ("mpi_heat", paradigm::MPI),
        ("mpi_test", paradigm::MPI),
        ("MPI_TEST [{mpi_test.f90} {1,1}-{9,3}]", paradigm::MPI),
        ("main [{heat_mpi.c} {12,0}]", paradigm::MPI),
        ("BARRIER", 0),
    ];
    for (name, paradigm) in own {
        let (group, role) = judged(name, paradigm, FUNCTION);
        assert_eq!(role, Role::WORK, "{name}");
        assert_ne!(group, "MPI", "{name}");
    }
    let allreduce = Role::mpi(Operation::Collective(Pattern::All));
    assert_eq!(judged("MPI_Allreduce()", paradigm::MPI, FUNCTION), ("MPI".into(), allreduce));
}

#[test]
fn eztrace_marks_all_regions_as_the_users_so_their_names_decide() {
    let trace = recording("otf2-eztrace-ring");
    assert_eq!(look(&trace, "MPI_Allreduce"), ("MPI", Role::mpi(Operation::Collective(Pattern::All)), None));
    assert_eq!(look(&trace, "Working").1, Role::new(Paradigm::Tracer, Operation::Work));
    assert_eq!(judged("Working", paradigm::USER, FUNCTION).1, Role::WORK);
}

#[test]
fn a_regions_role_in_the_file_tells_what_its_name_does_not() {
    let cases = [
        ("PARALLEL", paradigm::MPI, region_role::ARTIFICIAL, Paradigm::Tracer, Operation::Work),
        ("MPIX_Exchange", paradigm::MPI, region_role::POINT_TO_POINT, Paradigm::Mpi, Operation::Other),
        ("shmem_barrier_all", paradigm::SHMEM, region_role::BARRIER, Paradigm::Messages, Operation::Other),
        ("!$omp offloading flush", paradigm::MEASUREMENT, region_role::FLUSH, Paradigm::Tracer, Operation::Local),
        ("!$omp task@0x4021", paradigm::OPENMP, region_role::TASK, Paradigm::OpenMp, Operation::Task),
        ("!$omp implicit task", paradigm::OPENMP, region_role::TASK, Paradigm::OpenMp, Operation::Parallel),
        ("!$omp wait_lock", paradigm::OPENMP, region_role::CRITICAL, Paradigm::OpenMp, Operation::AcquireLock),
        ("DEVICE SYNCHRONIZE", paradigm::CUDA, region_role::IMPLICIT_BARRIER, Paradigm::Device, Operation::AwaitDevice),
        ("cuLaunchKernel", paradigm::CUDA, region_role::WRAPPER, Paradigm::Device, Operation::Launch),
        ("cuInit", paradigm::CUDA, region_role::WRAPPER, Paradigm::Device, Operation::Local),
        ("jacobi_kernel", paradigm::CUDA, FUNCTION, Paradigm::Device, Operation::Work),
    ];
    for (name, file_paradigm, file_role, paradigm, operation) in cases {
        assert_eq!(judged(name, file_paradigm, file_role).1, Role::new(paradigm, operation), "{name}");
    }
}
