//! Listens on loopback, and answers each request as the [gate](crate::gate) decides.

use crate::gate::{Secret, Verdict, judge};
use crate::seats::{Engines, Seats};
use crate::{Site, limits, relay};
use futures::future::{pending, ready};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rankline_protocol::line::{self, Parcel};
use std::cell::Cell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, LocalSet, spawn_local};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

/// These keep other sites from framing the page, holding its window, or learning its address.
const GUARDS: [(&str, &str); 5] = [
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
];
/// Accepting fails while the process has no descriptor left, and is tried again after this.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub struct Server {
    listener: std::net::TcpListener,
    port: u16,
    secret: Secret,
}

/// What all connections share.
struct Service {
    secret: Secret,
    site: Site,
    seats: Rc<Seats>,
}

/// A WebSocket that has been promised.
struct Upgrade {
    connection: OnUpgrade,
    has_secret: bool,
}

impl Server {
    /// With port 0, the system chooses a free one.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { port: listener.local_addr()?.port(), listener, secret: Secret::random()? })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The secret stands after `#`, which a browser puts into no request and no referrer.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}{}", self.port, line::SECRET_KEY, self.secret.reveal())
    }

    /// Serves until Ctrl-C, and then ends every engine.
    pub fn run(self, site: Site, engines: Engines) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        LocalSet::new().block_on(&runtime, async {
            let service = Rc::new(Service { secret: self.secret, site, seats: Seats::new(engines) });
            let listener = TcpListener::from_std(self.listener)?;
            tokio::select! {
                biased;
                () = interrupted() => {}
                () = accept_all(listener, &service) => {}
            }
            service.seats.end_all().await;
            Ok(())
        })
    }
}

/// Without a handler the signal ends the program as usual, and the engines end when their pipes close.
async fn interrupted() {
    if tokio::signal::ctrl_c().await.is_err() {
        pending().await
    }
}

async fn accept_all(listener: TcpListener, service: &Rc<Service>) {
    let mut strangers: VecDeque<JoinHandle<()>> = VecDeque::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        strangers.retain(|stranger| !stranger.is_finished());
        strangers.push_back(spawn_local(service.clone().converse(stream)));
        if strangers.len() > limits::STRANGERS
            && let Some(oldest) = strangers.pop_front()
        {
            oldest.abort();
        }
    }
}

impl Service {
    /// Ends when the connection does, or when it has shown the secret and been handed on.
    async fn converse(self: Rc<Self>, stream: TcpStream) {
        _ = stream.set_nodelay(true);
        let upgrade = Cell::new(None);
        let respond = service_fn(|request| ready(Ok::<_, Infallible>(self.respond(request, &upgrade))));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(limits::HEAD_TIME).max_buf_size(limits::HEAD_BYTES);
        _ = http.serve_connection(TokioIo::new(stream), respond).with_upgrades().await;

        let Some(Upgrade { connection, has_secret }) = upgrade.take() else { return };
        let Ok(connection) = connection.await else { return };
        let socket = relay::socket(connection).await;
        if has_secret {
            self.seats.clone().receive(socket).await;
        } else {
            relay::end_with(socket, &Parcel::WrongSecret).await;
        }
    }

    fn respond(&self, mut request: Request<Incoming>, upgrade: &Cell<Option<Upgrade>>) -> Response<Full<Bytes>> {
        let connection = hyper::upgrade::on(&mut request);
        let mut response = match judge(&request, &self.secret) {
            Verdict::SiteFile(path) => {
                let file = self.site.response(path, takes_gzip(&request));
                file.unwrap_or_else(|| refusal(StatusCode::NOT_FOUND, "Rankline's site has no such file."))
            }
            Verdict::Line { key, has_secret } => {
                upgrade.set(Some(Upgrade { connection, has_secret }));
                switch_to_websocket(key)
            }
            Verdict::Refused(status, reason) => refusal(status, reason),
        };
        for (name, value) in GUARDS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }
}

fn takes_gzip(request: &Request<Incoming>) -> bool {
    let encodings = request.headers().get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    encodings.is_some_and(|encodings| encodings.split(',').any(|encoding| encoding.trim() == "gzip"))
}

fn refusal(status: StatusCode, reason: &str) -> Response<Full<Bytes>> {
    let response = Response::builder().status(status).header(header::CONTENT_TYPE, "text/plain; charset=utf-8");
    response.body(format!("{reason}\n").into()).expect("the headers are valid")
}

fn switch_to_websocket(key: &[u8]) -> Response<Full<Bytes>> {
    Response::builder()
        .status(StatusCode::SWITCHING_PROTOCOLS)
        .header(header::CONNECTION, "upgrade")
        .header(header::UPGRADE, "websocket")
        .header(header::SEC_WEBSOCKET_ACCEPT, derive_accept_key(key))
        .header(header::SEC_WEBSOCKET_PROTOCOL, line::PROTOCOL)
        .body(Full::default())
        .expect("the headers are valid")
}
