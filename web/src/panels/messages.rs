//! The matrix of senders and receivers, the sizes, and the figures behind them.

use crate::answer::{Answer, Working, use_answer};
use crate::app::use_app;
use crate::chart::{Bars, Chart, Gesture, Heatmap, place, shared};
use crate::controls::choice;
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::{Matrix, MatrixQuestion, Subject};
use rankline_protocol::table::{Target, Unit};
use rankline_protocol::{Measure, Scope, units};
use rankline_trace::{Nanos, Rgb};

const MEASURES: &[(Measure, &str)] =
    &[(Measure::Count, "Count"), (Measure::Bytes, "Bytes"), (Measure::Flight, "Time in flight")];
const SIZES: Rgb = Rgb::hex(0x6d8fc0);

#[component]
pub fn Messages() -> impl IntoView {
    let app = use_app();
    let answer = use_answer(move || Some(MatrixQuestion(app.scope.get())));
    let lists_unmatched = app.watch(|view| view.panels.lists_unmatched);
    let kind = move || -> (_, fn(Scope) -> Subject, _) {
        match lists_unmatched.get() {
            true => ("unmatched", Subject::Unmatched, "Every send and receive in this range has its partner."),
            false => ("pairs", Subject::Pairs, "No messages in this range."),
        }
    };
    let (name, subject) = (Signal::derive(move || kind().0), Signal::derive(move || kind().1(app.scope.get())));
    let lists = &[(false, "Pairs"), (true, "Unmatched")];
    view! {
        <div class="pane" data-testid="messages">
            <div class="panes messages">
                <MessageMatrix answer />
                <Sizes answer />
                <DataTable name subject empty=Signal::derive(move || kind().2.to_string())>
                    {choice("List", lists, |view| view.panels.lists_unmatched, |view, is| view.panels.lists_unmatched = is)}
                </DataTable>
            </div>
            <div class="caption totals">
                <span class="grow clipped">{move || answer.get().map(|matrix| totals(&matrix))}</span>
                <Working progress=answer.progress />
            </div>
        </div>
    }
}

fn totals(Matrix { total, backward, unmatched_sends, unmatched_receives, .. }: &Matrix) -> String {
    let some = |count: u64, words: &str| (count > 0).then(|| format!("{} {words}", units::count(count)));
    let parts = [
        Some(units::counted(total.count, "message")),
        total.bytes.map(units::bytes),
        some(total.sizeless, "of unknown size"),
        some(*backward, "received before being sent (clock skew)"),
        Some(units::counted(*unmatched_sends, "unmatched send")),
        Some(units::counted(*unmatched_receives, "unmatched receive")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

#[component]
fn MessageMatrix(answer: Answer<Matrix>) -> impl IntoView {
    let app = use_app();
    let (measure, between) = (app.watch(|view| view.panels.matrix), app.watch(|view| view.timeline.arrows_between));
    let heatmap = move || Some(Heatmap { matrix: answer.get()?, measure: measure.get() });
    let on_click = Callback::new(move |gesture| {
        if let (Gesture::Click { cell: (to, from), .. }, Some(matrix)) = (gesture, untrack(|| answer.get()))
            && let (Some(from), Some(to)) = (matrix.bins.get(from), matrix.bins.get(to))
        {
            app.act(|view, span| view.follow(Target::Arrows(from.processes, to.processes), span));
        }
    });
    let chosen = move || {
        let (matrix, (from, to)) = (answer.get()?, between.get()?);
        let find = |(first, _)| matrix.bins.iter().position(|bin| (bin.processes.0..=bin.processes.1).contains(&first));
        let (from, to, count) = (find(from)?, find(to)? as f64, matrix.bins.len());
        Some(place((to / count as f64, (to + 1.0) / count as f64), from, from + 1, count))
    };
    let peak = move || {
        heatmap().map(|heatmap| match (heatmap.peak(), heatmap.measure) {
            (None, _) if heatmap.matrix.total.count > 0 => "sizes unknown".into(),
            (peak, Measure::Count) => units::count(peak.unwrap_or(0.0) as u64),
            (peak, Measure::Bytes) => units::bytes(peak.unwrap_or(0.0) as u64),
            (peak, Measure::Flight) => units::duration(peak.unwrap_or(0.0) as Nanos),
        })
    };
    view! {
        <div class="pane matrix">
            <div class="toolbar">
                {choice("Shade by", MEASURES, |view| view.panels.matrix, |view, measure| view.panels.matrix = measure)}
                <span class="shades" title="The scale, from 0" />
                <span class="faint clipped">{peak}</span>
            </div>
            <Chart label="Messages by sender and receiver" figure=Box::new(move || heatmap().map(shared)) on_gesture=Some(on_click)>
                <div class="chosen-cell" hidden=move || chosen().is_none() prop:style=chosen />
            </Chart>
            <span class="axis-title">"receiver"</span>
        </div>
    }
}

#[component]
fn Sizes(answer: Answer<Matrix>) -> impl IntoView {
    let sizes = move || answer.get().map(|matrix| matrix.sizes.clone()).filter(|sizes| !sizes.counts.is_empty());
    let rows = Signal::derive(move || Subject::Given(sizes().unwrap_or_default().table(Unit::Bytes, "Messages")));
    let figure = move || Some(shared(Bars::histogram(&sizes()?, "messages", SIZES, units::bytes)));
    view! {
        <div class="pane">
            <div class="toolbar">
                <h2 class="grow clipped">{move || if sizes().is_some() { "Messages by size" } else { "No known sizes" }}</h2>
                <CsvButton name="sizes" subject=rows />
            </div>
            <Chart label="Messages by size" figure=Box::new(figure) />
        </div>
    }
}
