//! One WebSocket to the server, as a stream of parcels.

use crate::source::{secret, site};
use gloo::events::EventListener;
use js_sys::{Array, Date, Uint8Array};
use rankline_protocol::line::{self, Hello, Parcel, Unpacker};
use rankline_protocol::messages::encode;
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, MessageEvent, Url, WebSocket};

/// The server shows every two seconds that it is alive. A tunnel that hangs shows nothing at all.
const SILENCE_MS: f64 = 10_000.0;
/// The codes of a close after which the server lets go of the run, and of one after which it waits for the page.
const DONE: u16 = 1000;
const COMING_BACK: u16 = 4000;

/// Dropping it tells the server that the page is done with the run.
pub struct Socket {
    socket: WebSocket,
    heard_at: Rc<Cell<f64>>,
    _listeners: [EventListener; 2],
}

impl Socket {
    /// `on_parcel` is also given the parcel's load.
    pub fn open(hello: &Hello, on_parcel: impl Fn(Parcel, Vec<u8>) + 'static) -> Option<Self> {
        let address = Url::new_with_base(line::PATH, &site()).ok()?.href().replacen("http", "ws", 1);
        let protocols: Array = [line::PROTOCOL.into()].into_iter().chain(secret()).map(JsValue::from).collect();
        let socket = WebSocket::new_with_str_sequence(&address, &protocols).ok()?;
        socket.set_binary_type(BinaryType::Arraybuffer);

        let hello = encode(hello);
        let opened = socket.clone();
        let on_open = EventListener::new(&socket, "open", move |_| _ = opened.send_with_u8_array(&hello));

        let heard_at = Rc::new(Cell::new(Date::now()));
        let heard = heard_at.clone();
        let mut unpacker = Unpacker::default();
        let on_message = EventListener::new(&socket, "message", move |event| {
            heard.set(Date::now());
            let message = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec();
            if let Some((parcel, load)) = unpacker.take(&message) {
                on_parcel(parcel, load);
            }
        });
        Some(Self { socket, heard_at, _listeners: [on_open, on_message] })
    }

    /// What is sent on a dead socket is lost without a word.
    pub fn send(&self, request: &[u8]) {
        if self.socket.ready_state() == WebSocket::OPEN {
            _ = self.socket.send_with_u8_array(request);
        }
    }

    pub fn is_dead(&self) -> bool {
        self.socket.ready_state() == WebSocket::CLOSED || Date::now() - self.heard_at.get() > SILENCE_MS
    }

    /// Gives the socket up, but not the run.
    pub fn abandon(self) {
        _ = self.socket.close_with_code(COMING_BACK);
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        _ = self.socket.close_with_code(DONE);
    }
}
