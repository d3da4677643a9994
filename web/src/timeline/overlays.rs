//! What lies over the picture and needs no new one: the selected range, the cursor, the current row, the scrollbar.

use super::State;
use leptos::html;
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_trace::Nanos;
use web_sys::PointerEvent;

const SHORTEST_THUMB: f32 = 24.0;

#[component]
pub fn Overlays(state: State) -> impl IntoView {
    let app = state.app;
    let (selection, cursor) = (app.watch(|view| view.selection), app.watch(|view| view.cursor));
    let percent = move |time: Nanos| {
        let visible = app.visible.get();
        ((time - visible.start) as f64 / visible.length().max(1) as f64 * 100.0).clamp(-1.0, 101.0)
    };
    let selected = move || {
        let range = selection.get().filter(|range| range.touches(app.visible.get()))?;
        let (left, right) = (percent(range.start), percent(range.end));
        Some(view! {
            <div class="timeline-selection" prop:style=format!("left:{left}%;width:{}%", right - left) />
            <span class="timeline-length" prop:style=format!("--at:{}%", (left + right) / 2.0)>
                {units::duration(range.length())}
            </span>
        })
    };
    let cursor_line = move || {
        let time = cursor.get().filter(|&time| app.visible.get().contains(time))?;
        let label = selection.get().is_none().then(|| {
            let time = units::instant(time, app.visible.get().length() / 1000);
            view! { <span class="timeline-time">{time}</span> }
        });
        Some(view! {
            <div prop:style=format!("--at:{}%", percent(time))>
                <div class="timeline-cursor" />
                {label}
            </div>
        })
    };
    let current = move || {
        let row = state.current_row()?;
        Some(view! {
            <div class="timeline-current" prop:style=format!("top:{}px;height:{}px", row.top, row.height)>
                <span>{row.name}</span>
            </div>
        })
    };
    view! {
        <div class="timeline-ruler" title="Drag to select a range; click to place the cursor" />
        {selected}
        {cursor_line}
        <div class="timeline-rows" aria-live="polite">{current}</div>
    }
}

#[component]
pub fn Scrollbar(state: State) -> impl IntoView {
    let (node, grabbed_at) = (NodeRef::<html::Div>::new(), StoredValue::new((0, 0.0)));
    // The thumb's length, and how far it can move.
    let measures = move || {
        let height = state.screen.get().map_or(0.0, |screen| screen.size().1);
        let length = (height * height / (height + state.extent.get().most_scroll)).max(SHORTEST_THUMB);
        (length, (height - length).max(1.0))
    };
    let on_down = move |event: PointerEvent| {
        grabbed_at.set_value((event.client_y(), state.extent.get_untracked().scroll));
        node.get_untracked().map(|node| node.set_pointer_capture(event.pointer_id()));
    };
    let on_move = move |event: PointerEvent| {
        if node.get_untracked().is_some_and(|node| node.has_pointer_capture(event.pointer_id())) {
            let ((y, scroll), most) = (grabbed_at.get_value(), state.extent.get_untracked().most_scroll);
            let scroll = scroll + (event.client_y() - y) as f32 / untrack(measures).1 * most;
            state.app.act(|view, _| view.timeline.scroll = scroll.min(most) as u32);
        }
    };
    let place = move || {
        let ((length, way), extent) = (measures(), state.extent.get());
        format!("top:{}px;height:{length}px", way * extent.scroll / extent.most_scroll.max(1.0))
    };
    view! {
        <div
            class="timeline-thumb"
            node_ref=node
            hidden=move || state.extent.get().most_scroll == 0.0
            prop:style=place
            on:pointerdown=on_down
            on:pointermove=on_move
        />
    }
}
