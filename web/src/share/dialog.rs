//! The Share button, and the dialog that hands out the two kinds of link.

use super::excerpt::ExcerptLink;
use super::link_field::LinkField;
use crate::controls::Dialog;
use crate::open_trace::use_trace;
use crate::source::{is_loopback, site};
use leptos::prelude::*;
use rankline_view::link::Place;

#[component]
pub fn Share() -> impl IntoView {
    let is_open = RwSignal::new(false);
    let is_local_site = is_loopback(&window().location().hostname().unwrap_or_default());
    view! {
        <button data-testid="share" on:click=move |_| is_open.set(true)>"Share"</button>
        <Dialog title="Share this view" is_open>
            <ViewLink />
            <ExcerptLink />
            {is_local_site.then(|| view! {
                <p class="share faint">
                    "This page's address works only on your machine. Someone else can put the part from # onwards \
                     after the address of their own Rankline page."
                </p>
            })}
        </Dialog>
    }
}

#[component]
fn ViewLink() -> impl IntoView {
    let trace = use_trace();
    let link = trace.watch_state(|state| state.link().map(|link| site() + &link.spell()).unwrap_or_default());
    let about = trace.peek(|state| match state.place {
        Some(Place::Sample(_)) => "Opens the same sample with this view.",
        Some(Place::Hosted(_)) => {
            "Fetches the trace from its URL and shows this view. Its reader must be able to reach that URL."
        }
        Some(Place::Excerpt(_)) => "Opens the same excerpt with this view, so it contains trace data.",
        Some(Place::Served) => {
            "Holds this view and the run's path, but neither the trace nor the server's secret. Its reader needs a \
             rankline serve that has this run: this one, or their own."
        }
        Some(Place::Local(_)) | None => {
            "Holds this view and the names of your files, but not the trace. Its reader is asked for the same files."
        }
    });
    view! {
        <section class="share">
            <h3>"Link to the view"</h3>
            <p>{about}</p>
            <LinkField id="view-link" label="Link to the view" link />
        </section>
    }
}
