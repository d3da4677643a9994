use std::cell::Cell;
use std::pin::Pin;

type Pause = dyn Fn(f32) -> Pin<Box<dyn Future<Output = ()>>>;

/// Cuts a long job into slices, so that the worker can paint between them.
///
/// A job that grows with the trace is an `async fn` that calls [`spend`](Self::spend) as it goes.
/// Dropping its future cancels it. The default never pauses, which suits the command line and tests.
#[derive(Default)]
pub struct Pace {
    spent: Cell<usize>,
    pause: Option<Box<Pause>>,
}

impl Pace {
    /// Units of work between two calls of the pause: a millisecond or so.
    const SLICE: usize = 16_384;

    /// `pause` is given the fraction of the job that is done.
    pub fn new(pause: impl Fn(f32) -> Pin<Box<dyn Future<Output = ()>>> + 'static) -> Self {
        Self { spent: Cell::new(0), pause: Some(Box::new(pause)) }
    }

    /// Counts `units` of work, each about the cost of visiting one interval, and pauses when a slice is used up.
    pub async fn spend(&self, units: usize, done: impl FnOnce() -> f32) {
        if self.is_due(units) {
            self.pause(done()).await;
        }
    }

    /// The two halves of [`spend`](Self::spend), for loops too hot to make a future each turn.
    #[inline]
    pub fn is_due(&self, units: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(units));
        self.spent.get() >= Self::SLICE
    }

    pub async fn pause(&self, done: f32) {
        self.spent.set(0);
        if let Some(pause) = &self.pause {
            pause(done).await;
        }
    }
}
