//! The runs' timelines, one above the other.

use super::alignment::{keep_anchored, moment_in_words, move_together};
use super::load::{open_awaited, remove, show_alone};
use super::state::{Analysis, Compared, ComparedRun};
use crate::app::{App, use_app};
use crate::changes::on_change;
use crate::open_trace::{OpenTrace, keep_outline_current};
use crate::opening::fraction_done;
use crate::source::Hosted;
use crate::timeline::{Stacked, Timeline};
use leptos::prelude::*;
use rankline_compare::letter;
use rankline_protocol::units;
use rankline_view::link::{Link, Place};
use rankline_view::{Action, Alignment, Phase};

#[component]
pub fn Stack() -> impl IntoView {
    let compared = use_app().compared;
    let ids = Memo::new(move |_| compared.runs.read().iter().map(|run| run.id).collect::<Vec<_>>());
    view! {
        <div class="stack">
            <For each=move || ids.get() key=|&id| id children=|id| view! { <StackedRun id /> } />
        </div>
    }
}

#[component]
fn StackedRun(id: u32) -> impl IntoView {
    let app = use_app();
    let compared = app.compared;
    let trace = Memo::new(move |_| compared.run(id).map(|run| run.trace));
    let content = move || {
        let trace = trace.get()?;
        provide_context(trace);
        Some(match trace.phase.get() {
            Phase::Open => untrack(|| open_run(compared, id, trace)),
            Phase::Failed(trouble) => unopened(id, view! { <p role="alert" class="failed">{trouble.message}</p> }),
            Phase::Empty => unopened(id, untrack(|| compared.run(id)?.link).map(|link| awaited(app, id, &link))),
            Phase::Surveying | Phase::Choosing | Phase::Reading => unopened(id, reading(trace)),
        })
    };
    let point = move || compared.pointed.set(Some(id));
    view! {
        <div class="stacked-run" data-testid="compared-run" on:pointerenter=move |_| point() on:focusin=move |_| point()>
            {content}
        </div>
    }
}

fn open_run(compared: Compared, id: u32, trace: OpenTrace) -> AnyView {
    keep_outline_current(trace);
    keep_anchored(compared, id);
    move_together(compared, id, trace);
    share_colours(compared, id, trace);
    keep_one_focus(compared, trace);
    let has_keys = Memo::new(move |_| compared.active().is_some_and(|run| run.id == id));
    provide_context(Stacked { heading: ViewFn::from(move || view! { <RunHeading id /> }), has_keys: has_keys.into() });
    let is_marked = Memo::new(move |_| {
        compared.view.read().alignment != Alignment::Start && compared.run(id).is_some_and(|run| run.anchor.is_some())
    });
    let anchor_line = move || {
        let visible = trace.visible.get();
        let anchor = trace.view.read().frame?.anchor;
        let across = (anchor - visible.start) as f64 / visible.length().max(1) as f64;
        (is_marked.get() && visible.contains(anchor)).then(|| across.to_string())
    };
    view! {
        <Timeline />
        <div class="anchor" hidden=move || anchor_line().is_none() style=("--at", anchor_line) />
    }
    .into_any()
}

fn share_colours(compared: Compared, id: u32, trace: OpenTrace) {
    let colours = Memo::new(move |_| Some(compared.run(id)?.figures()?.spelled_colours(&compared.colours.read())));
    Effect::new(move || {
        if let Some(colours) = colours.get() {
            trace.act(Action::ShareColours(colours));
        }
    });
}

/// There is room for the details of one thing, so choosing it lets go of what is chosen in the other runs.
fn keep_one_focus(compared: Compared, trace: OpenTrace) {
    let focus = trace.watch(|view| view.focus.clone());
    on_change(focus, move || {
        if focus.read_untracked().is_some() {
            for other in compared.runs.get_untracked().into_iter().filter(|run| run.trace != trace) {
                other.trace.act(Action::Choose(None));
            }
        }
    });
}

fn unopened(id: u32, state: impl IntoView + 'static) -> AnyView {
    view! {
        <div class="timeline-toolbar"><RunHeading id /></div>
        <div class="unopened">{state}</div>
    }
    .into_any()
}

