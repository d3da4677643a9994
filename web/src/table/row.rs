//! One row. It has no listeners, so that a new answer changes only its text: the table hears every click.

use crate::controls::swatch;
use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use rankline_protocol::table::{Branch, Column, Row, Unit};
use rankline_protocol::{TimelineSettings, names, units};
use rankline_trace::{Cell, seconds};
use rankline_view::TableId;
use web_sys::Element;

/// ARIA counts rows from 1, and the head is the first.
pub const FIRST_ROW_INDEX: usize = 2;
/// Deeper branches are indented no further.
const DEEPEST_INDENT: u32 = 24;
const INDENT_PIXELS: u32 = 14;
/// A cell shows at most this many characters; its tooltip has the rest.
const LONGEST_TEXT: usize = 200;
/// A longer name in the first cell loses its signature, and then its namespaces.
const LONGEST_NAME: usize = 56;

pub struct RowState<'a> {
    pub table: TableId,
    /// The row's place among all rows of the table.
    pub place: usize,
    pub is_active: bool,
    pub is_followed: bool,
    pub is_in_sight: bool,
    /// Only the procedure table has this. It is the timeline's legend, and has switches for it.
    pub legend: Option<&'a TimelineSettings>,
}

/// A part of a row that does something of its own when it is clicked.
#[derive(Clone, Copy)]
pub enum Switch {
    Branch,
    Show,
    Highlight,
}

impl Switch {
    pub fn of(element: &Element) -> Option<Self> {
        let name = element.get_attribute("data-switch")?;
        [Self::Branch, Self::Show, Self::Highlight].into_iter().find(|switch| switch.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Show => "show",
            Self::Highlight => "highlight",
        }
    }
}

pub fn name_of(row: &Row) -> Option<&String> {
    if let Some(Cell::Text(name)) = row.cells.first() { Some(name) } else { None }
}

pub fn row_id(table: TableId, place: usize) -> String {
    format!("{}-{place}", table.as_str())
}

/// A column's class, which sets its width and alignment.
pub fn class_of(column: &Column) -> &'static str {
    match column.unit {
        Unit::Text => "text",
        Unit::Instant => "figure instant",
        Unit::Fraction => "figure fraction",
        _ => "figure",
    }
}

pub fn row_view(columns: &[Column], row: &Row, state: &RowState<'_>) -> impl IntoView + use<> {
    let mut shown = columns.iter().zip(&row.cells).filter(|(column, _)| !column.only_in_csv);
    let first = shown.next().map(|(column, cell)| first_cell(column, cell, row, state.legend));
    let others = shown.map(|(column, cell)| plain_cell(column, cell)).collect_view();
    // Scripts read the procedure table's figures from these attributes.
    let procedure = name_of(row).filter(|_| state.legend.is_some());
    let hook = |id: &str| procedure.and_then(|_| exact_figure(columns, row, id));
    view! {
        <tr
            id=row_id(state.table, state.place)
            class:active=state.is_active
            class:out-of-sight=!state.is_in_sight
            aria-rowindex=state.place + FIRST_ROW_INDEX
            aria-selected=row.target.is_some().then(|| state.is_followed.to_string())
            {..custom_attribute("aria-level", row.branch.map(|branch| branch.depth + 1))}
            aria-expanded=row.branch.and_then(|branch| branch.is_open).map(|is_open| is_open.to_string())
            data-name=procedure.cloned()
            data-calls=hook("calls")
            data-inclusive-s=procedure.and(row.inclusive_at_every_level).map(|time| seconds(time).to_string())
            data-inclusive-once-s=hook("inclusive")
            data-exclusive-s=hook("exclusive")
        >
            {first}
            {others}
        </tr>
    }
}

/// The figure in the column with this id: a count, or a time in seconds.
fn exact_figure(columns: &[Column], row: &Row, id: &str) -> Option<String> {
    match row.cells.get(columns.iter().position(|column| column.id == id)?)? {
        Cell::Count(count) => Some(count.to_string()),
        Cell::Duration(time) => Some(seconds(*time).to_string()),
        _ => None,
    }
}

fn first_cell(column: &Column, cell: &Cell, row: &Row, legend: Option<&TimelineSettings>) -> impl IntoView + use<> {
    let text = column.show(cell);
    view! {
        <td class=class_of(column)>
            <div>
                {legend.zip(name_of(row)).map(|(timeline, name)| legend_switches(timeline, name))}
                {row.branch.map(twisty)}
                {row.colour.map(swatch)}
                <span class="clipped" title=names::readable(&text)>{names::within(&text, LONGEST_NAME)}</span>
                {row.remark.clone().map(|remark| view! { <span class="remark">{remark}</span> })}
            </div>
        </td>
    }
}

fn plain_cell(column: &Column, cell: &Cell) -> impl IntoView + use<> {
    let text = names::readable(&column.show(cell));
    let bar = if let Cell::Fraction(part) = cell { Some(format!("{part:.2}")) } else { None };
    let title = (column.unit == Unit::Text).then(|| text.clone());
    view! { <td class=class_of(column) style=("--part", bar) title=title>{units::cut_off(&text, LONGEST_TEXT)}</td> }
}

fn legend_switches(timeline: &TimelineSettings, procedure: &str) -> impl IntoView + use<> {
    let is_shown = !timeline.hidden_procedures.contains(procedure);
    let is_highlighted = timeline.highlighted_procedures.contains(procedure);
    view! {
        <input
            type="checkbox"
            tabindex="-1"
            data-switch=Switch::Show.name()
            title="Show in the timeline"
            aria-label="Show in the timeline"
            prop:checked=is_shown
        />
        <button
            tabindex="-1"
            data-switch=Switch::Highlight.name()
            title="Highlight in the timeline"
            aria-label="Highlight"
            aria-pressed=is_highlighted.to_string()
        />
    }
}

/// The triangle that opens a branch. A leaf gets only its indentation.
fn twisty(branch: Branch) -> impl IntoView {
    let indent = format!("{}px", branch.depth.min(DEEPEST_INDENT) * INDENT_PIXELS);
    let switch = branch.is_open.map(|_| Switch::Branch.name());
    view! { <span class="twisty" data-switch=switch style:margin-left=indent /> }
}
