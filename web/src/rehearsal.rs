//! Browsers compile wasm only when it is first run. While the page waits for files, it builds the parts of the
//! workspace once, out of sight and one to a task, so that the first trace does not wait for that.

use crate::app::{App, Stage};
use crate::{diagnosis, export, panels, preview, search, share, timeline};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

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
        for part in PARTS {
            TimeoutFuture::new(10).await;
            if matches!(*app.stage.read_untracked(), Stage::Empty | Stage::Loading) {
                let owner = page.child();
                let built = owner.with(|| part().build());
                // This lets its effects run, which must not meet the view of a link.
                if *app.stage.read_untracked() == Stage::Empty {
                    TimeoutFuture::new(0).await;
                }
                drop(built);
                owner.cleanup();
            }
        }
    });
}
