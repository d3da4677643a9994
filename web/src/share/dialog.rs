//! The Share button, and the dialog that hands out the two kinds of link.

use super::address::{present_link, site};
use super::hosted::is_loopback;
use super::screens::from_to;
use crate::answer::use_answer;
use crate::app::use_app;
use crate::controls::Dialog;
use leptos::html;
use leptos::prelude::*;
use rankline_protocol::questions::{ExcerptAnswer, ExcerptQuestion, PackedExcerpt};
use rankline_protocol::{Scope, units};
use rankline_trace::TimeRange;
use rankline_view::View;
use rankline_view::link::{Link, Place};
use wasm_bindgen::prelude::*;

/// Characters in an excerpt link. Every browser takes that many, and most mail and chat programs pass them on.
const LONGEST_EXCERPT: usize = 32_000;

#[wasm_bindgen]
extern "C" {
    /// Unlike `navigator.clipboard`, this exists on plain http.
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;
}

#[component]
pub fn Share() -> impl IntoView {
    let is_open = RwSignal::new(false);
    view! {
        <button data-testid="share" on:click=move |_| is_open.set(true)>"Share"</button>
        <Dialog title="Share this view" is_open>
            <ViewLink />
            <ExcerptLink />
            {is_loopback(&window().location().hostname().unwrap_or_default()).then(|| view! {
                <p class="share faint">
                    "This page's address works only on your machine. Someone else can put the part from # onwards \
                     after the address of any Rankline site."
                </p>
            })}
        </Dialog>
    }
}

#[component]
fn ViewLink() -> impl IntoView {
    let app = use_app();
    let link = Memo::new(move |_| {
        app.view.track();
        present_link(app).map(|link| site() + &link.spell()).unwrap_or_default()
    });
    let about = match *app.place.read_untracked() {
        Some(Place::Sample(_)) => "Opens the same sample with this view.",
        Some(Place::Hosted(_)) => {
            "Fetches the trace from its URL and shows this view. Its reader must be able to reach that URL."
        }
        Some(Place::Excerpt(_)) => "Opens the same excerpt with this view, so it contains trace data.",
        Some(Place::Local(_)) | None => {
            "Holds this view and the names of your files, but not the trace. Its reader is asked for the same files."
        }
    };
    view! {
        <section class="share">
            <h3>"Link to the view"</h3>
            <p>{about}</p>
            <LinkField id="view-link" label="Link to the view" link />
        </section>
    }
}

#[component]
fn ExcerptLink() -> impl IntoView {
    let app = use_app();
    let spell = move |packed: &str, view: View| {
        site() + &Link { place: Place::Excerpt(packed.into()), run: None, view }.spell()
    };
    let view_of = move |names: &[String]| app.view.get().for_excerpt(app.visible.get(), &app.outline.read(), names);
    // The view's own length depends on the names that go in, so room is left for all that it has.
    let room = Memo::new(move |_| {
        let lengths = [app.view.get(), view_of(&[])].map(|view| spell("", view).len());
        LONGEST_EXCERPT.saturating_sub(lengths[0].max(lengths[1]) + 100)
    });
    let answer = use_answer(move || {
        let scope = Scope { range: app.visible.get(), tracks: app.view.read().tracks.clone() };
        Some(ExcerptQuestion { scope, room: room.get() })
    });
    let current = move || answer.get().filter(|_| answer.progress.read().is_none());
    let link = Memo::new(move |_| match current().as_deref() {
        Some(ExcerptAnswer::Packed(excerpt)) => spell(&excerpt.text, view_of(&excerpt.names)),
        _ => String::new(),
    });
    let outcome = move || match current().as_deref() {
        None => view! { <p class="faint">"Packing…"</p> }.into_any(),
        Some(ExcerptAnswer::Packed(excerpt)) => {
            view! { <Contents excerpt=excerpt.clone() length=link.read().len() /> }.into_any()
        }
        Some(&ExcerptAnswer::TooLong { length, fitting }) => {
            view! { <TooLong length=length + (LONGEST_EXCERPT - room.get()) as u64 fitting /> }.into_any()
        }
        Some(ExcerptAnswer::Nothing) => {
            view! { <p>"No track with a timeline is shown, so there is nothing to put in."</p> }.into_any()
        }
    };
    view! {
        <section class="share">
            <h3>"Link with an excerpt"</h3>
            <p>
                <strong>"This link contains trace data: "</strong>
                "the calls, messages and instants of the visible range and tracks. It opens with no file. \
                 The trace's properties (hosts, users, command lines), arguments and counters are left out."
            </p>
            <LinkField id="excerpt-link" label="Link with an excerpt" link />
            <div data-testid="excerpt-outcome" aria-live="polite">{outcome}</div>
        </section>
    }
}

