//! The sidebar on the call, message or instant that the user has picked.

use crate::answer::{Answer, Failed, Working, use_answer};
use crate::controls::{Edge, Splitter, on_shortcut, pairs, swatch};
use crate::open_trace::{OpenTrace, use_trace};
use crate::panels::CallWaits;
use leptos::prelude::*;
use rankline_protocol::questions::{Description, DetailsQuestion, Related, Relation};
use rankline_protocol::{Focus, names, units};
use rankline_view::Action;

/// The width that the sidebar has at first, in percent.
pub const DETAILS_WIDTH: f64 = 22.0;
const LETTERS_IN_ENTRY: usize = 30;

/// A way from the thing that is described to another.
#[derive(Clone, Copy)]
struct Jump {
    key: &'static str,
    label: &'static str,
    meaning: &'static str,
    target: fn(&Description) -> &Option<Focus>,
    action: fn(Focus) -> Action,
}

const JUMPS: [Jump; 4] = [
    Jump {
        key: ",",
        label: "Previous",
        meaning: "Previous call of this procedure, or instant, on this track",
        target: |details| &details.previous,
        action: Action::Reveal,
    },
    Jump {
        key: ".",
        label: "Next",
        meaning: "Next call of this procedure, or instant, on this track",
        target: |details| &details.next,
        action: Action::Reveal,
    },
    Jump {
        key: "u",
        label: "Caller",
        meaning: "Up to the caller",
        target: |details| &details.caller,
        action: Action::Reveal,
    },
    Jump {
        key: "e",
        label: "Other end",
        meaning: "Follow the message or launch to its other end",
        target: |details| &details.other_end,
        action: Action::RevealOtherEnd,
    },
];

/// The sidebar with the border that sizes it. `width` is in percent, and outlasts the sidebar.
#[component]
pub fn DetailsPane(width: RwSignal<f64>) -> impl IntoView {
    view! {
        <Splitter label="Width of the details" edge=Edge::Right percent=width />
        <aside aria-label="Details" style:width=move || format!("{}%", width.get())>
            <Details />
        </aside>
    }
}

#[component]
fn Details() -> impl IntoView {
    let trace = use_trace();
    let focus = trace.watch(|view| view.focus.clone());
    let answer = use_answer(move || focus.get().map(DetailsQuestion));
    let heading = move || {
        answer.get().map(|answer| match &*answer {
            Some(details) => view! { {details.colour.map(swatch)} <h2>{details.title.clone()}</h2> }.into_any(),
            None => view! { <h2>"Not in this trace"</h2> }.into_any(),
        })
    };
    let body = move || Some(description(trace, (*answer.get()?).clone()?));
    view! {
        <div class="details" data-testid="details">
            <div class="heading">
                {heading}
                <button class="link" aria-label="Close the details" on:click=move |_| trace.act(Action::Choose(None))>
                    "✕"
                </button>
            </div>
            <div class="jumps">
                <button title="Zoom to it" on:click=move |_| trace.act(Action::ZoomToFocus)>"Zoom"</button>
                {JUMPS.map(|jump| jump_button(trace, jump, answer))}
            </div>
            <Working progress=answer.progress />
            <Failed failure=answer.failure />
            {body}
        </div>
    }
}

fn jump_button(trace: OpenTrace, jump: Jump, answer: Answer<Option<Description>>) -> impl IntoView {
    let target = move || (jump.target)(answer.get()?.as_ref().as_ref()?).clone();
    let go = move || {
        if let Some(focus) = untrack(target) {
            trace.act((jump.action)(focus));
        }
    };
    on_shortcut(jump.key, go);
    let title = format!("{} ({})", jump.meaning, jump.key.to_uppercase());
    view! { <button title=title disabled=move || target().is_none() on:click=move |_| go()>{jump.label}</button> }
}

fn description(trace: OpenTrace, details: Description) -> impl IntoView {
    let has_arguments = !details.arguments.is_empty();
    view! {
        {pairs(details.facts)}
        <CallWaits />
        {details.relations.into_iter().map(|it| relation(trace, it)).collect_view()}
        {has_arguments.then(|| view! { <h3>"From the file"</h3> {pairs(details.arguments)} })}
    }
}

fn relation(trace: OpenTrace, Relation { title, entries, unlisted }: Relation) -> impl IntoView {
    view! {
        <h3>{title}</h3>
        {entries.into_iter().map(|entry| related(trace, entry)).collect_view()}
        {(unlisted > 0).then(|| view! { <p class="faint">{format!("and {} more", units::count(unlisted))}</p> })}
    }
}

fn related(trace: OpenTrace, Related { label, figures, colour, focus }: Related) -> impl IntoView {
    let title = label.clone();
    let leads_nowhere = focus.is_none();
    view! {
        <button class="related" title=title disabled=leads_nowhere on:click=move |_| reveal(trace, focus.clone())>
            {colour.map(swatch)}
            <span class="clipped grow">{names::within(&label, LETTERS_IN_ENTRY)}</span>
            <span class="faint">{figures}</span>
        </button>
    }
}

fn reveal(trace: OpenTrace, focus: Option<Focus>) {
    if let Some(focus) = focus {
        trace.act(Action::Reveal(focus));
    }
}
