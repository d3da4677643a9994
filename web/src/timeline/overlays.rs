//! What lies over the picture and needs no new one: the selected range, the cursor, the current row, the scrollbar.

use super::state::TimelineState;
use leptos::html;
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_trace::{Nanos, TimeRange};
use rankline_view::Action;
use web_sys::PointerEvent;

/// In CSS pixels.
const SHORTEST_THUMB: f32 = 24.0;

#[component]
pub fn Overlays(state: TimelineState) -> impl IntoView {
    let visible = state.trace.visible;
    let selection = state.trace.watch(|view| view.selection);
    let cursor = state.trace.watch(|view| view.cursor);
    let selected_range = move || {
        let range = selection.get().filter(|range| range.touches(visible.get()))?;
        let left = percent_across(visible.get(), range.start);
        let right = percent_across(visible.get(), range.end);
        Some(view! {
            <div class="timeline-selection" prop:style=format!("left:{left}%;width:{}%", right - left) />
            <span class="timeline-length" prop:style=format!("--at:{}%", (left + right) / 2.0)>
                {units::duration(range.length())}
            </span>
        })
    };
    let cursor_line = move || {
        let time = cursor.get().filter(|&time| visible.get().contains(time))?;
        let label = selection.get().is_none().then(|| {
            let time = units::instant(time, visible.get().length() / 1000);
            view! { <span class="timeline-time">{time}</span> }
        });
        Some(view! {
            <div prop:style=format!("--at:{}%", percent_across(visible.get(), time))>
                <div class="timeline-cursor" />
                {label}
            </div>
        })
    };
    let current_row = move || {
        let row = state.current_row()?;
        Some(view! {
            <div class="timeline-current" prop:style=format!("top:{}px;height:{}px", row.top, row.height)>
                <span>{row.name}</span>
            </div>
        })
    };
    view! {
        <div class="timeline-ruler" title="Drag to select a range; click to place the cursor" />
        {selected_range}
        {cursor_line}
        <div class="timeline-rows" aria-live="polite">{current_row}</div>
    }
}

/// A time that is out of sight is put just beyond the edge, so that no border is drawn there.
fn percent_across(visible: TimeRange, time: Nanos) -> f64 {
    ((time - visible.start) as f64 / visible.length().max(1) as f64 * 100.0).clamp(-1.0, 101.0)
}

/// Where the pointer and the rows were when the scrollbar's thumb was taken hold of.
#[derive(Clone, Copy, Default)]
struct Grab {
    y: i32,
    scroll: f32,
}

#[component]
pub fn Scrollbar(state: TimelineState) -> impl IntoView {
    let node = NodeRef::<html::Div>::new();
    let grab = StoredValue::new(Grab::default());
    let height = move || {
        state.trace.screen.track();
        state.height()
    };
    let thumb_length = move || (height() * height() / (height() + state.extent.get().most_scroll)).max(SHORTEST_THUMB);
    let thumb_travel = move || (height() - thumb_length()).max(1.0);
    let on_down = move |event: PointerEvent| {
        grab.set_value(Grab { y: event.client_y(), scroll: state.extent.get_untracked().scroll });
        if let Some(node) = node.get_untracked() {
            _ = node.set_pointer_capture(event.pointer_id());
        }
    };
    let on_move = move |event: PointerEvent| {
        if node.get_untracked().is_some_and(|node| node.has_pointer_capture(event.pointer_id())) {
            let grab = grab.get_value();
            let most = state.extent.get_untracked().most_scroll;
            let scroll = grab.scroll + (event.client_y() - grab.y) as f32 / untrack(thumb_travel) * most;
            state.trace.act(Action::ScrollTo(scroll.min(most) as u32));
        }
    };
    let style = move || {
        let extent = state.extent.get();
        let top = thumb_travel() * extent.scroll / extent.most_scroll.max(1.0);
        format!("top:{top}px;height:{}px", thumb_length())
    };
    view! {
        <div
            class="timeline-thumb"
            node_ref=node
            hidden=move || state.extent.get().most_scroll == 0.0
            prop:style=style
            on:pointerdown=on_down
            on:pointermove=on_move
        />
    }
}
