//! Keeps a component supplied with the worker's answer to a question that changes.

use crate::app::use_app;
use crate::worker::{Ticket, ask_encoded};
use leptos::prelude::*;
use rankline_protocol::messages::{decode, encode};
use rankline_protocol::{Question, units};
use std::rc::Rc;
use std::sync::Arc;
use wasm_bindgen::JsValue;

pub struct Answer<T> {
    value: RwSignal<Option<Arc<T>>>,
    /// While a newer answer is awaited, the fraction of the work that is done: 0 until it proves slow.
    pub progress: RwSignal<Option<f32>>,
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Answer<T> {}

impl<T: Send + Sync + 'static> Answer<T> {
    /// The latest answer, which stays until a newer one comes; `None` before the first, and without a question.
    pub fn get(self) -> Option<Arc<T>> {
        self.value.get()
    }
}

/// Asks again whenever the question or the presentation changes. The page is busy until the answer has come.
pub fn use_answer<Q: Question<Answer: Send + Sync>>(
    question: impl Fn() -> Option<Q> + Send + Sync + 'static,
) -> Answer<Q::Answer> {
    follow(question, true)
}

/// As [`use_answer`], for what the page does not wait for.
pub fn use_background_answer<Q: Question<Answer: Send + Sync>>(
    question: impl Fn() -> Option<Q> + Send + Sync + 'static,
) -> Answer<Q::Answer> {
    follow(question, false)
}

fn follow<Q: Question<Answer: Send + Sync>>(
    question: impl Fn() -> Option<Q> + Send + Sync + 'static,
    is_awaited: bool,
) -> Answer<Q::Answer> {
    let value = RwSignal::new(None);
    let question = Box::new(move || question().map(|question| encode(&question)));
    let take = Rc::new(move |answer: Option<&[u8]>| value.set(answer.map(|bytes| Arc::new(decode(bytes)))));
    Answer { value, progress: follow_encoded(Q::TOPIC, question, take, is_awaited) }
}

type Encoded = Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>;
type Take = Rc<dyn Fn(Option<&[u8]>)>;

/// Not generic, so that it is in the download once.
fn follow_encoded(topic: &'static str, question: Encoded, take: Take, is_awaited: bool) -> RwSignal<Option<f32>> {
    let (app, question, progress) = (use_app(), Memo::new(move |_| question()), RwSignal::new(Some(0.0)));
    let hold = move || is_awaited.then(|| app.hold());
    let (mut first_hold, ticket) = (hold(), StoredValue::new_local(None::<Ticket>));
    Effect::new(move || {
        app.presentation.track();
        let (hold, take) = (first_hold.take().or_else(hold), take.clone());
        let finish = move |answer: Option<&[u8]>| {
            take(answer);
            progress.set(None);
            drop(hold);
        };
        ticket.set_value(None);
        let Some(question) = question.get() else { return finish(None) };
        progress.set(Some(0.0));
        let on_answer = Box::new(move |answer: &[u8], _| finish(Some(answer)));
        ticket.set_value(Some(ask_encoded(app, topic, question, JsValue::UNDEFINED, on_answer).reporting_to(progress)));
    });
    progress
}

/// Shows how far a slow answer has come, and nothing for a quick one.
#[component]
pub fn Working(progress: RwSignal<Option<f32>>) -> impl IntoView {
    let done = Memo::new(move |_| progress.get().filter(|&done| done > 0.0));
    move || {
        done.get().map(|done| {
            view! {
                <span class="working">
                    <progress aria-label="Working" value=done />
                    {units::percent(done.into())}
                </span>
            }
        })
    }
}
