use super::made::{FUNCTION, Made, THREAD, WORLD, synchronisation};
use crate::otf2::numbers::paradigm;
use crate::testing::{collectives, messages};
use rankline_trace::{Collective, SyncEvent, Trace};
use rankline_writers::otf2::Field::{Byte, Number};
use rankline_writers::otf2::{LOCATIONS_GROUP, RANKS_GROUP, UNDEFINED, definition, event, string};

const NONE: u64 = u64::MAX;
const WINDOW: u64 = 3;
const FILE: u64 = 6;

fn events(trace: &Trace, track: usize) -> Vec<SyncEvent> {
    synchronisation(trace, track).into_iter().map(|(_, event)| event).collect()
}

/// What the file says of the first call on a track.
fn first_collective(trace: &Trace, track: usize) -> Collective {
    trace.collective(trace.tracks[track].note(0).collective.unwrap())
}

fn broadcast(made: &mut Made, communicator: u64, root: u64) {
    let fields = [Byte(1), Number(communicator), Number(root), Number(8), Number(8)];
    made.enter(0, "MPI_Bcast").event(1, event::COLLECTIVE_END, &fields).leave(2, "MPI_Bcast");
}

#[test]
fn a_collective_has_its_communicator_and_root() {
    let mut made = Made::new();
    broadcast(&mut made, WORLD, 1);
    let trace = made.open();
    assert_eq!(collectives(&trace, 0), [[0, 1]]);
    assert_eq!(first_collective(&trace, 0).root, Some(1));
}

#[test]
fn in_an_intercommunicator_a_rank_lies_in_the_other_group_and_the_root_names_itself() {
    const BETWEEN: u64 = 1;
    const ITSELF: u64 = 0xffff_fffe;
    const IN_THIS_GROUP: u64 = 0xffff_fffd;
    let mut made = Made::new();
    made.define_location(2, THREAD, 2);
    made.define_group(0, LOCATIONS_GROUP, &[0, 1, 2]);
    made.define_group(2, RANKS_GROUP, &[0, 1]);
    made.define_group(3, RANKS_GROUP, &[2]);
    made.define(definition::INTERCOMMUNICATOR, &[BETWEEN, string::WORLD, 2, 3, WORLD, 0].map(Number));
    for (location, root) in [(0, IN_THIS_GROUP), (1, ITSELF), (2, 1)] {
        broadcast(made.on(location), BETWEEN, root);
    }
    made.on(0).numbers(3, event::SEND, &[0, BETWEEN, 4, 8]).on(2).numbers(4, event::RECEIVE, &[0, BETWEEN, 4, 8]);
    let trace = made.open();
    assert_eq!([0, 1, 2].map(|track| first_collective(&trace, track).root), [None, Some(1), Some(1)]);
    assert_eq!(trace.communicators[0].members, [0, 1, 2]);
    assert_eq!(trace.communicators[0].first_group, Some(2));
    assert_eq!(messages(&trace)[0].to.0, 2);
}

#[test]
fn a_non_blocking_collective_is_started_in_one_call_and_completed_in_another() {
    let mut made = Made::new();
    made.enter(0, "MPI_Ibcast").numbers(1, event::COLLECTIVE_REQUEST, &[7]).leave(2, "MPI_Ibcast");
    let fields = [Byte(1), Number(WORLD), Number(1), Number(8), Number(8), Number(7)];
    made.enter(3, "MPI_Wait").event(4, event::COLLECTIVE_COMPLETE, &fields).leave(5, "MPI_Wait");
    let trace = made.open();
    let [started, SyncEvent::CollectiveCompleted { request: 7, collective: Some(id) }] = events(&trace, 0)[..] else {
        panic!("{:?}", events(&trace, 0))
    };
    assert_eq!(started, SyncEvent::CollectiveStarted { request: 7 });
    assert_eq!(trace.collective(id).root, Some(1));
    assert!(collectives(&trace, 0).is_empty());
}

#[test]
fn a_fence_has_the_communicator_of_its_window_and_an_access_its_peers() {
    let mut made = Made::new();
    made.define(definition::WINDOW, &[WINDOW, string::WORLD, WORLD, 0].map(Number));
    made.define_group(2, RANKS_GROUP, &[1]);
    let fields = [Byte(0), Number(3), Number(WINDOW), UNDEFINED, Number(0), Number(0)];
    made.enter(0, "MPI_Win_fence").event(1, event::WINDOW_COLLECTIVE_END, &fields).leave(2, "MPI_Win_fence");
    made.enter(3, "MPI_Win_start").numbers(4, event::WINDOW_GROUP_SYNC, &[1, WINDOW, 2]).leave(5, "MPI_Win_start");
    assert_eq!(collectives(&made.open(), 0), [&[0, 1][..], &[1]]);
}

