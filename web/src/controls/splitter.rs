use leptos::prelude::*;
use leptos::{ev, html};

const KEY_STEP: f64 = 3.0;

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
    let set = move |wanted: f64| percent.set(wanted.clamp(8.0, 80.0));
    let on_move = move |event: ev::PointerEvent| {
        let dragged = node.get_untracked().filter(|node| node.has_pointer_capture(event.pointer_id()));
        let Some(room) = dragged.and_then(|node| node.parent_element()) else { return };
        let room = room.get_bounding_client_rect();
        set(100.0
            * match edge {
                Edge::Right => (room.right() - f64::from(event.client_x())) / room.width(),
                Edge::Bottom => (room.bottom() - f64::from(event.client_y())) / room.height(),
            });
    };
    let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => set(percent.get_untracked() + KEY_STEP),
        "ArrowRight" | "ArrowDown" => set(percent.get_untracked() - KEY_STEP),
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
            on:pointerdown=move |event| {
                event.prevent_default();
                node.get_untracked().map(|node| node.set_pointer_capture(event.pointer_id()));
            }
            on:pointermove=on_move
            on:keydown=on_key
        />
    }
}
