use crate::{Nanos, ProcedureId};
use rustc_hash::FxHashMap;

/// The leaves of one moment on one track that closed nothing, for as long as their enters may still follow.
#[derive(Debug, Default)]
pub(super) struct Strays {
    time: Nanos,
    counts: FxHashMap<ProcedureId, u64>,
}

impl Strays {
    #[cold]
    pub fn add(&mut self, procedure: ProcedureId, time: Nanos) {
        self.move_to(time);
        *self.counts.entry(procedure).or_default() += 1;
    }

    /// Removes a stray leave of this procedure at this time, and says whether there was one.
    #[inline(always)]
    pub fn take(&mut self, procedure: ProcedureId, time: Nanos) -> bool {
        !self.counts.is_empty() && self.take_among_some(procedure, time)
    }

    #[cold]
    fn take_among_some(&mut self, procedure: ProcedureId, time: Nanos) -> bool {
        self.move_to(time);
        let Some(count) = self.counts.get_mut(&procedure).filter(|count| **count > 0) else { return false };
        *count -= 1;
        true
    }

    fn move_to(&mut self, time: Nanos) {
        if time != self.time {
            *self = Self { time, counts: FxHashMap::default() };
        }
    }
}