#[test]
fn only_an_exclusive_lock_on_a_window_is_noted_and_all_ranks_give_it_one_number() {
    const EXCLUSIVE: u8 = 0;
    const SHARED: u8 = 1;
    let mut made = Made::new();
    for (location, kind) in [(0, SHARED), (0, EXCLUSIVE), (1, EXCLUSIVE)] {
        made.on(location).event(0, event::WINDOW_ACQUIRE_LOCK, &[Number(WINDOW), Number(1), Number(0), Byte(kind)]);
        made.numbers(0, event::WINDOW_RELEASE_LOCK, &[WINDOW, 1, 0]);
    }
    let trace = made.open();
    assert!(matches!(events(&trace, 0)[..], [SyncEvent::LockAcquired { .. }, SyncEvent::LockReleased { .. }]));
    assert_eq!(events(&trace, 0), events(&trace, 1));
}

#[test]
fn only_collective_access_to_a_file_has_its_communicator() {
    let mut made = Made::new();
    let name = Number(string::SOURCE_FILE);
    made.define(
        definition::FILE_HANDLE,
        &[Number(FILE), name, Number(0), Byte(0), Number(0), Number(WORLD), UNDEFINED],
    );
    let begin = [Number(FILE), Byte(1), Number(2), Number(64), Number(5)];
    for (time, name) in [(0, "MPI_File_write_at"), (1, "MPI_File_write_at_all"), (2, "MPI_File_iwrite_all")] {
        made.enter(time, name).event(time, event::FILE_OPERATION_BEGIN, &begin).leave(time + 1, name);
    }
    made.enter(3, "MPI_Wait").numbers(4, event::FILE_OPERATION_COMPLETE, &[FILE, 64, 5]).leave(5, "MPI_Wait");
    let trace = made.open();
    let is_collective = [0, 1, 2, 3].map(|call| trace.tracks[0].note(call).collective.is_some());
    assert_eq!(is_collective, [false, true, true, false]);
    let [SyncEvent::CollectiveStarted { request }, completed] = events(&trace, 0)[..] else { panic!() };
    assert_eq!(completed, SyncEvent::CollectiveCompleted { request, collective: trace.tracks[0].note(2).collective });
}

#[test]
fn teams_and_threads_are_recorded() {
    let mut made = Made::new();
    made.event(0, event::THREAD_FORK, &[Byte(paradigm::OPENMP), Number(4)]);
    made.numbers(1, event::TEAM_BEGIN, &[9]).numbers(2, event::TEAM_BEGIN, &[NONE]).numbers(3, event::TEAM_END, &[9]);
    made.event(4, event::THREAD_JOIN, &[Byte(paradigm::OPENMP)]);
    made.on(1).numbers(0, event::THREAD_BEGIN, &[NONE, 0]).numbers(1, event::THREAD_BEGIN, &[2, 5]);
    made.numbers(2, event::THREAD_CREATE, &[2, 6]).numbers(3, event::THREAD_WAIT, &[2, 6]);
    let trace = made.open();
    let [known, unknown] = [Some(9), None].map(|team| SyncEvent::TeamBegin { team });
    assert_eq!(events(&trace, 0), [SyncEvent::Fork, known, unknown, SyncEvent::TeamEnd, SyncEvent::Join]);
    let began = SyncEvent::ThreadBegan { thread: 5 };
    assert_eq!(events(&trace, 1), [began, SyncEvent::ThreadJoined { thread: 6 }]);
}

#[test]
fn the_locks_of_two_paradigms_are_kept_apart() {
    let mut made = Made::new();
    made.event(0, event::ACQUIRE_LOCK, &[Byte(paradigm::OPENMP), Number(1), Number(0)]);
    made.event(1, event::ACQUIRE_LOCK, &[Byte(paradigm::PTHREAD), Number(1), Number(0)]);
    made.event(2, event::RELEASE_LOCK, &[Byte(paradigm::OPENMP), Number(1), Number(0)]);
    let [SyncEvent::LockAcquired { lock }, second, released] = events(&made.open(), 0)[..] else { panic!() };
    assert_ne!(second, SyncEvent::LockAcquired { lock });
    assert_eq!(released, SyncEvent::LockReleased { lock });
}

#[test]
fn eztrace_names_a_mutex_in_an_attribute() {
    const U64_VALUE: u8 = 4;
    const ADDRESS: u64 = 0x7fff_0000_1000;
    let mut made = Made::new();
    for (id, name) in [(0, "pthread_mutex_lock"), (1, "pthread_mutex_unlock")] {
        let label = made.string("mutex");
        made.define(definition::ATTRIBUTE, &[Number(id), Number(label)]);
        made.define_region(name, paradigm::USER, FUNCTION);
        made.event(id, event::ATTRIBUTES, &[Number(1), Number(id), Byte(U64_VALUE), Number(ADDRESS)]);
        made.call(id, id + 1, name);
    }
    let wanted = [SyncEvent::LockAcquired { lock: ADDRESS }, SyncEvent::LockReleased { lock: ADDRESS }];
    assert_eq!(events(&made.open(), 0), wanted);
}
