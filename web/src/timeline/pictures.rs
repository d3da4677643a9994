//! Keeps asking for the picture that should be on the screen.
//!
//! One question is under way at a time and is never withdrawn: so pictures keep coming during a long drag, the
//! worker is never more than one behind, and one buffer of pixels goes back and forth.

use super::drawing::draw;
use super::state::TimelineState;
use crate::changes::depend_on;
use crate::connection::Ticket;
use crate::open_trace::Hold;
use leptos::html;
use leptos::prelude::*;
use rankline_protocol::QueryError;
use rankline_protocol::questions::picture::Picture;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

#[derive(Clone, Copy)]
struct Painter {
    state: TimelineState,
    canvas: NodeRef<html::Canvas>,
    exchange: StoredValue<Exchange, LocalStorage>,
}

#[derive(Default)]
struct Exchange {
    /// The pixels, while the worker does not have them.
    buffer: JsValue,
    under_way: Option<Ticket>,
    /// The view has changed since the last question.
    is_stale: bool,
    hold: Option<Hold>,
}

/// Keeps `state.picture` up to date, and drawn on the canvas.
pub fn keep_painted(state: TimelineState, canvas: NodeRef<html::Canvas>) {
    let exchange = StoredValue::new_local(Exchange { hold: Some(state.trace.hold()), ..Exchange::default() });
    let painter = Painter { state, canvas, exchange };
    Effect::new(move || {
        depend_on(state.trace.presentation);
        state.trace.repaint.track();
        depend_on(state.viewport);
        exchange.update_value(|exchange| {
            exchange.is_stale = true;
            exchange.hold.get_or_insert_with(|| state.trace.hold());
        });
        if exchange.with_value(|exchange| exchange.under_way.is_none()) {
            painter.ask();
        }
    });
}

impl Painter {
    fn ask(self) {
        let Some(viewport) = self.state.viewport.get_untracked() else { return };
        let mut exchange = self.exchange.write_value();
        let buffer = std::mem::take(&mut exchange.buffer);
        exchange.is_stale = false;
        exchange.under_way =
            Some(self.state.trace.ask(viewport, buffer, move |reply, pixels| self.take(reply, pixels)));
    }

    fn take(self, reply: Result<Picture, QueryError>, pixels: JsValue) {
        if let Ok(picture) = &reply
            && let Some(canvas) = self.canvas.get_untracked()
        {
            draw(&canvas, picture, &pixels);
        }
        self.state.failure.set(reply.as_ref().err().cloned());
        self.state.picture.set(reply.ok().map(Arc::new));
        self.exchange.update_value(|exchange| {
            exchange.buffer = pixels;
            exchange.under_way = None;
        });
        if self.exchange.with_value(|exchange| exchange.is_stale) {
            self.ask();
        } else {
            self.exchange.write_value().hold = None;
        }
    }
}
