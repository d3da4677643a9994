//! The transport to `rankline serve`.
//!
//! It remembers what the page has asked for. On each new socket it has the same run opened, which takes no time if the
//! server still holds it, and then asks all unanswered questions again. So the rest of the page only sees a slow answer.

use super::socket::Socket;
use super::{Hear, Transport};
use gloo::timers::callback::Interval;
use js_sys::{Array, ArrayBuffer, Date, Math, Uint8Array};
use leptos::prelude::*;
use rankline_protocol::line::{Hello, Parcel, all_rows};
use rankline_protocol::messages::{Input, Progress, Reply, Request, VERSION, encode};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// The socket is checked this often, and a dead one replaced.
const CHECK_MS: u32 = 1000;
/// A tab that has been out of sight for this long lets go of its run, until it is looked at again.
const UNWATCHED_MS: f64 = 30.0 * 60_000.0;

const NO_SECRET: &str = "The server shows its runs only at the address that it printed, which ends in a secret. Put \
                         that whole address into this tab's address bar, and this page will go on.";
const CHANGED: &str = "The run's files have changed on the server since it was opened.";

/// Why the server's replies are held up.
#[derive(Clone, PartialEq)]
pub enum Outage {
    Unreachable,
    /// The server has been started anew, with another secret.
    Locked,
    Reopening(Progress),
}

pub struct ToServer {
    line: Rc<Line>,
    _checks: Interval,
}

struct Line {
    hear: Hear,
    outage: RwSignal<Option<Outage>>,
    caller: u64,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    socket: Option<Socket>,
    /// The socket's engine holds the run, and can be asked.
    is_live: bool,
    stage: Stage,
    /// The name of the run that the page looks for, or has chosen.
    run: Option<String>,
    /// The names of the runs, as the page was told them.
    listed: Vec<String>,
    unanswered: BTreeMap<u32, Question>,
    watched_at: f64,
}

/// How far the page has come.
#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// It wants nothing of the server: not yet, or no more.
    #[default]
    Idle,
    Surveying,
    Choosing,
    Reading,
    Open {
        fingerprint: Option<u32>,
    },
}

struct Question {
    request: Vec<u8>,
    /// The buffer for a picture's pixels.
    pixels: JsValue,
    /// The `Blob`s of a file.
    pieces: Array,
}

impl ToServer {
    pub fn new(hear: Hear, outage: RwSignal<Option<Outage>>) -> Self {
        let caller = (Math::random() * u64::MAX as f64) as u64;
        let state = RefCell::new(State { watched_at: Date::now(), ..State::default() });
        let line = Rc::new(Line { hear, outage, caller, state });
        let checked = line.clone();
        Self { line, _checks: Interval::new(CHECK_MS, move || checked.check()) }
    }
}

impl Transport for ToServer {
    fn send(&self, request: Request, attachment: JsValue) {
        let mut state = self.line.state.borrow_mut();
        let bytes = encode(&request);
        match request {
            Request::Survey { wanted, .. } => {
                state.stage = Stage::Surveying;
                state.run = wanted;
                self.line.connect(&mut state);
            }
            Request::Read { run } => {
                state.stage = Stage::Reading;
                state.run = state.listed.get(run).cloned();
                state.send(&bytes);
            }
            Request::Ask { ticket, .. } => {
                state.send_if_live(&bytes);
                state.unanswered.insert(ticket, Question { request: bytes, pixels: attachment, pieces: Array::new() });
            }
            Request::Withdraw { ticket } => {
                state.send_if_live(&bytes);
                state.unanswered.remove(&ticket);
            }
        }
    }
}

impl Drop for ToServer {
    fn drop(&mut self) {
        self.line.state.take();
        self.line.outage.try_set(None);
    }
}

impl Line {
    fn connect(self: &Rc<Self>, state: &mut State) {
        let hello = Hello { version: VERSION.into(), caller: self.caller, run: state.run.clone() };
        let line: Weak<Self> = Rc::downgrade(self);
        state.is_live = false;
        state.socket = Socket::open(&hello, move |parcel, load| {
            if let Some(line) = line.upgrade() {
                line.take(parcel, &load);
            }
        });
    }

    fn check(self: &Rc<Self>) {
        let mut state = self.state.borrow_mut();
        let is_at_rest = matches!(state.stage, Stage::Open { .. }) && state.unanswered.is_empty();
        if !document().hidden() || (state.socket.is_some() && !is_at_rest) {
            state.watched_at = Date::now();
        }
        // The page chooses a run as soon as it has the list, or else opens the user's choice on another line.
        if matches!(state.stage, Stage::Idle | Stage::Choosing) || Date::now() - state.watched_at > UNWATCHED_MS {
            state.socket = None;
        } else if let Some(dead) = state.socket.take_if(|socket| socket.is_dead()) {
            dead.abandon();
            self.connect(&mut state);
            self.report(Some(Outage::Unreachable));
        } else if state.socket.is_none() {
            self.connect(&mut state);
        }
    }

