//! The Export menu, which saves a report, the timeline as a figure and the trace as Chrome JSON.

use crate::answer::{Failed, Working, use_asker};
use crate::comparison::ReportItems;
use crate::controls::{Menu, download};
use crate::open_trace::use_trace;
use crate::timeline::{FigureFormat, save_figure};
use leptos::prelude::*;
use rankline_protocol::Scope;
use rankline_protocol::questions::chrome::ChromeQuestion;
use rankline_trace::TimeRange;
use wasm_bindgen::prelude::*;

#[component]
pub fn ExportMenu() -> impl IntoView {
    let trace = use_trace();
    let figure = use_asker();
    let chrome = use_asker();
    let save_chrome = move |scope: Scope, suffix: &str| {
        let name = format!("{}{suffix}.json", trace.name.get_untracked());
        chrome.withdraw();
        chrome.ask_in_background(ChromeQuestion(scope), move |(), file| {
            download(&name, file.unchecked_into::<web_sys::Blob>());
        });
    };
    let save_whole = move |_| save_chrome(Scope::all_tracks(TimeRange::ALL), "");
    let save_range = move |_| save_chrome(trace.scope.get_untracked(), "-range");
    let has_selection = trace.watch(|view| view.selection.is_some());
    let is_slow = move || chrome.progress.get().is_some_and(|done| done > 0.0);
    let is_writing = RwSignal::new(false);
    view! {
        <span class="faint" hidden=move || !is_writing.get()>"Writing the report…"</span>
        <Working progress=chrome.progress />
        <button class="link" hidden=move || !is_slow() on:click=move |_| chrome.withdraw()>"Cancel export"</button>
        <Failed failure=chrome.failure />
        <Failed failure=figure.failure />
        <Menu label="Export">
            <ReportItems is_writing />
            <button class="item" on:click=move |_| save_figure(trace, figure, FigureFormat::Png)>
                "Timeline as PNG"
            </button>
            <button class="item" on:click=move |_| save_figure(trace, figure, FigureFormat::Svg)>
                "Timeline as SVG"
            </button>
            <button class="item" on:click=save_whole>"Whole trace as Chrome JSON"</button>
            <button class="item" on:click=save_range>
                {move || if has_selection.get() { "Selected" } else { "Visible" }} " range as Chrome JSON"
            </button>
        </Menu>
    }
}
