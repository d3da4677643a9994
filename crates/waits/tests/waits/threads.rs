use crate::run::{Run, findings};
use rankline_protocol::questions::waits::{Shape, WaitKind};
use rankline_trace::{Nanos, Operation, SyncEvent};

/// A region from 100 to 300 in which thread 1 works until 290 and the others until 150, after serial work.
fn region(has_records: bool, has_barrier: bool) -> Run {
    let mut run = Run::default();
    run.on((0, 0), "read", 0, 100);
    if has_records {
        run.record((0, 0), 100, SyncEvent::Fork).record((0, 0), if has_barrier { 300 } else { 290 }, SyncEvent::Join);
    }
    for (thread, done) in [(0, 150), (1, 290), (2, 150)] {
        let key = (0, thread);
        let end = if has_barrier { 300 } else { done };
        run.on(key, "assemble", 100, done - 1).on(key, "!$omp parallel", 100, end);
        if has_barrier {
            run.on(key, "!$omp implicit barrier", done, 299);
        }
        if has_records {
            run.record(key, 100, SyncEvent::TeamBegin { team: None }).record(key, end, SyncEvent::TeamEnd);
        }
    }
    run
}

#[test]
fn a_team_waits_for_its_slowest_thread_however_the_tool_records_it() {
    for (has_records, has_barrier) in [(true, true), (true, false), (false, true)] {
        let report = region(has_records, has_barrier).report();
        assert_eq!([report.time.of(WaitKind::ThreadBarrier), report.time.of(WaitKind::IdleThreads)], [280, 200]);
        assert_eq!(findings(&report), [("assemble", vec![0], vec![1]), ("read", vec![0], vec![0])]);
        assert_eq!(report.findings[1].shape, Shape::Serial);
    }
}

#[test]
fn efficiencies_count_every_thread() {
    let efficiencies = region(true, true).report().efficiencies.unwrap();
    assert!((efficiencies.whole.parallel() - (151.0 + 191.0 + 51.0) / 900.0).abs() < 1e-9, "{efficiencies:?}");
    assert_eq!(efficiencies.mpi, None);
}

#[test]
fn a_worker_that_leaves_its_barrier_only_at_the_next_fork_is_idle_meanwhile() {
    let mut run = Run::default();
    for start in [0, 500] {
        run.on((0, 0), "OpenMP parallel", start, start + 102).on(
            (0, 0),
            "OpenMP implicit barrier",
            start + 100,
            start + 101,
        );
        run.on((0, 0), "OpenMP implicit task", start + 1, start + 102);
        run.on((0, 1), "OpenMP implicit task", start + 1, start + 499);
        run.on((0, 1), "OpenMP implicit barrier", start + 100, start + 498).on(
            (0, 0),
            "write",
            start + 102,
            start + 499,
        );
    }
    let report = run.report();
    assert_eq!((report.time.of(WaitKind::ThreadBarrier), findings(&report)), (0, vec![("write", vec![0], vec![0])]));
    assert_eq!(report.time.of(WaitKind::IdleThreads), 398 + 397);
}

#[test]
fn nested_teams_have_their_own_barriers() {
    let mut run = Run::default();
    for (master, team, late) in [(0, 1, 50), (2, 2, 90)] {
        run.record((0, master), 0, SyncEvent::Fork).record((0, master), 100, SyncEvent::Join);
        for (thread, entry) in [(master, 10), (master + 1, late)] {
            run.record((0, thread), 0, SyncEvent::TeamBegin { team: Some(team) }).record(
                (0, thread),
                100,
                SyncEvent::TeamEnd,
            );
            run.on((0, thread), "!$omp barrier", entry, late + 1);
        }
    }
    assert_eq!(run.report().time.of(WaitKind::ThreadBarrier), 40 + 80);
}

#[test]
fn a_task_that_runs_in_a_barrier_is_work() {
    let mut run = Run::default();
    run.on((0, 0), "!$omp barrier", 0, 101).on((0, 0), "!$omp task a.c:3", 1, 100).on((0, 1), "!$omp barrier", 10, 101);
    let report = run.report();
    assert_eq!(
        (report.time.of(WaitKind::ThreadBarrier), findings(&report)),
        (90, vec![("!$omp task a.c:3", vec![0], vec![0])])
    );
}

#[test]
fn a_task_wait_lasts_until_the_last_task_ends() {
    let report = Run::default().on((0, 0), "!$omp taskwait", 10, 95).on((0, 1), "!$omp task a.c:3", 0, 90).report();
    assert_eq!(report.time.of(WaitKind::ThreadBarrier), 80);
}

