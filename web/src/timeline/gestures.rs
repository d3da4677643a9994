//! Mouse, wheel, trackpad and touch.

use super::state::{Point, TimelineState};
use leptos::prelude::*;
use rankline_protocol::questions::picture::Pick;
use rankline_trace::{Nanos, TimeRange};
use rankline_view::Action;
use web_sys::{PointerEvent, WheelEvent};

/// A pointer that moves less than this has clicked. All these lengths are CSS pixels.
const SHORTEST_DRAG: f32 = 4.0;
/// How far a wheel turns to double the scale. A trackpad's pinch comes as a wheel with smaller steps.
const WHEEL_DOUBLING: f32 = 240.0;
const PINCH_DOUBLING: f32 = 70.0;
/// One step of a wheel that counts in lines.
const WHEEL_LINE: f32 = 32.0;
/// Fingers count as this far apart at least, or a tremble would make a great change of scale.
const CLOSEST_FINGERS: f32 = 20.0;

#[derive(Clone, Copy)]
enum Drag {
    Pan,
    Select { from: Nanos },
}

struct Pointer {
    id: i32,
    /// Its latest place.
    at: Point,
}

#[derive(Default)]
struct Hand {
    /// The pointers that are down.
    pointers: Vec<Pointer>,
    drag: Option<Drag>,
    has_moved: bool,
}

#[derive(Clone, Copy)]
pub struct Gestures {
    state: TimelineState,
    hand: StoredValue<Hand>,
}

impl Gestures {
    pub fn new(state: TimelineState) -> Self {
        Self { state, hand: StoredValue::new(Hand::default()) }
    }

    pub fn on_wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let state = self.state;
        let at = state.point_of(event);
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { WHEEL_LINE };
        let across = event.delta_x() as f32 * unit;
        let down = event.delta_y() as f32 * unit;
        let is_pinch = event.ctrl_key() || event.meta_key();
        let is_over_names = at.x < 0.0;
        let doublings = down / if is_pinch { PINCH_DOUBLING } else { WHEEL_DOUBLING };
        let factor = doublings.clamp(-1.0, 1.0).exp2();
        if event.alt_key() || (is_over_names && is_pinch) {
            state.stretch(1.0 / factor, at.y);
        } else if is_over_names {
            state.scroll_by(down);
        } else if across.abs() > down.abs() {
            state.pan_by(across);
        } else if event.shift_key() {
            state.pan_by(down);
        } else {
            state.trace.act(Action::Zoom { factor: factor.into(), anchor: Some(state.across(at.x)) });
        }
    }

    pub fn on_down(self, event: &PointerEvent) {
        if event.button() != 0 {
            return;
        }
        if let Some(plot) = self.state.plot.get_untracked() {
            _ = plot.set_pointer_capture(event.pointer_id());
        }
        let at = self.state.point_of(event);
        let selects = event.shift_key() || at.y < 0.0;
        let mut hand = self.hand.write_value();
        if event.is_primary() {
            hand.pointers.clear();
        }
        hand.pointers.push(Pointer { id: event.pointer_id(), at });
        hand.drag = Some(if selects { Drag::Select { from: self.state.time_at(at.x) } } else { Drag::Pan });
        // Two fingers never make a click.
        hand.has_moved = hand.pointers.len() > 1;
    }

    pub fn on_move(self, event: &PointerEvent) {
        let state = self.state;
        let at = state.point_of(event);
        let mut hand = self.hand.write_value();
        let Some(index) = hand.pointers.iter().position(|pointer| pointer.id == event.pointer_id()) else {
            return state.pointer.set(Some(at));
        };
        let before = hand.pointers[index].at;
        if !hand.has_moved && (at.x - before.x).hypot(at.y - before.y) < SHORTEST_DRAG {
            return;
        }
        hand.pointers[index].at = at;
        hand.has_moved = true;
        state.pointer.set(None);
        if hand.pointers.len() == 2 {
            pinch(state, hand.pointers[1 - index].at, before, at);
        } else if let Some(Drag::Select { from }) = hand.drag {
            state.trace.act(Action::Select(TimeRange::between(from, state.time_at(at.x))));
        } else {
            state.pan_by(before.x - at.x);
            state.scroll_by(before.y - at.y);
        }
    }

    pub fn on_up(self, event: &PointerEvent) {
        let mut hand = self.hand.write_value();
        let Some(index) = hand.pointers.iter().position(|pointer| pointer.id == event.pointer_id()) else { return };
        hand.pointers.remove(index);
        match hand.drag.filter(|_| !hand.has_moved) {
            Some(Drag::Select { from }) => self.state.trace.act(Action::PlaceCursor(from)),
            Some(Drag::Pan) => {
                self.state.current.set(None);
                self.state.choose(self.state.point_of(event), Pick::Drawn);
            }
            None => {}
        }
    }

    pub fn on_cancel(self) {
        self.hand.write_value().pointers.clear();
    }
}

/// One finger has moved and the other is still. Side by side they zoom time, and one above the other the rows.
fn pinch(state: TimelineState, still: Point, before: Point, after: Point) {
    let width = |moving: Point| (moving.x - still.x).abs().max(CLOSEST_FINGERS);
    let height = |moving: Point| (moving.y - still.y).abs().max(CLOSEST_FINGERS);
    if width(after) >= height(after) {
        let factor = width(before) / width(after);
        state.trace.act(Action::Zoom { factor: factor.into(), anchor: Some(state.across(still.x)) });
    } else {
        state.stretch(height(after) / height(before), still.y);
    }
}
