//! What the page says about a link that it cannot open without the user.

use super::drop_zone::{choose_files, choose_folder};
use super::load::agree_and_open;
use crate::app::use_app;
use crate::open_trace::use_trace;
use crate::source::Hosted;
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_view::link::{Link, LocalFiles, Place};
use rankline_view::{Action, TraceState};

const MOST_URLS: usize = 10;

#[component]
pub fn AwaitedLink(link: Link) -> impl IntoView {
    let need = match link.place.clone() {
        Place::Local(files) => Some(view! { <FilesWanted files /> }.into_any()),
        Place::Hosted(urls) => Hosted::new(urls).ok().map(|hosted| view! { <Consent hosted link /> }.into_any()),
        Place::Sample(_) | Place::Excerpt(_) | Place::Served => None,
    };
    view! { <section class="invitation awaiting">{need}</section> }
}

#[component]
fn FilesWanted(files: LocalFiles) -> impl IntoView {
    let app = use_app();
    view! {
        <h2>"This link needs its files"</h2>
        <p>"It holds a view, but not the trace. Drop these here, or choose them:"</p>
        <Listed names=files.names more=files.more.into() />
        <div class="row">
            <button class="primary" on:click=|_| choose_files()>"Choose files"</button>
            <button on:click=|_| choose_folder()>"Choose a folder"</button>
            <button on:click=move |_| _ = app.leave_trace()>"Cancel"</button>
        </div>
        <p class="faint">"They are read in this browser and sent nowhere."</p>
    }
}

#[component]
fn Consent(hosted: Hosted, link: Link) -> impl IntoView {
    let app = use_app();
    let origins = hosted.unagreed_origins(&app.agreed_origins.read_value()).join(", ");
    let names = hosted.absolute.iter().take(MOST_URLS).cloned().collect();
    let more = hosted.absolute.len().saturating_sub(MOST_URLS) as u64;
    let agree = move |_| {
        agree_and_open(app, hosted.clone(), link.run.clone(), link.view.clone());
        app.trace.get_untracked().act(Action::Expect(link.content));
    };
    view! {
        <h2>"Fetch this trace from another site?"</h2>
        <p>"The link points to " <strong>{origins}</strong></p>
        <Listed names more />
        <div class="row">
            <button class="primary" on:click=agree>"Fetch and open"</button>
            <button on:click=move |_| _ = app.leave_trace()>"Cancel"</button>
        </div>
        <p class="faint">"That site will see your network address. No cookies or passwords are sent."</p>
    }
}

#[component]
fn Listed(names: Vec<String>, more: u64) -> impl IntoView {
    view! {
        <ul>
            {names.into_iter().map(|name| view! { <li>{name}</li> }).collect_view()}
            {(more > 0).then(|| view! { <li class="faint">{format!("and {} more", units::count(more))}</li> })}
        </ul>
    }
}

/// Says so if the open trace is not the one that a link has asked for. The link goes on waiting for its files.
#[component]
pub fn OtherFilesNotice() -> impl IntoView {
    let app = use_app();
    let trace = use_trace();
    move || {
        let link = app.awaited_link.get()?;
        let Place::Local(files) = link.place else { return None };
        let names = files.in_words();
        let words = format!(
            "These are not the files that the link was made from ({names}), or not all of them, so its view was not \
             applied. Add those files to see it."
        );
        let apply = move |_| {
            trace.act(Action::Restore(link.view.clone().into()));
            app.awaited_link.set(None);
        };
        Some(view! {
            <div class="row link-notice caution">
                <p role="alert" class="grow">{words}</p>
                <button on:click=apply>"Apply it anyway"</button>
                <button on:click=move |_| app.awaited_link.set(None)>"Dismiss"</button>
            </div>
        })
    }
}

/// Says so if the hosted files have changed since the link to them was made.
#[component]
pub fn ReplacedNotice() -> impl IntoView {
    let trace = use_trace();
    let is_replaced = trace.watch_state(TraceState::is_replaced);
    move || {
        is_replaced.get().then(|| {
            view! {
                <div class="row link-notice caution">
                    <p role="alert" class="grow">
                        "The trace at this address has been replaced since the link was made. Its view is applied as \
                         far as it fits, and may not show what its sender saw."
                    </p>
                    <button on:click=move |_| trace.act(Action::Expect(None))>"Dismiss"</button>
                </div>
            }
        })
    }
}
