use std::pin::Pin;

/// Calls a job through a pointer that no optimiser sees through, so that its code is not merged into its caller's.
/// Only such code can be left out of the first download; `scripts/split-wasm` says which is.
pub fn apart<'a, T>(job: impl Future<Output = T> + 'a) -> Pin<Box<dyn Future<Output = T> + 'a>> {
    std::hint::black_box(Box::pin(job) as Pin<Box<dyn Future<Output = T>>>)
}