/// Three threads ask for a lock at 10, and hold it in turn: the first for long.
const HOLDS: [(u32, Nanos, Nanos); 3] = [(1, 11, 200), (0, 201, 210), (2, 211, 220)];

#[test]
fn the_holder_of_a_lock_is_the_cause_for_all_in_the_queue() {
    let mut locking = Run::default();
    let mut critical = Run::default();
    for (thread, taken, released) in HOLDS {
        let key = (0, thread);
        locking.on(key, "pthread_mutex_lock", 10, taken).on(key, "flush", taken, released);
        locking.on(key, "pthread_mutex_unlock", released, released + 1);
        critical.on(key, "OpenMP critical", 10, released + 1).on(key, "flush", taken, released);
    }
    for report in [locking.report(), critical.report()] {
        assert_eq!((report.time.of(WaitKind::Lock), findings(&report)), (190 + 200, vec![("flush", vec![0], vec![1])]));
    }
}

#[test]
fn a_lock_that_is_no_call_is_waited_for_all_the_same() {
    let mut run = Run::default();
    for (thread, taken, released) in HOLDS {
        let key = (0, thread);
        run.on(key, "region", 0, released + 1).on(key, "flush", taken, released);
        run.record(key, 10, SyncEvent::Uncalled { operation: Operation::AcquireLock, length: taken - 10 });
        run.record(key, released, SyncEvent::Uncalled { operation: Operation::ReleaseLock, length: 1 });
    }
    let report = run.report();
    assert_eq!((report.time.of(WaitKind::Lock), findings(&report)), (190 + 200, vec![("flush", vec![0], vec![1])]));
    let useful = (201 + 211 - 190 + 221 - 200) as f64;
    assert!((report.efficiencies.unwrap().whole.parallel() - useful / (3.0 * 221.0)).abs() < 1e-9);
}

#[test]
fn a_barrier_that_is_no_call_is_waited_for_but_its_tasks_are_work() {
    let mut run = Run::default();
    for (thread, entry) in [(0, 10), (1, 100)] {
        run.on((0, thread), "region", 0, 102).on((0, thread), "assemble", 1, entry);
        run.record(
            (0, thread),
            entry,
            SyncEvent::Uncalled { operation: Operation::ThreadBarrier, length: 101 - entry },
        );
    }
    let report = run.on((0, 0), "task", 10, 30).report();
    assert_eq!(
        (report.time.of(WaitKind::ThreadBarrier), findings(&report)),
        (70, vec![("assemble", vec![0], vec![1])])
    );
}

#[test]
fn a_release_of_another_lock_ends_no_wait() {
    let mut run = Run::default();
    run.on((0, 0), "omp_set_lock", 10, 100).record((0, 0), 99, SyncEvent::LockAcquired { lock: 1 });
    run.on((0, 1), "omp_unset_lock", 60, 61).record((0, 1), 60, SyncEvent::LockReleased { lock: 1 });
    run.on((0, 2), "omp_unset_lock", 90, 91).record((0, 2), 90, SyncEvent::LockReleased { lock: 2 });
    assert_eq!(run.report().time.of(WaitKind::Lock), 50);
}

#[test]
fn joining_equal_threads_is_no_delay_but_one_that_ends_late_is() {
    let joined = |last_end: Nanos| {
        let mut run = Run::default();
        run.on((0, 0), "pthread_create", 0, 1);
        run.on((0, 0), "pthread_join", 5, 1001).on((0, 0), "pthread_join", 1001, 1002).on(
            (0, 0),
            "pthread_join",
            1002,
            last_end + 1,
        );
        run.on((0, 1), "crunch", 2, 1000).on((0, 2), "crunch", 2, 1001).on((0, 3), "crunch", 2, last_end).report()
    };
    assert_eq!((findings(&joined(1003)), joined(1003).time.of(WaitKind::Join)), (vec![], 997));
    assert_eq!(findings(&joined(2000)), [("crunch", vec![0], vec![3])]);
}

#[test]
fn a_wait_for_a_condition_lasts_until_it_is_signalled() {
    let mut run = Run::default();
    run.on((0, 0), "produce", 0, 90).on((0, 0), "pthread_cond_signal", 90, 91).on((0, 1), "pthread_cond_wait", 0, 95);
    assert_eq!(run.report().time.of(WaitKind::Lock), 90);
}
