//! The link that carries a part of the trace: the dialog's section that makes it, and the notice once it is opened.

use super::link_field::LinkField;
use crate::answer::{Failed, use_answer, use_background_answer};
use crate::open_trace::use_trace;
use crate::source::site;
use leptos::prelude::*;
use rankline_protocol::questions::waits::WaitsQuestion;
use rankline_protocol::questions::{ExcerptAnswer, ExcerptQuestion, PackedExcerpt};
use rankline_protocol::{Scope, units};
use rankline_trace::TimeRange;
use rankline_view::link::{Link, Place};
use rankline_view::{Action, View};

/// The most characters in an excerpt link. Every browser takes that many, and so do most mail and chat programs.
const LONGEST_LINK: usize = 32_000;
/// The characters by which the view may come out longer than was reckoned.
const SPARE_LENGTH: usize = 100;

#[component]
pub fn ExcerptLink() -> impl IntoView {
    let trace = use_trace();
    let view_with =
        move |names: &[String]| trace.view.get().for_excerpt(trace.visible.get(), &trace.outline.read(), names);
    // The view's own length depends on the names that go in, so room is left for all that it has.
    let room = Memo::new(move |_| {
        let with_all_names = spell("", trace.view.get()).len();
        let with_no_names = spell("", view_with(&[])).len();
        LONGEST_LINK.saturating_sub(with_all_names.max(with_no_names) + SPARE_LENGTH)
    });
    let sends_verdict = RwSignal::new(true);
    let verdict = verdict_on_run();
    let answer = use_answer(move || {
        let scope = Scope { range: trace.visible.get(), tracks: trace.view.read().tracks.clone() };
        Some(ExcerptQuestion { scope, room: room.get(), verdict: verdict.get().filter(|_| sends_verdict.get()) })
    });
    let link = Memo::new(move |_| match answer.current().as_deref() {
        Some(ExcerptAnswer::Packed(excerpt)) => spell(&excerpt.text, view_with(&excerpt.names)),
        _ => String::new(),
    });
    let outcome = move || match answer.current().as_deref() {
        None if answer.has_failed() => view! { <Failed failure=answer.failure /> }.into_any(),
        None => view! { <p class="faint">"Packing…"</p> }.into_any(),
        Some(ExcerptAnswer::Packed(excerpt)) => {
            view! { <Contents excerpt=excerpt.clone() length=link.read().len() /> }.into_any()
        }
        Some(&ExcerptAnswer::TooLong { length, fitting }) => {
            let rest_of_link = (LONGEST_LINK - room.get()) as u64;
            view! { <TooLong length=length + rest_of_link fitting /> }.into_any()
        }
        Some(ExcerptAnswer::Nothing) => {
            view! { <p>"No track with a timeline is shown, so there is nothing to put in."</p> }.into_any()
        }
    };
    view! {
        <section class="share">
            <h3>"Link with an excerpt"</h3>
            <p>
                <strong>"This link contains trace data: "</strong>
                "the calls, messages and instants of the visible range and tracks. It opens with no file. \
                 The trace's properties (hosts, users, command lines), arguments and counters are left out."
            </p>
            <label class="verdict" hidden=move || verdict.read().is_none()>
                <input
                    type="checkbox"
                    prop:checked=sends_verdict
                    on:change=move |event| sends_verdict.set(event_target_checked(&event))
                />
                <span>
                    "Add the verdict on the whole run. It reveals these names and figures, in the excerpt or not: "
                    <q data-testid="verdict-to-send">{verdict}</q>
                </span>
            </label>
            <LinkField id="excerpt-link" label="Link with an excerpt" link />
            <div data-testid="excerpt-outcome" aria-live="polite">{outcome}</div>
        </section>
    }
}

/// The sentence on the whole run, once it is known. An excerpt hands on the one that it came with.
fn verdict_on_run() -> Memo<Option<String>> {
    let outline = use_trace().outline;
    let report = use_background_answer(move || {
        let outline = outline.read();
        let scope = Scope::all_tracks(outline.run());
        outline.about.excerpt.is_none().then_some(WaitsQuestion(scope))
    });
    Memo::new(move |_| {
        report.get().map(|report| report.diagnosis()).or_else(|| outline.read().about.senders_verdict.clone())
    })
}

fn spell(packed: &str, view: View) -> String {
    site() + &Link { place: Place::Excerpt(packed.into()), run: None, content: None, view }.spell()
}

#[component]
fn Contents(excerpt: PackedExcerpt, length: usize) -> impl IntoView {
    let trace = use_trace();
    let visible = trace.visible.get_untracked();
    let summary = format!(
        "{} characters (the limit is {}): {} and {} on {}, {}.",
        units::count(length as u64),
        units::count(LONGEST_LINK as u64),
        units::counted(excerpt.intervals, "call"),
        units::counted(excerpt.messages, "message"),
        units::counted(excerpt.tracks, "track"),
        from_to(visible),
    );
    let cuts_selection = !visible.encloses(trace.scope.read_untracked().range);
    view! {
        <p>{summary}</p>
        {cuts_selection.then(|| view! { <p>"The part of the selection that is out of sight is left out."</p> })}
        <details>
            <summary>{format!("{} in the link", units::counted(excerpt.names.len() as u64, "name"))}</summary>
            <ul tabindex="0">{excerpt.names.into_iter().map(|name| view! { <li>{name}</li> }).collect_view()}</ul>
        </details>
    }
}

#[component]
fn TooLong(length: u64, fitting: Option<TimeRange>) -> impl IntoView {
    let trace = use_trace();
    let advice = match fitting {
        Some(range) => {
            let share = units::percent(range.length() as f64 / trace.visible.get_untracked().length() as f64);
            format!("Narrow the view to {} ({share} of it), or hide tracks.", units::duration(range.length()))
        }
        None => "No range about this middle is narrow enough with these tracks: hide some of them.".into(),
    };
    let length = units::count(length);
    let limit = units::count(LONGEST_LINK as u64);
    let narrow = move |range| {
        view! { <button on:click=move |_| trace.act(Action::Show(range))>"Narrow the view"</button> }
    };
    view! {
        <div class="row caution">
            <p class="grow">{format!("Too long: about {length} characters, and the limit is {limit}. {advice}")}</p>
            {fitting.map(narrow)}
        </div>
    }
}

/// Says so if the open trace is an excerpt.
#[component]
pub fn ExcerptNotice() -> impl IntoView {
    let outline = use_trace().outline.get_untracked();
    outline.about.excerpt.map(|range| {
        let tracks = units::counted(outline.tracks.len() as u64, "track");
        let run = units::duration(outline.span);
        view! {
            <p class="link-notice" data-testid="excerpt">
                <strong>"This is an excerpt: "</strong>
                {format!("{tracks} {} of a run of {run}. It says nothing about the rest of the run.", from_to(range))}
                {outline.about.senders_verdict.clone().map(|sentence| view! {
                    " Its sender adds this verdict on the whole run: " <q data-testid="senders-verdict">{sentence}</q>
                })}
            </p>
        }
    })
}

fn from_to(range: TimeRange) -> String {
    let resolution = range.length() / 100;
    format!("from {} to {}", units::instant(range.start, resolution), units::instant(range.end, resolution))
}
