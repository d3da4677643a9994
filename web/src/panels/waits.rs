//! Waiting by kind, by call and by cause, and what one call waited for.

use crate::answer::{Answer, Failed, Working, use_answer, use_background_answer};
use crate::controls::choice;
use crate::open_trace::{OpenTrace, use_trace};
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_protocol::questions::waits::{CallWaitsQuestion, WaitInstance, WaitReport, WaitsQuestion};
use rankline_protocol::{Focus, TrackFilter, WaitList, units};
use rankline_view::{Action, TableId};

const LISTS: &[(WaitList, &str)] = &[
    (WaitList::Causes, "Causes"),
    (WaitList::Calls, "Calls"),
    (WaitList::Worst, "Worst"),
    (WaitList::Clocks, "Clocks"),
];

#[component]
pub fn Waits() -> impl IntoView {
    let trace = use_trace();
    let has_aspect = trace.watch(|view| view.aspect.is_some());
    let shows_waits = trace.watch(|view| view.timeline.shows_waits);
    let answer = use_answer(move || {
        let mut scope = trace.scope.get();
        // An aspect's tracks are not the trace's own.
        if has_aspect.get() {
            scope.tracks = TrackFilter::default();
        }
        Some(WaitsQuestion(scope))
    });
    let kinds = Signal::derive(move || Subject::Given(answer.get().unwrap_or_default().kinds_table()));
    view! {
        <div class="panes waits" data-testid="waits">
            <div class="pane">
                <div class="toolbar">
                    <label class="grow" title=move || has_aspect.get().then_some("Not drawn over this aspect")>
                        <input
                            type="checkbox"
                            prop:checked=shows_waits
                            disabled=has_aspect
                            on:change=move |event| trace.act(Action::ShowWaits(event_target_checked(&event)))
                        />
                        "Draw over the timeline"
                    </label>
                    <Working progress=answer.progress />
                    <CsvButton id=TableId::WAITS_BY_KIND subject=kinds />
                </div>
                <div class="overview" tabindex="0" role="group" aria-label="Waiting by kind">
                    <Failed failure=answer.failure />
                    {move || answer.get().map(|report| overview(&report))}
                </div>
            </div>
            <WaitTable answer />
        </div>
    }
}

#[component]
fn WaitTable(answer: Answer<WaitReport>) -> impl IntoView {
    let trace = use_trace();
    let list = trace.watch(|view| view.panels.waits);
    let id = Signal::derive(move || match list.get() {
        WaitList::Causes => TableId::WAIT_CAUSES,
        WaitList::Calls => TableId::WAITS_BY_CALL,
        WaitList::Worst => TableId::WORST_WAITS,
        WaitList::Clocks => TableId::CLOCK_OFFSETS,
    });
    let subject = Signal::derive(move || {
        Subject::Given(list.get().table(&answer.get().unwrap_or_default(), &trace.presentation.read().clocks))
    });
    let empty = Signal::derive(move || match answer.get() {
        _ if list.get() == WaitList::Clocks => "No clock is shifted: times are as the files give them.".into(),
        None if answer.has_failed() => "Waiting could not be measured.".into(),
        None => "Looking for waits…".into(),
        Some(report) if !report.has_evidence => report.diagnosis(),
        Some(_) => "No waiting was found in this range.".into(),
    });
    view! {
        <DataTable id subject empty>{choice("List", LISTS, |view| view.panels.waits, Action::ListWaits)}</DataTable>
    }
}

fn overview(report: &WaitReport) -> AnyView {
    let line = |label: &'static str, time: String, share: f64| {
        view! { <tr><th scope="row">{label}</th> <td>{time}</td> <td>{units::percent(share)}</td></tr> }
    };
    let kinds = report.time.parts().map(|(label, time)| line(label, units::duration(time), report.share(time)));
    let efficiencies = report.efficiency.into_iter().flat_map(|efficiency| efficiency.parts());
    let figures = (report.time.total > 0).then(|| {
        view! {
            <table>
                <thead><tr><th>"In communication"</th> <th>"Time"</th> <th>"Of all time"</th></tr></thead>
                <tbody>{kinds.collect_view()}</tbody>
                <tbody>{efficiencies.map(|(label, value)| line(label, String::new(), value)).collect_view()}</tbody>
            </table>
        }
    });
    let cautions = [
        (!report.is_reliable()).then_some("Clocks disagree, so these figures are unreliable."),
        report.is_excerpt.then_some("This is an excerpt: these figures say nothing of the whole run."),
    ];
    let cautions = cautions.into_iter().flatten().map(|text| view! { <p class="caution">{text}</p> });
    let notes = report.notes.iter().map(|note| view! { <p class="faint">{note.clone()}</p> });
    view! { {cautions.collect_view()} {figures} {notes.collect_view()} }.into_any()
}

/// The waits within the chosen call, for its details.
#[component]
pub fn CallWaits() -> impl IntoView {
    let trace = use_trace();
    let call = trace.watch(|view| view.focus.clone().filter(|focus| matches!(focus, Focus::Call { .. })));
    let answer = use_background_answer(move || call.get().map(CallWaitsQuestion));
    let entries = move || {
        let waits = answer.current().filter(|waits| !waits.is_empty())?;
        Some(view! { <h3>"Waited for"</h3> {waits.iter().map(|wait| wait_entry(trace, wait)).collect_view()} })
    };
    view! { <Failed failure=answer.failure /> {entries} }
}

fn wait_entry(trace: OpenTrace, wait: &WaitInstance) -> impl IntoView + use<> {
    let label = format!("{} ({})", wait.waited_for, wait.kind.label().to_lowercase());
    let follow = Action::Follow(wait.target());
    view! {
        <button
            class="related"
            title="Show the time since the two last met"
            on:click=move |_| trace.act(follow.clone())
        >
            <span class="clipped grow">{label}</span>
            <span class="faint">{units::duration(wait.range.length())}</span>
        </button>
        {wait.held_up_by.clone().map(|origin| view! { <p class="faint">"who was held up by " {origin}</p> })}
    }
}
