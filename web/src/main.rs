//! The Rankline page. It never sees a format or a whole trace: it keeps the view and asks an engine.
//!
//! [`app::App`] holds what belongs to the tab, and [`open_trace::OpenTrace`] what belongs to one trace. Components find
//! both in their context. They change a trace only by giving it an [`Action`](rankline_view::Action).

mod address;
mod answer;
mod app;
mod changes;
mod chart;
mod colour_scheme;
mod comparison;
mod connection;
mod controls;
mod details;
mod diagnosis;
mod export;
mod file_input;
mod header;
mod help;
mod history;
mod hooks;
mod open_trace;
mod opening;
mod panels;
mod preview;
mod rehearsal;
mod search;
mod share;
mod source;
mod steps;
mod table;
mod timeline;
mod workspace;

use app::App;
use comparison::{CompareInputs, ComparisonScreen};
use header::Header;
use leptos::prelude::*;
use opening::{DropNotices, DropZone, Loading, RunChooser, StartScreen};
use rankline_view::Phase;
use workspace::Workspace;

fn main() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    if let Some(placeholder) = document().get_element_by_id("starting") {
        placeholder.remove();
    }
    mount_to_body(Page);
}

#[component]
fn Page() -> impl IntoView {
    colour_scheme::provide();
    let app = App::provide();
    hooks::keep_body_marked(app);
    address::keep_in_step(app);
    rehearsal::rehearse(app);
    let screen = move || {
        if app.compared.is_shown.get() {
            return view! { <ComparisonScreen /> }.into_any();
        }
        let trace = app.trace.get();
        provide_context(trace);
        match trace.phase.get() {
            Phase::Empty => view! { <StartScreen trouble=None /> }.into_any(),
            Phase::Failed(trouble) => view! { <StartScreen trouble=Some(trouble) /> }.into_any(),
            Phase::Surveying | Phase::Reading => view! { <Loading /> }.into_any(),
            Phase::Choosing => view! { <RunChooser /> }.into_any(),
            Phase::Open => view! { <Workspace /> }.into_any(),
        }
    };
    view! {
        <Header />
        <DropZone />
        <CompareInputs />
        <DropNotices />
        {screen}
    }
}
