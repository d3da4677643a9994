//! When a run is kept, when its memory is freed, and what one run's end means for the others.

use crate::page::Page;
use crate::server::{RING, Server, folder, is_running, recording, signal, wait_until};
use flate2::Compression;
use flate2::write::GzEncoder;
use rankline_protocol::messages::{Reply, Request};
use rankline_protocol::questions::steps::StepsQuestion;
use rankline_server::limits::LARGE_RUN_BYTES;
use rankline_trace::TimeRange;
use rankline_writers::{Script, paraver};
use std::fs;
use std::io::{BufWriter, Write};
use std::process::Command;

/// WebSocket's codes for a page that has closed its run, and for a tab that is closed or reloaded.
const DONE: u16 = 1000;
const GONE: u16 = 1001;

#[test]
fn a_run_that_is_closed_frees_its_memory_at_once() {
    let server = Server::start();
    let page = Page::with_run(&server, RING);
    assert_eq!(server.engines().len(), 1);
    page.close(DONE);
    wait_until(|| server.engines().is_empty());
}

#[test]
fn a_run_whose_page_does_not_come_back_frees_its_memory() {
    let server = Server::start_in(folder(), "--keep 1");
    let pages = [Page::with_run(&server, RING), Page::with_run(&server, RING)];
    assert_eq!(server.engines().len(), 2);
    let [lost, closed] = pages;
    drop(lost);
    closed.close(GONE);
    wait_until(|| server.engines().is_empty());
}

#[test]
fn a_page_gets_its_run_back_before_its_old_connection_is_known_to_be_dead() {
    let server = Server::start();
    let mut silent = Page::with_run(&server, RING);
    let intervals = silent.intervals();
    let mut again = Page::knock(&server, Some(&server.secret));
    again.caller = silent.caller;
    again.hello(Some(RING));
    assert!(matches!(again.open(RING), Reply::Opened { .. }));
    assert_eq!(again.intervals(), intervals);
    assert!(silent.has_read() && !again.has_read());
    assert_eq!(server.engines().len(), 1);
}

#[test]
fn a_reload_reads_the_run_again_only_if_its_files_have_changed() {
    let server = Server::start();
    let mut first = Page::with_run(&server, RING);
    let intervals = first.intervals();
    first.close(GONE);
    let reloaded = Page::with_run(&server, RING);
    assert!(!reloaded.has_read());
    reloaded.close(GONE);

    fs::copy(recording("slog1-nested/nested.slog"), server.path(RING)).unwrap();
    assert_ne!(Page::with_run(&server, RING).intervals(), intervals);
}

#[test]
fn a_bad_file_a_failed_query_and_a_dead_engine_end_no_other_page() {
    let server = Server::start();
    let mut other = Page::with_run(&server, RING);
    let intervals = other.intervals();
    let survivor = server.engines()[0];
    let failure = other.ask(StepsQuestion { range: TimeRange::ALL, marker: Some("nothing".into()) }).unwrap_err();
    assert!(failure.0.contains("no procedure named nothing"));

    let vanishing = server.path("runs/vanishing.slog");
    fs::copy(recording("slog1-nested/nested.slog"), &vanishing).unwrap();
    let mut page = Page::seated(&server);
    let run = page.survey(Some("runs/vanishing.slog")).wanted.unwrap();
    fs::remove_file(vanishing).unwrap();
    for (run, cause) in [(run, "vanishing.slog"), (99, "not been listed")] {
        page.send(&Request::Read { run });
        assert!(matches!(page.reply(), Reply::Failed(failure) if failure.message.contains(cause)));
    }

    signal("KILL", server.engines().into_iter().find(|&engine| engine != survivor).unwrap());
    assert!(matches!(page.reply(), Reply::Crashed { cause } if cause.contains("SIGKILL")));
    assert_eq!(other.intervals(), intervals);
}

