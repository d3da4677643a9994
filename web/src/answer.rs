//! How components ask the engine: again and again as the view changes, or once at a click.

use crate::changes::{depend_on, on_change};
use crate::connection::Ticket;
use crate::open_trace::{Hold, OpenTrace, use_trace};
use leptos::prelude::*;
use rankline_protocol::{QueryError, Question, units};
use std::sync::Arc;
use wasm_bindgen::JsValue;

/// Asks one question at a time. Another question withdraws it, and so does the end of the component.
#[derive(Clone, Copy)]
pub struct Asker {
    trace: OpenTrace,
    ticket: StoredValue<Ticket, LocalStorage>,
    /// Why the latest question got no answer. [`Failed`] shows it.
    pub failure: RwSignal<Option<QueryError>>,
    /// While an answer is awaited, this is the fraction of the work that is done. It is 0 until that proves slow.
    pub progress: RwSignal<Option<f32>>,
}

pub fn use_asker() -> Asker {
    let asker = Asker {
        trace: use_trace(),
        ticket: StoredValue::new_local(Ticket::default()),
        failure: RwSignal::new(None),
        progress: RwSignal::new(None),
    };
    // Under another presentation the question might not fail.
    on_change(asker.trace.presentation, move || asker.failure.set(None));
    asker
}

impl Asker {
    /// The page is busy until the reply has come. `on_answer` is also given the reply's attachment.
    pub fn ask<Q: Question>(self, question: Q, on_answer: impl FnOnce(Q::Answer, JsValue) + 'static) {
        self.send(question, Some(self.trace.hold()), on_answer, || {});
    }

    /// Works as [`ask`](Self::ask) does, for what the page does not wait for.
    pub fn ask_in_background<Q: Question>(self, question: Q, on_answer: impl FnOnce(Q::Answer, JsValue) + 'static) {
        self.send(question, None, on_answer, || {});
    }

    pub fn withdraw(self) {
        self.ticket.set_value(Ticket::default());
        self.failure.set(None);
        self.progress.set(None);
    }

    fn send<Q: Question>(
        self,
        question: Q,
        hold: Option<Hold>,
        on_answer: impl FnOnce(Q::Answer, JsValue) + 'static,
        on_failure: impl FnOnce() + 'static,
    ) {
        // The engine hears of the withdrawal first, and so never works on both.
        self.ticket.set_value(Ticket::default());
        self.progress.set(Some(0.0));
        let ticket = self.trace.ask(question, JsValue::UNDEFINED, move |reply, attachment| {
            self.progress.set(None);
            self.failure.set(reply.as_ref().err().cloned());
            match reply {
                Ok(answer) => on_answer(answer, attachment),
                Err(_) => on_failure(),
            }
            drop(hold);
        });
        self.ticket.set_value(ticket.reporting_to(self.progress));
    }
}

/// The answer to a question that changes.
pub struct Answer<T> {
    value: RwSignal<Option<Arc<T>>>,
    /// See [`Asker::failure`].
    pub failure: RwSignal<Option<QueryError>>,
    /// See [`Asker::progress`].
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

    /// The latest answer, unless a newer one is awaited.
    pub fn current(self) -> Option<Arc<T>> {
        self.get().filter(|_| self.progress.read().is_none())
    }

    pub fn has_failed(self) -> bool {
        self.failure.read().is_some()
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
    let asker = use_asker();
    let value = RwSignal::new(None);
    let hold = move || is_awaited.then(|| asker.trace.hold());
    // The effect first runs a moment later, and the page must not look settled until then.
    let mut first_hold = hold();
    asker.progress.set(Some(0.0));
    Effect::new(move || {
        depend_on(asker.trace.presentation);
        let hold = first_hold.take().or_else(hold);
        let forget = move || value.set(None);
        match question.get() {
            Some(question) => asker.send(question, hold, move |answer, _| value.set(Some(Arc::new(answer))), forget),
            None => {
                asker.withdraw();
                forget();
            }
        }
    });
    Answer { value, failure: asker.failure, progress: asker.progress }
}

/// Says why there is no answer, in the place where it would be. In a bar, the tooltip has what does not fit.
#[component]
pub fn Failed(failure: RwSignal<Option<QueryError>>) -> impl IntoView {
    move || {
        let words = failure.get()?.to_string();
        Some(view! { <p role="status" class="failed" data-testid="failure" title=words.clone()>{words.clone()}</p> })
    }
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
