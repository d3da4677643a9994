//! Asks a trace's worker one question after another, as a comparison and a report do.

use crate::open_trace::OpenTrace;
use futures::channel::oneshot;
use leptos::prelude::*;
use rankline_compare::{Ask, RunFigures};
use rankline_protocol::questions::waits::ClocksQuestion;
use rankline_protocol::{Presentation, QueryError, Question};
use rankline_trace::TimeRange;
use rankline_view::Action;
use wasm_bindgen::JsValue;

/// A trace on the clocks and in the colours that it had when this was made, and without any aspect.
pub struct Interview {
    trace: OpenTrace,
    pub presentation: Presentation,
}

impl Ask for Interview {
    type Error = QueryError;

    async fn ask<Q: Question>(&self, question: Q) -> Result<Q::Answer, QueryError> {
        if self.trace.is_closed() {
            return Err(closed());
        }
        let (sender, answer) = oneshot::channel();
        let presentation = self.presentation.clone();
        let _ticket =
            self.trace.ask_as(question, presentation, JsValue::UNDEFINED, |answer, _| _ = sender.send(answer));
        let answer = answer.await.ok().filter(|_| !self.trace.is_closed());
        answer.unwrap_or_else(|| Err(closed()))
    }
}

fn closed() -> QueryError {
    QueryError("The run is not open.".into())
}

impl Interview {
    pub fn of(trace: OpenTrace) -> Self {
        Self { trace, presentation: Presentation { aspect: None, ..trace.presentation.get_untracked() } }
    }
}

/// The figures of a whole run. Its clocks are corrected first, unless the user has chosen others.
pub async fn gather_figures(trace: OpenTrace) -> Result<RunFigures, QueryError> {
    if trace.is_closed() {
        return Err(closed());
    }
    let before = Interview::of(trace);
    trace.act(Action::ClocksEstimated(before.ask(ClocksQuestion).await?));
    let interview = Interview::of(trace);
    if interview.presentation.clocks != before.presentation.clocks {
        trace.ask_for_outline();
    }
    RunFigures::gather(trace.name.get_untracked(), &interview, TimeRange::ALL).await
}
