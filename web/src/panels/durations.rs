//! One procedure up close, beside the table in which it was chosen.

use crate::answer::{Working, use_answer};
use crate::app::use_app;
use crate::chart::{Bars, Chart, parse_colour, shared};
use crate::table::CsvButton;
use leptos::prelude::*;
use rankline_protocol::questions::{DurationsQuestion, Subject};
use rankline_protocol::table::Unit;
use rankline_protocol::{TimelineSettings, units};
use rankline_trace::Nanos;
use rankline_view::{View, toggle};
use std::collections::BTreeSet;

#[component]
pub fn ChosenProcedure() -> impl IntoView {
    let chosen = use_app().watch(|view| view.panels.procedure.clone());
    move || chosen.get().map(pane)
}

#[inline(never)] // so that it can be left out of the first download
fn pane(procedure: String) -> AnyView {
    let (app, name) = (use_app(), StoredValue::new(procedure.clone()));
    let answer =
        use_answer(move || Some(DurationsQuestion { scope: app.scope.get(), procedure: name.try_get_value()? }));
    let durations = move || (*answer.get()?).clone();
    let act = move |action: &dyn Fn(&mut View, String)| app.act(|view, _| action(view, name.get_value()));

    let switch = move |label: &'static str, names: fn(&mut TimelineSettings) -> &mut BTreeSet<String>| {
        let procedure = name.get_value();
        let is_on = app.watch(move |view| names(&mut view.timeline.clone()).contains(&procedure));
        let on_click = move |_| act(&|view, name| toggle(names(&mut view.timeline), &name));
        view! { <button aria-pressed=move || is_on.get().to_string() on:click=on_click>{label}</button> }
    };
    let recolour = move |event| {
        let colour = parse_colour(&event_target_value(&event));
        act(&|view, name| view.presentation.colouring.chosen.extend(colour.map(|colour| (name, colour))));
    };
    let has_own_colour =
        move || name.try_read_value().is_some_and(|name| app.presentation.read().colouring.chosen.contains_key(&*name));
    let source = move || durations().map(|durations| durations.source);
    let longest = move || durations()?.longest;
    let reveal_longest =
        move |_| untrack(longest).into_iter().for_each(|call| app.act(|view, span| view.reveal(call, span)));

    let histogram = move || {
        let spell = |time| units::duration(time as Nanos);
        let durations = durations().filter(|durations| durations.longest.is_some())?;
        Some(shared(Bars::histogram(&durations.histogram, "calls", durations.colour, spell)))
    };
    let histogram_title = move || match durations() {
        Some(durations) if durations.is_logarithmic => "Calls by duration (log)",
        Some(durations) if durations.longest.is_some() => "Calls by duration",
        _ => "No calls in this range",
    };
    let histogram_rows = Signal::derive(move || {
        Subject::Given(
            durations().map(|durations| durations.histogram).unwrap_or_default().table(Unit::Duration, "Calls"),
        )
    });
    let rank_rows = Signal::derive(move || Subject::RankTimes(app.scope.get(), name.try_get_value()));
    view! {
        <section class="pane chosen" aria-label="Chosen procedure">
            <div class="toolbar">
                <input
                    type="color"
                    aria-label="Colour"
                    title="Choose its colour"
                    prop:value=move || durations().map(|durations| durations.colour).unwrap_or_default().to_string()
                    on:change=recolour
                />
                <h2 class="clipped" title=procedure.clone()>{procedure.clone()}</h2>
                <span class="faint grow clipped" title=source>{source}</span>
                <Working progress=answer.progress />
                <button hidden=move || !has_own_colour()
                    on:click=move |_| act(&|view, name| { view.presentation.colouring.chosen.remove(&name); })>
                    "Reset colour"
                </button>
                {switch("Hide", |timeline| &mut timeline.hidden_procedures)}
                {switch("Highlight", |timeline| &mut timeline.highlighted_procedures)}
                <button disabled=move || longest().is_none() on:click=reveal_longest>"Longest call"</button>
                <button aria-label="Close" title="Close" on:click=move |_| act(&|view, _| view.panels.procedure = None)>"×"</button>
            </div>
            <div class="panes">
                <div class="pane">
                    <div class="caption">
                        <span class="grow clipped">{histogram_title}</span>
                        <CsvButton name="durations" subject=histogram_rows />
                    </div>
                    <Chart label="Calls by duration" figure=Box::new(histogram) />
                </div>
                <div class="pane">
                    <div class="caption">
                        <span class="grow clipped">{move || durations().map(|durations| durations.by_rank.title("Time"))}</span>
                        <CsvButton name="time-by-rank" subject=rank_rows />
                    </div>
                    <Chart label="Time by rank" figure=Box::new(move || Some(shared(Bars::by_rank(&durations()?.by_rank)))) />
                </div>
            </div>
        </section>
    }
    .into_any()
}
