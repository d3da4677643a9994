//! Whether the user's system asks for dark colours. The styles know that by themselves, but canvases must be told.

use gloo::events::EventListener;
use leptos::prelude::*;

#[derive(Clone, Copy)]
struct IsDark(Signal<bool>);

pub fn provide() {
    let is_dark = RwSignal::new(false);
    if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
        is_dark.set(query.matches());
        EventListener::new(&query.clone(), "change", move |_| is_dark.set(query.matches())).forget();
    }
    provide_context(IsDark(is_dark.into()));
}

pub fn use_is_dark() -> Signal<bool> {
    expect_context::<IsDark>().0
}
