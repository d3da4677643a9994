//! An engine process as the host of an engine.

use crate::memory;
use async_trait::async_trait;
use rankline_engine::Host;
use rankline_formats::Store;
use std::time::{Duration, Instant};

pub struct ServerHost {
    started: Instant,
    scratch: Box<dyn Store>,
}

impl ServerHost {
    pub fn new(scratch: Box<dyn Store>) -> Self {
        Self { started: Instant::now(), scratch }
    }
}

#[async_trait(?Send)]
impl Host for ServerHost {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    async fn yield_for(&self, time: Duration) {
        if time.is_zero() { tokio::task::yield_now().await } else { tokio::time::sleep(time).await }
    }

    fn scratch(&self) -> &dyn Store {
        self.scratch.as_ref()
    }

    /// A job's need is only estimated, and one that took the last byte would cost the whole run. So a fifth is held back.
    fn spare_memory(&self) -> u64 {
        memory::room() / 5 * 4
    }
}
