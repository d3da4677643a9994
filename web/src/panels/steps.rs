//! The duration of each step, divided into work and waiting. A click selects a step.

use crate::answer::{Answer, Working, use_answer};
use crate::chart::{Axis, BarName, Bars, Chart, Gesture, Patch, Quantity, shared};
use crate::controls::drop_down;
use crate::open_trace::use_trace;
use crate::steps::steps_question;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::questions::steps::{Step, StepsReport};
use rankline_protocol::questions::{Layer, Subject};
use rankline_protocol::table::Target;
use rankline_protocol::units;
use rankline_trace::Rgb;
use rankline_view::{Action, TableId};

/// With more steps than this, each bar shows the slowest of several.
const MOST_BARS: usize = 400;
const WORK: Rgb = Rgb::hex(0x7fb2d9);
const WORK_OF_OUTLIER: Rgb = Rgb::hex(0x2f5fa8);
const WAITING: Rgb = Rgb::hex(0xe8833a);

#[component]
pub fn Steps() -> impl IntoView {
    let trace = use_trace();
    let question = trace.watch(steps_question);
    let answer = use_answer(move || Some(question.get()));
    let subject = Signal::derive(move || Subject::Given(answer.get().unwrap_or_default().table()));
    let empty = Signal::derive(move || match answer.get() {
        Some(_) => "No call repeats evenly through the run. Choose a marker to begin the steps.".into(),
        None if answer.has_failed() => "The steps could not be found.".into(),
        None => "Looking for steps…".to_owned(),
    });
    let marker = trace.watch(|view| view.panels.step_marker.clone());
    let markers = Signal::derive(move || {
        let offered = answer.get().map(|report| report.markers.clone()).unwrap_or_default();
        let unlisted = marker.get().filter(|name| !offered.contains(name));
        let named = unlisted.into_iter().chain(offered).map(|name| (Some(name.clone()), units::shortened(&name)));
        [(None, "Automatic".to_owned())].into_iter().chain(named).collect()
    });
    view! {
        <div class="panes steps" data-testid="steps">
            <StepChart answer />
            <DataTable id=TableId::STEPS subject empty>{drop_down("Marker", markers, marker, Action::MarkSteps)}</DataTable>
        </div>
    }
}

#[component]
fn StepChart(answer: Answer<StepsReport>) -> impl IntoView {
    let trace = use_trace();
    let shown = Memo::new(move |_| answer.get().map(|report| shown_steps(&report)).unwrap_or_default());
    let figure = move || shown.with(|shown| (!shown.is_empty()).then(|| shared(bars(shown))));
    let on_gesture = Callback::new(move |gesture| {
        if let Gesture::Click { cell, .. } = gesture
            && let Some(bar) = shown.read_untracked().get(cell.column)
        {
            trace.act(Action::Follow(Target::Step(bar.step.range)));
        }
    });
    let selection = trace.watch(|view| view.selection);
    let selected_bars = move || {
        let selection = selection.get()?;
        let shown = shown.read();
        let first = shown.partition_point(|bar| bar.step.range.end <= selection.start);
        let end = shown.partition_point(|bar| bar.step.range.start < selection.end);
        (first < end).then(|| Patch::band(first as f64 / shown.len() as f64, end as f64 / shown.len() as f64).css())
    };
    let key = |colour: Rgb, label: &'static str| view! { {crate::controls::swatch(colour)} <span>{label}</span> };
    view! {
        <div class="pane">
            <p class="sentence" data-testid="steps-sentence">{move || answer.get().map(|report| report.sentence())}</p>
            <div class="caption">
                {key(WORK, "Work")} {key(WORK_OF_OUTLIER, "Work in a step that stands out")} {key(WAITING, "Waiting")}
                <Working progress=answer.progress />
            </div>
            <Chart label="Duration of each step" figure=Box::new(figure) failure=answer.failure on_gesture=Some(on_gesture)>
                <div class="marked" hidden=move || selected_bars().is_none() prop:style=selected_bars />
            </Chart>
        </div>
    }
}

#[derive(Clone, PartialEq)]
struct StepBar {
    number: u32,
    step: Step,
    /// How many steps it is the slowest of.
    among: usize,
}

fn shown_steps(report: &StepsReport) -> Vec<StepBar> {
    let numbered: Vec<(u32, &Step)> = report.numbered().collect();
    let slowest = |steps: &[(u32, &Step)]| {
        let &(number, &step) = steps.iter().max_by_key(|(_, step)| step.range.length())?;
        Some(StepBar { number, step, among: steps.len() })
    };
    numbered.chunks(numbered.len().div_ceil(MOST_BARS).max(1)).filter_map(slowest).collect()
}

fn bars(shown: &[StepBar]) -> Bars {
    let layer = |label: &str, colour, time: fn(&Step) -> i64| Layer {
        label: label.into(),
        colour,
        values: shown.iter().map(|bar| time(&bar.step) as f64).collect(),
    };
    let name = |bar: &StepBar| {
        let among = if bar.among > 1 { format!(", the slowest of {} here", bar.among) } else { String::new() };
        BarName { label: bar.number.to_string(), title: format!("Step {}{among}", bar.number) }
    };
    let layers = vec![
        layer("Work", WORK, |step| if step.is_outlier { 0 } else { step.work() }),
        layer("Work", WORK_OF_OUTLIER, |step| if step.is_outlier { step.work() } else { 0 }),
        layer("Waiting", WAITING, |step| step.waiting),
    ];
    Bars {
        extremes: Vec::new(),
        layers,
        axis: Axis::Named(shown.iter().map(name).collect()),
        quantity: Quantity::Time,
        as_lines: false,
    }
}
