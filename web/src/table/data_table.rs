//! A table with its toolbar.

use super::csv::CsvButton;
use super::grid::Grid;
use super::state::{MOST_ROWS, TableState};
use crate::answer::{Answer, Failed, Working, use_answer};
use crate::changes::on_change;
use crate::open_trace::use_trace;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use rankline_protocol::questions::{Subject, TableQuestion, TableWindow};
use rankline_protocol::units;
use rankline_view::{Action, TableId};
use std::ops::Range;

/// The window of rows that the page holds moves in steps of this many, and reaches as far beyond the view.
const WINDOW_STEP: usize = 16;
const FEWEST_ROWS: usize = 64;
const SETTLED_AFTER_MS: u32 = 400;

#[component]
pub fn DataTable(
    #[prop(into)] id: Signal<TableId>,
    #[prop(into)] subject: Signal<Subject>,
    /// What is saved as CSV, if that is more than is shown.
    #[prop(optional)]
    for_csv: Option<Signal<Subject>>,
    /// What to say if there are no rows.
    #[prop(into)]
    empty: Signal<String>,
    /// They join the toolbar.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let trace = use_trace();
    let window = RwSignal::new(0..FEWEST_ROWS);
    let arrangement = trace.watch(move |view| view.panels.arrangement(id.get()));
    let answer = use_answer(move || {
        Some(TableQuestion { subject: subject.get(), arrangement: arrangement.get(), window: window.get() })
    });
    let table = TableState { trace, id, answer, scroller: NodeRef::new(), active: RwSignal::new(0) };
    let shown_id = Memo::new(move |_| id.get());
    on_change(shown_id, move || table.move_to(0));

    let is_changing = follow_changes(answer);
    let on_scroll = move |_| {
        window.set(window_around(table.places_in_sight()));
        is_changing.set(false);
    };
    let on_filter = move |event| {
        table.rearrange(Action::FilterTable { table: id.get_untracked(), text: event_target_value(&event) })
    };
    let count = Memo::new(move |_| answer.get().map(|answer| answer.count));
    let why_empty = move || {
        let is_filtered = !arrangement.read().filter.is_empty();
        let words = if is_filtered { "No row matches the filter.".into() } else { empty.get() };
        (count.get() == Some(0)).then(|| view! { <p class="faint">{words}</p> })
    };
    let is_tree = matches!(subject.get_untracked(), Subject::CallTree(_) | Subject::Callers(_))
        || id.get_untracked() == TableId::COMPARED_CALL_TREE;
    view! {
        <div class="table" data-table=move || id.get().as_str()>
            <div class="toolbar">
                {children.map(|children| children())}
                <input
                    type="search"
                    placeholder="Filter"
                    aria-label=move || format!("Filter {}", id.get().in_words())
                    prop:value=move || arrangement.read().filter.clone()
                    on:input=on_filter
                />
                <span class="faint count">{move || count.get().map(count_in_words)}</span>
                <Working progress=answer.progress />
                <CsvButton id subject=for_csv.unwrap_or(subject) />
            </div>
            <div class="rows" class:changing=is_changing node_ref=table.scroller on:scroll=on_scroll>
                <Grid table is_tree />
                {why_empty}
                <Failed failure=answer.failure />
            </div>
        </div>
    }
    .into_any()
}

fn window_around(in_sight: Range<usize>) -> Range<usize> {
    let first = (in_sight.start / WINDOW_STEP).saturating_sub(1) * WINDOW_STEP;
    first..first + FEWEST_ROWS.max(in_sight.len() + 3 * WINDOW_STEP)
}

fn count_in_words(count: usize) -> String {
    if count > MOST_ROWS {
        format!("first {} of {} rows", units::count(MOST_ROWS as u64), units::count(count as u64))
    } else {
        units::counted(count as u64, "row")
    }
}

/// The signal is true for a moment after each answer but the first. Meanwhile the rows that are out of sight are not
/// laid out, which would be most of the cost of a pan.
fn follow_changes(answer: Answer<TableWindow>) -> RwSignal<bool> {
    let is_changing = RwSignal::new(false);
    let settling = StoredValue::new_local(None::<Timeout>);
    Effect::new(move || {
        if answer.get().is_some() {
            let is_first = settling.read_value().is_none();
            is_changing.set(!is_first);
            settling.set_value(Some(Timeout::new(SETTLED_AFTER_MS, move || is_changing.set(false))));
        }
    });
    is_changing
}
