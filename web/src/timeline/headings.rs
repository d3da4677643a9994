//! The names of the rows, with the buttons that pin and hide them. Keys do the same to the current row.

use super::State;
use leptos::prelude::*;
use rankline_protocol::questions::picture::{RowHeading, RowKind};
use web_sys::MouseEvent;

/// The height of a name. Beside thin rows, a click on a name opens the row that it names.
const NAME_HEIGHT: f32 = 12.0;

#[component]
pub fn Headings(state: State) -> impl IntoView {
    // By all tracks and not those in sight, so that scrolling does not move the picture sideways.
    let width = move || format!("calc({}ch + 24px)", state.app.outline.read().name_width);
    let on_click = move |event: MouseEvent| {
        let y = state.place_of(&event).1;
        let is_named_here = |row: &&RowHeading| row.name_at.is_some_and(|at| (at - y).abs() <= NAME_HEIGHT / 2.0);
        let named = state.rows.read_untracked().iter().find(is_named_here).cloned();
        if let Some(row) = named.or_else(|| state.row_at(y)) {
            state.toggle(&row);
        }
    };
    // The buttons are most of the work, and show only under a pointer.
    let is_pointed_at = RwSignal::new(false);
    let names = move || {
        let name = |row: &RowHeading| Some(name(state, row, row.name_at?, is_pointed_at.get()));
        state.rows.read().iter().filter_map(name).collect_view()
    };
    view! {
        <div class="timeline-headings" style:width=width on:click=on_click
            on:pointerenter=move |_| is_pointed_at.set(true)>
            {names}
        </div>
    }
}

fn name(state: State, row: &RowHeading, middle: f32, has_buttons: bool) -> impl IntoView + use<> {
    let (is_open, is_counter) = match row.kind {
        RowKind::Track { is_open } | RowKind::Process { is_open } => (is_open, false),
        RowKind::Counter => (false, true),
    };
    let button = |verb: &'static str, action: fn(State, &RowHeading)| {
        let (row, label) = (row.clone(), format!("{verb} {}", row.name));
        let on_click = move |event: MouseEvent| {
            event.stop_propagation();
            action(state, &row);
        };
        view! { <button tabindex="-1" aria-label=label on:click=on_click>{verb}</button> }
    };
    let buttons = (has_buttons && !is_counter).then(|| {
        let pin = button(if row.is_pinned { "Unpin" } else { "Pin" }, State::toggle_pin);
        view! { <span class="timeline-actions">{pin} {button("Hide", State::hide)}</span> }
    });
    view! {
        <div
            class="timeline-name"
            class:open=is_open
            class:flat=!row.can_open
            class:counter=is_counter
            class:indented=row.is_indented
            class:pinned=row.is_pinned
            class:cause=row.is_cause
            class:scaled=row.ends_in_scale
            style:top=format!("{}px", middle.round())
        >
            <span class="clipped" title=row.name.clone()>{row.name.clone()}</span>
            {buttons}
        </div>
    }
}
