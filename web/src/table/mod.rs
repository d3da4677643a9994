//! The one table. The worker sorts and filters; the page holds only the rows in and near view.

mod csv;
mod row;

pub use csv::CsvButton;

use crate::answer::{Answer, Working, use_answer};
use crate::app::{App, use_app};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_protocol::questions::{Subject, TableQuestion, TableWindow};
use rankline_protocol::table::{Arrangement, Column, PROCEDURES, Row, Unit};
use rankline_protocol::units;
use rankline_view::toggle;
use row::{RowState, kind, name_of, row_view};
use std::ops::Range;
use web_sys::Element;

/// In pixels, as in `table.css`.
const ROW_HEIGHT: usize = 22;
/// The window moves in steps of this many rows, and reaches as far beyond the view.
const STEP: usize = 16;
const FEWEST_ROWS: usize = 64;
/// Browsers limit an element's height.
const MOST_ROWS: usize = 500_000;
const SETTLED_AFTER_MS: u32 = 400;

#[derive(Clone, Copy)]
struct Table {
    app: App,
    name: Signal<&'static str>,
    answer: Answer<TableWindow>,
    scroller: NodeRef<html::Div>,
    /// The row that keys act on.
    active: RwSignal<usize>,
}

/// `name` keys the table's order in links and names its CSV file. The children join its toolbar.
#[component]
pub fn DataTable(
    #[prop(into)] name: Signal<&'static str>,
    #[prop(into)] subject: Signal<Subject>,
    /// What to say if there are no rows.
    #[prop(into, default = "Nothing in this range.".into())]
    empty: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (app, scroller, window) = (use_app(), NodeRef::<html::Div>::new(), RwSignal::new(0..FEWEST_ROWS));
    let arrangement = app.watch(move |view| view.panels.tables.get(name.get()).cloned().unwrap_or_default());
    let answer = use_answer(move || {
        Some(TableQuestion { subject: subject.get(), arrangement: arrangement.get(), window: window.get() })
    });
    let table = Table { app, name, answer, scroller, active: RwSignal::new(0) };
    let is_changing = changing(answer);
    let on_scroll = move |_| {
        let in_sight = table.in_sight();
        let first = (in_sight.start / STEP).saturating_sub(1) * STEP;
        window.set(first..first + FEWEST_ROWS.max(in_sight.len() + 3 * STEP));
        is_changing.set(false);
    };
    let on_filter = move |event| table.rearrange(|arrangement| arrangement.filter = event_target_value(&event));

    let count = Memo::new(move |_| answer.get().map(|answer| answer.count));
    let count_in_words = move || match count.get()? {
        count if count > MOST_ROWS => {
            Some(format!("first {} of {} rows", units::count(MOST_ROWS as u64), units::count(count as u64)))
        }
        count => Some(units::counted(count as u64, "row")),
    };
    let excuse = move || {
        let is_filtered = !arrangement.read().filter.is_empty();
        let words = if is_filtered { "No row matches the filter.".into() } else { empty.get() };
        (count.get() == Some(0)).then(|| view! { <p class="faint">{words}</p> })
    };
    Effect::watch(
        move || name.get(),
        move |now, before, _| {
            if before != Some(now) {
                table.move_to(0)
            }
        },
        false,
    );
    view! {
        <div class="table" data-table=name>
            <div class="toolbar">
                {children.map(|children| children())}
                <input
                    type="search"
                    placeholder="Filter"
                    aria-label=move || format!("Filter {}", table.label())
                    prop:value=move || arrangement.read().filter.clone()
                    on:input=on_filter
                />
                <span class="faint count">{count_in_words}</span>
                <Working progress=answer.progress />
                <CsvButton name subject arrangement />
            </div>
            <div class="rows" class:changing=is_changing node_ref=scroller on:scroll=on_scroll>
                {table.grid(matches!(subject.get_untracked(), Subject::CallTree(_) | Subject::Callers(_)))}
                {excuse}
            </div>
        </div>
    }
    .into_any()
}

