//! The timeline's answers. Pixels travel in a buffer that the page hands back, because fresh ones pile up as garbage.

use crate::answers::Context;
use js_sys::{ArrayBuffer, Uint32Array};
use rankline_protocol::questions::picture::{Hit, Picture, PointQuestion, Viewport};
use rankline_render::{Painter, Waiting};
use std::cell::RefCell;
use wasm_bindgen::JsCast;

thread_local! {
    static PAINTER: RefCell<Painter> = RefCell::default();
    static PIXELS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

pub fn paint(viewport: &Viewport, context: &Context<'_>) -> Picture {
    PIXELS.with_borrow_mut(|pixels| {
        let picture = with_waiting(context, |painter, waiting| {
            painter.paint(context.trace, context.presentation, viewport, waiting, pixels)
        });
        let size = size_of_val(&pixels[..]) as u32;
        let used = context.attachment.take().dyn_into::<ArrayBuffer>().ok();
        let buffer = used.filter(|used| used.byte_length() == size).unwrap_or_else(|| ArrayBuffer::new(size));
        Uint32Array::new(&buffer).copy_from(pixels);
        context.attachment.replace(buffer.into());
        picture
    })
}

pub fn hit(point: &PointQuestion, context: &Context<'_>) -> Option<Hit> {
    PAINTER.with_borrow_mut(|painter| painter.hit(context.trace, context.presentation, point))
}

pub fn figure(viewport: &Viewport, context: &Context<'_>) -> String {
    with_waiting(context, |painter, waiting| painter.figure(context.trace, context.presentation, viewport, waiting))
}

fn with_waiting<T>(context: &Context<'_>, draw: impl FnOnce(&mut Painter, Option<Waiting<'_>>) -> T) -> T {
    PAINTER.with_borrow_mut(|painter| match crate::waits::for_picture(context) {
        Some(waits) => draw(painter, Some(&|track, range, grain, visit| waits.spans(track, range, grain, visit))),
        None => draw(painter, None),
    })
}