#[component]
fn Contents(excerpt: PackedExcerpt, length: usize) -> impl IntoView {
    let PackedExcerpt { tracks, intervals, messages, names, .. } = excerpt;
    let [length, limit] = [length, LONGEST_EXCERPT].map(|length| units::count(length as u64));
    let [tracks, calls, messages] = [(tracks, "track"), (intervals, "call"), (messages, "message")]
        .map(|(count, noun)| units::counted(count, noun));
    let app = use_app();
    let (visible, counted) = (app.visible.get_untracked(), app.scope.read_untracked().range);
    let range = from_to(visible);
    view! {
        <p>{format!("{length} characters (the limit is {limit}): {calls} and {messages} on {tracks}, {range}.")}</p>
        {(!visible.encloses(counted)).then(|| view! { <p>"The part of the selection that is out of sight is left out."</p> })}
        <details>
            <summary>{format!("{} in the link", units::counted(names.len() as u64, "name"))}</summary>
            <ul tabindex="0">{names.into_iter().map(|name| view! { <li>{name}</li> }).collect_view()}</ul>
        </details>
    }
}

#[component]
fn TooLong(length: u64, fitting: Option<TimeRange>) -> impl IntoView {
    let app = use_app();
    let [length, limit] = [length, LONGEST_EXCERPT as u64].map(units::count);
    let advice = match fitting {
        Some(range) => {
            let share = units::percent(range.length() as f64 / app.visible.get_untracked().length() as f64);
            format!("Narrow the view to {} ({share} of it), or hide tracks.", units::duration(range.length()))
        }
        None => "No range about this middle is narrow enough with these tracks: hide some of them.".into(),
    };
    let narrow = move |range| view! { <button on:click=move |_| app.act(|view, span| view.show(range, span))>"Narrow the view"</button> };
    view! {
        <div class="row caution">
            <p class="grow">{format!("Too long: about {length} characters, and the limit is {limit}. {advice}")}</p>
            {fitting.map(narrow)}
        </div>
    }
}

#[component]
fn LinkField(id: &'static str, label: &'static str, link: Memo<String>) -> impl IntoView {
    let (field, copied) = (NodeRef::<html::Input>::new(), RwSignal::new(None));
    let select = move || field.get_untracked().iter().for_each(|field| field.select());
    let copy = move |_| {
        field.get_untracked().iter().for_each(|field| field.focus().unwrap_or_default());
        select();
        copied.set(Some((link.get_untracked(), exec_command("copy"))));
    };
    let caption = move || match copied.get().filter(|(text, _)| link.with(|link| link == text)) {
        None => "Copy",
        Some((_, true)) => "Copied",
        Some((_, false)) => "Press Ctrl+C",
    };
    view! {
        <div class="row">
            <input node_ref=field class="grow" readonly data-testid=id aria-label=label prop:value=link on:focus=move |_| select() />
            <button class="primary copy" disabled=move || link.read().is_empty() on:click=copy>{caption}</button>
        </div>
    }
}
