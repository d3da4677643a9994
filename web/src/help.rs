//! The list of keys and gestures.

use crate::controls::{Dialog, on_shortcut};
use leptos::prelude::*;

/// Keys, parted by spaces, and what they do.
type Entry = (&'static str, &'static str);

/// Each group has a title.
const KEYS: &[(&str, &[Entry])] = &[
    (
        "Timeline",
        &[
            ("W S", "Zoom in and out"),
            ("A D", "Pan"),
            ("0", "Fit the whole run and all tracks"),
            ("Z", "Zoom to the selection"),
            ("[ ]", "Select the previous and the next step"),
            ("J K", "Go back and on along the critical path"),
            ("+ -", "Taller and shorter rows"),
            ("← →", "Move the time cursor; with Shift, select a range"),
            ("↑ ↓", "Go from track to track"),
            ("PgUp PgDn", "Scroll the tracks"),
            ("Space", "Open or close the track"),
            ("P H", "Pin or hide the track"),
            ("Enter", "Choose the track's call at the cursor"),
            ("I", "Choose its instant nearest to the cursor"),
            ("Esc", "Let go of the range, the call, then the cursor"),
        ],
    ),
    (
        "Timeline, by hand",
        &[
            ("Wheel Pinch", "Zoom at the pointer; over the names, scroll and stretch the rows"),
            ("Drag Shift+Wheel", "Pan"),
            ("Alt+Wheel", "Taller and shorter rows"),
            ("Shift+Drag", "Select a range, as does a drag on the ruler"),
            ("Click", "Choose a call, arrow or instant; on the ruler, place the cursor"),
        ],
    ),
    (
        "Search and details",
        &[
            ("/", "Search"),
            ("N Shift+N", "Next and previous match"),
            (". ,", "Next and previous call of the chosen procedure, or instant"),
            ("U", "Up to the caller"),
            ("E", "Follow the chosen message to its other end"),
        ],
    ),
    (
        "Tables and charts",
        &[
            ("↑ ↓ ← →", "Move among rows, bars and cells; close and open a branch"),
            ("Enter", "As a click"),
            ("Shift+← Shift+→", "Mark a range in the preview"),
        ],
    ),
    (
        "Anywhere",
        &[
            ("O", "Open files"),
            ("1–9", "Choose a panel"),
            ("C T", "Choose the critical path or the steps"),
            ("Tab", "Move between controls"),
            ("?", "This list"),
        ],
    ),
];

#[component]
pub fn Help() -> impl IntoView {
    let is_open = RwSignal::new(false);
    on_shortcut("?", move || is_open.set(true));
    let entry = |&(keys, action): &Entry| {
        view! {
            <dt>{keys.split(' ').map(|key| view! { <kbd>{key}</kbd> }).collect_view()}</dt>
            <dd>{action}</dd>
        }
    };
    let group = move |&(title, entries): &(&'static str, &'static [Entry])| {
        view! {
            <section>
                <h3>{title}</h3>
                <dl>{entries.iter().map(entry).collect_view()}</dl>
            </section>
        }
    };
    view! {
        <button aria-label="Keys and gestures" title="Keys and gestures" on:click=move |_| is_open.set(true)>
            "?"
        </button>
        <Dialog title="Keys and gestures" is_open>
            <div class="keys">{KEYS.iter().map(group).collect_view()}</div>
        </Dialog>
    }
}
