//! One procedure up close, beside the table in which it was chosen.

use crate::answer::{Answer, Working, use_answer};
use crate::chart::{Bars, Chart, parse_colour, shared};
use crate::open_trace::use_trace;
use crate::table::CsvButton;
use leptos::prelude::*;
use rankline_protocol::questions::{Durations, DurationsQuestion, Subject};
use rankline_protocol::table::Unit;
use rankline_protocol::{names, units};
use rankline_trace::Nanos;
use rankline_view::{Action, TableId, View};

const LETTERS_IN_HEADING: usize = 28;

/// The chosen procedure, with what the engine says of it.
#[derive(Clone, Copy)]
struct Chosen {
    name: Memo<String>,
    answer: Answer<Option<Durations>>,
}

impl Chosen {
    fn durations(self) -> Option<Durations> {
        (*self.answer.get()?).clone()
    }
}

#[component]
pub fn ChosenProcedure() -> impl IntoView {
    let has_chosen = use_trace().watch(|view| view.panels.procedure.is_some());
    move || has_chosen.get().then(Pane)
}

#[component]
fn Pane() -> impl IntoView {
    let trace = use_trace();
    let name = trace.watch(|view| view.panels.procedure.clone().unwrap_or_default());
    let answer = use_answer(move || Some(DurationsQuestion { scope: trace.scope.get(), procedure: name.get() }));
    let chosen = Chosen { name, answer };
    view! {
        <section class="pane chosen" aria-label="Chosen procedure">
            <Toolbar chosen />
            <div class="panes">
                <CallsByDuration chosen />
                <TimeByRank chosen />
            </div>
        </section>
    }
    .into_any()
}

#[component]
fn Toolbar(chosen: Chosen) -> impl IntoView {
    let trace = use_trace();
    let name = chosen.name;
    let colour = move || chosen.durations().map(|durations| durations.colour).unwrap_or_default().to_string();
    let recolour = move |colour| trace.act(Action::Recolour { procedure: name.get_untracked(), colour });
    let has_own_colour = trace.watch(move |view| view.colouring.chosen.contains_key(&name.get()));
    let source = move || chosen.durations().map(|durations| durations.source);
    let longest = move || chosen.durations()?.longest;
    let reveal_longest = move |_| {
        if let Some(call) = untrack(longest) {
            trace.act(Action::RevealWithinScope(call));
        }
    };
    let switch = move |label: &'static str, is_on: fn(&View, &str) -> bool, action: fn(String) -> Action| {
        let is_on = trace.watch(move |view| is_on(view, &name.get()));
        let on_click = move |_| trace.act(action(name.get_untracked()));
        view! { <button aria-pressed=move || is_on.get().to_string() on:click=on_click>{label}</button> }
    };
    let is_hidden = |view: &View, name: &str| view.timeline.hidden_procedures.contains(name);
    let is_highlighted = |view: &View, name: &str| view.timeline.highlighted_procedures.contains(name);
    view! {
        <div class="toolbar">
            <input
                type="color"
                aria-label="Colour"
                title="Choose its colour"
                prop:value=colour
                on:change=move |event| recolour(parse_colour(&event_target_value(&event)))
            />
            <h2 class="clipped" title=name>{move || names::within(&name.get(), LETTERS_IN_HEADING)}</h2>
            <span class="faint grow clipped" title=source>{source}</span>
            <Working progress=chosen.answer.progress />
            <button hidden=move || !has_own_colour.get() on:click=move |_| recolour(None)>"Reset colour"</button>
            {switch("Hide", is_hidden, Action::ToggleHidden)}
            {switch("Highlight", is_highlighted, Action::ToggleHighlighted)}
            <button disabled=move || longest().is_none() on:click=reveal_longest>"Longest call"</button>
            <button aria-label="Close" title="Close" on:click=move |_| trace.act(Action::CloseProcedure)>"×"</button>
        </div>
    }
}

#[component]
fn CallsByDuration(chosen: Chosen) -> impl IntoView {
    let figure = move || {
        let spell = |time| units::duration(time as Nanos);
        let durations = chosen.durations().filter(|durations| durations.longest.is_some())?;
        Some(shared(Bars::histogram(&durations.histogram, "calls", durations.colour, spell)))
    };
    let title = move || match chosen.answer.get().as_deref() {
        Some(Some(durations)) if durations.is_logarithmic => "Calls by duration (log)",
        Some(Some(Durations { longest: Some(_), .. })) | None => "Calls by duration",
        Some(_) => "No calls in this range",
    };
    let rows = Signal::derive(move || {
        let histogram = chosen.durations().map(|durations| durations.histogram).unwrap_or_default();
        Subject::Given(histogram.table(Unit::Duration, "Calls"))
    });
    view! {
        <div class="pane">
            <div class="caption">
                <span class="grow clipped">{title}</span>
                <CsvButton id=TableId::DURATIONS subject=rows />
            </div>
            <Chart label="Calls by duration" figure=Box::new(figure) failure=chosen.answer.failure />
        </div>
    }
}

#[component]
fn TimeByRank(chosen: Chosen) -> impl IntoView {
    let trace = use_trace();
    let title = move || chosen.durations().map(|durations| durations.by_rank.title("Time"));
    let top = move || Some(format!("Most: {}", chosen.durations()?.by_rank.top()?));
    let rows = Signal::derive(move || Subject::RankTimes(trace.scope.get(), Some(chosen.name.get())));
    let figure = move || Some(shared(Bars::by_rank(&chosen.durations()?.by_rank)));
    view! {
        <div class="pane">
            <div class="caption">
                <span class="grow clipped">{title}</span>
                <CsvButton id=TableId::TIME_BY_RANK subject=rows />
            </div>
            <Chart label="Time by rank" figure=Box::new(figure) failure=chosen.answer.failure />
            <div class="caption" data-testid="top-rank"><span class="clipped" title=top>{top}</span></div>
        </div>
    }
}
