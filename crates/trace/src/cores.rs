//! Spreads work over the cores. A browser's worker has one, and so does all of it in turn.
//!
//! How a job is divided must never depend on the number of threads. Then neither does its result.

#[cfg(not(target_family = "wasm"))]
pub use pool::{count, start};

#[cfg(target_family = "wasm")]
pub fn count() -> usize {
    1
}

/// What `work` makes of each item, in the order of the items.
pub fn map<Item: Send, Made: Send>(
    items: impl IntoIterator<Item = Item>,
    work: impl Fn(Item) -> Made + Sync,
) -> Vec<Made> {
    #[cfg(not(target_family = "wasm"))]
    if count() > 1 {
        use rayon::prelude::*;
        return Vec::from_iter(items).into_par_iter().map(&work).collect();
    }
    items.into_iter().map(work).collect()
}

/// The results of two jobs.
pub fn both<One: Send, Other: Send>(
    one: impl FnOnce() -> One + Send,
    other: impl FnOnce() -> Other + Send,
) -> (One, Other) {
    #[cfg(not(target_family = "wasm"))]
    if count() > 1 {
        return rayon::join(one, other);
    }
    (one(), other())
}

#[cfg(not(target_family = "wasm"))]
mod pool {
    use std::sync::atomic::{AtomicBool, Ordering};

    /// No job recurses deeply, and stacks count against a limit on memory.
    const STACK_BYTES: usize = 512 << 10;

    static HAS_NO_POOL: AtomicBool = AtomicBool::new(false);

    /// Sets the number of threads for the whole process. Without this there is one for each core.
    /// If the system refuses them, all work stays on the thread that asks for it.
    pub fn start(threads: usize) -> Result<(), rayon::ThreadPoolBuildError> {
        HAS_NO_POOL.store(true, Ordering::Relaxed);
        if threads > 1 {
            rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build_global()?;
            HAS_NO_POOL.store(false, Ordering::Relaxed);
        }
        Ok(())
    }

    /// How many threads share the work. Rayon may be used only if there are several.
    pub fn count() -> usize {
        if HAS_NO_POOL.load(Ordering::Relaxed) { 1 } else { rayon::current_num_threads() }
    }
}
