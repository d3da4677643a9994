//! Messages to and from the page.

use js_sys::{Array, ArrayBuffer, Uint8Array};
use rankline_protocol::messages::{Reply, Request, decode, encode};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn listen(hear: impl Fn(Request, JsValue) + 'static) {
    let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let parts: Array = event.data().unchecked_into();
        hear(decode(&parts.get(0).unchecked_into::<Uint8Array>().to_vec()), parts.get(1));
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

pub fn tell(reply: &Reply) {
    tell_with(reply, &JsValue::UNDEFINED);
}

/// An `ArrayBuffer` is moved to the page and not copied.
pub fn tell_with(reply: &Reply, attachment: &JsValue) {
    let moved = if attachment.is_instance_of::<ArrayBuffer>() { Array::of1(attachment) } else { Array::new() };
    scope().post_message_with_transfer(&message(reply, attachment), &moved).unwrap_throw();
}

pub fn message(reply: &Reply, attachment: &JsValue) -> Array {
    Array::of2(&Uint8Array::from(encode(reply).as_slice()), attachment)
}
