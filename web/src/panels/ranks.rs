use super::durations::ChosenProcedure;
use crate::answer::{Working, use_answer};
use crate::app::use_app;
use crate::chart::{Bars, Chart, shared};
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::{RanksQuestion, Subject};

#[component]
pub fn Ranks() -> impl IntoView {
    let app = use_app();
    let has_chosen = app.watch(|view| view.panels.procedure.is_some());
    let imbalance = Signal::derive(move || Subject::Imbalance(app.scope.get()));
    view! {
        <div class="panes" data-testid="ranks">
            <DataTable name="imbalance" subject=imbalance empty="No calls in this range.">
                <h2>"Imbalance of exclusive time"</h2>
            </DataTable>
            {move || (!has_chosen.get()).then(TimeByRank)}
            <ChosenProcedure />
        </div>
    }
}

#[component]
fn TimeByRank() -> impl IntoView {
    let app = use_app();
    let answer = use_answer(move || Some(RanksQuestion(app.scope.get())));
    view! {
        <div class="pane">
            <div class="toolbar">
                <h2 class="grow clipped">{move || answer.get().map(|bars| bars.title("Exclusive time")).unwrap_or("Ranks".into())}</h2>
                <Working progress=answer.progress />
                <CsvButton name="ranks" subject=Signal::derive(move || Subject::RankTimes(app.scope.get(), None)) />
            </div>
            <Chart label="Exclusive time by rank" figure=Box::new(move || Some(shared(Bars::by_rank(&*answer.get()?)))) />
        </div>
    }
}
