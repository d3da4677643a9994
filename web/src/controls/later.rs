use crate::open_trace::use_trace;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

/// Builds a part in a task of its own, so that no task holds the page for long. The page is busy until then.
pub fn later(part: fn() -> AnyView) -> impl IntoView {
    let mut hold = Some(use_trace().hold());
    let is_due = RwSignal::new(false);
    // The component owns the timer, so its end cancels it.
    StoredValue::new_local(Timeout::new(0, move || is_due.set(true)));
    move || {
        is_due.get().then(|| {
            let _until_built = hold.take();
            untrack(part)
        })
    }
}
