//! The names of the rows, with the buttons that pin and hide them. Keys do the same to the current row.

use super::names_room::use_names_room;
use super::state::TimelineState;
use leptos::prelude::*;
use rankline_protocol::names;
use rankline_protocol::questions::picture::{RowHeading, RowKind};
use rankline_view::Action;
use web_sys::MouseEvent;

/// The height of a name. Beside thin rows, a click on a name opens the row that it names.
const NAME_HEIGHT: f32 = 12.0;
const INDENT_LETTERS: usize = 1;

#[component]
pub fn Headings(state: TimelineState) -> impl IntoView {
    let room = use_names_room();
    let width = move || format!("{}px", room.get().width);
    let on_click = move |event: MouseEvent| {
        let y = state.point_of(&event).y;
        let is_named_here = |row: &&RowHeading| row.name_at.is_some_and(|at| (at - y).abs() <= NAME_HEIGHT / 2.0);
        let named = state.rows.read_untracked().iter().find(is_named_here).cloned();
        if let Some(row) = named.or_else(|| state.row_at(y)) {
            state.trace.act(Action::ToggleRow(row));
        }
    };
    // The buttons are most of the work, so they are built only once a pointer has come.
    let has_buttons = RwSignal::new(false);
    let names = move || {
        let heading = |row: &RowHeading| Some(heading(state, row, row.name_at?, room.get().letters, has_buttons.get()));
        state.rows.read().iter().filter_map(heading).collect_view()
    };
    view! {
        <div
            class="timeline-headings"
            style:width=width
            on:click=on_click
            on:pointerenter=move |_| has_buttons.set(true)
        >
            {names}
        </div>
    }
}

fn heading(
    state: TimelineState,
    row: &RowHeading,
    middle: f32,
    letters: usize,
    has_buttons: bool,
) -> impl IntoView + use<> {
    let is_open = matches!(
        row.kind,
        RowKind::Track { is_open: true } | RowKind::Process { is_open: true } | RowKind::Group { is_open: true }
    );
    let is_group = matches!(row.kind, RowKind::Group { .. });
    let letters = letters.saturating_sub(if row.is_indented { INDENT_LETTERS } else { 0 });
    let name = if row.ends_in_scale || is_group { row.name.clone() } else { names::label_within(&row.name, letters) };
    let is_counter = row.kind == RowKind::Counter;
    let button = |verb: &'static str, action: Action| {
        let on_click = move |event: MouseEvent| {
            event.stop_propagation();
            state.trace.act(action.clone());
        };
        view! { <button tabindex="-1" aria-label=format!("{verb} {}", row.name) on:click=on_click>{verb}</button> }
    };
    let buttons = (has_buttons && !is_counter && !is_group).then(|| {
        let pin = button(if row.is_pinned { "Unpin" } else { "Pin" }, Action::TogglePin(row.clone()));
        let hide = button("Hide", Action::HideRow(row.clone()));
        view! { <span class="timeline-actions">{pin} {hide}</span> }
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
            <span class="clipped" title=row.name.clone()>{name}</span>
            {buttons}
        </div>
    }
}
