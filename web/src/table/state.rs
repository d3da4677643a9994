//! What a table's parts share, and what clicks and keys do to it.

use super::row::{FIRST_ROW_INDEX, Switch, name_of};
use crate::answer::Answer;
use crate::open_trace::OpenTrace;
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_protocol::questions::TableWindow;
use rankline_protocol::table::Row;
use rankline_view::{Action, TableId};
use std::ops::Range;
use web_sys::Element;

/// In pixels, as in `table.css`.
pub const ROW_HEIGHT: usize = 22;
/// The rules above and below the head, in pixels.
const HEAD_BORDERS: usize = 2;
/// Browsers limit an element's height.
pub const MOST_ROWS: usize = 500_000;

/// A row's *place* counts from 0 among all rows that pass the filter.
#[derive(Clone, Copy)]
pub struct TableState {
    pub trace: OpenTrace,
    pub id: Signal<TableId>,
    pub answer: Answer<TableWindow>,
    pub scroller: NodeRef<html::Div>,
    /// The place of the row that keys act on.
    pub active: RwSignal<usize>,
}

impl TableState {
    pub fn places_in_sight(self) -> Range<usize> {
        let Some(scroller) = self.scroller.get_untracked() else { return 0..0 };
        let above = scroller.scroll_top().max(0) as usize / ROW_HEIGHT;
        let rows = scroller.client_height().max(0) as usize / ROW_HEIGHT;
        above..above + rows + 1
    }

    /// The page has only the rows in and near view.
    pub fn row(self, place: usize) -> Option<Row> {
        let answer = self.answer.get()?;
        answer.rows.get(place.checked_sub(answer.first)?).cloned()
    }

    /// Sorts or filters the table, after which the old place in it means nothing.
    pub fn rearrange(self, action: Action) {
        self.trace.act(action);
        self.move_to(0);
    }

    /// Makes a row the active one, and scrolls as little as brings it into sight below the head.
    pub fn move_to(self, place: usize) {
        self.active.set(place);
        if let Some(scroller) = self.scroller.get_untracked() {
            let at_top = (place * ROW_HEIGHT) as i32;
            let at_bottom = at_top + (2 * ROW_HEIGHT + HEAD_BORDERS) as i32 - scroller.client_height();
            scroller.set_scroll_top(scroller.scroll_top().max(at_bottom).min(at_top));
        }
    }

    pub fn on_click(self, event: &ev::MouseEvent) {
        let clicked = event_target::<Element>(event);
        let Some(place) = place_of(&clicked) else { return };
        let Some(row) = untrack(|| self.row(place)) else { return };
        self.active.set(place);
        let action = match Switch::of(&clicked) {
            Some(Switch::Branch) => self.opening(&row, |was_open| !was_open),
            Some(Switch::Show) => name_of(&row).cloned().map(Action::ToggleHidden),
            Some(Switch::Highlight) => name_of(&row).cloned().map(Action::ToggleHighlighted),
            None => row.target.map(Action::Follow),
        };
        if let Some(action) = action {
            self.trace.act(action);
        }
    }

    pub fn on_key(self, event: &ev::KeyboardEvent) {
        // A key on one of the head's buttons is that button's, and with Alt it is the browser's.
        let is_for_row = event.target() == event.current_target() && !event.alt_key();
        if let Some(place) = untrack(|| self.place_after(&event.key())) {
            self.move_to(place);
        } else if let Some(action) = untrack(|| self.action_for(&event.key())).filter(|_| is_for_row) {
            self.trace.act(action);
        } else {
            return;
        }
        event.prevent_default();
    }

    /// The place to which a key moves, if it is one that moves.
    fn place_after(self, key: &str) -> Option<usize> {
        let place = self.active.get();
        let last = self.answer.get()?.count.min(MOST_ROWS).checked_sub(1)?;
        let page = (self.scroller.get()?.client_height() as usize / ROW_HEIGHT).max(2) - 1;
        let wanted = match key {
            "ArrowUp" => place.saturating_sub(1),
            "ArrowDown" => place + 1,
            "PageUp" => place.saturating_sub(page),
            "PageDown" => place + page,
            "Home" => 0,
            "End" => last,
            _ => return None,
        };
        Some(wanted.min(last))
    }

    /// What a key does to the active row.
    fn action_for(self, key: &str) -> Option<Action> {
        let row = self.row(self.active.get())?;
        match key {
            "ArrowLeft" => self.opening(&row, |_| false),
            "ArrowRight" => self.opening(&row, |_| true),
            "Enter" | " " => row.target.map(Action::Follow),
            _ => None,
        }
    }

    /// Opens or closes a row's branch, if it has one. `is_open` is told whether it is open at present.
    fn opening(self, row: &Row, is_open: fn(bool) -> bool) -> Option<Action> {
        let branch = row.branch?;
        Some(Action::OpenBranch { table: self.id.get_untracked(), key: branch.key, is_open: is_open(branch.is_open?) })
    }
}

/// The place of the row in which an element lies.
fn place_of(element: &Element) -> Option<usize> {
    let index: usize = element.closest("tr").ok()??.get_attribute("aria-rowindex")?.parse().ok()?;
    index.checked_sub(FIRST_ROW_INDEX)
}
