//! The sentence on who makes the others wait, and the offer to align clocks.

use crate::answer::{Working, use_answer, use_background_answer};
use crate::app::use_app;
use leptos::prelude::*;
use rankline_protocol::questions::waits::{ClockOffsetsQuestion, FindWaitsQuestion, WaitsQuestion};
use rankline_protocol::{Scope, TrackFilter, WaitList, units};
use rankline_trace::TimeRange;
use rankline_view::Panel;

#[component]
pub fn Diagnosis() -> impl IntoView {
    let app = use_app();
    let selection = app.watch(|view| view.selection);
    let answer = use_background_answer(move || {
        let range = selection.get().unwrap_or_else(|| TimeRange::new(0, app.outline.read().span));
        app.is_drawn.get().then(|| WaitsQuestion(Scope { range, tracks: TrackFilter::default() }))
    });
    let is_busy = move || (answer.get().is_none() && answer.failure.get().is_none()) || answer.progress.get().is_some();
    let sentence = Memo::new(move |_| match answer.get().as_deref() {
        None => answer.failure.get().map_or("Looking for who makes the others wait…".into(), |failure| failure.0),
        Some(report) => report.diagnosis(),
    });
    let worst = move || answer.get()?.worst_instance().cloned();
    let show_me = move |_| {
        if let Some(worst) = untrack(worst) {
            app.act(|view, span| view.follow(worst.target(), span));
        }
    };
    let is_skewed = Memo::new(
        move |_| matches!(answer.get().as_deref(), Some(report) if report.backward_messages > 0 && !report.is_excerpt),
    );
    Effect::new(move || {
        app.causes.set(match answer.get().as_deref() {
            Some(report) if report.is_reliable() => report.standing_out().map(|cause| cause.process).collect(),
            _ => Vec::new(),
        });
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
            <Clocks is_skewed />
        </div>
    }
}

/// Pictures do not wait for the analysis, so the first ones may lack the waiting that they should show.
fn repaint_once_waits_are_found() {
    let app = use_app();
    let shows_waits = app.watch(|view| view.timeline.shows_waits);
    let found = use_answer(move || shows_waits.get().then_some(FindWaitsQuestion));
    Effect::new(move || found.get().iter().for_each(|_| app.repaint.notify()));
}

#[component]
fn Clocks(is_skewed: Memo<bool>) -> impl IntoView {
    let app = use_app();
    let shifted = app.watch(|view| view.presentation.clocks.0.len());
    let estimate =
        use_background_answer(move || (is_skewed.get() && shifted.get() == 0).then_some(ClockOffsetsQuestion));
    let set = move |offsets| app.act(|view, _| view.set_clock_offsets(offsets));
    let list = move |_| app.act(|view, _| (view.panel, view.panels.waits) = (Panel::Waits, WaitList::Clocks));
    move || {
        match (shifted.get(), estimate.get()) {
        (0, None) => ().into_any(),
        (0, Some(offsets)) if offsets.is_empty() => {
            view! { <span class="faint">"No constant offsets would help."</span> }.into_any()
        }
        (0, Some(offsets)) => view! {
            <button title="Shift each process by a constant offset, estimated from the messages"
                on:click=move |_| set((*offsets).clone())>
                "Align clocks"
            </button>
        }
        .into_any(),
        (count, _) => view! {
            <button class="link" title="List the offsets" on:click=list>{units::counted(count as u64, "clock")} " shifted"</button>
            <button on:click=move |_| set(Default::default())>"Undo"</button>
        }
        .into_any(),
    }
    }
}
