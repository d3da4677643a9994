//! The arrangement of the screen while runs are compared.

use super::alignment::AlignmentControls;
use super::panels::ComparisonPanels;
use super::stack::Stack;
use crate::app::use_app;
use crate::controls::{Edge, Splitter};
use crate::details::{DETAILS_WIDTH, DetailsPane};
use crate::open_trace::OpenTrace;
use leptos::prelude::*;
use rankline_view::{Phase, TraceState};

/// The height that the panels have at first, in percent.
const PANELS_HEIGHT: f64 = 33.0;

#[component]
pub fn ComparisonScreen() -> impl IntoView {
    let compared = use_app().compared;
    let details_width = RwSignal::new(DETAILS_WIDTH);
    let panels_height = RwSignal::new(PANELS_HEIGHT);
    let focused = Memo::new(move |_| {
        let mut traces = compared.runs.get().into_iter().map(|run| run.trace);
        traces.find(|trace| trace.phase.get() == Phase::Open && trace.view.read().focus.is_some())
    });
    let details = move || {
        provide_context(focused.get()?);
        Some(view! { <DetailsPane width=details_width /> })
    };
    let is_study = move || compared.result.get().is_some_and(|result| result.is_scaling_study());
    view! {
        <main class="workspace comparison">
            <Sentences />
            <div class="timeline-toolbar">
                <AlignmentControls />
                <span class="grow" />
                <label hidden=move || !is_study() title="Perfect scaling would then keep the run time">
                    <input
                        type="checkbox"
                        prop:checked=move || compared.view.read().is_weak
                        on:change=move |event| compared.view.write().is_weak = event_target_checked(&event)
                    />
                    "Weak scaling: the problem grows with the ranks"
                </label>
            </div>
            <div class="stage">
                <Stack />
                {details}
            </div>
            <Splitter label="Height of the panels" edge=Edge::Bottom percent=panels_height />
            <div class="panels" style:height=move || format!("{}%", panels_height.get())>
                <ComparisonPanels />
            </div>
        </main>
    }
}

#[component]
fn Sentences() -> impl IntoView {
    let compared = use_app().compared;
    let sentences = move || match compared.result.get() {
        Some(result) => result.sentences(),
        None if compared.is_settled.get() => vec!["A comparison needs two runs. Drop another here.".into()],
        None => vec!["Reading the runs, and following their critical paths…".into()],
    };
    let cautions = move || compared.result.get().map(|result| result.cautions()).unwrap_or_default();
    view! {
        <div
            class="sentences"
            data-testid="comparison"
            tabindex="0"
            aria-live="polite"
            aria-busy=move || (!compared.is_settled.get()).to_string()
        >
            {move || compared.runs.get().into_iter().map(|run| caution_if_replaced(run.trace)).collect_view()}
            {move || sentences().into_iter().map(|sentence| view! { <p>{sentence}</p> }).collect_view()}
            {move || cautions().into_iter().map(|caution| view! { <p class="caution">{caution}</p> }).collect_view()}
        </div>
    }
}

/// Says so if a run's hosted files have changed since the link to the comparison was made.
fn caution_if_replaced(trace: OpenTrace) -> impl IntoView {
    let is_replaced = trace.watch_state(TraceState::is_replaced);
    move || {
        is_replaced.get().then(|| {
            view! {
                <p role="alert" class="caution">
                    {trace.name.get()}
                    " has been replaced since the link was made, so this may not be the comparison that its sender saw."
                </p>
            }
        })
    }
}
