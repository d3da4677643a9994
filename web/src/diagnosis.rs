//! The sentence on who makes the others wait, and the correction of clocks that comes before it.

use crate::answer::{Answer, Failed, Working, use_answer, use_background_answer};
use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::questions::waits::{ClocksQuestion, FindWaitsQuestion, WaitsQuestion};
use rankline_protocol::{Scope, WaitList, units};
use rankline_trace::Clocks;
use rankline_view::{Action, ClockChoice};

#[component]
pub fn Diagnosis() -> impl IntoView {
    let trace = use_trace();
    let selection = trace.watch(|view| view.selection);
    let clocks = estimated_clocks();
    let is_settled = Memo::new(move |_| clocks.get().is_some() || clocks.has_failed());
    let answer = use_background_answer(move || {
        let range = selection.get().unwrap_or_else(|| trace.outline.read().run());
        is_settled.get().then(|| WaitsQuestion(Scope::all_tracks(range)))
    });
    let is_busy = move || answer.progress.get().is_some() || (answer.get().is_none() && !answer.has_failed());
    let sentence = Memo::new(move |_| match (answer.get(), answer.failure.get()) {
        (Some(report), _) => report.diagnosis(),
        (None, Some(failure)) => failure.to_string(),
        (None, None) => "Looking for who makes the others wait…".into(),
    });
    let target = Memo::new(move |_| answer.get()?.target());
    let show_me = move |_| {
        if let Some(target) = target.get_untracked() {
            trace.act(Action::Follow(target));
        }
    };
    let further_findings = move || {
        let report = answer.get()?;
        let count = report.findings.len().saturating_sub(usize::from(report.stopped.is_none()));
        let open_panel = move |_| trace.act(Action::ListWaits(WaitList::default()));
        (count > 0).then(|| view! { <button class="link" on:click=open_panel>{units::counted(count as u64, "more finding")}</button> })
    };
    Effect::new(move || {
        trace.act(Action::Diagnosed(answer.get().map(|report| report.blamed_tracks()).unwrap_or_default()));
    });
    let path_keys =
        crate::steps::follow_steps(Signal::derive(move || answer.get().is_some_and(|report| report.is_measured())));
    repaint_once_waits_are_found();
    view! {
        <div class="diagnosis" data-testid="diagnosis" aria-busy=move || is_busy().to_string()>
            <p aria-live="polite">
                <span class="faint">{move || selection.get().map(|_| "In the selection: ")}</span>
                {sentence}
            </p>
            <Working progress=clocks.progress />
            <Working progress=answer.progress />
            {move || target.read().is_some().then(|| view! { <button class="link" on:click=show_me>"Show me"</button> })}
            {further_findings}
            <Failed failure=path_keys.failure />
            <ClockControls estimate=clocks />
        </div>
    }
}

/// The corrections that the trace asks for, once it has been drawn. A view that has not chosen its clocks gets them.
fn estimated_clocks() -> Answer<Clocks> {
    let trace = use_trace();
    let estimate = use_background_answer(move || trace.is_drawn.get().then_some(ClocksQuestion));
    Effect::new(move || {
        if let Some(clocks) = estimate.get() {
            trace.act(Action::ClocksEstimated((*clocks).clone()));
        }
    });
    estimate
}

/// Pictures do not wait for the analysis, so the first ones may lack the waiting or the path that they should show.
/// If the analysis fails, the sentence says so.
fn repaint_once_waits_are_found() {
    let trace = use_trace();
    let needs_waits = trace.watch(|view| view.timeline.shows_waits || view.timeline.shows_path);
    let found = use_answer(move || needs_waits.get().then_some(FindWaitsQuestion));
    Effect::new(move || {
        if found.get().is_some() {
            trace.repaint.notify();
        }
    });
}

#[component]
fn ClockControls(estimate: Answer<Clocks>) -> impl IntoView {
    let trace = use_trace();
    let corrected = trace.watch_state(|state| state.clocks().0.len());
    let can_correct = Memo::new(move |_| estimate.get().is_some_and(|clocks| !clocks.is_empty()));
    let choose = move |clocks| trace.act(Action::ChooseClocks(clocks));
    let list = move |_| trace.act(Action::ListWaits(WaitList::Clocks));
    move || match corrected.get() {
        0 if !can_correct.get() => ().into_any(),
        0 => view! {
            <button title="The trace proves that its clocks disagree" on:click=move |_| choose(ClockChoice::Automatic)>
                "Correct clocks"
            </button>
        }
        .into_any(),
        count => view! {
            <button class="link" title="The trace proves that its clocks disagree. List the corrections" on:click=list>
                {units::counted(count as u64, "clock")} " corrected"
            </button>
            <button title="Go back to the file's clocks" on:click=move |_| choose(ClockChoice::File)>"Undo"</button>
        }
        .into_any(),
    }
}
