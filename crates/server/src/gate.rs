//! Decides what an HTTP request may have. Everyone on the machine can connect, and any site that the user visits can
//! make the user's browser do so.

use hyper::header::{self, HeaderMap, HeaderName};
use hyper::{Method, Request, StatusCode};
use rankline_protocol::line;
use std::io;

/// A page of any other name that leads here belongs to someone who has pointed that name at loopback.
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// It has no `Debug`, so it cannot slip into a log.
pub struct Secret(String);

impl Secret {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(format!("{:032x}", u128::from_le_bytes(bytes))))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Takes as long for a guess that starts right as for one that does not.
    fn is(&self, guess: &str) -> bool {
        let pairs = self.0.bytes().zip(guess.bytes());
        let difference = pairs.fold(0, |found, (own, guessed)| std::hint::black_box(found | (own ^ guessed)));
        difference == 0 && guess.len() == self.0.len()
    }
}

#[derive(Debug, PartialEq)]
pub enum Verdict<'a> {
    /// The site's own files tell nothing about a trace, so they need no secret. The path has no `/` at its start.
    SiteFile(&'a str),
    /// A WebSocket. Without the secret it is opened only to say so, since a browser hides an HTTP status from the page.
    Line {
        key: &'a [u8],
        has_secret: bool,
    },
    Refused(StatusCode, &'static str),
}

pub fn judge<'a, B>(request: &'a Request<B>, secret: &Secret) -> Verdict<'a> {
    let headers = request.headers();
    let Some(host) = only(headers, header::HOST).filter(|host| is_loopback(host) && request.uri().host().is_none())
    else {
        return Verdict::Refused(StatusCode::FORBIDDEN, "Rankline answers only as 127.0.0.1 or localhost.");
    };
    let is_own_origin = |origin: &str| origin.strip_prefix("http://") == Some(host);
    if headers.contains_key(header::ORIGIN) && !only(headers, header::ORIGIN).is_some_and(is_own_origin) {
        return Verdict::Refused(StatusCode::FORBIDDEN, "Rankline answers only its own page.");
    }
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return Verdict::Refused(StatusCode::METHOD_NOT_ALLOWED, "Rankline takes only GET and HEAD.");
    }
    let has_length = headers.get(header::CONTENT_LENGTH).is_some_and(|length| length != "0");
    if has_length || headers.contains_key(header::TRANSFER_ENCODING) {
        return Verdict::Refused(StatusCode::PAYLOAD_TOO_LARGE, "Rankline takes no request with a body.");
    }
    match request.uri().path().strip_prefix('/').unwrap_or_default() {
        line::PATH => judge_line(headers, secret),
        path => Verdict::SiteFile(path),
    }
}

fn judge_line<'a>(headers: &'a HeaderMap, secret: &Secret) -> Verdict<'a> {
    let is_upgrade = only(headers, header::UPGRADE).is_some_and(|kind| kind.eq_ignore_ascii_case("websocket"));
    let Some(key) = headers.get(header::SEC_WEBSOCKET_KEY).filter(|_| is_upgrade) else {
        return Verdict::Refused(StatusCode::FORBIDDEN, "Only Rankline's page can connect here, with the secret.");
    };
    let offered = only(headers, header::SEC_WEBSOCKET_PROTOCOL).and_then(|protocols| protocols.split_once(','));
    let has_secret = offered.is_some_and(|(protocol, guess)| protocol == line::PROTOCOL && secret.is(guess.trim()));
    Verdict::Line { key: key.as_bytes(), has_secret }
}

/// The value of a header that is given just once.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

/// Any port will do, since a tunnel may have another at its near end.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    LOOPBACK_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}
