use super::Shown;
use crate::app::use_app;
use leptos::prelude::*;
use rankline_trace::TimeRange;

/// Steps through the parts into which the file is divided.
#[component]
pub fn Frames(shown: Shown) -> impl IntoView {
    let app = use_app();
    let count = Memo::new(move |_| shown.get().map_or(0, |preview| preview.frames.len()));
    let current = Memo::new(move |_| shown.get()?.frame_shown(app.visible.get()));
    let step = move |label: &'static str, arrow: &'static str, by: isize| {
        let wanted = move || match current.get() {
            Some(frame) => frame.checked_add_signed(by).filter(|&frame| frame < count.get()),
            None => Some(if by > 0 { 0 } else { count.get().saturating_sub(1) }),
        };
        let go = move |_| {
            if let Some(frame) = untrack(|| shown.get()?.frames.get(wanted()?).copied()) {
                app.act(|view, span| view.show(TimeRange::new(0, span).clip(frame), span));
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
    view! {
        <span class="frames" hidden=move || count.get().lt(&2)>
            {step("Previous frame", "‹", -1)}
            <span>{words}</span>
            {step("Next frame", "›", 1)}
        </span>
    }
}
