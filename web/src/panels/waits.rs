//! Waiting by kind, by call and by cause, and what one call waited for.

use crate::answer::{Working, use_answer, use_background_answer};
use crate::app::use_app;
use crate::controls::choice;
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_protocol::questions::waits::{CallWaitsQuestion, WaitInstance, WaitReport, WaitsQuestion};
use rankline_protocol::{Focus, WaitList, units};

const LISTS: &[(WaitList, &str)] = &[
    (WaitList::Causes, "Causes"),
    (WaitList::Calls, "Calls"),
    (WaitList::Worst, "Worst"),
    (WaitList::Clocks, "Clocks"),
];

#[component]
pub fn Waits() -> impl IntoView {
    let app = use_app();
    let answer = use_answer(move || {
        let mut scope = app.scope.get();
        // An aspect's tracks are not the trace's own.
        if app.presentation.read().aspect.is_some() {
            scope.tracks = Default::default();
        }
        Some(WaitsQuestion(scope))
    });
    let report = Memo::new(move |_| answer.get().as_deref().cloned().unwrap_or_default());
    let list = app.watch(|view| view.panels.waits);
    let name = Signal::derive(move || match list.get() {
        WaitList::Causes => "wait-causes",
        WaitList::Calls => "waits-by-call",
        WaitList::Worst => "worst-waits",
        WaitList::Clocks => "clock-offsets",
    });
    let subject =
        Signal::derive(move || Subject::Given(list.get().table(&report.read(), &app.presentation.read().clocks)));
    let empty = Signal::derive(move || match answer.get().as_deref() {
        _ if list.get() == WaitList::Clocks => "No clock is shifted: times are as the files give them.".into(),
        None => answer.failure.get().map_or("Looking for waits…".into(), |failure| failure.0),
        Some(report) if !report.has_evidence => report.diagnosis(),
        Some(_) => "No waiting was found in this range.".into(),
    });
    let kinds = Signal::derive(move || Subject::Given(report.read().kinds_table()));
    let shows_waits = app.watch(|view| view.timeline.shows_waits);
    let has_aspect = move || app.presentation.read().aspect.is_some();
    view! {
        <div class="panes waits" data-testid="waits">
            <div class="pane">
                <div class="toolbar">
                    <label class="grow" title=move || has_aspect().then_some("Not drawn over this aspect")>
                        <input type="checkbox" prop:checked=shows_waits disabled=has_aspect
                            on:change=move |event| app.act(|view, _| view.timeline.shows_waits = event_target_checked(&event)) />
                        "Draw over the timeline"
                    </label>
                    <Working progress=answer.progress />
                    <CsvButton name="waits-by-kind" subject=kinds />
                </div>
                <div class="overview" tabindex="0" role="group" aria-label="Waiting by kind">
                    {move || overview(&report.read())}
                </div>
            </div>
            <DataTable name subject empty>
                {choice("List", LISTS, |view| view.panels.waits, |view, list| view.panels.waits = list)}
            </DataTable>
        </div>
    }
}

fn overview(report: &WaitReport) -> AnyView {
    let line = |label: &'static str, time: String, share: f64| {
        view! { <tr><th scope="row">{label}</th> <td>{time}</td> <td>{units::percent(share)}</td></tr> }
    };
    let kinds = report.time.parts().map(|(label, time)| line(label, units::duration(time), report.share(time)));
    let efficiencies = report.efficiency.into_iter().flat_map(|efficiency| efficiency.parts());
    let figures = (report.time.total > 0).then(|| view! {
        <table>
            <thead><tr><th>"In communication"</th> <th>"Time"</th> <th>"Of all time"</th></tr></thead>
            <tbody>{kinds.collect::<Vec<_>>()}</tbody>
            <tbody>{efficiencies.map(|(label, value)| line(label, String::new(), value)).collect::<Vec<_>>()}</tbody>
        </table>
    });
    let cautions = [
        (!report.is_reliable(), "Clocks disagree, so these figures are unreliable."),
        (report.is_excerpt, "This is an excerpt: these figures say nothing of the whole run."),
    ];
    let cautions =
        cautions.into_iter().filter(|&(holds, _)| holds).map(|(_, text)| view! { <p class="caution">{text}</p> });
    let notes = report.notes.iter().map(|note| view! { <p class="faint">{note.clone()}</p> });
    view! { {cautions.collect::<Vec<_>>()} {figures} {notes.collect::<Vec<_>>()} }.into_any()
}

/// For the details of a call.
#[component]
pub fn CallWaits() -> impl IntoView {
    let app = use_app();
    let call = app.watch(|view| view.focus.clone().filter(|focus| matches!(focus, Focus::Call { .. })));
    let answer = use_background_answer(move || call.get().map(CallWaitsQuestion));
    let entry = move |wait: WaitInstance| {
        let held_up =
            wait.held_up_by.clone().map(|origin| view! { <p class="faint">"who was held up by " {origin}</p> });
        let (label, length) = (
            format!("{} ({})", wait.waited_for, wait.kind.label().to_lowercase()),
            units::duration(wait.range.length()),
        );
        view! {
            <button class="related" title="Show the time since the two last met"
                on:click=move |_| app.act(|view, span| view.follow(wait.target(), span))>
                <span class="clipped grow">{label}</span>
                <span class="faint">{length}</span>
            </button>
            {held_up}
        }
    };
    let waits = move || {
        let waits =
            answer.get().filter(|waits| waits.first().is_some_and(|wait| call.read().as_ref() == Some(&wait.call)))?;
        Some(view! { <h3>"Waited for"</h3> {waits.iter().cloned().map(entry).collect::<Vec<_>>()} })
    };
    view! { {waits} <crate::answer::Failed failure=answer.failure /> }
}
