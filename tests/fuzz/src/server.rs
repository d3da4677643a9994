//! What `rankline serve` does with the head of an HTTP request, and with a page's request.

use crate::viewing::look_at;
use hyper::Request;
use pollster::block_on;
use rankline_engine::Engine;
use rankline_protocol::messages::{self, Input, encode};
use rankline_protocol::{Presentation, Query};
use rankline_server::gate::{Secret, Verdict, judge};
use rankline_server::limits;
use std::io;

/// Between them, these have aspects, records, threads and devices.
const RUNS: [&str; 4] = ["lam-ring", "sddf-pvm-ring", "paraver-hybrid-synthetic", "chrome-nccl-groups-synthetic"];
/// Larger pictures are allowed, but would take most of the fuzzer's time.
const MOST_PIXELS: u32 = 1 << 18;

thread_local! {
    static ENGINES: [Engine; RUNS.len()] = RUNS.map(crate::recording);
}

/// Takes the input as both kinds of request, and tells whether either was let through.
pub fn request(input: &[u8]) -> bool {
    let is_admitted = match limits::admit(input) {
        Ok(messages::Request::Ask { ticket, query, presentation }) => answer(ticket, &query, &presentation),
        other => other.is_ok(),
    };
    is_admitted | head(input).is_some_and(|head| passes_gate(&head))
}

/// The ticket chooses the run that is asked.
fn answer(ticket: u32, query: &Query, presentation: &Presentation) -> bool {
    let is_admitted = limits::check(query, 0).is_ok();
    if is_admitted && query.screen().is_none_or(|screen| screen.width * screen.height <= MOST_PIXELS) {
        ENGINES.with(|engines| {
            let engine = &engines[ticket as usize % engines.len()];
            block_on(engine.run_job(ticket, query, presentation, &mut io::sink(), |_| {}))
        });
    }
    is_admitted
}

/// The input cannot know the secret, so it must never be taken to have it.
fn passes_gate(head: &Request<()>) -> bool {
    let secret = Secret::random().expect("the system has random numbers");
    let verdict = judge(head, &secret);
    assert!(!matches!(verdict, Verdict::Line { has_secret: true, .. }));
    if matches!(verdict, Verdict::Refused(..)) {
        return false;
    }
    let host = head.headers()["host"].to_str().expect("it was read").to_ascii_lowercase();
    let port = ["127.0.0.1", "localhost", "[::1]"].iter().find_map(|name| host.strip_prefix(name));
    assert!(port.is_some_and(|port| port.is_empty() || port.starts_with(':')), "{host}");
    let own_origin = format!("http://{host}");
    assert!(
        head.headers()
            .get_all("origin")
            .iter()
            .all(|origin| origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes()))
    );
    true
}

/// The method, the target and each header stand on a line of their own.
fn head(input: &[u8]) -> Option<Request<()>> {
    let mut lines = input.split(|&byte| byte == b'\n');
    let mut head = Request::builder().method(lines.next()?).uri(lines.next()?);
    for line in lines {
        let colon = line.iter().position(|&byte| byte == b':')?;
        head = head.header(&line[..colon], &line[colon + 1..]);
    }
    head.body(()).ok()
}

/// Inputs for [`request`], all of which are let through.
pub fn samples() -> Vec<Vec<u8>> {
    let mut samples = vec![
        b"GET\n/app-1/start.js?a\nhost:localhost:8080\norigin:http://localhost:8080".into(),
        b"GET\n/line\nhost:[::1]\nupgrade:websocket\nsec-websocket-key:a\nsec-websocket-protocol:rankline, 00".into(),
        encode(&messages::Request::Survey { input: Input::Served, wanted: Some("run".into()) }),
    ];
    for (ticket, queries) in (0..).zip(ENGINES.with(|engines| engines.each_ref().map(look_at))) {
        let ask = |query: Query| messages::Request::Ask {
            ticket,
            presentation: Presentation::default(),
            query: query.into(),
        };
        samples.extend(queries.into_iter().map(|query| encode(&ask(query))));
    }
    samples
}
