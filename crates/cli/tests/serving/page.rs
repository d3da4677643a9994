//! The page's side of the line.

use crate::server::Server;
use rankline_protocol::line::{self, Hello, Parcel, Unpacker};
use rankline_protocol::messages::{Input, Reply, Request, Survey, VERSION, encode};
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::{Presentation, QueryError, Question};
use std::net::TcpStream;
use std::sync::atomic::{AtomicU64, Ordering};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message, WebSocket, client};

pub struct Page {
    socket: WebSocket<TcpStream>,
    unpacker: Unpacker,
    pub caller: u64,
    /// The activities that the server has told of.
    pub activities: Vec<String>,
}

impl Page {
    /// Connects with a guess at the secret, and says nothing yet.
    pub fn knock(server: &Server, secret: Option<&str>) -> Self {
        static CALLERS: AtomicU64 = AtomicU64::new(1);
        let address = format!("ws://127.0.0.1:{}/{}", server.port, line::PATH);
        let request = ClientRequestBuilder::new(address.parse().unwrap()).with_sub_protocol(line::PROTOCOL);
        let request = secret.into_iter().fold(request, ClientRequestBuilder::with_sub_protocol);
        let (socket, _) = client(request, server.connect()).unwrap();
        Self {
            socket,
            unpacker: Unpacker::default(),
            caller: CALLERS.fetch_add(1, Ordering::Relaxed),
            activities: Vec::new(),
        }
    }

    pub fn greet(server: &Server, run: Option<&str>) -> Self {
        let mut page = Self::knock(server, Some(&server.secret));
        page.hello(run);
        page
    }

    pub fn seated(server: &Server) -> Self {
        let mut page = Self::greet(server, None);
        assert!(matches!(page.reply(), Reply::Started { .. }));
        page
    }

    pub fn with_run(server: &Server, run: &str) -> Self {
        let mut page = Self::greet(server, Some(run));
        assert!(matches!(page.open(run), Reply::Opened { .. }));
        page
    }

    pub fn hello(&mut self, run: Option<&str>) {
        self.send_bytes(encode(&Hello { version: VERSION.into(), caller: self.caller, run: run.map(String::from) }));
    }

    /// Follows the hello, and gives the reply to reading the run.
    pub fn open(&mut self, run: &str) -> Reply {
        assert!(matches!(self.reply(), Reply::Started { .. }));
        let run = self.survey(Some(run)).wanted.unwrap();
        self.send(&Request::Read { run });
        self.reply()
    }

    pub fn survey(&mut self, wanted: Option<&str>) -> Survey {
        self.send(&Request::Survey { input: Input::Served, wanted: wanted.map(String::from) });
        match self.reply() {
            Reply::Surveyed(survey) => survey,
            other => panic!("{other:?}"),
        }
    }

    pub fn ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer, QueryError> {
        self.send(&Request::Ask { ticket: 1, presentation: Presentation::default(), query: Box::new(question.into()) });
        match self.reply() {
            Reply::Answer { answer, .. } => answer.map(|answer| Q::answer_from(*answer).unwrap()),
            other => panic!("{other:?}"),
        }
    }

    pub fn intervals(&mut self) -> u64 {
        self.ask(OutlineQuestion).unwrap().intervals
    }

    pub fn has_read(&self) -> bool {
        self.activities.iter().any(|activity| activity == "Reading")
    }

    /// Asks for a run of the survey, and waits until the server tells of an activity that starts with these words.
    pub fn read_until(&mut self, run: usize, activity: &str) {
        self.send(&Request::Read { run });
        self.hear_of(activity);
    }

    pub fn hear_of(&mut self, activity: &str) {
        loop {
            match self.parcel().unwrap() {
                Parcel::Reply(Reply::Progress(progress)) if progress.activity.starts_with(activity) => return,
                Parcel::Reply(Reply::Progress(_) | Reply::Started { .. }) => {}
                other => panic!("{other:?}"),
            }
        }
    }

    pub fn send(&mut self, request: &Request) {
        self.send_bytes(encode(request));
    }

    /// A server that has refused the page may have hung up.
    pub fn send_bytes(&mut self, bytes: Vec<u8>) {
        _ = self.socket.send(Message::binary(bytes));
    }

    /// Gives `None` once the server has hung up.
    pub fn parcel(&mut self) -> Option<Parcel> {
        loop {
            if let Message::Binary(message) = self.socket.read().ok()?
                && let Some((parcel, _)) = self.unpacker.take(&message)
            {
                return Some(parcel);
            }
        }
    }

    /// The next reply that is no report of progress.
    pub fn reply(&mut self) -> Reply {
        loop {
            match self.parcel().unwrap() {
                Parcel::Reply(Reply::Progress(progress)) => self.activities.push(progress.activity),
                Parcel::Reply(Reply::Working { .. } | Reply::Preview(..))
                | Parcel::Rows { .. }
                | Parcel::Piece { .. } => {}
                Parcel::Reply(reply) => return reply,
                Parcel::WrongSecret => panic!("the secret is wrong"),
            }
        }
    }

    /// Why the server has turned the page away. Nothing may follow that.
    pub fn refusal(mut self) -> String {
        let Reply::TurnedAway { message } = self.reply() else { panic!("the page was not turned away") };
        assert!(self.parcel().is_none());
        message
    }

    /// Closes with one of WebSocket's codes, and waits until the server has taken note.
    pub fn close(mut self, code: u16) {
        self.socket.close(Some(CloseFrame { code: code.into(), reason: "".into() })).unwrap();
        while self.socket.read().is_ok() {}
    }
}
