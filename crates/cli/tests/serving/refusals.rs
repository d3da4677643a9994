//! What keeps the server safe on a machine that others use too.

use crate::page::Page;
use crate::server::{PROGRAM, RING, Server, folder, recording, signal, wait_until};
use rankline_protocol::line::{Hello, Parcel};
use rankline_protocol::messages::{Input, Reply, Request, encode};
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::questions::picture::{Screen, Viewport};
use rankline_server::limits;
use rankline_trace::TimeRange;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::symlink;
use std::process::Command;

const HOST: &str = "Host: 127.0.0.1";

#[test]
fn it_listens_on_loopback_alone_and_prints_the_tunnel() {
    let mut server = Server::start();
    let sockets =
        ["tcp", "tcp6"].map(|kind| fs::read_to_string(format!("/proc/net/{kind}")).unwrap_or_default()).concat();
    let sockets = sockets.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let listening = sockets.filter(|fields| fields[3] == "0A" && fields[1].ends_with(&format!(":{:04X}", server.port)));
    let loopback = format!("{:08X}:{:04X}", u32::from_ne_bytes([127, 0, 0, 1]), server.port);
    assert_eq!(listening.map(|fields| fields[1].to_owned()).collect::<Vec<_>>(), [loopback]);

    assert_eq!(server.status("GET /", &[HOST]), 200);
    signal("INT", server.process.id());
    let printed = io::read_to_string(&mut server.output).unwrap();
    assert!(printed.contains(&format!("ssh -N -L {0}:127.0.0.1:{0} ", server.port)), "{printed}");
}

#[test]
fn without_the_secret_a_page_learns_only_that() {
    let server = Server::start();
    let of_another = Server::start().secret.clone();
    let too_long = format!("{}0", server.secret);
    for guess in [None, Some(&of_another[..]), Some(&server.secret[..31]), Some(&too_long)] {
        let mut page = Page::knock(&server, guess);
        page.hello(Some(RING));
        page.send(&Request::Survey { input: Input::Served, wanted: None });
        assert!(matches!(page.parcel(), Some(Parcel::WrongSecret)));
        assert!(page.parcel().is_none());
    }
    assert!(server.engines().is_empty());
    assert_eq!(server.status("GET /line", &[HOST]), 403);
}

#[test]
fn the_secret_is_in_no_argument_environment_log_or_response() {
    let mut server = Server::start();
    assert_eq!(server.secret.len(), 32);
    let _page = Page::with_run(&server, RING);
    let page = server.response("GET /", &[HOST]);
    assert!(page.contains("referrer-policy: no-referrer") && page.contains("x-frame-options: DENY"), "{page}");
    assert!(!page.contains("set-cookie") && !page.contains("runs"), "{page}");

    let mut seen = vec![page];
    for process in [server.process.id(), server.engines()[0]] {
        let read = |name| String::from_utf8_lossy(&fs::read(format!("/proc/{process}/{name}")).unwrap()).into_owned();
        seen.extend(["cmdline", "environ"].map(read));
    }
    signal("INT", server.process.id());
    seen.push(io::read_to_string(&mut server.output).unwrap());
    seen.push(io::read_to_string(server.process.stderr.take().unwrap()).unwrap());
    assert!(seen.iter().all(|text| !text.contains(&server.secret)));
}

#[test]
fn other_host_names_and_origins_are_refused_even_with_the_secret() {
    let server = Server::start();
    for host in ["Host: localhost:9000", "Host: 127.0.0.1:1", "Host: [::1]:9000", "Host: [::1]"] {
        assert_eq!(server.status("GET /", &[host]), 200, "{host}");
    }
    for host in
        ["Host: other.test", "Host: localhost.other.test", "Host: 127.0.0.1.test:80", "Host: localhost:1@a.test"]
    {
        assert_eq!(server.status("GET /", &[host]), 403, "{host}");
    }
    assert_eq!(server.status("GET /", &[]), 403);
    assert_eq!(server.status("GET /", &[HOST, "Host: other.test"]), 403);
    assert_eq!(server.status("GET http://other.test/", &[HOST]), 403);

    let protocols = format!("Sec-WebSocket-Protocol: rankline, {}", server.secret);
    let upgrade = |origin| {
        let key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
        server.status("GET /line", &["Host: localhost:9000", origin, "Upgrade: websocket", key, &protocols])
    };
    for origin in ["Origin: http://other.test", "Origin: http://localhost:9001", "Origin: null"] {
        assert_eq!(upgrade(origin), 403, "{origin}");
    }
}

