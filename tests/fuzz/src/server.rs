//! What `rankline serve` does with the head of an HTTP request, and with a page's request, before an engine has it.

use crate::viewing::SCREEN;
use hyper::Request;
use rankline_protocol::messages::{self, Input, encode};
use rankline_protocol::questions::picture::{FigureQuestion, Viewport};
use rankline_protocol::{Presentation, Query};
use rankline_server::gate::{Secret, Verdict, judge};
use rankline_server::limits;
use rankline_trace::TimeRange;

/// Takes the input as both kinds of request, and tells whether either was let through.
pub fn request(input: &[u8]) -> bool {
    let is_admitted = match limits::admit(input) {
        Ok(messages::Request::Ask { query, .. }) => limits::check(&query, 0).is_ok(),
        other => other.is_ok(),
    };
    is_admitted | head(input).is_some_and(|head| passes_gate(&head))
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
    let viewport = Viewport::new(TimeRange::new(0, 1000), SCREEN);
    let ask =
        |query: Query| messages::Request::Ask { ticket: 1, presentation: Presentation::default(), query: query.into() };
    vec![
        b"GET\n/app-1/start.js?a\nhost:localhost:8080\norigin:http://localhost:8080".into(),
        b"GET\n/line\nhost:[::1]\nupgrade:websocket\nsec-websocket-key:a\nsec-websocket-protocol:rankline, 00".into(),
        encode(&messages::Request::Survey { input: Input::Served, wanted: Some("run".into()) }),
        encode(&ask(viewport.clone().into())),
        encode(&ask(FigureQuestion(viewport).into())),
    ]
}