#[test]
fn a_large_run_waits_until_another_is_read_and_a_small_one_does_not() {
    let server = Server::start();
    let write_large = |name: &str| {
        fs::copy(server.path(RING), server.path(name)).unwrap();
        fs::File::options().write(true).open(server.path(name)).unwrap().set_len(LARGE_RUN_BYTES).unwrap();
    };
    let list_and_remove = |name: &str| {
        write_large(name);
        let mut page = Page::seated(&server);
        let run = page.survey(Some(name)).wanted.unwrap();
        fs::remove_file(server.path(name)).unwrap();
        (page, run)
    };
    let (mut first, first_run) = list_and_remove("runs/first.lamtr");
    let (mut second, second_run) = list_and_remove("runs/second.lamtr");
    // Opening a pipe that nobody writes to takes for ever.
    assert!(Command::new("mkfifo").arg(server.path("runs/first.lamtr")).status().unwrap().success());
    first.read_until(first_run, "Reading");
    second.read_until(second_run, "Waiting");
    assert!(Page::with_run(&server, RING).intervals() > 0);

    let mut reconnected = Page::knock(&server, Some(&server.secret));
    reconnected.caller = second.caller;
    reconnected.hello(Some("runs/second.lamtr"));
    reconnected.hear_of("Waiting");
    reconnected.send(&Request::Read { run: second_run });

    // Had the second not waited, it would have missed its file.
    write_large("runs/second.lamtr");
    first.close(DONE);
    assert!(matches!(reconnected.reply(), Reply::Opened { .. }));
}

#[test]
fn the_server_is_one_thread_and_an_engine_reads_with_at_most_eight() {
    /// An engine's own, the one that listens to the server, and the one that watches memory.
    const BESIDE_READERS: usize = 3;
    let threads = |process: u32| fs::read_dir(format!("/proc/{process}/task")).unwrap().count();
    for (options, readers) in [("", 0..=8), ("--threads 12", 12..=12)] {
        let server = Server::start_in(folder(), options);
        let _page = Page::with_run(&server, RING);
        assert_eq!(threads(server.process.id()), 1);
        assert!(readers.contains(&(threads(server.engines()[0]) - BESIDE_READERS)));
    }
}

#[test]
fn a_run_that_does_not_fit_is_said_to_and_ends_no_other_page() {
    let folder = folder();
    let wide = Script { seed: 1, ranks: 30_000, steps: 1 };
    paraver::write(&wide, &mut |name| {
        Ok(Box::new(BufWriter::new(fs::File::create(folder.path().join("runs").join(name))?)))
    })
    .unwrap();
    let server = Server::start_after("ulimit -d 32000", folder, "--threads 2");
    let mut other = Page::with_run(&server, RING);
    assert!(matches!(Page::greet(&server, None).open("runs/run.prv"), Reply::OutOfMemory));
    assert!(other.intervals() > 0);
}

#[test]
fn however_the_server_ends_it_leaves_no_process_and_no_file() {
    for (name, status) in [("INT", Some(0)), ("KILL", None)] {
        let folder = folder();
        let mut packed =
            GzEncoder::new(fs::File::create(folder.path().join("runs/nested.slog.gz")).unwrap(), Compression::fast());
        packed.write_all(&fs::read(recording("slog1-nested/nested.slog")).unwrap()).unwrap();
        packed.finish().unwrap();
        let mut server = Server::start_in(folder, "");
        let _pages = [Page::with_run(&server, RING), Page::with_run(&server, "runs/nested.slog")];
        let engines = server.engines();
        assert_eq!(engines.len(), 2);

        signal(name, server.process.id());
        assert_eq!(server.process.wait().unwrap().code(), status);
        wait_until(|| !engines.iter().copied().any(is_running));
        let entries = |folder| fs::read_dir(server.path(folder)).unwrap().count();
        assert_eq!(["", "runs", "tmp"].map(entries), [3, 2, 0]);
    }
}
