//! The arrangement of the screen while a trace is open.

use crate::app::use_app;
use crate::controls::{Edge, Splitter, later};
use crate::details::Details;
use crate::diagnosis::Diagnosis;
use crate::panels::Panels;
use crate::preview::Preview;
use crate::share::LinkNotice;
use crate::timeline::Timeline;
use leptos::prelude::*;
use rankline_protocol::units;

#[component]
pub fn Workspace() -> impl IntoView {
    let app = use_app();
    let (details_width, panels_height) = (RwSignal::new(22.0), RwSignal::new(31.0));
    let has_focus = app.watch(|view| view.focus.is_some());
    let outline_presentation = app.watch(|view| (view.presentation.aspect.clone(), view.presentation.clocks.clone()));
    Effect::watch(move || outline_presentation.get(), move |_, _, _| app.ask_for_outline(), false);
    // Effects run once all parts are built, and by then each has its hold on the page.
    Effect::new(move || {
        if !app.is_drawn.get_untracked() && !app.is_busy() {
            app.is_drawn.set(true);
        }
    });
    let details = move || {
        view! {
            <Splitter label="Width of the details" edge=Edge::Right percent=details_width />
            <aside aria-label="Details" style:width=move || format!("{}%", details_width.get())>
                <Details />
            </aside>
        }
    };
    // The table is asked for first, so that the page builds it while the worker paints. The timeline comes next.
    let timeline = later(|| Timeline().into_any());
    view! {
        <main class="workspace">
            <LinkNotice />
            <Diagnosis />
            <Warnings />
            <div class="for-preview">{later(|| Preview().into_any())}</div>
            <div class="stage">
                {timeline}
                {move || has_focus.get().then(details)}
            </div>
            <Splitter label="Height of the panels" edge=Edge::Bottom percent=panels_height />
            <div class="panels" style:height=move || format!("{}%", panels_height.get())>
                <Panels />
            </div>
        </main>
    }
}

#[component]
fn Warnings() -> impl IntoView {
    let warnings = use_app().outline.read_untracked().about.warnings.clone();
    warnings.first().cloned().map(|first| {
        view! {
            <details class="warnings" data-testid="warnings">
                <summary>
                    <strong>{units::counted(warnings.len() as u64, "warning")}</strong>
                    <span>{first}</span>
                </summary>
                <ul tabindex="0">{warnings.iter().map(|warning| view! { <li>{warning.clone()}</li> }).collect_view()}</ul>
            </details>
        }
    })
}
