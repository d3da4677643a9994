//! What the page says about a link: what it still needs before it opens, and what to know once it has.

use super::Hosted;
use crate::app::use_app;
use crate::opening::{choose_files, choose_folder};
use leptos::prelude::*;
use rankline_protocol::units;
use rankline_trace::TimeRange;
use rankline_view::link::{Link, LocalFiles, Place};

#[component]
pub fn Awaiting(link: Link) -> impl IntoView {
    let need = match link.place.clone() {
        Place::Local(files) => Some(view! { <FilesWanted files /> }.into_any()),
        Place::Hosted(urls) => Hosted::new(urls).ok().map(|hosted| view! { <Consent hosted link /> }.into_any()),
        Place::Sample(_) | Place::Excerpt(_) => None,
    };
    view! {
        <main class="screen">
            <section class="invitation awaiting">{need}</section>
        </main>
    }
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
            <button on:click=move |_| app.close()>"Cancel"</button>
        </div>
        <p class="faint">"They are read in this browser and sent nowhere."</p>
    }
}

#[component]
fn Consent(hosted: Hosted, link: Link) -> impl IntoView {
    const LISTED: usize = 10;
    let (app, origins) = (use_app(), hosted.strangers().join(", "));
    let names = hosted.absolute.iter().take(LISTED).cloned().collect();
    let more = hosted.absolute.len().saturating_sub(LISTED) as u64;
    let agree = move |_| hosted.clone().agree_and_open(app, link.run.clone(), link.view.clone());
    view! {
        <h2>"Fetch this trace from another site?"</h2>
        <p>"The link points to " <strong>{origins}</strong></p>
        <Listed names more />
        <div class="row">
            <button class="primary" on:click=agree>"Fetch and open"</button>
            <button on:click=move |_| app.close()>"Cancel"</button>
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

/// Says so if the open trace is an excerpt, or is not the one that a link asked for.
#[component]
pub fn LinkNotice() -> impl IntoView {
    let (app, unmet) = (use_app(), RwSignal::new(None));
    // From here on, other files are just other files.
    unmet.set(app.unmet.try_update(Option::take).flatten());
    let mismatch = move |link: Link| {
        let Place::Local(LocalFiles { names, more, .. }) = link.place else { return None };
        let names = names.join(", ") + if more > 0 { " and more" } else { "" };
        let apply = move |_| {
            app.restore(link.view.clone());
            unmet.set(None);
        };
        Some(view! {
            <div class="row link-notice caution">
                <p role="alert" class="grow">
                    {format!("These are not the files that the link was made from ({names}), so its view was not applied.")}
                </p>
                <button on:click=apply>"Apply it anyway"</button>
                <button on:click=move |_| unmet.set(None)>"Dismiss"</button>
            </div>
        })
    };
    let outline = app.outline.get_untracked();
    let excerpt = outline.about.excerpt.map(|range| {
        let (tracks, run) = (units::counted(outline.tracks.len() as u64, "track"), units::duration(outline.span));
        view! {
            <p class="link-notice" data-testid="excerpt">
                <strong>"This is an excerpt: "</strong>
                {format!("{tracks} {} of a run of {run}. It says nothing about the rest of the run.", from_to(range))}
            </p>
        }
    });
    (excerpt, move || unmet.get().and_then(mismatch))
}

pub(super) fn from_to(range: TimeRange) -> String {
    let [start, end] = [range.start, range.end].map(|time| units::instant(time, range.length() / 100));
    format!("from {start} to {end}")
}
