//! How evenly the time in each procedure is spread over the ranks.

use super::durations::ChosenProcedure;
use crate::answer::{Working, use_answer};
use crate::chart::{Bars, Chart, shared};
use crate::open_trace::use_trace;
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::{RanksQuestion, Subject};
use rankline_view::TableId;

#[component]
pub fn Ranks() -> impl IntoView {
    let trace = use_trace();
    let has_chosen = trace.watch(|view| view.panels.procedure.is_some());
    let imbalance = Signal::derive(move || Subject::Imbalance(trace.scope.get()));
    view! {
        <div class="panes" data-testid="ranks">
            <DataTable id=TableId::IMBALANCE subject=imbalance empty="No calls in this range.">
                <h2>"Imbalance of exclusive time"</h2>
            </DataTable>
            {move || (!has_chosen.get()).then(TimeByRank)}
            <ChosenProcedure />
        </div>
    }
}

#[component]
fn TimeByRank() -> impl IntoView {
    let trace = use_trace();
    let answer = use_answer(move || Some(RanksQuestion(trace.scope.get())));
    let title = move || answer.get().map_or("Ranks".into(), |bars| bars.title("Exclusive time"));
    let top = move || {
        let bars = answer.get()?;
        let key = if bars.ranks_a_bin > 1 { ". Lines span the least to the most work in a bar" } else { "" };
        Some(format!("Most work: {}{key}", bars.top()?))
    };
    let rows = Signal::derive(move || Subject::RankTimes(trace.scope.get(), None));
    let figure = move || answer.get().map(|bars| shared(Bars::by_rank(&bars)));
    view! {
        <div class="pane">
            <div class="toolbar">
                <h2 class="grow clipped">{title}</h2>
                <Working progress=answer.progress />
                <CsvButton id=TableId::RANKS subject=rows />
            </div>
            <Chart label="Exclusive time by rank" figure=Box::new(figure) failure=answer.failure />
            <div class="caption" data-testid="top-rank"><span class="clipped">{top}</span></div>
        </div>
    }
}
