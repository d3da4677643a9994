//! The list of panels, and the tabs that choose among them.

use super::{about, call_tree, cursor, devices, messages, path, procedures, ranks, records, steps, waits};
use crate::controls::on_shortcut;
use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_view::{Action, Panel};

#[derive(Clone, Copy)]
struct Tab {
    panel: Panel,
    label: &'static str,
    key: &'static str,
}

const TABS: &[Tab] = &[
    Tab { panel: Panel::Procedures, label: "Procedures", key: "1" },
    Tab { panel: Panel::CallTree, label: "Call tree", key: "2" },
    Tab { panel: Panel::Ranks, label: "Ranks", key: "3" },
    Tab { panel: Panel::Messages, label: "Messages", key: "4" },
    Tab { panel: Panel::Waits, label: "Waits", key: "5" },
    Tab { panel: Panel::Path, label: "Critical path", key: "c" },
    Tab { panel: Panel::Steps, label: "Steps", key: "t" },
    Tab { panel: Panel::Devices, label: "Devices", key: "9" },
    Tab { panel: Panel::Cursor, label: "At the cursor", key: "6" },
    Tab { panel: Panel::About, label: "About this trace", key: "7" },
    Tab { panel: Panel::Records, label: "Records", key: "8" },
];

fn content_of(panel: Panel) -> AnyView {
    match panel {
        Panel::Procedures => procedures::Procedures().into_any(),
        Panel::CallTree => call_tree::CallTree().into_any(),
        Panel::Ranks => ranks::Ranks().into_any(),
        Panel::Messages => messages::Messages().into_any(),
        Panel::Waits => waits::Waits().into_any(),
        Panel::Path => path::CriticalPath().into_any(),
        Panel::Steps => steps::Steps().into_any(),
        Panel::Devices => devices::Devices().into_any(),
        Panel::Cursor => cursor::Cursor().into_any(),
        Panel::About => about::About().into_any(),
        Panel::Records => records::Records().into_any(),
    }
}

#[component]
pub fn Panels() -> impl IntoView {
    let trace = use_trace();
    let open = trace.watch(|view| view.panel);
    let has_records = trace.watch_state(|state| state.outline.about.has_records);
    let has_devices = trace.watch_state(|state| state.outline.has_devices);
    let tab_button = move |&tab: &Tab| {
        let choose = move || trace.act(Action::OpenPanel(tab.panel));
        on_shortcut(tab.key, choose);
        view! {
            <button role="tab" aria-selected=move || (open.get() == tab.panel).to_string() on:click=move |_| choose()>
                {tab.label}
            </button>
        }
    };
    let tabs = move || {
        let offered = TABS.iter().filter(|tab| match tab.panel {
            Panel::Records => has_records.get(),
            Panel::Devices => has_devices.get(),
            _ => true,
        });
        offered.map(tab_button).collect_view()
    };
    view! {
        <div class="tabs">
            <div role="tablist" aria-label="Panels">{tabs}</div>
            <ScopeLabel />
        </div>
        <div class="panel" role="tabpanel">{move || content_of(open.get())}</div>
    }
}

/// Says which range the panels report on.
#[component]
fn ScopeLabel() -> impl IntoView {
    let trace = use_trace();
    let has_selection = trace.watch(|view| view.selection.is_some());
    let words = move || {
        let range = trace.scope.read().range;
        if range.length() >= trace.outline.read().span {
            return "Whole run".into();
        }
        let kind = if has_selection.get() { "Selected" } else { "Visible" };
        let spell = |time| units::instant(time, range.length() / 100);
        format!("{kind} range, {} to {}", spell(range.start), spell(range.end))
    };
    let is_narrowed = move || {
        let outline = trace.outline.read();
        has_selection.get() || trace.scope.read().range.length() < outline.held().length()
    };
    let title = move || if has_selection.get() { "Clear the selection" } else { "Show the whole run" };
    view! {
        <span class="scope" class:narrowed=is_narrowed>
            <span class="clipped" data-testid="scope">{words}</span>
            <button
                class="link"
                hidden=move || !is_narrowed()
                title=title
                aria-label=title
                on:click=move |_| trace.act(Action::ClearRange)
            >
                "×"
            </button>
        </span>
    }
}
