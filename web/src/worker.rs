//! The page's end of the line to the worker. Each trace gets a new worker, which is how its memory is given back.

use crate::app::App;
use gloo::events::EventListener;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use leptos::prelude::*;
use rankline_protocol::Question;
use rankline_protocol::messages::{Reply, Request, decode, encode};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker};

thread_local! {
    static LINE: RefCell<Option<Line>> = const { RefCell::new(None) };
    static ASKED: RefCell<BTreeMap<u32, Asked>> = const { RefCell::new(BTreeMap::new()) };
    static TICKETS: Cell<u32> = const { Cell::new(0) };
}

struct Line {
    worker: Worker,
    /// Requests that wait for the worker to start; `None` once it has.
    waiting: Option<Vec<(Request, JsValue)>>,
    is_used: bool,
    _listeners: [EventListener; 2],
}

impl Drop for Line {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

type OnAnswer = Box<dyn FnOnce(&[u8], JsValue)>;

struct Asked {
    on_answer: OnAnswer,
    progress: Option<RwSignal<Option<f32>>>,
}

/// A question that is under way. Dropping it withdraws the question.
#[must_use]
pub struct Ticket(u32);

impl Ticket {
    /// Sets the signal to the fraction done, now and then, if the answer takes long.
    pub fn reporting_to(self, progress: RwSignal<Option<f32>>) -> Self {
        ASKED.with_borrow_mut(|asked| asked.get_mut(&self.0).map(|asked| asked.progress = Some(progress)));
        self
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if ASKED.with_borrow_mut(|asked| asked.remove(&self.0)).is_some() {
            send(Request::Withdraw { ticket: self.0 }, JsValue::UNDEFINED);
        }
    }
}

/// Asks once, through the present presentation. An `ArrayBuffer` as the attachment is moved and not copied.
pub fn ask<Q: Question>(
    app: App,
    question: &Q,
    attachment: JsValue,
    on_answer: impl FnOnce(Q::Answer, JsValue) + 'static,
) -> Ticket {
    let on_answer = Box::new(move |answer: &[u8], attachment| on_answer(decode(answer), attachment));
    ask_encoded(app, Q::TOPIC, encode(question), attachment, on_answer)
}

pub fn ask_encoded(app: App, topic: &str, question: Vec<u8>, attachment: JsValue, on_answer: OnAnswer) -> Ticket {
    let ticket = TICKETS.replace(TICKETS.get() + 1);
    ASKED.with_borrow_mut(|asked| asked.insert(ticket, Asked { on_answer, progress: None }));
    // Questions may still come from a workspace that is about to be taken down.
    if app.can_be_asked() {
        send(
            Request::Ask { ticket, topic: topic.into(), presentation: app.presentation.get_untracked(), question },
            attachment,
        );
    }
    Ticket(ticket)
}

/// Sees that there is a worker which has been given nothing yet.
pub fn restart(app: App) {
    if LINE.with_borrow(|line| line.as_ref().is_some_and(|line| !line.is_used)) {
        return;
    }
    stop();
    let Some(worker) = script().and_then(|script| Worker::new(&script).ok()) else { return app.crash(None) };
    let messages = EventListener::new(&worker, "message", move |event| {
        let parts: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        hear(app, decode(&parts.get(0).unchecked_into::<Uint8Array>().to_vec()), parts.get(1));
    });
    let errors = EventListener::new(&worker, "error", move |event| {
        let has_started = LINE.with_borrow(|line| line.as_ref().is_some_and(|line| line.waiting.is_none()));
        match event.dyn_ref::<ErrorEvent>().filter(|_| has_started).map(ErrorEvent::message) {
            // A panic says so first. What else traps in this way is an allocation that failed.
            Some(message) if message.to_lowercase().contains("unreachable") => app.hear(Reply::OutOfMemory),
            message => app.crash(message),
        }
    });
    LINE.set(Some(Line { worker, waiting: Some(Vec::new()), is_used: false, _listeners: [messages, errors] }));
}

/// Its folder is named after the deployment, so this page can start no worker but its own.
fn script() -> Option<String> {
    document().get_element_by_id("worker")?.get_attribute("content")
}

pub fn stop() {
    drop((LINE.take(), ASKED.take()));
}

pub fn send(request: Request, attachment: JsValue) {
    LINE.with_borrow_mut(|line| {
        let Some(line) = line else { return };
        line.is_used |= matches!(request, Request::Open { .. });
        if let Some(waiting) = &mut line.waiting {
            return waiting.push((request, attachment));
        }
        let moved = if attachment.is_instance_of::<ArrayBuffer>() { Array::of1(&attachment) } else { Array::new() };
        let message = Array::of2(&Uint8Array::from(encode(&request).as_slice()), &attachment);
        line.worker.post_message_with_transfer(&message, &moved).unwrap_throw();
    });
}

fn hear(app: App, reply: Reply, attachment: JsValue) {
    match reply {
        Reply::Started => {
            let waiting = LINE.with_borrow_mut(|line| line.as_mut()?.waiting.take());
            waiting.into_iter().flatten().for_each(|(request, attachment)| send(request, attachment));
            app.is_started.set(true);
        }
        Reply::Working { ticket, done } => {
            if let Some(progress) = ASKED.with_borrow(|asked| asked.get(&ticket)?.progress) {
                progress.try_set(Some(done));
            }
        }
        Reply::Answer { ticket, answer } => {
            if let Some(asked) = ASKED.with_borrow_mut(|asked| asked.remove(&ticket)) {
                (asked.on_answer)(&answer, attachment);
            }
        }
        reply => app.hear(reply),
    }
}
