//! The Rankline page. It never sees a format or a whole trace: it keeps the view and asks the worker.

mod answer;
mod app;
mod chart;
mod controls;
mod details;
mod diagnosis;
mod export;
mod header;
mod help;
mod opening;
mod panels;
mod preview;
mod rehearsal;
mod search;
mod share;
mod table;
mod timeline;
mod worker;
mod workspace;

use app::{App, Stage};
use header::Header;
use leptos::prelude::*;
use opening::{DropZone, Loading, RunChooser, Welcome};
use share::Awaiting;
use workspace::Workspace;

fn main() {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    document().get_element_by_id("starting").iter().for_each(web_sys::Element::remove);
    mount_to_body(Page);
}

#[component]
fn Page() -> impl IntoView {
    let app = App::start();
    share::keep_address(app);
    rehearsal::rehearse(app);
    view! {
        <Header />
        <DropZone />
        {move || match app.stage.get() {
            Stage::Empty => view! { <Welcome failure=None /> }.into_any(),
            Stage::Failed(failure) => view! { <Welcome failure=Some(failure) /> }.into_any(),
            Stage::Awaiting(link) => view! { <Awaiting link=*link /> }.into_any(),
            Stage::Loading => view! { <Loading /> }.into_any(),
            Stage::Choosing(runs) => view! { <RunChooser runs /> }.into_any(),
            Stage::Open => view! { <Workspace /> }.into_any(),
        }}
    }
}
