//! Keeps asking for the picture that should be on the screen.
//!
//! One question is under way at a time and is never withdrawn: so pictures keep coming during a long drag, the
//! worker is never more than one behind, and one buffer of pixels goes back and forth.

use super::State;
use crate::app::Hold;
use crate::worker::{self, Ticket};
use js_sys::Uint8ClampedArray;
use leptos::prelude::*;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

struct Exchange {
    /// Holds the pixels of the latest picture.
    store: HtmlCanvasElement,
    buffer: JsValue,
    ticket: Option<Ticket>,
    /// The view has changed since the last question.
    is_stale: bool,
    hold: Option<Hold>,
}

pub fn context_of(canvas: &HtmlCanvasElement) -> CanvasRenderingContext2d {
    canvas.get_context("2d").unwrap_throw().unwrap_throw().unchecked_into()
}

pub fn new_canvas() -> HtmlCanvasElement {
    document().create_element("canvas").unwrap_throw().unchecked_into()
}

/// Setting a canvas's size clears it and takes new memory, even if the size is the same.
pub fn resize(canvas: &HtmlCanvasElement, width: u32, height: u32) {
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
}

/// Keeps `state.picture` up to date, and its pixels in the canvas that is returned.
pub fn follow(state: State) -> HtmlCanvasElement {
    let (store, hold) = (new_canvas(), Some(state.app.hold()));
    let exchange = Exchange { store: store.clone(), buffer: JsValue::UNDEFINED, ticket: None, is_stale: true, hold };
    let exchange = StoredValue::new_local(exchange);
    Effect::new(move || {
        state.app.lens.track();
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
    store
}

fn ask(state: State, exchange: StoredValue<Exchange, LocalStorage>) {
    let Some(viewport) = state.viewport.get_untracked() else { return };
    let buffer = std::mem::take(&mut exchange.write_value().buffer);
    let ticket = worker::ask(state.app, &viewport, buffer, move |picture, buffer| {
        let (width, height) = (picture.screen.width, picture.screen.height);
        let pixels = ImageData::new_with_js_u8_clamped_array_and_sh(&Uint8ClampedArray::new(&buffer), width, height);
        state.picture.set(Some(Arc::new(picture)));
        exchange.update_value(|exchange| {
            resize(&exchange.store, width, height);
            context_of(&exchange.store).put_image_data(&pixels.unwrap_throw(), 0.0, 0.0).unwrap_throw();
            (exchange.buffer, exchange.ticket) = (buffer, None);
        });
        if exchange.with_value(|exchange| exchange.is_stale) {
            ask(state, exchange);
        } else {
            exchange.write_value().hold = None;
        }
    });
    exchange.update_value(|exchange| (exchange.ticket, exchange.is_stale) = (Some(ticket), false));
}
