//! The page's end of the line to a worker. Each trace gets a new worker, which is how its memory is given back.

use gloo::events::EventListener;
use js_sys::{Array, ArrayBuffer, Uint8Array};
use leptos::prelude::*;
use rankline_protocol::messages::{Reply, Request, VERSION, decode, encode};
use rankline_protocol::{Answer, Presentation, QueryError, Question};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

/// One worker. Dropping the connection stops it, and nothing more is heard of it.
pub struct Connection {
    line: Rc<Line>,
    _listeners: Vec<EventListener>,
}

/// What a connection shares with its listeners and its tickets.
struct Line {
    /// This is `None` if the browser would not start one.
    worker: Option<Worker>,
    on_reply: Box<dyn Fn(Reply)>,
    has_started: Cell<bool>,
    /// Requests that wait for the worker to start, with their attachments.
    unsent: RefCell<Vec<(Request, JsValue)>>,
    next_ticket: Cell<u32>,
    unanswered: RefCell<BTreeMap<u32, Unanswered>>,
}

type OnAnswer = Box<dyn FnOnce(Result<Box<Answer>, QueryError>, JsValue)>;

struct Unanswered {
    on_answer: OnAnswer,
    progress: Option<RwSignal<Option<f32>>>,
}

/// A question that is under way. Dropping it withdraws the question. The default stands for no question.
#[derive(Default)]
#[must_use]
pub struct Ticket {
    number: u32,
    line: Weak<Line>,
}

impl Connection {
    /// `on_reply` hears every reply that does not belong to a question.
    pub fn start(on_reply: impl Fn(Reply) + 'static) -> Self {
        let line = Rc::new(Line {
            worker: script().and_then(|script| Worker::new(&script).ok()),
            on_reply: Box::new(on_reply),
            has_started: Cell::new(false),
            unsent: RefCell::default(),
            next_ticket: Cell::new(0),
            unanswered: RefCell::default(),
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

    /// An `ArrayBuffer` as the attachment is moved and not copied.
    pub fn send(&self, request: Request, attachment: JsValue) {
        self.line.send(request, attachment);
    }

    /// Asks once. `on_answer` is given the answer, or why there is none, and the reply's attachment.
    pub fn ask<Q: Question>(
        &self,
        question: Q,
        presentation: Presentation,
        attachment: JsValue,
        on_answer: impl FnOnce(Result<Q::Answer, QueryError>, JsValue) + 'static,
    ) -> Ticket {
        let on_answer: OnAnswer = Box::new(move |answer, attachment| {
            let answer = answer.map(|answer| Q::answer_from(*answer).expect("an answer is of its query's kind"));
            on_answer(answer, attachment);
        });
        let number = self.line.next_ticket.get();
        self.line.next_ticket.set(number.wrapping_add(1));
        self.line.unanswered.borrow_mut().insert(number, Unanswered { on_answer, progress: None });
        self.send(Request::Ask { ticket: number, presentation, query: Box::new(question.into()) }, attachment);
        Ticket { number, line: Rc::downgrade(&self.line) }
    }
}

impl Drop for Connection {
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
            (line.on_reply)(Reply::Unreachable);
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
        match decode(&bytes) {
            Reply::Started { version } if version != VERSION => (self.on_reply)(Reply::Unreachable),
            started @ Reply::Started { .. } => {
                self.has_started.set(true);
                for (request, attachment) in self.unsent.take() {
                    self.send(request, attachment);
                }
                (self.on_reply)(started);
            }
            Reply::Working { ticket, done } => {
                let progress = self.unanswered.borrow().get(&ticket).and_then(|asked| asked.progress);
                if let Some(progress) = progress {
                    progress.try_set(Some(done));
                }
            }
            Reply::Answer { ticket, answer } => {
                let asked = self.unanswered.borrow_mut().remove(&ticket);
                if let Some(asked) = asked {
                    (asked.on_answer)(answer, message.get(1));
                }
            }
            reply => (self.on_reply)(reply),
        }
    }

    /// A worker that has started reports its own end if it still can, and only it can tell that memory ran out.
    fn hear_error(&self, event: &Event) {
        let reply = match event.dyn_ref::<ErrorEvent>() {
            Some(error) if self.has_started.get() => Reply::Crashed { cause: error.message() },
            _ => Reply::Unreachable,
        };
        (self.on_reply)(reply);
    }
}

impl Ticket {
    /// Sets the signal to the fraction done, now and then, if the answer takes long.
    pub fn reporting_to(self, progress: RwSignal<Option<f32>>) -> Self {
        if let Some(line) = self.line.upgrade()
            && let Some(asked) = line.unanswered.borrow_mut().get_mut(&self.number)
        {
            asked.progress = Some(progress);
        }
        self
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let Some(line) = self.line.upgrade() else { return };
        let asked = line.unanswered.borrow_mut().remove(&self.number);
        if asked.is_some() {
            line.send(Request::Withdraw { ticket: self.number }, JsValue::UNDEFINED);
        }
    }
}
