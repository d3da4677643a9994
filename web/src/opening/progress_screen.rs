//! What the page shows while files are being read.

use crate::app::use_app;
use crate::open_trace::use_trace;
use crate::preview::EarlyPreview;
use leptos::prelude::*;
use rankline_protocol::messages::Progress;
use rankline_protocol::units;

#[component]
pub fn Loading() -> impl IntoView {
    let app = use_app();
    let trace = use_trace();
    let progress = trace.watch_state(|state| state.progress.clone());
    view! {
        <EarlyPreview />
        <main class="screen">
            <section class="invitation loading">
                <h2>{trace.name}</h2>
                <progress aria-label="Loading" value=move || fraction_done(&progress.read()) />
                <p>{move || in_words(&progress.read())}</p>
                <button on:click=move |_| _ = app.leave_trace()>"Cancel"</button>
            </section>
        </main>
    }
}

pub fn fraction_done(progress: &Progress) -> Option<f64> {
    (progress.total > 0).then(|| progress.bytes as f64 / progress.total as f64)
}

pub fn in_words(Progress { activity, bytes, total }: &Progress) -> String {
    if *bytes == 0 {
        format!("{activity}…")
    } else if *total == 0 {
        format!("{activity} {}", units::bytes(*bytes))
    } else {
        format!("{activity} {} of {}", units::bytes(*bytes.min(total)), units::bytes(*total))
    }
}
