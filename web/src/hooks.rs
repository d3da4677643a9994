//! The attributes of the body by which scripts follow the page. `docs/page-hooks.md` describes them.

use crate::app::App;
use leptos::prelude::*;
use rankline_view::Phase;

pub fn keep_body_marked(app: App) {
    Effect::new(move || {
        let trace = app.trace.get();
        let is_marked = gloo::utils::body().has_attribute("data-state");
        match trace.phase.get() {
            _ if app.incoming.get().is_some() || app.unlisted.get() > 0 => mark("data-state", "loading"),
            _ if app.compared.is_settled.get() => mark("data-state", "ready"),
            _ if app.compared.is_shown.get() => mark("data-state", "loading"),
            // Files cannot be taken before the first worker has started.
            Phase::Empty if !is_marked && !trace.has_started() => {}
            Phase::Empty | Phase::Choosing => mark("data-state", "empty"),
            Phase::Open if trace.is_drawn.get() => mark("data-state", "ready"),
            Phase::Surveying | Phase::Reading | Phase::Open => mark("data-state", "loading"),
            Phase::Failed(_) => mark("data-state", "failed"),
        }
    });
    Effect::new(move || mark("data-busy", &(app.trace.get().is_busy() || app.compared.is_busy()).to_string()));
}

fn mark(attribute: &str, value: &str) {
    gloo::utils::body().set_attribute(attribute, value).unwrap_or_default();
}
