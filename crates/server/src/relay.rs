//! Carries one page's requests to its engine process, and the parcels back.

use crate::limits;
use crate::pipe::{Note, Order};
use futures::{Sink, SinkExt, Stream, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use rankline_protocol::line::{self, Hello, Parcel};
use rankline_protocol::messages::{Reply, VERSION};
use rankline_protocol::units;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Bytes, Error, Message};

/// Each side hears from the other this often, and a page that is silent for much longer is taken for lost.
const HEARTBEAT: Duration = Duration::from_secs(2);
const SILENCE: Duration = Duration::from_secs(30);
/// The time that a page gets to take the last words and hang up.
const FAREWELL: Duration = Duration::from_secs(2);

pub type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// The server's ends of the pipes of one engine process.
pub struct Channels {
    pub orders: mpsc::Sender<Order>,
    pub notes: mpsc::Receiver<(Note, Vec<u8>)>,
}

/// How a connection has ended.
pub enum Parting {
    /// The engine is of no more use: the page has closed the run, or the engine has ended.
    Done,
    /// The tab was closed, or is being reloaded.
    WentAway,
    Lost,
    /// The page has broken a rule, and is told so.
    Refused(String),
}

pub async fn socket(connection: Upgraded) -> Socket {
    let limit = Some(limits::REQUEST_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    WebSocketStream::from_raw_socket(TokioIo::new(connection), Role::Server, Some(config)).await
}

pub async fn hello(socket: &mut Socket) -> Result<Hello, String> {
    let message = timeout(limits::HEAD_TIME, next_request(socket)).await.ok().and_then(Result::ok);
    let hello = message.and_then(|bytes| postcard::from_bytes::<Hello>(&bytes).ok());
    let mismatch = || format!("This page does not belong to the server, which is Rankline {VERSION}. Reload it.");
    hello.filter(|hello| hello.version == VERSION).ok_or_else(mismatch)
}

pub async fn turn_away(socket: Socket, message: String) {
    end_with(socket, &Parcel::Reply(&Reply::TurnedAway { message })).await;
}

/// Sends a last parcel. What the page still sends is thrown away unparsed: left unread, it would reset the connection
/// and might take the parcel with it.
pub async fn end_with(mut socket: Socket, parcel: &Parcel<&Reply>) {
    if let Ok(Ok(())) = timeout(FAREWELL, send(&mut socket, &parcel.pack(&[]))).await {
        hang_up(socket).await;
    }
}

async fn hang_up(mut socket: Socket) {
    let farewell = async {
        _ = socket.close(None).await;
        _ = tokio::io::AsyncWriteExt::shutdown(socket.get_mut()).await;
        _ = tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await;
    };
    _ = timeout(FAREWELL, farewell).await;
}

/// `number` tells this connection from the engine's earlier ones.
pub async fn relay(mut socket: Socket, number: u32, engine: &mut Channels) -> Parting {
    _ = engine.orders.send(Order::NewConnection(number)).await;
    let (mut to_page, mut from_page) = (&mut socket).split();
    let parting = tokio::select! {
        parting = pass_requests(&mut from_page, &engine.orders) => parting,
        ending = pass_parcels(&mut to_page, number, &mut engine.notes) => ending.map_or(Parting::Lost, |()| Parting::Done),
    };
    drop((to_page, from_page));
    match &parting {
        Parting::Refused(message) => turn_away(socket, message.clone()).await,
        Parting::Done => hang_up(socket).await,
        Parting::WentAway | Parting::Lost => {}
    }
    parting
}

async fn pass_requests(
    page: &mut (impl Stream<Item = Result<Message, Error>> + Unpin),
    orders: &mpsc::Sender<Order>,
) -> Parting {
    loop {
        match next_request(page).await.and_then(|bytes| limits::admit(&bytes).map_err(Parting::Refused)) {
            // If the engine has ended, its last parcel says why.
            Ok(request) => _ = orders.send(Order::Request(request)).await,
            Err(parting) => return parting,
        }
    }
}

async fn next_request(page: &mut (impl Stream<Item = Result<Message, Error>> + Unpin)) -> Result<Bytes, Parting> {
    loop {
        match timeout(SILENCE, page.next()).await.ok().flatten().ok_or(Parting::Lost)? {
            Ok(Message::Ping(_) | Message::Pong(_)) => {}
            Ok(Message::Close(Some(frame))) if frame.code == CloseCode::Normal => return Err(Parting::Done),
            Ok(Message::Close(Some(frame))) if frame.code == CloseCode::Away => return Err(Parting::WentAway),
            Ok(Message::Close(_)) => return Err(Parting::Lost),
            Ok(message) => return Ok(message.into_data()),
            Err(Error::Capacity(_)) => {
                let limit = units::bytes(limits::REQUEST_BYTES as u64);
                return Err(Parting::Refused(format!("The server takes requests of at most {limit}.")));
            }
            Err(_) => return Err(Parting::Lost),
        }
    }
}

/// Ends well when the engine has. While the line is full, the engine waits.
async fn pass_parcels(
    page: &mut (impl Sink<Message, Error = Error> + Unpin),
    number: u32,
    notes: &mut mpsc::Receiver<(Note, Vec<u8>)>,
) -> Result<(), Error> {
    send(page, &Parcel::Reply(&Reply::Started { version: VERSION.into() }).pack(&[])).await?;
    let mut heartbeat = interval(HEARTBEAT);
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut is_addressed = false;
    loop {
        tokio::select! {
            note = notes.recv() => match note {
                None => return Ok(()),
                Some((Note::NewConnection(echoed), _)) => is_addressed = echoed == number,
                Some((Note::Parcel, _)) if !is_addressed => {}
                Some((_, parcel)) => send(page, &parcel).await?,
            },
            // A browser answers a ping even for a tab that sleeps, but shows the page only the empty message.
            _ = heartbeat.tick() => {
                page.feed(Message::Ping(Bytes::new())).await?;
                page.send(Message::Binary(Bytes::new())).await?;
            }
        }
    }
}

async fn send(page: &mut (impl Sink<Message, Error = Error> + Unpin), packed: &[u8]) -> Result<(), Error> {
    for message in line::messages(packed) {
        let is_long = message.len() < packed.len();
        page.feed(Message::binary(message)).await?;
        // A long parcel may keep the heartbeat waiting for longer than the page may be silent.
        if is_long {
            page.feed(Message::Ping(Bytes::new())).await?;
        }
    }
    page.flush().await
}