/// True for a moment after each answer but the first. Laying out rows that nobody sees is most of the cost of a pan.
fn changing(answer: Answer<TableWindow>) -> RwSignal<bool> {
    let is_changing = RwSignal::new(false);
    Effect::new(move |earlier: Option<Option<Timeout>>| {
        answer.get()?;
        is_changing.set(earlier.flatten().is_some());
        Some(Timeout::new(SETTLED_AFTER_MS, move || _ = is_changing.try_set(false)))
    });
    is_changing
}

impl Table {
    fn in_sight(self) -> Range<usize> {
        let Some(scroller) = self.scroller.get_untracked() else { return 0..0 };
        let [above, rows] = [scroller.scroll_top(), scroller.client_height()].map(|px| px.max(0) as usize / ROW_HEIGHT);
        above..above + rows + 1
    }

    fn label(self) -> String {
        self.name.get().replace('-', " ")
    }

    fn grid(self, is_tree: bool) -> impl IntoView {
        let Self { app, name, answer, active, .. } = self;
        let heads = Memo::new(move |_| answer.get().map(|answer| (answer.columns.clone(), answer.sort.clone())));
        let heads = move || {
            let (columns, sorted) = heads.get().unwrap_or_default();
            let head = |column: Column| {
                let (sorted, title) = (sorted.clone().filter(|sort| sort.column == column.title), column.title.clone());
                let order = sorted.as_ref().map(|sort| if sort.descending { "descending" } else { "ascending" });
                let (class, meaning) = (kind(&column), Some(column.meaning.clone()).filter(|words| !words.is_empty()));
                let sort = move |_| self.rearrange(|arrangement| arrangement.sort_by(&column, sorted.as_ref()));
                view! { <th class=class aria-sort=order title=meaning><button on:click=sort>{title}</button></th> }
            };
            columns.into_iter().filter(|column| !column.only_in_csv).map(head).collect::<Vec<_>>()
        };
        let followed = Memo::new(move |_| {
            let (answer, view) = (answer.get()?, app.view.read());
            answer.rows.iter().position(|row| row.target.as_ref().is_some_and(|target| view.has_followed(target)))
        });
        let legend = app.watch(move |view| (name.get() == PROCEDURES).then(|| view.timeline.clone()));
        let rows = move || {
            let (answer, legend) = (answer.get().unwrap_or_default(), legend.read());
            let in_sight = self.in_sight();
            let row = |(index, row): (usize, &Row)| {
                let (place, is_followed) = (answer.first + index, followed.get() == Some(index));
                let state = RowState {
                    table: name.get(),
                    place,
                    is_active: place == active.get(),
                    is_followed,
                    is_in_sight: in_sight.contains(&place),
                    legend: legend.as_ref(),
                };
                row_view(&answer.columns, row, state)
            };
            answer.rows.iter().enumerate().map(row).collect::<Vec<_>>()
        };
        let room = move |rows: fn(&TableWindow) -> usize| {
            let height = move || format!("{}px", answer.get().map_or(0, |answer| rows(&answer)) * ROW_HEIGHT);
            view! { <tbody aria-hidden="true"><tr style:height=height /></tbody> }
        };
        // Text columns share what the figures leave, but never shrink to nothing.
        let narrowest = move || {
            let width = |column: &Column| if column.unit == Unit::Text { 80 } else { 76 };
            let answer = answer.get().unwrap_or_default();
            format!("{}px", answer.columns.iter().filter(|column| !column.only_in_csv).map(width).sum::<u32>())
        };
        view! {
            <table
                role=if is_tree { "treegrid" } else { "grid" }
                tabindex="0"
                style=("--narrowest", narrowest)
                aria-label=move || self.label()
                aria-rowcount=move || answer.get().map(|answer| answer.count + 1)
                aria-activedescendant=move || self.row(active.get()).map(|_| format!("{}-{}", name.get(), active.get()))
                on:click=move |event| { self.on_click(&event); }
                on:keydown=move |event| { self.on_key(&event); }
            >
                <thead><tr aria-rowindex="1">{heads}</tr></thead>
                {room(|answer| answer.first)}
                <tbody>{rows}</tbody>
                {room(|answer| answer.count.min(MOST_ROWS).saturating_sub(answer.first + answer.rows.len()))}
            </table>
        }
    }

