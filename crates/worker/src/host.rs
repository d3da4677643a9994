//! The browser as the host of an engine.

use crate::blob::BlobStore;
use crate::memory;
use async_trait::async_trait;
use gloo::timers::future::sleep;
use js_sys::{Date, Promise};
use rankline_engine::Host;
use rankline_formats::Store;
use std::time::Duration;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

pub struct BrowserHost;

#[async_trait(?Send)]
impl Host for BrowserHost {
    fn now(&self) -> Duration {
        Duration::from_millis(Date::now() as u64)
    }

    async fn yield_for(&self, time: Duration) {
        if time.is_zero() { next_turn().await } else { sleep(time).await }
    }

    fn scratch(&self) -> &dyn Store {
        &BlobStore
    }

    fn spare_memory(&self) -> u64 {
        memory::spare()
    }
}

/// Lets waiting messages through. A timer would do, but browsers hold repeated ones back by 4 ms.
async fn next_turn() {
    let channel = MessageChannel::new().unwrap_throw();
    let heard = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    channel.port2().post_message(&JsValue::NULL).unwrap_throw();
    let _ = JsFuture::from(heard).await;
    channel.port1().close();
}
