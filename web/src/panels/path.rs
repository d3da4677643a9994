//! The critical path by procedure, call path and rank, and what a faster procedure would gain.

use crate::answer::{Answer, Failed, Working, use_answer, use_asker};
use crate::controls::{checkbox, choice, drop_down};
use crate::open_trace::use_trace;
use crate::steps::follow_path;
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_protocol::questions::path::{Change, PathQuestion, PathReport, ReplayQuestion, WhatIf};
use rankline_protocol::{PathList, units};
use rankline_view::{Action, Direction, TableId};

const LISTS: &[(PathList, &str)] =
    &[(PathList::Procedures, "Procedures"), (PathList::CallPaths, "Call paths"), (PathList::Ranks, "Ranks")];
/// The slider's stops, as percentages of the present speed.
const SPEEDS: [u32; 12] = [50, 80, 100, 110, 125, 150, 200, 300, 400, 1000, 2000, 10_000];
const TWICE_AS_FAST: u32 = 200;
const PROCEDURES_OFFERED: usize = 200;

#[component]
pub fn CriticalPath() -> impl IntoView {
    let trace = use_trace();
    let answer = use_answer(move || Some(PathQuestion(trace.scope.read().range)));
    let list = trace.watch(|view| view.panels.path);
    let id = Signal::derive(move || match list.get() {
        PathList::Procedures => TableId::PATH_PROCEDURES,
        PathList::CallPaths => TableId::PATH_CALL_PATHS,
        PathList::Ranks => TableId::PATH_RANKS,
    });
    let subject = Signal::derive(move || Subject::Given(answer.get().unwrap_or_default().table(list.get())));
    let empty = Signal::derive(move || match answer.get() {
        Some(_) => "This trace has no calls, and so no critical path.".into(),
        None if answer.has_failed() => "The critical path could not be found.".into(),
        None => "Looking for the critical path…".to_owned(),
    });
    view! {
        <div class="panes waits" data-testid="path">
            <div class="pane">
                <PathControls answer />
                <div class="overview">
                    <Failed failure=answer.failure />
                    <WhatIfFaster answer />
                </div>
            </div>
            <DataTable id subject empty>{choice("List", LISTS, |view| view.panels.path, Action::ListPath)}</DataTable>
        </div>
    }
}

#[component]
fn PathControls(answer: Answer<PathReport>) -> impl IntoView {
    let trace = use_trace();
    let asker = use_asker();
    let shows_path = trace.watch(|view| view.timeline.shows_path);
    let button = move |symbol: &'static str, label: &'static str, direction| {
        view! { <button aria-label=label title=label on:click=move |_| follow_path(trace, asker, direction)>{symbol}</button> }
    };
    view! {
        <div class="toolbar">
            {checkbox("Draw over the timeline", shows_path.into(), Action::ShowPath)}
            <span class="grow" />
            <Failed failure=asker.failure />
            <Working progress=answer.progress />
            {button("←", "Back along the path (J)", Direction::Back)}
            {button("→", "On along the path (K)", Direction::Forward)}
        </div>
    }
}

/// Replays the run with the chosen procedure at another speed. Until one is chosen, it is the first on the path.
#[component]
fn WhatIfFaster(answer: Answer<PathReport>) -> impl IntoView {
    let trace = use_trace();
    let chosen = trace.watch(|view| view.panels.procedure.clone());
    let percent = trace.watch(|view| view.panels.speed.unwrap_or(TWICE_AS_FAST));
    let on_path = Memo::new(move |_| {
        let report = answer.get().unwrap_or_default();
        report.procedures.iter().filter_map(|share| share.name.clone()).take(PROCEDURES_OFFERED).collect::<Vec<_>>()
    });
    let procedure = Memo::new(move |_| chosen.get().or_else(|| on_path.read().first().cloned()));
    let options = Signal::derive(move || {
        let unlisted = procedure.get().filter(|name| !on_path.read().contains(name));
        unlisted.into_iter().chain(on_path.get()).map(|name| (Some(name.clone()), units::shortened(&name))).collect()
    });
    let replay = use_answer(move || {
        let change = Change::Faster { procedure: procedure.get()?, percent: percent.get() };
        Some(ReplayQuestion { range: trace.scope.read().range, change })
    });
    let outcome = Memo::new(move |earlier: Option<&Option<WhatIf>>| match replay.current() {
        Some(saved) => Some(WhatIf {
            procedure: procedure.get()?,
            percent: percent.get(),
            is_in_range: trace.scope.read().range.length() < trace.outline.read().span,
            span: trace.outline.read().span,
            gain: *saved,
        }),
        None => earlier.cloned().flatten().filter(|_| !replay.has_failed()),
    });
    let stop = move || SPEEDS.iter().position(|&speed| speed >= percent.get()).unwrap_or(SPEEDS.len() - 1);
    let on_slide = move |event| {
        if let Some(&speed) = event_target_value(&event).parse().ok().and_then(|stop: usize| SPEEDS.get(stop)) {
            trace.act(Action::SetSpeed(speed));
        }
    };
    let speed = move || format!("{}×", f64::from(percent.get()) / 100.0);
    let rows = Signal::derive(move || Subject::Given(outcome.get().map(|outcome| outcome.table()).unwrap_or_default()));
    let controls = move || {
        view! {
            <div class="what-if">{drop_down("What if", options, procedure, Action::ChooseProcedure)}</div>
            <label class="what-if">
                "Speed"
                <input type="range" min="0" max=SPEEDS.len() - 1 prop:value=stop aria-valuetext=speed on:input=on_slide />
                <span class="speed">{speed}</span>
            </label>
            <p data-testid="what-if" aria-live="polite">
                {move || outcome.get().map(|outcome| outcome.sentence())} " "
                <CsvButton id=TableId::WHAT_IF subject=rows />
            </p>
            <Working progress=replay.progress />
            <Failed failure=replay.failure />
            <p class="faint">
                "A replay keeps the order of all work, messages and locks, and the time that each transfer takes. "
                "Only the waiting is worked out anew."
            </p>
        }
    };
    let has_procedure = Memo::new(move |_| procedure.read().is_some() && !answer.has_failed());
    move || has_procedure.get().then(controls)
}
