//! The arrangement of the screen while a trace is open.

use crate::controls::{Edge, Splitter, later};
use crate::details::{DETAILS_WIDTH, DetailsPane};
use crate::diagnosis::Diagnosis;
use crate::open_trace::{OpenTrace, keep_outline_current, use_trace};
use crate::opening::{OtherFilesNotice, ReplacedNotice};
use crate::panels::Panels;
use crate::preview::Preview;
use crate::share::ExcerptNotice;
use crate::timeline::Timeline;
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_view::Action;

/// The height that the panels have at first, in percent.
const PANELS_HEIGHT: f64 = 31.0;

#[component]
pub fn Workspace() -> impl IntoView {
    let trace = use_trace();
    keep_outline_current(trace);
    note_first_drawing(trace);
    let details_width = RwSignal::new(DETAILS_WIDTH);
    let panels_height = RwSignal::new(PANELS_HEIGHT);
    let has_focus = trace.watch(|view| view.focus.is_some());
    let details = move || {
        view! { <DetailsPane width=details_width /> }
    };
    // The table is asked for first, so that the page builds it while the worker paints. The timeline comes next.
    let timeline = later(|| Timeline().into_any());
    view! {
        <main class="workspace">
            <ExcerptNotice />
            <OtherFilesNotice />
            <ReplacedNotice />
            <Diagnosis />
            <Warnings />
            <div class="stage">
                <div class="pictures">
                    <div class="for-preview">{later(|| Preview().into_any())}</div>
                    {timeline}
                </div>
                {move || has_focus.get().then(details)}
            </div>
            <Splitter label="Height of the panels" edge=Edge::Bottom percent=panels_height />
            <div class="panels" style:height=move || format!("{}%", panels_height.get())>
                <Panels />
            </div>
        </main>
    }
}

/// Effects run once all parts are built, and by then each has its hold on the page.
fn note_first_drawing(trace: OpenTrace) {
    Effect::new(move || {
        if !trace.is_drawn.get_untracked() && !trace.is_busy() {
            trace.act(Action::Drawn);
        }
    });
}

/// The banner for what may change a conclusion. Harmless remarks are listed under About only.
#[component]
fn Warnings() -> impl IntoView {
    let warnings = use_trace().outline.read_untracked().about.warnings.clone();
    warnings.first().cloned().map(|first| {
        view! {
            <details class="warnings" data-testid="warnings">
                <summary>
                    <strong>{units::counted(warnings.len() as u64, "warning")}</strong>
                    <span>{first}</span>
                </summary>
                <ul tabindex="0">{warnings.into_iter().map(|warning| view! { <li>{warning}</li> }).collect_view()}</ul>
            </details>
        }
    })
}
