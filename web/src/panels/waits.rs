//! Waiting by kind, by call and by cause, and what one call waited for.

use crate::answer::{Answer, Failed, Working, use_answer, use_background_answer};
use crate::controls::choice;
use crate::open_trace::{OpenTrace, use_trace};
use crate::table::{CsvButton, DataTable};
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_protocol::questions::path::{Change, CommunicationSplit, ReplayQuestion};
use rankline_protocol::questions::waits::{CallWaitsQuestion, Verdict, WaitInstance, WaitReport, WaitsQuestion};
use rankline_protocol::table::Target;
use rankline_protocol::{Focus, TrackFilter, WaitList, units};
use rankline_view::{Action, TableId};

const MOST_GROUPS_LISTED: usize = 200;
const LISTS: &[(WaitList, &str)] = &[
    (WaitList::Causes, "Causes"),
    (WaitList::Calls, "Calls"),
    (WaitList::CallPaths, "Call paths"),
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
    let split = communication_split(answer);
    let kinds = Signal::derive(move || Subject::Given(answer.get().unwrap_or_default().kinds_table(split.get())));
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
                    {move || answer.get().map(|report| overview(&report, split.get()))}
                </div>
            </div>
            <div class="pane listing">
                <Findings answer />
                <WaitTable answer />
            </div>
        </div>
    }
}

/// Splitting the communication efficiency takes a replay, which the other figures do not wait for.
fn communication_split(answer: Answer<WaitReport>) -> Memo<Option<CommunicationSplit>> {
    let measured = Memo::new(move |_| answer.get().and_then(|report| Some((report.range, report.efficiencies?))));
    let saved =
        use_answer(move || measured.get().map(|(range, _)| ReplayQuestion { range, change: Change::FreeNetwork }));
    Memo::new(move |_| {
        let (range, efficiencies) = measured.get()?;
        Some(CommunicationSplit::new(efficiencies.whole.communication, range, *saved.current()?))
    })
}

/// Where the ranks were if the run stopped, and then every finding.
#[component]
fn Findings(answer: Answer<WaitReport>) -> impl IntoView {
    let trace = use_trace();
    let entry = move |sentence: String, target: Option<Target>| {
        let button = |target: Target| {
            view! { <button class="link" on:click=move |_| trace.act(Action::Follow(target.clone()))>"Show me"</button> }
        };
        view! { <li><span class="grow">{sentence}</span> {target.map(button)}</li> }
    };
    let rows = Signal::derive(move || Subject::Given(answer.get().unwrap_or_default().findings_table()));
    move || {
        let report = answer.get().filter(|report| !report.findings.is_empty() || report.stopped.is_some())?;
        let groups = report.stopped.iter().flat_map(|stopped| &stopped.groups).take(MOST_GROUPS_LISTED);
        let stopped = groups.map(|group| entry(group.sentence(), Some(group.target())));
        let findings = report.findings.iter().map(|finding| entry(report.sentence(finding), finding.target()));
        let csv = (!report.findings.is_empty()).then(|| view! { <CsvButton id=TableId::FINDINGS subject=rows /> });
        Some(view! {
            <div class="findings" data-testid="findings">
                <ul class="grow" aria-label="Findings">{stopped.chain(findings).collect_view()}</ul>
                {csv}
            </div>
        })
    }
}

#[component]
fn WaitTable(answer: Answer<WaitReport>) -> impl IntoView {
    let trace = use_trace();
    let list = trace.watch(|view| view.panels.waits);
    let id = Signal::derive(move || match list.get() {
        WaitList::Causes => TableId::WAIT_CAUSES,
        WaitList::Calls => TableId::WAITS_BY_CALL,
        WaitList::CallPaths => TableId::WAITS_BY_CALL_PATH,
        WaitList::Worst => TableId::WORST_WAITS,
        WaitList::Clocks => TableId::CLOCK_OFFSETS,
    });
    let subject = Signal::derive(move || {
        Subject::Given(list.get().table(&answer.get().unwrap_or_default(), &trace.presentation.read().clocks))
    });
    let empty = Signal::derive(move || match answer.get() {
        _ if list.get() == WaitList::Clocks => "No clock is corrected: times are as the files give them.".into(),
        None if answer.has_failed() => "Waiting could not be measured.".into(),
        None => "Looking for waits…".into(),
        Some(report) if matches!(report.verdict, Verdict::Unknown(_)) => report.diagnosis(),
        Some(report) if report.time.all_waiting() > 0 => {
            "No rank is to blame: the waiting is in start-up, for a device, or for a thread to end.".into()
        }
        Some(_) => "No waiting was found in this range.".into(),
    });
    view! {
        <DataTable id subject empty>{choice("List", LISTS, |view| view.panels.waits, Action::ListWaits)}</DataTable>
    }
}

fn overview(report: &WaitReport, split: Option<CommunicationSplit>) -> AnyView {
    let line = |label: &'static str, time: String, share: f64| {
        view! { <tr><th scope="row">{label}</th> <td>{time}</td> <td>{units::percent(share)}</td></tr> }
    };
    let kinds = report.named_times().map(|(label, time)| line(label, units::duration(time), report.share(time)));
    let efficiencies = report.named_efficiencies(split);
    let figures = (report.time.total > 0).then(|| {
        view! {
            <table>
                <thead><tr><th>"Not working"</th> <th>"Time"</th> <th>"Of all time"</th></tr></thead>
                <tbody>{kinds.collect_view()}</tbody>
                <tbody>{efficiencies.map(|(label, value)| line(label, String::new(), value)).collect_view()}</tbody>
            </table>
        }
    });
    let cautions = [
        (!report.is_reliable()).then_some("Clocks disagree, so these figures are unreliable."),
        (!report.is_measured())
            .then_some("Waiting is not measured in an excerpt, which lacks the calls and ranks outside it."),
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
