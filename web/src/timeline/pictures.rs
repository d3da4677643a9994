//! Keeps asking for the picture that should be on the screen.
//!
//! One question is under way at a time and is never withdrawn: so pictures keep coming during a long drag, the
//! worker is never more than one behind, and one buffer of pixels goes back and forth.

use super::{State, drawing};
use crate::app::Hold;
use crate::worker::Ticket;
use leptos::html;
use leptos::prelude::*;
use std::sync::Arc;
use wasm_bindgen::prelude::*;

struct Exchange {
    canvas: NodeRef<html::Canvas>,
    buffer: JsValue,
    ticket: Option<Ticket>,
    /// The view has changed since the last question.
    is_stale: bool,
    hold: Option<Hold>,
}

/// Keeps `state.picture` up to date, and drawn on the canvas.
pub fn follow(state: State, canvas: NodeRef<html::Canvas>) {
    let exchange =
        Exchange { canvas, buffer: JsValue::UNDEFINED, ticket: None, is_stale: true, hold: Some(state.app.hold()) };
    let exchange = StoredValue::new_local(exchange);
    Effect::new(move || {
        state.app.presentation.track();
        state.app.repaint.track();
        state.viewport.track();
        exchange.update_value(|exchange| {
            exchange.is_stale = true;
            exchange.hold.get_or_insert_with(|| state.app.hold());
        });
        if exchange.with_value(|exchange| exchange.ticket.is_none()) {
            ask(state, exchange);
        }
    });
}

fn ask(state: State, exchange: StoredValue<Exchange, LocalStorage>) {
    let Some(viewport) = state.viewport.get_untracked() else { return };
    let buffer = std::mem::take(&mut exchange.write_value().buffer);
    let ticket = state.app.ask(viewport, buffer, move |picture, buffer| {
        let picture = match picture {
            Ok(picture) => picture,
            Err(failure) => return state.app.fail(failure.0, false),
        };
        exchange.update_value(|exchange| {
            exchange.canvas.get_untracked().inspect(|canvas| drawing::draw(canvas, &picture, &buffer));
            (exchange.buffer, exchange.ticket) = (buffer, None);
        });
        state.picture.set(Some(Arc::new(picture)));
        if exchange.with_value(|exchange| exchange.is_stale) {
            ask(state, exchange);
        } else {
            exchange.write_value().hold = None;
        }
    });
    exchange.update_value(|exchange| (exchange.ticket, exchange.is_stale) = (Some(ticket), false));
}
