//! Browsers compile wasm only when it is first run. While the page waits for files, it builds the parts of the
//! workspace once, out of sight and one to a task, so that the first trace does not wait for that.

use crate::app::App;
use crate::open_trace::OpenTrace;
use crate::{diagnosis, export, panels, preview, search, share, timeline};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use rankline_view::Phase;
use wasm_bindgen_futures::spawn_local;

const PAUSE_MS: u32 = 10;

const PARTS: [fn() -> AnyView; 7] = [
    || timeline::Timeline().into_any(),
    || panels::Panels().into_any(),
    || preview::Preview().into_any(),
    || diagnosis::Diagnosis().into_any(),
    || search::SearchBox().into_any(),
    || export::ExportMenu().into_any(),
    || share::Share().into_any(),
];

pub fn rehearse(app: App) {
    let Some(page) = Owner::current() else { return };
    spawn_local(async move {
        let empty_trace = OpenTrace::without_worker(&page);
        for part in PARTS {
            TimeoutFuture::new(PAUSE_MS).await;
            if app.trace.get_untracked().phase.get_untracked() == Phase::Open {
                break;
            }
            let owner = page.child();
            let built = owner.with(|| {
                provide_context(empty_trace);
                part().build()
            });
            // This lets the part's effects run.
            TimeoutFuture::new(0).await;
            drop(built);
            owner.cleanup();
        }
        empty_trace.close();
    });
}
