//! Follows the pointer and the keys over a plot, and turns them into clicks and drags.

use super::figure::{Cell, Grid, Patch, Spot};
use leptos::prelude::*;
use leptos::{ev, html};
use web_sys::Element;

/// A drag of fewer pixels is a click.
const SHORTEST_DRAG: f64 = 4.0;
/// Where a range can be marked, a key steps over several bars if there are more than this.
const MOST_STEPS: usize = 128;

/// Places are parts of the plot's width.
#[derive(Clone, Copy)]
pub enum Gesture {
    Click { across: f64, cell: Cell },
    Drag { from: f64, to: f64 },
}

#[derive(Clone, Copy)]
pub struct Pointing {
    pub plot: NodeRef<html::Div>,
    grid: Memo<Grid>,
    /// Where the pointer or the keys are.
    spot: RwSignal<Option<Spot>>,
    /// The cell at that spot.
    pub cell: Memo<Option<Cell>>,
    /// The place across the plot where a drag began.
    anchor: RwSignal<Option<f64>>,
    can_drag: bool,
    on_gesture: Option<Callback<Gesture>>,
}

impl Pointing {
    pub fn new(grid: Memo<Grid>, can_drag: bool, on_gesture: Option<Callback<Gesture>>) -> Self {
        let spot = RwSignal::new(None);
        let cell = Memo::new(move |_| grid.get().cell_at(spot.get()?));
        Self { plot: NodeRef::new(), grid, spot, cell, anchor: RwSignal::new(None), can_drag, on_gesture }
    }

    pub fn pointed_patch(self) -> Option<Patch> {
        Some(self.grid.get().patch(self.cell.get()?))
    }

    pub fn dragged_patch(self) -> Option<Patch> {
        let from = self.anchor.get().filter(|_| self.can_drag)?;
        Some(Patch::band(from, self.spot.get()?.across))
    }

    pub fn on_move(self, event: &ev::PointerEvent) {
        let Some(plot) = self.plot.get_untracked() else { return };
        let bounds = plot.get_bounding_client_rect();
        let across = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let down = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
        self.spot.set(Some(Spot { across: across.clamp(0.0, 1.0), down: down.clamp(0.0, 1.0) }));
    }

    pub fn on_down(self, event: &ev::PointerEvent) {
        if event.button() == 0 {
            self.on_move(event);
            self.anchor.set(self.spot.get_untracked().map(|spot| spot.across));
            event_target::<Element>(event).set_pointer_capture(event.pointer_id()).unwrap_or_default();
        }
    }

    pub fn on_up(self, event: &ev::PointerEvent) {
        if self.anchor.get_untracked().is_some() {
            self.on_move(event);
            self.finish();
        }
    }

    pub fn leave(self) {
        self.spot.set(None);
        self.anchor.set(None);
    }

    pub fn on_key(self, event: &ev::KeyboardEvent) {
        let is_pointing = self.spot.get_untracked().is_some();
        match event.key().as_str() {
            _ if event.alt_key() => return,
            "Enter" | " " if is_pointing && self.on_gesture.is_some() => self.finish(),
            "Escape" if is_pointing => self.leave(),
            key => match self.cell_after(key) {
                Some(cell) => self.move_to(cell, event.shift_key()),
                None => return,
            },
        }
        event.prevent_default();
    }

    /// The cell to which a key leads. The first key only shows the first cell.
    fn cell_after(self, key: &str) -> Option<Cell> {
        let grid = self.grid.get_untracked();
        let mut cell = self.cell.get_untracked().unwrap_or_default();
        let rows = usize::from(self.spot.get_untracked().is_some());
        let columns = if self.can_drag { rows * grid.columns.div_ceil(MOST_STEPS) } else { rows };
        match key {
            "ArrowLeft" => cell.column = cell.column.saturating_sub(columns),
            "ArrowRight" => cell.column += columns,
            "ArrowUp" => cell.row = cell.row.saturating_sub(rows),
            "ArrowDown" => cell.row += rows,
            "Home" => cell.column = 0,
            "End" => cell.column = grid.columns,
            _ => return None,
        }
        grid.nearest(cell)
    }

    fn move_to(self, cell: Cell, marks: bool) {
        let present = self.spot.get_untracked().unwrap_or_default();
        let anchor = self.anchor.get_untracked().unwrap_or(present.across);
        self.anchor.set(marks.then_some(anchor));
        self.spot.set(Some(self.grid.get_untracked().middle(cell)));
    }

    /// Reports the click or the drag that has just ended.
    fn finish(self) {
        let anchor = self.anchor.write().take();
        let Some(Spot { across, .. }) = self.spot.get_untracked() else { return };
        let width = self.plot.get_untracked().map_or(0.0, |plot| f64::from(plot.client_width()));
        let gesture = match anchor.filter(|from| self.can_drag && (from - across).abs() * width >= SHORTEST_DRAG) {
            Some(from) => Gesture::Drag { from, to: across },
            None => Gesture::Click { across, cell: self.cell.get_untracked().unwrap_or_default() },
        };
        if let Some(on_gesture) = self.on_gesture {
            on_gesture.run(gesture);
        }
    }
}
