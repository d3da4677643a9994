//! The sentence on who makes the others wait, and the offer to align clocks.

use crate::answer::{Failed, Working, use_answer, use_background_answer};
use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::questions::waits::{ClockOffsetsQuestion, FindWaitsQuestion, WaitsQuestion};
use rankline_protocol::{Scope, TrackFilter, WaitList, units};
use rankline_trace::TimeRange;
use rankline_view::{Action, ClockChoice};

#[component]
pub fn Diagnosis() -> impl IntoView {
    let trace = use_trace();
    let selection = trace.watch(|view| view.selection);
    let answer = use_background_answer(move || {
        let range = selection.get().unwrap_or_else(|| TimeRange::new(0, trace.outline.read().span));
        trace.is_drawn.get().then(|| WaitsQuestion(Scope { range, tracks: TrackFilter::default() }))
    });
    let is_busy = move || answer.progress.get().is_some() || (answer.get().is_none() && !answer.has_failed());
    let sentence = Memo::new(move |_| match (answer.get(), answer.failure.get()) {
        (Some(report), _) => report.diagnosis(),
        (None, Some(failure)) => failure.to_string(),
        (None, None) => "Looking for who makes the others wait…".into(),
    });
    let worst = move || answer.get()?.worst_instance().cloned();
    let show_me = move |_| {
        if let Some(worst) = untrack(worst) {
            trace.act(Action::Follow(worst.target()));
        }
    };
    let is_skewed =
        Memo::new(move |_| answer.get().is_some_and(|report| report.backward_messages > 0 && !report.is_excerpt));
    Effect::new(move || {
        let report = answer.get().filter(|report| report.is_reliable());
        let causes = report.iter().flat_map(|report| report.standing_out()).map(|cause| cause.process);
        trace.act(Action::Diagnosed(causes.collect()));
    });
    repaint_once_waits_are_found();
    view! {
        <div class="diagnosis" data-testid="diagnosis" aria-busy=move || is_busy().to_string()>
            <p aria-live="polite">
                <span class="faint">{move || selection.get().map(|_| "In the selection: ")}</span>
                {sentence}
            </p>
            <Working progress=answer.progress />
            {move || worst().is_some().then(|| view! { <button class="link" on:click=show_me>"Show me"</button> })}
            <ClockControls is_skewed />
        </div>
    }
}

/// Pictures do not wait for the analysis, so the first ones may lack the waiting that they should show.
/// If the analysis fails, the sentence says so.
fn repaint_once_waits_are_found() {
    let trace = use_trace();
    let shows_waits = trace.watch(|view| view.timeline.shows_waits);
    let found = use_answer(move || shows_waits.get().then_some(FindWaitsQuestion));
    Effect::new(move || {
        if found.get().is_some() {
            trace.repaint.notify();
        }
    });
}

#[component]
fn ClockControls(is_skewed: Memo<bool>) -> impl IntoView {
    let trace = use_trace();
    let shifted = trace.watch_state(|state| state.clocks().0.len());
    let estimate =
        use_background_answer(move || (is_skewed.get() && shifted.get() == 0).then_some(ClockOffsetsQuestion));
    let choose = move |clocks| trace.act(Action::ChooseClocks(clocks));
    let list = move |_| trace.act(Action::ListWaits(WaitList::Clocks));
    move || match estimate.get() {
        _ if shifted.get() > 0 => view! {
            <button class="link" title="List the offsets" on:click=list>
                {units::counted(shifted.get() as u64, "clock")} " shifted"
            </button>
            <button on:click=move |_| choose(ClockChoice::File)>"Undo"</button>
        }
        .into_any(),
        None => view! { <Failed failure=estimate.failure /> }.into_any(),
        Some(clocks) if clocks.is_empty() => {
            view! { <span class="faint">"No constant offsets would help."</span> }.into_any()
        }
        Some(clocks) => view! {
            <button
                title="Shift each process by a constant offset, estimated from the messages"
                on:click=move |_| choose(ClockChoice::Given((*clocks).clone()))
            >
                "Align clocks"
            </button>
        }
        .into_any(),
    }
}
