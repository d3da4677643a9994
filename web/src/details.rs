//! The sidebar on the call, message or instant that the user has picked.

use crate::answer::{Working, use_answer};
use crate::app::{App, use_app};
use crate::controls::on_shortcut;
use crate::panels::CallWaits;
use leptos::prelude::*;
use rankline_protocol::questions::{Description, DetailsQuestion, Related, Relation};
use rankline_protocol::{Focus, units};
use rankline_trace::Rgb;

type Step = fn(&Description) -> &Option<Focus>;

/// With the key, the label and what it does.
const STEPS: [(&str, &str, &str, Step); 4] = [
    (",", "Previous", "Previous call of this procedure, or instant, on this track", |details| &details.previous),
    (".", "Next", "Next call of this procedure, or instant, on this track", |details| &details.next),
    ("u", "Caller", "Up to the caller", |details| &details.caller),
    ("e", "Other end", "Follow the message to its other end", |details| &details.other_end),
];

#[component]
pub fn Details() -> impl IntoView {
    let app = use_app();
    let focus = app.watch(|view| view.focus.clone());
    let answer = use_answer(move || focus.get().map(DetailsQuestion));
    let target = move |step: Step| step(answer.get()?.as_ref().as_ref()?).clone();
    let step_button = move |(key, label, title, step): (&'static str, &'static str, &'static str, Step)| {
        let go = move || reveal(app, untrack(|| target(step)));
        on_shortcut(key, go);
        let title = format!("{title} ({})", key.to_uppercase());
        view! { <button title=title disabled=move || target(step).is_none() on:click=move |_| go()>{label}</button> }
    };
    let zoom = move |_| {
        app.act(|view, span| view.focus.clone().iter().for_each(|focus| view.show_around(focus.range(), span)));
    };
    let heading = move || {
        answer.get().map(|answer| match &*answer {
            Some(details) => view! { {details.colour.map(swatch)} <h2>{details.title.clone()}</h2> }.into_any(),
            None => view! { <h2>"Not in this trace"</h2> }.into_any(),
        })
    };
    let body = move || answer.get().and_then(|answer| answer.as_ref().clone()).map(|details| description(app, details));
    view! {
        <div class="details" data-testid="details">
            <div class="heading">
                {heading}
                <button class="link" aria-label="Close the details" on:click=move |_| app.act(|view, _| view.focus = None)>
                    "✕"
                </button>
            </div>
            <div class="steps">
                <button title="Zoom to it" on:click=zoom>"Zoom"</button>
                {STEPS.map(step_button)}
            </div>
            <Working progress=answer.progress />
            {body}
        </div>
    }
}

fn description(app: App, details: Description) -> impl IntoView {
    let arguments =
        (!details.arguments.is_empty()).then(|| view! { <h3>"From the file"</h3> {pairs(details.arguments)} });
    let relation = move |Relation { title, entries, unlisted }| {
        view! {
            <h3>{title}</h3>
            {entries.into_iter().map(|entry| related(app, entry)).collect_view()}
            {(unlisted > 0).then(|| view! { <p class="faint">{format!("and {} more", units::count(unlisted))}</p> })}
        }
    };
    view! {
        {pairs(details.facts)}
        <CallWaits />
        {details.relations.into_iter().map(relation).collect_view()}
        {arguments}
    }
}

fn related(app: App, Related { label, figures, colour, focus }: Related) -> impl IntoView {
    let (title, leads_nowhere) = (label.clone(), focus.is_none());
    view! {
        <button class="related" title=title disabled=leads_nowhere on:click=move |_| reveal(app, focus.clone())>
            {colour.map(swatch)}
            <span class="clipped grow">{label}</span>
            <span class="faint">{figures}</span>
        </button>
    }
}

/// Labels beside their values.
pub fn pairs(pairs: Vec<(String, String)>) -> impl IntoView {
    let pair = |(label, value): (String, String)| {
        let has_lines = value.contains('\n');
        view! { <dt>{label}</dt> <dd class:lines=has_lines>{value}</dd> }
    };
    view! { <dl class="pairs">{pairs.into_iter().map(pair).collect_view()}</dl> }
}

pub fn swatch(colour: Rgb) -> impl IntoView {
    view! { <span class="swatch" style:background=colour.to_string() /> }
}

fn reveal(app: App, focus: Option<Focus>) {
    if let Some(focus) = focus {
        app.act(|view, span| view.reveal(focus, span));
    }
}
