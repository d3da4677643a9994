//! The calls that are open on one track. Finding or closing one takes the same time however many there are.
//!
//! Nearly every leave is for the innermost call, and needs only a plain list. For the others, the levels of each
//! procedure are indexed when they are first asked for, and a call that is closed below the top stays behind as a hole.

use super::parts::Renumbering;
use crate::{Nanos, Note, PathId, ProcedureId};
use rustc_hash::FxHashMap;

/// Up to this many levels, searching is quicker than keeping an index.
const SEARCHED_LEVELS: usize = 16;
/// The procedure of a hole. No trace has so many procedures.
const CLOSED: ProcedureId = ProcedureId(u32::MAX);

#[derive(Clone, Copy, Debug)]
pub(super) struct OpenCall {
    pub start: Nanos,
    pub procedure: ProcedureId,
    pub path: PathId,
    pub note: Note,
}

#[derive(Debug, Default)]
pub(super) struct Stack {
    /// The outermost comes first, and the last is never a hole. A place in this list is a *level*.
    calls: Vec<OpenCall>,
    holes: usize,
    /// For each procedure, the levels below `indexed` at which it is open. They ascend.
    levels: FxHashMap<ProcedureId, Vec<usize>>,
    indexed: usize,
}

impl Stack {
    /// How many calls are open.
    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.calls.len() - self.holes
    }

    /// The level of the innermost call.
    #[inline(always)]
    pub fn top(&self) -> Option<usize> {
        self.calls.len().checked_sub(1)
    }

    #[inline(always)]
    pub fn innermost(&self) -> Option<&OpenCall> {
        self.calls.last()
    }

    #[inline(always)]
    pub fn is_top(&self, level: usize) -> bool {
        level + 1 == self.calls.len()
    }

    pub fn note_mut(&mut self, level: usize) -> &mut Note {
        &mut self.calls[level].note
    }

    #[inline(always)]
    pub fn push(&mut self, call: OpenCall) {
        self.calls.push(call);
    }

    /// The level of the innermost open call of a procedure.
    #[inline(always)]
    pub fn find(&mut self, procedure: ProcedureId) -> Option<usize> {
        if self.innermost()?.procedure == procedure { self.top() } else { self.find_below_top(procedure) }
    }

    /// Closes the call at a level that [`find`](Self::find) or [`top`](Self::top) has just given. Closing one below the
    /// top may change the levels of the others.
    #[inline(always)]
    pub fn remove(&mut self, level: usize) -> OpenCall {
        let call = self.calls[level];
        if self.is_top(level) && level >= self.indexed && self.holes == 0 {
            self.calls.truncate(level);
        } else {
            self.leave_hole(level);
        }
        call
    }

    pub fn renumber(&mut self, ids: &Renumbering) {
        self.close_up();
        for call in &mut self.calls {
            let OpenCall { start, procedure, path, note } = *call;
            *call = OpenCall { start, procedure: ids.procedure(procedure), path: ids.path(path), note: ids.note(note) };
        }
    }

    #[inline(never)]
    fn find_below_top(&mut self, procedure: ProcedureId) -> Option<usize> {
        if self.calls.len() <= SEARCHED_LEVELS {
            return self.calls.iter().rposition(|call| call.procedure == procedure);
        }
        for level in self.indexed..self.calls.len() {
            if self.calls[level].procedure != CLOSED {
                self.levels.entry(self.calls[level].procedure).or_default().push(level);
            }
        }
        self.indexed = self.calls.len();
        self.levels.get(&procedure)?.last().copied()
    }

    #[inline(never)]
    fn leave_hole(&mut self, level: usize) {
        let procedure = std::mem::replace(&mut self.calls[level].procedure, CLOSED);
        self.holes += 1;
        if let Some(levels) = self.levels.get_mut(&procedure) {
            levels.pop_if(|last| *last == level);
        }
        let was_top = self.is_top(level);
        while self.calls.pop_if(|call| call.procedure == CLOSED).is_some() {
            self.holes -= 1;
        }
        self.indexed = self.indexed.min(self.calls.len());
        if !was_top && self.holes > self.depth() {
            self.close_up();
        }
    }

    fn close_up(&mut self) {
        self.calls.retain(|call| call.procedure != CLOSED);
        self.holes = 0;
        self.levels = FxHashMap::default();
        self.indexed = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::{OpenCall, Stack};
    use crate::{Note, PathId, ProcedureId};

    #[test]
    fn it_closes_the_calls_that_a_plain_list_would() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut stack = Stack::default();
        let mut plain: Vec<OpenCall> = Vec::new();
        for start in 0..20_000 {
            let procedure = ProcedureId(random.u32(..40));
            let chance_to_enter = if start / 500 % 2 == 0 { 6 } else { 2 };
            if random.u8(..10) < chance_to_enter {
                let call = OpenCall { start, procedure, path: PathId::ROOT, note: Note::default() };
                stack.push(call);
                plain.push(call);
            } else if random.bool() {
                let expected = plain.iter().rposition(|call| call.procedure == procedure);
                let closed = stack.find(procedure).map(|level| stack.remove(level).start);
                assert_eq!(closed, expected.map(|level| plain.remove(level).start));
            } else {
                assert_eq!(stack.top().map(|level| stack.remove(level).start), plain.pop().map(|call| call.start));
            }
            assert_eq!(stack.depth(), plain.len());
        }
    }
}