fn reading(trace: OpenTrace) -> impl IntoView {
    let progress = trace.watch_state(|state| state.progress.clone());
    view! { <progress aria-label="Loading" value=move || fraction_done(&progress.read()) /> }
}

/// What the user must do before a link's run can be opened.
fn awaited(app: App, id: u32, link: &Link) -> AnyView {
    let Place::Hosted(urls) = &link.place else {
        let words = "The link holds the view of this run, but not its trace. Drop its files here, or use Add.";
        return view! { <p>{words}</p> }.into_any();
    };
    let origins = Hosted::new(urls.clone()).map(|hosted| hosted.origins).unwrap_or_default();
    let named = origins.iter().cloned().collect::<Vec<_>>().join(", ");
    let agree = move |_| {
        app.agreed_origins.write_value().extend(origins.clone());
        let others = app.compared.runs.get_untracked().into_iter();
        let others = others.filter(|run| run.id != id && matches!(run.analysis, Analysis::Awaited));
        for id in others.filter(|run| run.trace.phase.get_untracked() == Phase::Empty).map(|run| run.id).chain([id]) {
            open_awaited(app, id);
        }
    };
    view! {
        <p>"This run is on another site, which will see your network address: " <strong>{named}</strong></p>
        <button class="primary" on:click=agree>"Fetch and open"</button>
    }
    .into_any()
}

/// A run's letter and name, what is amiss with it, and its buttons.
#[component]
fn RunHeading(id: u32) -> impl IntoView {
    let app = use_app();
    let compared = app.compared;
    let place = Memo::new(move |_| compared.result.get().and_then(|_| compared.place_of(id)));
    let name = Memo::new(move |_| compared.run(id).map(|run| name_of(&run)).unwrap_or_default());
    let label = move || match (compared.result.get(), place.get()) {
        (Some(result), Some(place)) => result.label(place).into(),
        _ => name.get(),
    };
    let facts = Memo::new(move |_| Some(compared.run(id)?.figures()?.facts()));
    let caution = Memo::new(move |_| caution_of(compared, &compared.run(id)?));
    let is_open = move || compared.run(id).is_some_and(|run| run.trace.phase.get() == Phase::Open);
    view! {
        <span class="run-heading">
            {move || place.get().map(|place| view! { <span class="letter">{letter(place)}</span> })}
            <strong class="clipped" title=name>{label}</strong>
            <span class="faint">{facts}</span>
            <span class="baseline" hidden=move || place.get() != Some(0)>"baseline"</span>
            <button
                class="link"
                hidden=move || place.get().is_none_or(|place| place == 0)
                on:click=move |_| compared.make_baseline(id)
            >
                "Make baseline"
            </button>
            <button
                class="link"
                title="End the comparison, and show this run with all its panels"
                hidden=move || !is_open()
                on:click=move |_| show_alone(app, id)
            >
                "Open alone"
            </button>
            <button class="link" on:click=move |_| remove(app, id)>"Remove"</button>
            <span class="caution clipped" title=caution>{caution}</span>
        </span>
    }
}

fn name_of(run: &ComparedRun) -> String {
    let name = run.trace.name.get();
    match run.link.as_ref().filter(|_| name.is_empty()).map(|link| &link.place) {
        Some(Place::Local(files)) => files.in_words(),
        Some(Place::Hosted(urls)) => urls.join(", "),
        _ => name,
    }
}

fn caution_of(compared: Compared, run: &ComparedRun) -> Option<String> {
    let warnings = &run.trace.outline.get().about.warnings;
    match &run.analysis {
        Analysis::Failed(reason) if run.trace.phase.get() == Phase::Open => Some(format!("Not compared: {reason}")),
        Analysis::Done(_) if run.anchor.is_none() => {
            Some(format!("It has no {}, so its start is aligned.", moment_in_words(&compared.view.read().alignment)))
        }
        _ => Some(format!("{}: {}", units::counted(warnings.len() as u64, "warning"), warnings.first()?)),
    }
}
