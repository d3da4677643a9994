use crate::app::use_app;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

/// Builds a part in a task of its own, so that no task holds the page for long. The page is busy until then.
pub fn later(part: fn() -> AnyView) -> impl IntoView {
    let (mut hold, is_due) = (Some(use_app().hold()), RwSignal::new(false));
    StoredValue::new_local(Timeout::new(0, move || is_due.set(true)));
    move || {
        is_due.get().then(|| {
            let _until_built = hold.take();
            untrack(part)
        })
    }
}
