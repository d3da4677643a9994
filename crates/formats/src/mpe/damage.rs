//! One warning for each kind of trouble, however often it occurs.

use crate::File;
use rankline_trace::Builder;

/// Places that could not be read.
#[derive(Default)]
pub(crate) struct Damage {
    count: u64,
    first: Option<u64>,
}

impl Damage {
    pub fn note(&mut self, place: u64) {
        self.count += 1;
        self.first.get_or_insert(place);
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// `unit` comes before the place: `at byte`, `in line`.
    pub fn warn(&self, what: &str, unit: &str, file: &File, builder: &mut Builder) {
        if let Some(first) = self.first {
            builder.warn(format!("{}: {what}: {}, the first {unit} {first}", file.path(), self.count));
        }
    }
}

/// Warns of something that happened a number of times, unless that is none.
pub(crate) fn warn_of(count: u64, what: &str, file: &File, builder: &mut Builder) {
    if count > 0 {
        builder.warn(format!("{}: {what}: {count}", file.path()));
    }
}