    fn report(&self, outage: Option<Outage>) {
        if self.outage.try_get_untracked().is_some_and(|known| known != outage) {
            self.outage.set(outage);
        }
    }

    /// The state is not borrowed while the page hears a reply, since it may ask again at once.
    fn take(&self, parcel: Parcel, load: &[u8]) {
        let for_page = self.follow(&mut self.state.borrow_mut(), parcel, load);
        if let Some((reply, attachment)) = for_page {
            (self.hear)(reply, attachment);
        }
    }

    fn follow(&self, state: &mut State, parcel: Parcel, load: &[u8]) -> Option<(Reply, JsValue)> {
        match parcel {
            Parcel::Rows { ticket, repeats } => state.unanswered.get_mut(&ticket)?.take_picture(load, &repeats),
            Parcel::Piece { ticket } => state.unanswered.get(&ticket)?.take_piece(load),
            Parcel::Reply(answer @ Reply::Answer { ticket, .. }) => {
                return Some((answer, state.unanswered.remove(&ticket)?.attachment()));
            }
            Parcel::Reply(reply) => return Some((self.follow_opening(state, reply)?, JsValue::UNDEFINED)),
            Parcel::WrongSecret if state.stage == Stage::Surveying => {
                return Some((state.end(Reply::TurnedAway { message: NO_SECRET.into() }), JsValue::UNDEFINED));
            }
            // The new address may be opened in another tab, which shares the secret with this one.
            Parcel::WrongSecret => {
                state.socket = None;
                self.report(Some(Outage::Locked));
            }
        }
        None
    }

    /// Takes the next step towards the open run, and gives the reply unless the page has had its like before.
    fn follow_opening(&self, state: &mut State, reply: Reply) -> Option<Reply> {
        let changed = || Reply::TurnedAway { message: CHANGED.into() };
        match (&reply, state.stage) {
            (Reply::Started { .. }, _) => {
                self.report(None);
                state.send(&encode(&Request::Survey { input: Input::Served, wanted: state.run.clone() }));
                None
            }
            (Reply::Progress(progress), Stage::Open { .. }) => {
                self.report(Some(Outage::Reopening(progress.clone())));
                None
            }
            (Reply::Preview(..), Stage::Open { .. }) => None,
            (Reply::Surveyed(survey), Stage::Surveying) => {
                state.stage = Stage::Choosing;
                state.listed = survey.runs.iter().map(|run| run.name.clone()).collect();
                Some(reply)
            }
            (Reply::Surveyed(survey), _) => {
                let Some(run) = survey.wanted else { return Some(state.end(changed())) };
                state.send(&encode(&Request::Read { run }));
                None
            }
            (&Reply::Opened { fingerprint }, Stage::Reading) => {
                state.stage = Stage::Open { fingerprint };
                state.is_live = true;
                Some(reply)
            }
            (&Reply::Opened { fingerprint }, stage) if stage == (Stage::Open { fingerprint }) => {
                self.report(None);
                state.ask_again();
                None
            }
            (Reply::Opened { .. }, _) => Some(state.end(changed())),
            (Reply::Failed(failure), Stage::Open { .. }) => {
                Some(state.end(Reply::TurnedAway { message: failure.message.clone() }))
            }
            (Reply::Failed(_) | Reply::OutOfMemory | Reply::Crashed { .. } | Reply::TurnedAway { .. }, _) => {
                Some(state.end(reply))
            }
            _ => Some(reply),
        }
    }
}

impl State {
    fn send(&self, request: &[u8]) {
        if let Some(socket) = &self.socket {
            socket.send(request);
        }
    }

    fn send_if_live(&self, request: &[u8]) {
        if self.is_live {
            self.send(request);
        }
    }

    fn ask_again(&mut self) {
        self.is_live = true;
        for question in self.unanswered.values() {
            question.pieces.set_length(0);
            self.send(&question.request);
        }
    }

    /// Lets go of the server, and hands back the reply that says why.
    fn end(&mut self, reply: Reply) -> Reply {
        *self = Self::default();
        reply
    }
}

impl Question {
    fn take_picture(&mut self, rows: &[u8], repeats: &[u32]) {
        let size: usize = all_rows(rows, repeats).map(<[u8]>::len).sum();
        if self.pixels.dyn_ref::<ArrayBuffer>().is_none_or(|buffer| buffer.byte_length() as usize != size) {
            self.pixels = ArrayBuffer::new(size as u32).into();
        }
        for (row, place) in all_rows(rows, repeats).zip(0..) {
            let length = row.len() as u32;
            Uint8Array::new_with_byte_offset_and_length(&self.pixels, place * length, length).copy_from(row);
        }
    }

    /// As a `Blob`, the browser may keep it on disk.
    fn take_piece(&self, bytes: &[u8]) {
        self.pieces.push(&Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).unwrap_throw());
    }

    fn attachment(self) -> JsValue {
        match self.pieces.length() {
            0 => self.pixels,
            _ => Blob::new_with_blob_sequence(&self.pieces).unwrap_throw().into(),
        }
    }
}
