//! The page's end of the line to an engine, which is in a web worker or on a server. Only a [`Transport`] knows which.

mod server;
mod socket;
mod worker;

pub use server::Outage;

use leptos::prelude::*;
use rankline_protocol::messages::{Reply, Request};
use rankline_protocol::{Answer, Presentation, QueryError, Question};
use server::ToServer;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use worker::ToWorker;

/// Carries requests to one engine. Once it is dropped, the engine ends and nothing more is heard of it.
trait Transport {
    fn send(&self, request: Request, attachment: JsValue);
}

/// Takes a transport's replies, with their attachments.
type Hear = Box<dyn Fn(Reply, JsValue)>;

pub struct Connection {
    transport: Rc<dyn Transport>,
    questions: Rc<Questions>,
}

#[derive(Default)]
struct Questions {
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
    questions: Weak<Questions>,
    transport: Option<Weak<dyn Transport>>,
}

impl Connection {
    /// `on_reply` hears every reply that does not belong to a question.
    pub fn to_worker(on_reply: impl Fn(Reply) + 'static) -> Self {
        Self::over(|hear| Rc::new(ToWorker::start(hear)), on_reply)
    }

    /// `outage` says meanwhile why no replies come.
    pub fn to_server(on_reply: impl Fn(Reply) + 'static, outage: RwSignal<Option<Outage>>) -> Self {
        Self::over(|hear| Rc::new(ToServer::new(hear, outage)), on_reply)
    }

    fn over(transport: impl FnOnce(Hear) -> Rc<dyn Transport>, on_reply: impl Fn(Reply) + 'static) -> Self {
        let questions = Rc::new(Questions::default());
        let asked = questions.clone();
        let hear = Box::new(move |reply, attachment| match reply {
            Reply::Working { ticket, done } => asked.hear_progress(ticket, done),
            Reply::Answer { ticket, answer } => asked.hear_answer(ticket, answer, attachment),
            reply => on_reply(reply),
        });
        Self { transport: transport(hear), questions }
    }

    /// An `ArrayBuffer` as the attachment is moved and not copied.
    pub fn send(&self, request: Request, attachment: JsValue) {
        self.transport.send(request, attachment);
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
        let number = self.questions.next_ticket.get();
        self.questions.next_ticket.set(number.wrapping_add(1));
        self.questions.unanswered.borrow_mut().insert(number, Unanswered { on_answer, progress: None });
        self.send(Request::Ask { ticket: number, presentation, query: Box::new(question.into()) }, attachment);
        Ticket { number, questions: Rc::downgrade(&self.questions), transport: Some(Rc::downgrade(&self.transport)) }
    }
}

impl Questions {
    fn hear_progress(&self, ticket: u32, done: f32) {
        let progress = self.unanswered.borrow().get(&ticket).and_then(|asked| asked.progress);
        if let Some(progress) = progress {
            progress.try_set(Some(done));
        }
    }

    fn hear_answer(&self, ticket: u32, answer: Result<Box<Answer>, QueryError>, attachment: JsValue) {
        let asked = self.unanswered.borrow_mut().remove(&ticket);
        if let Some(asked) = asked {
            (asked.on_answer)(answer, attachment);
        }
    }
}

impl Ticket {
    /// Sets the signal to the fraction done, now and then, if the answer takes long.
    pub fn reporting_to(self, progress: RwSignal<Option<f32>>) -> Self {
        if let Some(questions) = self.questions.upgrade()
            && let Some(asked) = questions.unanswered.borrow_mut().get_mut(&self.number)
        {
            asked.progress = Some(progress);
        }
        self
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let Some(questions) = self.questions.upgrade() else { return };
        let asked = questions.unanswered.borrow_mut().remove(&self.number);
        if asked.is_some()
            && let Some(transport) = self.transport.as_ref().and_then(Weak::upgrade)
        {
            transport.send(Request::Withdraw { ticket: self.number }, JsValue::UNDEFINED);
        }
    }
}
