//! What the page shows while no trace is open.

use super::drop_zone::{choose_files, choose_folder};
use super::link_screens::AwaitedLink;
use super::load::{agree_and_open, reopen};
use super::runs::RunCards;
use super::sample_cards::SampleCards;
use super::served::ServedRunsButton;
use crate::app::use_app;
use crate::open_trace::use_trace;
use crate::source::{Hosted, Source};
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_view::{Trouble, View, typed_urls};
use web_sys::SubmitEvent;

#[component]
pub fn StartScreen(trouble: Option<Trouble>) -> impl IntoView {
    let app = use_app();
    let invitation = move || match app.awaited_link.get() {
        Some(link) => view! { <AwaitedLink link /> }.into_any(),
        None => view! { <Invitation /> <SampleCards /> }.into_any(),
    };
    view! {
        <main class="screen">
            {trouble.map(|trouble| view! { <Alert trouble /> })}
            <KeptFiles />
            {invitation}
        </main>
    }
}

/// Says what went wrong, and offers the runs that the files hold all the same.
#[component]
fn Alert(trouble: Trouble) -> impl IntoView {
    let app = use_app();
    let trace = use_trace();
    let open_again = move |_| {
        let run = trace.peek(|state| state.run.clone());
        reopen(app, run, trace.view.get_untracked());
    };
    let has_other_run = trace.peek(|state| state.survey.runs.iter().any(|run| run.name != state.name));
    view! {
        <div class="alert">
            <p role="alert">{trouble.message}</p>
            {trouble.can_reopen.then(|| view! { <button on:click=open_again>"Open again"</button> })}
        </div>
        {has_other_run.then(|| view! { <h3>"Runs among the files"</h3> <RunCards /> })}
    }
}

#[component]
fn KeptFiles() -> impl IntoView {
    let app = use_app();
    move || {
        let words = match app.dropped.read().len() {
            0 => return None,
            1 => "1 file is kept, and what you drop next is added to it.".into(),
            count => format!("{} files are kept, and what you drop next is added to them.", units::count(count as u64)),
        };
        Some(view! {
            <p class="row kept-files" data-testid="kept-files">
                <span class="faint">{words}</span>
                <button class="link" on:click=move |_| app.start_afresh()>"Start afresh"</button>
            </p>
        })
    }
}

#[component]
fn Invitation() -> impl IntoView {
    view! {
        <section class="invitation">
            <h2>"Drop a trace here"</h2>
            <p>"See where the time went, and who made the others wait."</p>
            <div class="row">
                <ServedRunsButton class="primary" />
                <button class="primary" on:click=|_| choose_files()>"Choose files"</button>
                <button on:click=|_| choose_folder()>"Choose a folder"</button>
            </div>
            <UrlField />
            <p class="faint">
                "PyTorch and other Chrome JSON, OTF2, TAU, Paraver, Paje, SLOG-1, SLOG-2, CLOG, CLOG2, ALOG, LAM/MPI \
                or Pablo SDDF, as files, folders or archives."
                <br />
                "Nothing needs merging or converting, and nothing leaves this browser."
            </p>
        </section>
    }
}

#[component]
fn UrlField() -> impl IntoView {
    let app = use_app();
    let text = RwSignal::new(String::new());
    if let Some(Source::Hosted(failed)) = use_trace().source() {
        text.set(failed.given.join(" "));
    }
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        let urls = typed_urls(&text.read_untracked());
        match Hosted::new(urls) {
            // Whoever types an address has named the site and made the click.
            Ok(hosted) => agree_and_open(app, hosted, None, View::default()),
            Err(message) => app.refuse_link(message),
        }
    };
    view! {
        <form class="row url-field" on:submit=on_submit>
            <input
                class="grow"
                aria-label="URL of a trace"
                placeholder="https://host/run.tar.gz, or several URLs"
                spellcheck="false"
                prop:value=text
                on:input=move |event| text.set(event_target_value(&event))
            />
            <button disabled=move || text.read().trim().is_empty()>"Open URL"</button>
        </form>
    }
}
