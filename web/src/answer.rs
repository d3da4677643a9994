//! Keeps a component supplied with the worker's answer to a question that changes.

use crate::app::use_app;
use crate::worker::Ticket;
use leptos::prelude::*;
use rankline_protocol::{QueryError, Question, units};
use std::sync::Arc;
use wasm_bindgen::JsValue;

pub struct Answer<T> {
    value: RwSignal<Option<Arc<T>>>,
    /// Why the latest question got no answer. [`Failed`] shows it.
    pub failure: RwSignal<Option<QueryError>>,
    /// While a newer answer is awaited, this is the fraction of the work that is done. It is 0 until that proves slow.
    pub progress: RwSignal<Option<f32>>,
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Answer<T> {}

impl<T: Send + Sync + 'static> Answer<T> {
    /// The latest answer, which stays until a newer one comes. There is none before the first, without a question,
    /// and after a failure.
    pub fn get(self) -> Option<Arc<T>> {
        self.value.get()
    }

    fn settle(self, value: Option<T>, failure: Option<QueryError>) {
        self.value.set(value.map(Arc::new));
        self.failure.set(failure);
        self.progress.set(None);
    }
}

/// Asks again whenever the question or the presentation changes. The page is busy until the reply has come.
pub fn use_answer<Q: Question<Answer: Send + Sync> + Send + Sync>(
    question: impl Fn() -> Option<Q> + Send + Sync + 'static,
) -> Answer<Q::Answer> {
    follow(Memo::new(move |_| question()), true)
}

/// Works as [`use_answer`] does, for what the page does not wait for.
pub fn use_background_answer<Q: Question<Answer: Send + Sync> + Send + Sync>(
    question: impl Fn() -> Option<Q> + Send + Sync + 'static,
) -> Answer<Q::Answer> {
    follow(Memo::new(move |_| question()), false)
}

fn follow<Q: Question<Answer: Send + Sync> + Send + Sync>(
    question: Memo<Option<Q>>,
    is_awaited: bool,
) -> Answer<Q::Answer> {
    let app = use_app();
    let answer =
        Answer { value: RwSignal::new(None), failure: RwSignal::new(None), progress: RwSignal::new(Some(0.0)) };
    let ticket = StoredValue::new_local(Ticket::default());
    let hold = move || is_awaited.then(|| app.hold());
    // The effect first runs a moment later, and the page must not look settled until then.
    let mut first_hold = hold();
    Effect::new(move || {
        app.presentation.track();
        let hold = first_hold.take().or_else(hold);
        ticket.set_value(Ticket::default());
        let Some(question) = question.get() else { return answer.settle(None, None) };
        answer.progress.set(Some(0.0));
        let asked = app.ask(question, JsValue::UNDEFINED, move |reply, _| {
            match reply {
                Ok(value) => answer.settle(Some(value), None),
                Err(failure) => answer.settle(None, Some(failure)),
            }
            drop(hold);
        });
        ticket.set_value(asked.reporting_to(answer.progress));
    });
    answer
}

/// Says why there is no answer, in the place where it would be.
#[component]
pub fn Failed(failure: RwSignal<Option<QueryError>>) -> impl IntoView {
    move || failure.get().map(|failure| view! { <p role="alert" class="failed">{failure.to_string()}</p> })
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
