//! Mouse, wheel, trackpad and touch.

use super::State;
use crate::worker::Ticket;
use leptos::prelude::*;
use rankline_protocol::questions::picture::{Pick, PointQuestion};
use rankline_trace::{Nanos, TimeRange};
use wasm_bindgen::JsValue;
use web_sys::{PointerEvent, WheelEvent};

/// A pointer that moves less than this many CSS pixels has clicked.
const CLICK: f32 = 4.0;
/// The CSS pixels that a wheel turns to double the scale. A trackpad's pinch comes as a wheel with smaller steps.
const WHEEL_DOUBLING: f32 = 240.0;
const PINCH_DOUBLING: f32 = 70.0;
const WHEEL_LINE: f32 = 32.0;

type Point = (f32, f32);

#[derive(Clone, Copy)]
enum Drag {
    Pan,
    /// From this time.
    Select(Nanos),
}

#[derive(Default)]
struct Hand {
    /// The pointers that are down, with their latest places.
    pointers: Vec<(i32, Point)>,
    drag: Option<Drag>,
    has_moved: bool,
    choosing: Option<Ticket>,
}

#[derive(Clone, Copy)]
pub struct Gestures {
    pub state: State,
    hand: StoredValue<Hand, LocalStorage>,
}

impl Gestures {
    pub fn new(state: State) -> Self {
        Self { state, hand: StoredValue::new_local(Hand::default()) }
    }

    pub fn on_wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let (state, (x, y)) = (self.state, self.state.place_of(event));
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { WHEEL_LINE };
        let (across, down) = (event.delta_x() as f32 * unit, event.delta_y() as f32 * unit);
        let is_pinch = event.ctrl_key() || event.meta_key();
        let factor = (down / if is_pinch { PINCH_DOUBLING } else { WHEEL_DOUBLING }).clamp(-1.0, 1.0).exp2();
        if event.alt_key() || (x < 0.0 && is_pinch) {
            state.stretch(1.0 / factor, y);
        } else if x < 0.0 {
            state.scroll_by(down);
        } else if event.shift_key() || across.abs() > down.abs() {
            let by = if across.abs() > down.abs() { across } else { down };
            state.app.act(|view, span| view.pan((by / state.size().0).into(), span));
        } else {
            state.app.act(|view, span| view.zoom(factor.into(), state.across(x), span));
        }
    }

    pub fn on_down(self, event: &PointerEvent) {
        let (state, at) = (self.state, self.state.place_of(event));
        if event.button() != 0 {
            return;
        }
        let drag = if event.shift_key() || at.1 < 0.0 { Drag::Select(state.time_at(at.0)) } else { Drag::Pan };
        state.plot.get_untracked().map(|plot| plot.set_pointer_capture(event.pointer_id()));
        self.hand.update_value(|hand| {
            if event.is_primary() {
                hand.pointers.clear();
            }
            hand.pointers.push((event.pointer_id(), at));
            (hand.drag, hand.has_moved) = (Some(drag), hand.pointers.len() > 1);
        });
    }

    pub fn on_move(self, event: &PointerEvent) {
        let (state, at, mut hand) = (self.state, self.state.place_of(event), self.hand.write_value());
        let (Some(index), Some(drag)) = (hand.pointers.iter().position(|(id, _)| *id == event.pointer_id()), hand.drag)
        else {
            return state.pointer.set(Some(at));
        };
        let before = hand.pointers[index].1;
        if !hand.has_moved && (at.0 - before.0).hypot(at.1 - before.1) < CLICK {
            return;
        }
        (hand.pointers[index].1, hand.has_moved) = (at, true);
        state.pointer.set(None);
        match (drag, &hand.pointers[..]) {
            (_, [_, _]) => pinch(state, hand.pointers[1 - index].1, before, at),
            (Drag::Pan, _) => {
                state.app.act(|view, span| view.pan(((before.0 - at.0) / state.size().0).into(), span));
                state.scroll_by(before.1 - at.1);
            }
            (Drag::Select(from), _) => {
                let range = TimeRange::between(from, state.time_at(at.0));
                state.app.act(|view, _| view.selection = (range.length() > 0).then_some(range));
            }
        }
    }

    pub fn on_up(self, event: &PointerEvent) {
        let (state, at) = (self.state, self.state.place_of(event));
        let click = {
            let mut hand = self.hand.write_value();
            let count = hand.pointers.len();
            hand.pointers.retain(|(id, _)| *id != event.pointer_id());
            hand.drag.filter(|_| hand.pointers.len() < count && !hand.has_moved)
        };
        match click {
            Some(Drag::Select(time)) => state.app.act(|view, _| (view.cursor, view.selection) = (Some(time), None)),
            Some(Drag::Pan) => {
                state.current.set(None);
                self.choose(at, Pick::Drawn);
            }
            None => {}
        }
    }

    pub fn on_cancel(self) {
        self.hand.write_value().pointers.clear();
    }

    /// Chooses what lies under a point, or nothing if nothing does.
    pub fn choose(self, at: Point, pick: Pick) {
        let app = self.state.app;
        let Some(viewport) = self.state.viewport.get_untracked() else { return };
        let hold = app.hold();
        let ticket = app.ask(PointQuestion { viewport, at, pick }, JsValue::UNDEFINED, move |hit, _| {
            app.act(|view, _| view.focus = hit.ok().flatten().and_then(|hit| hit.focus));
            drop(hold);
        });
        self.hand.write_value().choosing = Some(ticket);
    }
}

/// One finger has moved and the other has not. Side by side they zoom time; one above the other, the rows.
fn pinch(state: State, still: Point, before: Point, after: Point) {
    let apart = |one: f32, other: f32| (one - other).abs().max(20.0);
    if apart(after.0, still.0) >= apart(after.1, still.1) {
        let factor = apart(before.0, still.0) / apart(after.0, still.0);
        state.app.act(|view, span| view.zoom(factor.into(), state.across(still.0), span));
    } else {
        state.stretch(apart(after.1, still.1) / apart(before.1, still.1), still.1);
    }
}
