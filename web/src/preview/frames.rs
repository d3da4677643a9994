use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::questions::Preview;
use rankline_view::{Action, Direction};
use std::sync::Arc;

/// Steps through the parts into which the file is divided.
#[component]
pub fn Frames(shown: Signal<Option<Arc<Preview>>>) -> impl IntoView {
    let trace = use_trace();
    let count = Memo::new(move |_| shown.get().map_or(0, |preview| preview.frames.len()));
    let current = Memo::new(move |_| shown.get()?.frame_shown(trace.visible.get()));
    let step_button = move |label: &'static str, arrow: &'static str, direction: Direction| {
        let wanted = move || neighbour(current.get(), count.get(), direction);
        let go = move |_| {
            if let Some(frame) = untrack(|| shown.get()?.frames.get(wanted()?).copied()) {
                let run = trace.outline.read_untracked().run();
                trace.act(Action::Show(run.clip(frame)));
            }
        };
        view! {
            <button aria-label=label title=label aria-disabled=move || wanted().is_none().to_string() on:click=go>
                {arrow}
            </button>
        }
    };
    let words = move || match current.get() {
        Some(frame) => format!("Frame {} of {}", frame + 1, count.get()),
        None => format!("{} frames", count.get()),
    };
    let has_no_choice = move || count.get() < 2;
    view! {
        <span class="frames" hidden=has_no_choice>
            {step_button("Previous frame", "‹", Direction::Back)}
            <span>{words}</span>
            {step_button("Next frame", "›", Direction::Forward)}
        </span>
    }
}

/// From the whole run, a step leads to the first frame or the last.
fn neighbour(current: Option<usize>, count: usize, direction: Direction) -> Option<usize> {
    match direction {
        Direction::Back => current.unwrap_or(count).checked_sub(1),
        Direction::Forward => Some(current.map_or(0, |frame| frame + 1)).filter(|&frame| frame < count),
    }
}
