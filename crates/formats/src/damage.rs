//! One warning for each kind of trouble, however often it occurs.

use crate::file::File;
use rankline_trace::Builder;
use std::fmt::Display;

/// Places that could not be read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Damage {
    count: u64,
    first: Option<u64>,
}

impl Damage {
    #[cold]
    pub fn note(&mut self, place: u64) {
        self.count += 1;
        self.first.get_or_insert(place);
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Says how often and where first, unless there was no damage. `unit` is such as `at byte` or `in line`.
    pub fn loss(&self, what: &str, unit: &str) -> Option<String> {
        Some(format!("{what}: {}, the first {unit} {}", self.count, self.first?))
    }

    pub fn warn(&self, what: &str, unit: &str, file: &File, builder: &mut Builder) {
        if let Some(loss) = self.loss(what, unit) {
            builder.warn(format!("{}: {loss}", file.path()));
        }
    }
}

/// Warns of something that happened a number of times, unless that is none.
pub(crate) fn warn_of(count: u64, what: &str, file: &File, builder: &mut Builder) {
    if count > 0 {
        builder.warn(format!("{}: {what}: {count}", file.path()));
    }
}

/// Spells up to `most` things and counts the rest, as in `0, 1, 2 and 5 more`. `None` if there are none.
pub(crate) fn first_few(things: impl ExactSizeIterator<Item: Display>, most: usize) -> Option<String> {
    let count = things.len();
    let listed = things.take(most).map(|thing| thing.to_string()).collect::<Vec<_>>().join(", ");
    (count > 0).then(|| if count > most { format!("{listed} and {} more", count - most) } else { listed })
}
