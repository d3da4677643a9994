//! One row. It has no listeners, so that a new answer changes only its text: the table hears every click.

use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use rankline_protocol::TimelineSettings;
use rankline_protocol::table::{Column, Row, Unit};
use rankline_trace::{Cell, seconds};

/// Deeper branches are indented no further.
const DEEPEST_INDENT: u32 = 24;
/// A cell shows at most this many characters; its tooltip has the rest.
const LONGEST_TEXT: usize = 200;

pub struct RowState<'a> {
    pub table: &'static str,
    /// Among all rows of the table.
    pub place: usize,
    pub is_active: bool,
    pub is_followed: bool,
    pub is_in_sight: bool,
    /// In the procedure table, which has switches for the timeline.
    pub legend: Option<&'a TimelineSettings>,
}

pub fn name_of(row: &Row) -> Option<&String> {
    if let Some(Cell::Text(name)) = row.cells.first() { Some(name) } else { None }
}

/// A column's class, which sets its width and alignment.
pub fn kind(column: &Column) -> &'static str {
    match column.unit {
        Unit::Text => "text",
        Unit::Instant => "figure instant",
        Unit::Fraction => "figure fraction",
        _ => "figure",
    }
}

pub fn row_view(columns: &[Column], row: &Row, state: RowState<'_>) -> impl IntoView + use<> {
    let RowState { table, place, is_active, is_followed, is_in_sight, legend } = state;
    let cells = || columns.iter().zip(&row.cells);
    let mut shown = cells().filter(|(column, _)| !column.only_in_csv);
    let (first_kind, first) =
        shown.next().map_or(("", String::new()), |(column, cell)| (kind(column), column.show(cell)));
    let rest = shown.map(|(column, cell)| {
        let text = column.show(cell);
        let bar = if let Cell::Fraction(part) = cell { Some(format!("{part:.2}")) } else { None };
        let title = (column.unit == Unit::Text).then(|| text.clone());
        view! { <td class=kind(column) style=("--part", bar) title=title>{shortened(text)}</td> }
    });

    let name = name_of(row).filter(|_| legend.is_some());
    let hook = |title: &str| match cells().find(|(column, _)| name.is_some() && column.title == title)? {
        (_, Cell::Count(count)) => Some(count.to_string()),
        (_, Cell::Duration(time)) => Some(seconds(*time).to_string()),
        _ => None,
    };
    let switches = legend.zip(name).map(|(timeline, name)| {
        let is_shown = !timeline.hidden_procedures.contains(name);
        let is_highlighted = timeline.highlighted_procedures.contains(name);
        view! {
            <input type="checkbox" tabindex="-1" data-switch="show" title="Show in the timeline"
                aria-label="Show in the timeline" prop:checked=is_shown />
            <button tabindex="-1" data-switch="highlight" aria-label="Highlight" title="Highlight in the timeline"
                aria-pressed=is_highlighted.to_string() />
        }
    });
    let twisty = row.branch.map(|branch| {
        let indent = format!("{}px", branch.depth.min(DEEPEST_INDENT) * 14);
        view! { <span class="twisty" data-switch=branch.is_open.map(|_| "branch") style:margin-left=indent /> }
    });
    view! {
        <tr
            id=format!("{table}-{place}")
            class:active=is_active
            class:out-of-sight=!is_in_sight
            aria-rowindex=place + 2
            aria-selected=row.target.is_some().then(|| is_followed.to_string())
            {..custom_attribute("aria-level", row.branch.map(|branch| branch.depth + 1))}
            aria-expanded=row.branch.and_then(|branch| branch.is_open).map(|is_open| is_open.to_string())
            data-name=name.cloned()
            data-calls=hook("Calls")
            data-inclusive-s=row.inclusive_at_every_level.map(|time| seconds(time).to_string())
            data-inclusive-once-s=hook("Inclusive")
            data-exclusive-s=hook("Exclusive")
        >
            <td class=first_kind>
                <div>
                    {switches}
                    {twisty}
                    {row.colour.map(|colour| view! { <span class="swatch" style:background=colour.to_string() /> })}
                    <span class="clipped" title=first.clone()>{shortened(first.clone())}</span>
                    {row.remark.clone().map(|remark| view! { <span class="remark">{remark}</span> })}
                </div>
            </td>
            {rest.collect::<Vec<_>>()}
        </tr>
    }
}

fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text.replace_range(end.., "…");
    }
    text
}
