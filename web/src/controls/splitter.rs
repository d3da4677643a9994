use leptos::prelude::*;
use leptos::{ev, html};

/// These three are percent of the parent.
const KEY_STEP: f64 = 3.0;
const SMALLEST_PANE: f64 = 8.0;
const LARGEST_PANE: f64 = 80.0;

/// The side of its parent on which the pane lies that a splitter sizes.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Right,
    Bottom,
}

/// A border to drag or to move with the arrow keys. `percent` is the pane's part of the parent.
#[component]
pub fn Splitter(label: &'static str, edge: Edge, percent: RwSignal<f64>) -> impl IntoView {
    let node = NodeRef::<html::Div>::new();
    let resize = move |wanted: f64| percent.set(wanted.clamp(SMALLEST_PANE, LARGEST_PANE));
    let on_down = move |event: ev::PointerEvent| {
        event.prevent_default();
        if let Some(node) = node.get_untracked() {
            _ = node.set_pointer_capture(event.pointer_id());
        }
    };
    let on_move = move |event: ev::PointerEvent| {
        let dragged = node.get_untracked().filter(|node| node.has_pointer_capture(event.pointer_id()));
        let Some(parent) = dragged.and_then(|node| node.parent_element()) else { return };
        let room = parent.get_bounding_client_rect();
        let part = match edge {
            Edge::Right => (room.right() - f64::from(event.client_x())) / room.width(),
            Edge::Bottom => (room.bottom() - f64::from(event.client_y())) / room.height(),
        };
        resize(100.0 * part);
    };
    let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => resize(percent.get_untracked() + KEY_STEP),
        "ArrowRight" | "ArrowDown" => resize(percent.get_untracked() - KEY_STEP),
        _ => {}
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            node_ref=node
            aria-label=label
            aria-orientation=if edge == Edge::Right { "vertical" } else { "horizontal" }
            aria-valuenow=move || percent.get().round()
            on:pointerdown=on_down
            on:pointermove=on_move
            on:keydown=on_key
        />
    }
}
