//! The `table` element: its head, the rows that the page holds, and empty room for all others.

use super::row::{RowState, class_of, row_id, row_view};
use super::state::{MOST_ROWS, ROW_HEIGHT, TableState};
use leptos::prelude::*;
use rankline_protocol::questions::TableWindow;
use rankline_protocol::table::{Column, Row, Sort, Unit};
use rankline_view::{Action, TableId};

/// In pixels. Text columns share what the figures leave, but never shrink to nothing.
const NARROWEST_TEXT: u32 = 80;
const NARROWEST_FIGURE: u32 = 76;

#[component]
pub fn Grid(table: TableState, is_tree: bool) -> impl IntoView {
    let TableState { id, answer, active, .. } = table;
    let narrowest = move || {
        let width = |column: &Column| if column.unit == Unit::Text { NARROWEST_TEXT } else { NARROWEST_FIGURE };
        let answer = answer.get().unwrap_or_default();
        format!("{}px", answer.columns.iter().filter(|column| !column.only_in_csv).map(width).sum::<u32>())
    };
    let rows_above = |window: &TableWindow| window.first;
    let rows_below =
        |window: &TableWindow| window.count.min(MOST_ROWS).saturating_sub(window.first + window.rows.len());
    view! {
        <table
            role=if is_tree { "treegrid" } else { "grid" }
            tabindex="0"
            style=("--narrowest", narrowest)
            aria-label=move || id.get().in_words()
            aria-rowcount=move || answer.get().map(|answer| answer.count + 1)
            aria-activedescendant=move || table.row(active.get()).map(|_| row_id(id.get(), active.get()))
            on:click=move |event| table.on_click(&event)
            on:keydown=move |event| table.on_key(&event)
        >
            <thead><tr aria-rowindex="1">{heads(table)}</tr></thead>
            {room(table, rows_above)}
            <tbody>{rows(table)}</tbody>
            {room(table, rows_below)}
        </table>
    }
}

fn heads(table: TableState) -> impl IntoView {
    let columns = Memo::new(move |_| table.answer.get().map(|answer| answer.columns.clone()).unwrap_or_default());
    let sort = Memo::new(move |_| table.answer.get()?.sort.clone());
    move || {
        let shown = columns.get().into_iter().filter(|column| !column.only_in_csv);
        shown.map(|column| head(table, column, sort.get())).collect_view()
    }
}

fn head(table: TableState, column: Column, in_force: Option<Sort>) -> impl IntoView {
    let own_sort = in_force.as_ref().filter(|sort| sort.column == column.id);
    let order = own_sort.map(|sort| if sort.descending { "descending" } else { "ascending" });
    let class = class_of(&column);
    let title = column.title.clone();
    let meaning = Some(column.meaning.clone()).filter(|words| !words.is_empty());
    let on_click = move |_| {
        let id = table.id.get_untracked();
        table.rearrange(Action::SortTable { table: id, column: column.clone(), in_force: in_force.clone() });
    };
    view! { <th class=class aria-sort=order title=meaning><button on:click=on_click>{title}</button></th> }
}

fn rows(table: TableState) -> impl IntoView {
    let TableState { trace, id, answer, active, .. } = table;
    let followed = Memo::new(move |_| {
        let view = trace.view.read();
        let is_followed = |row: &Row| row.target.as_ref().is_some_and(|target| view.has_followed(target));
        answer.get()?.rows.iter().position(is_followed)
    });
    let legend = trace.watch(move |view| (id.get() == TableId::PROCEDURES).then(|| view.timeline.clone()));
    move || {
        let window = answer.get().unwrap_or_default();
        let legend = legend.read();
        let in_sight = table.places_in_sight();
        let row = |(index, row): (usize, &Row)| {
            let place = window.first + index;
            let state = RowState {
                table: id.get(),
                place,
                is_active: place == active.get(),
                is_followed: followed.get() == Some(index),
                is_in_sight: in_sight.contains(&place),
                legend: legend.as_ref(),
            };
            row_view(&window.columns, row, &state)
        };
        window.rows.iter().enumerate().map(row).collect_view()
    }
}

/// Stands in for rows that the page does not hold, so that the scrollbar tells the truth.
fn room(table: TableState, rows: fn(&TableWindow) -> usize) -> impl IntoView {
    let height = move || format!("{}px", table.answer.get().map_or(0, |window| rows(&window)) * ROW_HEIGHT);
    view! { <tbody aria-hidden="true"><tr style:height=height /></tbody> }
}
