//! Turns a file's floating-point seconds into nanoseconds.

use rankline_trace::{Nanos, nanos_from_seconds};

/// Its origin is the whole second of the first time that it is given, so that two files of one run round alike.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock {
    origin: Option<f64>,
}

impl Clock {
    /// `None` for a time that is not a finite number.
    #[inline(always)]
    pub fn nanos(&mut self, seconds: f64) -> Option<Nanos> {
        if !seconds.is_finite() {
            return None;
        }
        let origin = *self.origin.get_or_insert_with(|| seconds.trunc());
        nanos_from_seconds(seconds - origin)
    }

    /// In seconds on the file's clock.
    pub fn origin(self) -> f64 {
        self.origin.unwrap_or(0.0)
    }
}
