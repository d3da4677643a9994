//! Puts the timeline's parts together.

use super::canvas::TimelineCanvas;
use super::focus::scroll_to_new_focus;
use super::gestures::Gestures;
use super::headings::Headings;
use super::keys;
use super::overlays::{Overlays, Scrollbar};
use super::state::use_timeline_state;
use super::status::Blank;
use super::toolbar::Toolbar;
use super::tooltip::Tooltip;
use crate::answer::Failed;
use leptos::prelude::*;
use rankline_protocol::questions::picture::RULER_HEIGHT;
use rankline_trace::seconds;

#[component]
pub fn Timeline() -> impl IntoView {
    let state = use_timeline_state();
    let trace = state.trace;
    let gestures = Gestures::new(state);
    keys::listen_anywhere(state);
    scroll_to_new_focus(state);
    view! {
        <section class="timeline" aria-label="Timeline">
            <Toolbar state />
            <div
                class="timeline-body"
                data-testid="timeline"
                role="application"
                aria-label="Tracks over time. Press ? for the keys."
                tabindex="0"
                style=("--ruler", format!("{RULER_HEIGHT}px"))
                data-start-s=move || seconds(trace.visible.get().start)
                data-end-s=move || seconds(trace.visible.get().end)
                data-intervals=move || trace.outline.read().intervals
                on:keydown=move |event| keys::on_key(state, &event)
                on:wheel=move |event| gestures.on_wheel(&event)
            >
                <Headings state />
                <div
                    class="timeline-plot"
                    node_ref=state.plot
                    on:pointerdown=move |event| gestures.on_down(&event)
                    on:pointermove=move |event| gestures.on_move(&event)
                    on:pointerup=move |event| gestures.on_up(&event)
                    on:pointercancel=move |_| gestures.on_cancel()
                    on:pointerleave=move |_| state.pointer.set(None)
                >
                    <TimelineCanvas state />
                    <Overlays state />
                </div>
                <Scrollbar state />
                <Blank state />
                <Failed failure=state.failure />
            </div>
            <Tooltip state />
        </section>
    }
}