    fn row(self, place: usize) -> Option<Row> {
        let answer = self.answer.get()?;
        answer.rows.get(place.checked_sub(answer.first)?).cloned()
    }

    fn arrange(self, change: impl FnOnce(&mut Arrangement)) {
        self.app.act(|view, _| {
            change(view.panels.tables.entry(self.name.get_untracked().into()).or_default());
            view.panels.tables.retain(|_, arrangement| *arrangement != Arrangement::default());
        });
    }

    /// For a change after which the old place in the table means nothing.
    fn rearrange(self, change: impl FnOnce(&mut Arrangement)) {
        self.arrange(change);
        self.move_to(0);
    }

    fn move_to(self, place: usize) {
        self.active.set(place);
        if let Some(scroller) = self.scroller.get_untracked() {
            // The head hides one row's height.
            let top = (place * ROW_HEIGHT) as i32;
            let lowest = top + 2 * ROW_HEIGHT as i32 + 2 - scroller.client_height();
            scroller.set_scroll_top(scroller.scroll_top().max(lowest).min(top));
        }
    }

    fn follow(self, row: Row) {
        if let Some(target) = row.target {
            self.app.act(|view, span| view.follow(target, span));
        }
    }

    /// `None` turns it round.
    fn set_open(self, row: &Row, is_open: Option<bool>) -> Option<()> {
        let (key, was_open) = (row.branch?.key, row.branch?.is_open?);
        self.arrange(|arrangement| arrangement.set_open(key, is_open.unwrap_or(!was_open)));
        Some(())
    }

    fn on_click(self, event: &ev::MouseEvent) -> Option<()> {
        let clicked = event_target::<Element>(event);
        let index: usize = clicked.closest("tr").ok()??.get_attribute("aria-rowindex")?.parse().ok()?;
        let place = index.checked_sub(2)?;
        let row = untrack(|| self.row(place))?;
        self.active.set(place);
        match (clicked.get_attribute("data-switch").as_deref(), name_of(&row)) {
            (Some("branch"), _) => self.set_open(&row, None)?,
            (Some("show"), Some(name)) => self.app.act(|view, _| toggle(&mut view.timeline.hidden_procedures, name)),
            (Some(_), Some(name)) => self.app.act(|view, _| toggle(&mut view.timeline.highlighted_procedures, name)),
            _ => self.follow(row),
        }
        Some(())
    }

    fn on_key(self, event: &ev::KeyboardEvent) -> Option<()> {
        let (place, key) = (self.active.get_untracked(), event.key());
        let last = untrack(|| self.answer.get())?.count.min(MOST_ROWS).checked_sub(1)?;
        let page = (self.scroller.get_untracked()?.client_height() as usize / ROW_HEIGHT).max(2) - 1;
        let is_on_grid = event_target::<Element>(event).tag_name() == "TABLE" && !event.alt_key();
        let row = || untrack(|| self.row(place)).filter(|_| is_on_grid);
        match key.as_str() {
            "ArrowUp" => self.move_to(place.saturating_sub(1).min(last)),
            "ArrowDown" => self.move_to((place + 1).min(last)),
            "PageUp" => self.move_to(place.saturating_sub(page).min(last)),
            "PageDown" => self.move_to((place + page).min(last)),
            "Home" => self.move_to(0),
            "End" => self.move_to(last),
            "ArrowLeft" | "ArrowRight" => self.set_open(&row()?, Some(key == "ArrowRight"))?,
            "Enter" | " " => self.follow(row()?),
            _ => return None,
        }
        event.prevent_default();
        Some(())
    }
}
