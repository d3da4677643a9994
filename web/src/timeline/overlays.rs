//! What lies over the picture and needs no new one: the selected range, the cursor, the current row, the scrollbar.

use super::State;
use leptos::prelude::*;
use rankline_trace::Nanos;
use rankline_view::units;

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
            <div class="timeline-selection" style=format!("left:{left}%;width:{}%", right - left) />
            <span class="timeline-length" style=format!("--at:{}%", (left + right) / 2.0)>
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
            <div style=format!("--at:{}%", percent(time))>
                <div class="timeline-cursor" />
                {label}
            </div>
        })
    };
    let current = move || {
        let row = state.current_row()?;
        Some(view! {
            <div class="timeline-current" style=format!("top:{}px;height:{}px", row.top, row.height)>
                <span>{row.name}</span>
            </div>
        })
    };
    let thumb = move || {
        let (extent, height) = (state.extent.get(), state.screen.get()?.size().1);
        let (length, at) = (height * height / (height + extent.most_scroll), extent.scroll / extent.most_scroll);
        let length = length.max(24.0);
        let style = format!("top:{}px;height:{length}px", at * (height - length));
        (extent.most_scroll > 0.0).then(|| view! { <div class="timeline-thumb" style=style /> })
    };
    view! {
        <div class="timeline-ruler" title="Drag to select a range; click to place the cursor" />
        {selected}
        {cursor_line}
        <div class="timeline-rows" aria-live="polite">{current} {thumb}</div>
    }
}
