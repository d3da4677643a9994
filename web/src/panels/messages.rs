//! The matrix of senders and receivers, the sizes, and the figures behind them.

use crate::answer::{Answer, Working, use_answer};
use crate::chart::{Bars, Chart, Gesture, Heatmap, shared};
use crate::controls::choice;
use crate::open_trace::use_trace;
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::{Matrix, MatrixQuestion, Subject};
use rankline_protocol::table::{Target, Unit};
use rankline_protocol::{Measure, units};
use rankline_trace::Rgb;
use rankline_view::{Action, TableId};

const MEASURES: &[(Measure, &str)] =
    &[(Measure::Count, "Count"), (Measure::Bytes, "Bytes"), (Measure::Flight, "Time in flight")];
const LISTS: &[(bool, &str)] = &[(false, "Pairs"), (true, "Unmatched")];
const COLOUR_OF_SIZES: Rgb = Rgb::hex(0x6d8fc0);

#[component]
pub fn Messages() -> impl IntoView {
    let trace = use_trace();
    let answer = use_answer(move || Some(MatrixQuestion(trace.scope.get())));
    view! {
        <div class="pane" data-testid="messages">
            <div class="panes messages">
                <MessageMatrix answer />
                <Sizes answer />
                <MessageTable />
            </div>
            <div class="caption totals">
                <span class="grow clipped">{move || answer.get().map(|matrix| totals(&matrix))}</span>
                <Working progress=answer.progress />
            </div>
        </div>
    }
}

fn totals(matrix: &Matrix) -> String {
    let if_any = |count: u64, words: &str| (count > 0).then(|| format!("{} {words}", units::count(count)));
    let parts = [
        Some(units::counted(matrix.total.count, "message")),
        matrix.total.bytes.map(units::bytes),
        if_any(matrix.total.sizeless, "of unknown size"),
        if_any(matrix.backward, "received before being sent (clock skew)"),
        Some(units::counted(matrix.unmatched_sends, "unmatched send")),
        Some(units::counted(matrix.unmatched_receives, "unmatched receive")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[component]
fn MessageTable() -> impl IntoView {
    let trace = use_trace();
    let lists_unmatched = trace.watch(|view| view.panels.lists_unmatched);
    let id = Signal::derive(move || if lists_unmatched.get() { TableId::UNMATCHED } else { TableId::PAIRS });
    let subject = Signal::derive(move || {
        let scope = trace.scope.get();
        if lists_unmatched.get() { Subject::Unmatched(scope) } else { Subject::Pairs(scope) }
    });
    let empty = Signal::derive(move || {
        if lists_unmatched.get() {
            "Every send and receive in this range has its partner.".to_owned()
        } else {
            "No messages in this range.".to_owned()
        }
    });
    view! {
        <DataTable id subject empty>
            {choice("List", LISTS, |view| view.panels.lists_unmatched, Action::ListUnmatched)}
        </DataTable>
    }
}

#[component]
fn MessageMatrix(answer: Answer<Matrix>) -> impl IntoView {
    let trace = use_trace();
    let measure = trace.watch(|view| view.panels.matrix);
    let arrows_between = trace.watch(|view| view.timeline.arrows_between);
    let heatmap = move || Some(Heatmap { matrix: answer.get()?, measure: measure.get() });
    let on_click = Callback::new(move |gesture| {
        if let Gesture::Click { cell, .. } = gesture
            && let Some(matrix) = untrack(|| answer.get())
            && let Some(senders) = matrix.bins.get(cell.row)
            && let Some(receivers) = matrix.bins.get(cell.column)
        {
            trace.act(Action::Follow(Target::Arrows(senders.processes, receivers.processes)));
        }
    });
    let chosen_cell = move || {
        let ((first_sender, _), (first_receiver, _)) = arrows_between.get()?;
        Some(heatmap()?.patch_of(first_sender, first_receiver)?.css())
    };
    view! {
        <div class="pane matrix">
            <div class="toolbar">
                {choice("Shade by", MEASURES, |view| view.panels.matrix, Action::ShadeMatrix)}
                <span class="shades" title="The scale, from 0" />
                <span class="faint clipped">{move || heatmap().map(|heatmap| end_of_scale(&heatmap))}</span>
            </div>
            <Chart
                label="Messages by sender and receiver"
                figure=Box::new(move || heatmap().map(shared))
                failure=answer.failure
                on_gesture=Some(on_click)
            >
                <div class="chosen-cell" hidden=move || chosen_cell().is_none() prop:style=chosen_cell />
            </Chart>
            <span class="axis-title">"receiver"</span>
        </div>
    }
}

fn end_of_scale(heatmap: &Heatmap) -> String {
    let peak = match heatmap.peak() {
        None if heatmap.matrix.total.count > 0 => return "sizes unknown".into(),
        peak => peak.unwrap_or(0.0),
    };
    heatmap.spell(peak)
}

#[component]
fn Sizes(answer: Answer<Matrix>) -> impl IntoView {
    let sizes = move || answer.get().map(|matrix| matrix.sizes.clone()).filter(|sizes| !sizes.counts.is_empty());
    let title = move || if answer.get().is_some() && sizes().is_none() { "No known sizes" } else { "Messages by size" };
    let rows = Signal::derive(move || Subject::Given(sizes().unwrap_or_default().table(Unit::Bytes, "Messages")));
    let figure = move || Some(shared(Bars::histogram(&sizes()?, "messages", COLOUR_OF_SIZES, units::bytes)));
    view! {
        <div class="pane">
            <div class="toolbar">
                <h2 class="grow clipped">{title}</h2>
                <CsvButton id=TableId::SIZES subject=rows />
            </div>
            <Chart label="Messages by size" figure=Box::new(figure) failure=answer.failure />
        </div>
    }
}