#[test]
fn no_path_leads_to_a_file_that_is_not_the_sites_own() {
    let folder = folder();
    fs::write(folder.path().join("site/notes.txt"), "private").unwrap();
    let server = Server::start_in(folder, "");
    assert!(server.response("GET /app-1/start.js", &[HOST]).ends_with("start()"));
    for path in
        ["/notes.txt", "/runs/ring.lamtr", "/../runs/ring.lamtr", "/app-1/../notes.txt", "/%2e%2e/runs", "/app-1/"]
    {
        assert_eq!(server.status(&format!("GET {path}"), &[HOST]), 404, "{path}");
    }
    let mut page = Page::seated(&server);
    page.send(&Request::Survey { input: Input::Files(vec!["site/notes.txt".into()]), wanted: None });
    assert!(page.refusal().contains("only the paths"));
}

#[test]
fn a_link_that_leads_out_of_the_paths_is_named_and_not_followed() {
    let folder = folder();
    symlink(recording("slog1-nested"), folder.path().join("runs/elsewhere")).unwrap();
    symlink(recording("lam-ring/ring.lamtr"), folder.path().join("runs/other.lamtr")).unwrap();
    symlink("ring.lamtr", folder.path().join("runs/same.lamtr")).unwrap();
    let server = Server::start_in(folder, "");
    let survey = Page::seated(&server).survey(None);
    assert_eq!(survey.runs.iter().map(|run| &run.name[..]).collect::<Vec<_>>(), [RING]);
    let refused: Vec<&str> = survey.unreadable.iter().map(|entry| &entry.name[..]).collect();
    assert_eq!(refused, ["runs/elsewhere", "runs/other.lamtr"]);
    let warnings = Page::with_run(&server, RING).ask(OutlineQuestion).unwrap().about.warnings;
    assert!(warnings[0].contains("leads out of the paths given"), "{warnings:?}");
}

#[test]
fn http_requests_past_a_limit_are_refused() {
    let server = Server::start();
    assert_eq!(server.status("POST /", &[HOST]), 405);
    assert_eq!(server.status("GET /", &[HOST, "Content-Length: 1000000000000"]), 413);
    assert_eq!(server.status("GET /", &[HOST, &format!("Cookie: {}", "a".repeat(2 * limits::HEAD_BYTES))]), 431);
}

#[test]
fn idle_strangers_lock_nobody_out_and_end_no_page() {
    let server = Server::start();
    let mut page = Page::with_run(&server, RING);
    let mut strangers: Vec<_> = (0..=limits::STRANGERS).map(|_| server.connect()).collect();
    strangers[0].set_read_timeout(Some(limits::HEAD_TIME / 2)).unwrap();
    assert_eq!(strangers[0].read(&mut [0]).unwrap(), 0);
    assert_eq!(Page::with_run(&server, RING).intervals(), page.intervals());
}

#[test]
fn a_page_that_breaks_a_limit_is_told_so_and_the_others_go_on() {
    let server = Server::start();
    let mut other = Page::with_run(&server, RING);
    let refusal_of = |bytes| {
        let mut page = Page::seated(&server);
        page.send_bytes(bytes);
        page.refusal()
    };
    assert!(refusal_of(vec![0; limits::REQUEST_BYTES + 1]).contains("requests of at most"));
    assert!(refusal_of(vec![0xff; 9]).contains("cannot read this page's request"));

    let mut stale = Page::knock(&server, Some(&server.secret));
    stale.send_bytes(encode(&Hello { version: "0.0.1".into(), caller: 0, run: None }));
    assert!(stale.refusal().contains("does not belong to the server"));

    let screen =
        |width, height| Viewport::new(TimeRange::new(0, 1000), Screen { width, height, density: 1.0, is_dark: false });
    for (width, height) in [(0, 100), (16_385, 1), (16_000, 16_000)] {
        assert!(other.ask(screen(width, height)).unwrap_err().0.contains("pixels a side"));
    }
    assert_eq!(other.ask(screen(300, 100)).unwrap().screen.width, 300);
}

#[test]
fn one_run_more_than_the_limit_is_refused_until_another_is_closed() {
    let server = Server::start();
    let mut pages: Vec<Page> = (0..limits::ENGINES).map(|_| Page::seated(&server)).collect();
    assert!(Page::greet(&server, None).refusal().contains("at most 16 runs"));
    pages.pop().unwrap().close(1000);
    wait_until(|| server.engines().len() < limits::ENGINES);
    assert!(matches!(Page::greet(&server, None).reply(), Reply::Started { .. }));
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let server = Server::start();
    let complaint = |arguments: &[&str]| {
        let output = Command::new(PROGRAM).arg("serve").args(arguments).current_dir(&server.folder).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(1), &[][..]));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(complaint(&["runs"]).contains("Give --site DIR"));
    assert!(complaint(&["--site", "runs", "runs"]).contains("runs: holds no built site"));
    assert!(complaint(&["--site", "site", "missing"]).contains("missing: cannot be read"));
    assert!(complaint(&["--site", "site", "/dev/null"]).contains("is no file or folder"));
    assert!(
        complaint(&["--site", "site", "--port", &server.port.to_string(), "runs"]).contains("cannot listen on port")
    );
}
