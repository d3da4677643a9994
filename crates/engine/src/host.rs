//! What an engine needs of its surroundings.

use async_trait::async_trait;
use rankline_formats::Store;
use std::time::Duration;

#[async_trait(?Send)]
pub trait Host {
    /// The time since any fixed moment.
    fn now(&self) -> Duration;

    /// Lets the host's other work go ahead, for at least this long. Zero lets through only what is waiting already.
    async fn yield_for(&self, time: Duration);

    /// Room outside memory for what is unpacked.
    fn scratch(&self) -> &dyn Store;

    /// The bytes by which the program's memory may still grow.
    fn spare_memory(&self) -> u64;
}

/// A host that asks one thing at a time and waits for it, as the command line does. It holds its scratch storage.
pub struct BlockingHost<S>(pub S);

#[async_trait(?Send)]
impl<S: Store> Host for BlockingHost<S> {
    /// The clock stands still, so no job is ever found to have run for too long.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    async fn yield_for(&self, _: Duration) {}

    fn scratch(&self) -> &dyn Store {
        &self.0
    }

    /// Only the operating system knows the limit, and it tells by refusing an allocation.
    fn spare_memory(&self) -> u64 {
        u64::MAX
    }
}
