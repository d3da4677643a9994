//! The transport to a web worker. Each trace gets a new worker, which is how its memory is given back.

use super::{Hear, Transport};
use gloo::events::EventListener;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use leptos::prelude::document;
use rankline_protocol::messages::{Reply, Request, VERSION, decode, encode};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

/// Dropping it stops the worker.
pub struct ToWorker {
    line: Rc<Line>,
    _listeners: Vec<EventListener>,
}

/// What the transport shares with its listeners.
struct Line {
    /// This is `None` if the browser would not start one.
    worker: Option<Worker>,
    hear: Hear,
    has_started: Cell<bool>,
    /// Requests that wait for the worker to start, with their attachments.
    unsent: RefCell<Vec<(Request, JsValue)>>,
}

impl ToWorker {
    pub fn start(hear: Hear) -> Self {
        let line = Rc::new(Line {
            worker: script().and_then(|script| Worker::new(&script).ok()),
            hear,
            has_started: Cell::new(false),
            unsent: RefCell::default(),
        });
        let Some(worker) = &line.worker else {
            report_unreachable(Rc::downgrade(&line));
            return Self { line, _listeners: Vec::new() };
        };
        let listen = |kind: &'static str, hear: fn(&Line, &Event)| {
            let line = line.clone();
            EventListener::new(worker, kind, move |event| hear(&line, event))
        };
        Self { _listeners: vec![listen("message", Line::hear_message), listen("error", Line::hear_error)], line }
    }
}

impl Transport for ToWorker {
    fn send(&self, request: Request, attachment: JsValue) {
        self.line.send(request, attachment);
    }
}

impl Drop for ToWorker {
    fn drop(&mut self) {
        if let Some(worker) = &self.line.worker {
            worker.terminate();
        }
    }
}

/// The script's folder is named after the deployment, so this page can start no worker but its own.
fn script() -> Option<String> {
    document().get_element_by_id("worker")?.get_attribute("content")
}

/// The reply comes later, as all others do, so that the caller holds its connection by then.
fn report_unreachable(line: Weak<Line>) {
    spawn_local(async move {
        if let Some(line) = line.upgrade() {
            (line.hear)(Reply::Unreachable, JsValue::UNDEFINED);
        }
    });
}

impl Line {
    fn send(&self, request: Request, attachment: JsValue) {
        let Some(worker) = self.worker.as_ref().filter(|_| self.has_started.get()) else {
            return self.unsent.borrow_mut().push((request, attachment));
        };
        let moved = if attachment.is_instance_of::<ArrayBuffer>() { Array::of1(&attachment) } else { Array::new() };
        let message = Array::of2(&Uint8Array::from(encode(&request).as_slice()), &attachment);
        worker.post_message_with_transfer(&message, &moved).unwrap_throw();
    }

    fn hear_message(&self, event: &Event) {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let bytes = message.get(0).unchecked_into::<Uint8Array>().to_vec();
        let reply = match decode(&bytes) {
            Reply::Started { version } if version != VERSION => Reply::Unreachable,
            started @ Reply::Started { .. } => {
                self.has_started.set(true);
                for (request, attachment) in self.unsent.take() {
                    self.send(request, attachment);
                }
                started
            }
            reply => reply,
        };
        (self.hear)(reply, message.get(1));
    }

    /// A worker that has started reports its own end if it still can, and only it can tell that memory ran out.
    fn hear_error(&self, event: &Event) {
        let reply = match event.dyn_ref::<ErrorEvent>() {
            Some(error) if self.has_started.get() => Reply::Crashed { cause: error.message() },
            _ => Reply::Unreachable,
        };
        (self.hear)(reply, JsValue::UNDEFINED);
    }
}
