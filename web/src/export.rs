use crate::answer::Working;
use crate::app::use_app;
use crate::controls::{Menu, download};
use crate::timeline::FigureItems;
use crate::worker::Ticket;
use leptos::prelude::*;
use rankline_protocol::questions::chrome::ChromeQuestion;
use rankline_protocol::{Scope, TrackFilter};
use rankline_trace::TimeRange;
use wasm_bindgen::prelude::*;

#[component]
pub fn ExportMenu() -> impl IntoView {
    let (app, ticket) = (use_app(), StoredValue::new_local(None::<Ticket>));
    let (progress, failure) = (RwSignal::new(None), RwSignal::new(None));
    let stop = move || {
        ticket.set_value(None);
        progress.set(None);
        failure.set(None);
    };
    let save_chrome = move |scope: Scope, suffix: &str| {
        stop();
        let name = format!("{}{suffix}.json", app.title.get_untracked());
        let asked = app.ask(ChromeQuestion(scope), JsValue::UNDEFINED, move |outcome, file| {
            progress.set(None);
            match outcome {
                Ok(()) => download(&name, file.unchecked_into::<web_sys::Blob>()),
                Err(cause) => failure.set(Some(cause.0)),
            }
        });
        ticket.set_value(Some(asked.reporting_to(progress)));
    };
    let whole = move |_| save_chrome(Scope { range: TimeRange::ALL, tracks: TrackFilter::default() }, "");
    let has_selection = app.watch(|view| view.selection.is_some());
    view! {
        <Working progress />
        <button class="link" hidden=move || progress.read().is_none() on:click=move |_| stop()>"Cancel export"</button>
        {move || failure.get().map(|cause| view! {
            <span role="alert" class="clipped" title=cause>"The browser could not hold the export: try a shorter range."</span>
        })}
        <Menu label="Export">
            <FigureItems />
            <button class="item" on:click=whole>"Whole trace as Chrome JSON"</button>
            <button class="item" on:click=move |_| save_chrome(app.scope.get_untracked(), "-range")>
                {move || if has_selection.get() { "Selected" } else { "Visible" }} " range as Chrome JSON"
            </button>
        </Menu>
    }
}
