//! The tabs under the timeline. Only the open panel exists, so only it asks the worker.

mod about;
mod call_tree;
mod cursor;
mod durations;
mod messages;
mod procedures;
mod ranks;
mod records;
mod waits;

pub use waits::CallWaits;

use crate::app::use_app;
use crate::controls::on_shortcut;
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_view::Panel;

/// With the label and the key.
const TABS: [(Panel, &str, &str); 8] = [
    (Panel::Procedures, "Procedures", "1"),
    (Panel::CallTree, "Call tree", "2"),
    (Panel::Ranks, "Ranks", "3"),
    (Panel::Messages, "Messages", "4"),
    (Panel::Waits, "Waits", "5"),
    (Panel::Cursor, "At the cursor", "6"),
    (Panel::About, "About this trace", "7"),
    (Panel::Records, "Records", "8"),
];

#[inline(never)] // so that it can be left out of the first download
fn any_panel(panel: Panel) -> AnyView {
    match panel {
        Panel::Procedures => procedures::Procedures().into_any(),
        Panel::CallTree => call_tree::CallTree().into_any(),
        Panel::Ranks => ranks::Ranks().into_any(),
        Panel::Messages => messages::Messages().into_any(),
        Panel::Waits => waits::Waits().into_any(),
        Panel::Cursor => cursor::Cursor().into_any(),
        Panel::About => about::About().into_any(),
        Panel::Records => records::Records().into_any(),
    }
}

#[component]
pub fn Panels() -> impl IntoView {
    let app = use_app();
    let open = app.watch(|view| view.panel);
    let tab = move |(panel, label, key)| {
        let choose = move || app.act(|view, _| view.panel = panel);
        on_shortcut(key, choose);
        view! {
            <button role="tab" aria-selected=move || (open.get() == panel).to_string() on:click=move |_| choose()>
                {label}
            </button>
        }
    };
    let content = move || match open.get() {
        Panel::Procedures => procedures::Procedures().into_any(),
        other => any_panel(other),
    };
    let has_records = Memo::new(move |_| app.outline.read().about.has_records);
    let has_selection = app.watch(|view| view.selection.is_some());
    let scope = move || {
        let range = app.scope.read().range;
        let end = |time| units::instant(time, range.length() / 100);
        let kind = if has_selection.get() { "Selected" } else { "Visible" };
        let is_whole = range.length() >= app.outline.read().span;
        if is_whole { "Whole run".into() } else { format!("{kind} range, {} to {}", end(range.start), end(range.end)) }
    };
    view! {
        <div class="tabs">
            <div role="tablist" aria-label="Panels">
                {move || TABS.into_iter().filter(|(panel, ..)| *panel != Panel::Records || has_records.get()).map(tab).collect_view()}
            </div>
            <span class="faint" data-testid="scope">{scope}</span>
        </div>
        <div class="panel" role="tabpanel">{content}</div>
    }
}
