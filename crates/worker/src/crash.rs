//! Tells the page why the worker has died. Wasm stops with the same trap for a panic and for a lack of memory.

use crate::page;
use rankline_engine::WatchedAllocator;
use rankline_protocol::messages::Reply;
use wasm_bindgen::prelude::*;

/// A refusal is not yet the end, since a job that needs much memory gives up by itself.
#[global_allocator]
static ALLOCATOR: WatchedAllocator = WatchedAllocator::new(|| {});

pub fn report_to_page() {
    std::panic::set_hook(Box::new(|panic| page::tell(&Reply::Crashed { cause: panic.to_string() })));

    // There will be no memory to make this message when it is needed.
    let out_of_memory = page::message(&Reply::OutOfMemory, &JsValue::UNDEFINED);
    // An error that this does not claim as handled goes on to the page, which calls it a crash.
    let on_error = Closure::<dyn Fn() -> bool>::new(move || {
        ALLOCATOR.has_just_failed() && page::scope().post_message(&out_of_memory).is_ok()
    });
    page::scope().set_onerror(Some(on_error.into_js_value().unchecked_ref()));
}
