//! Makes calls of calling contexts, which are whole call stacks.
//!
//! A tool that samples writes one at each interrupt, and one at each entry to a call that it has instrumented. A stack
//! holds until the next one. Calls that two successive stacks share are taken to have gone on without a break.

use super::call_stack::CallStack;
use super::definitions::Definitions;
use super::encoding::UNDEFINED_ID;
use super::facts::Fact;
use super::regions::Regions;
use rankline_trace::{Builder, ProcedureId};

/// Of a deeper stack, or of one whose definitions run in a circle, the innermost calls are kept.
const DEEPEST_STACK: usize = 1000;

#[derive(Default)]
pub(super) struct Contexts {
    /// The procedures of the context that was looked up last, from the outermost to the innermost.
    stack: Vec<ProcedureId>,
    /// The global id of that context.
    looked_up: Option<u32>,
    /// For each open call that a context has made, whether it has an enter of its own.
    is_instrumented: Vec<bool>,
    /// How many calls are known only from the stacks.
    pub estimated_calls: u64,
    /// How many samples lay within calls that plain enters had made.
    pub ignored_samples: u64,
}

impl Contexts {
    /// Finds the stack of the context that the next sample, enter or leave is about, and returns its innermost call.
    pub fn look_up(
        &mut self,
        id: u32,
        definitions: &Definitions,
        regions: &mut Regions<'_>,
        builder: &mut Builder,
    ) -> ProcedureId {
        if self.looked_up.replace(id) != Some(id) {
            let contexts = &definitions.contexts;
            let outwards = std::iter::successors(contexts.get(&id), |context| contexts.get(&context.parent));
            self.stack.clear();
            self.stack.extend(outwards.take(DEEPEST_STACK).map(|context| regions.procedure(context.region, builder)));
            self.stack.reverse();
        }
        self.stack.last().copied().unwrap_or_else(|| regions.procedure(UNDEFINED_ID, builder))
    }

    #[inline(always)]
    pub fn has_open_calls(&self) -> bool {
        !self.is_instrumented.is_empty()
    }

    pub fn sample(&mut self, calls: &mut CallStack<'_, '_>) {
        if self.owns(calls) {
            self.move_to(self.stack.len(), calls);
        } else {
            self.ignored_samples += 1;
        }
    }

    /// Opens the callers of a call that is about to be entered.
    pub fn prepare_enter(&mut self, calls: &mut CallStack<'_, '_>) {
        if self.owns(calls) {
            self.move_to(self.stack.len().saturating_sub(1), calls);
            self.is_instrumented.push(true);
        }
    }

    /// Ends the sampled calls within a call that is about to be left.
    pub fn prepare_leave(&mut self, procedure: ProcedureId, calls: &mut CallStack<'_, '_>) {
        if !self.owns(calls) {
            return;
        }
        let mut own_calls = calls.open().iter().zip(&self.is_instrumented);
        let instrumented = own_calls.rposition(|(&open, &is_instrumented)| is_instrumented && open == procedure);
        if let Some(level) = instrumented.or_else(|| calls.find(procedure)) {
            calls.unwind_to(level + 1);
            self.is_instrumented.truncate(level);
        }
    }

    /// Ends the sampled calls that lie within all instrumented ones, since nothing says that they go on.
    pub fn end_sampled_calls(&mut self, calls: &mut CallStack<'_, '_>) {
        if self.owns(calls) {
            self.unwind_to(self.instrumented_depth(), calls);
        }
    }

    pub fn forget_open_calls(&mut self) {
        self.is_instrumented.clear();
    }

    /// Whether contexts have made all the open calls. The format does not let them mix with plain enters.
    fn owns(&mut self, calls: &CallStack<'_, '_>) -> bool {
        // Some of its calls may have ended by other means.
        self.is_instrumented.truncate(calls.open().len());
        calls.open().len() == self.is_instrumented.len()
    }

    /// Lets the first `depth` calls of the stack be the open ones. An instrumented call ends only with its leave.
    fn move_to(&mut self, depth: usize, calls: &mut CallStack<'_, '_>) {
        let shared = calls.open().iter().zip(&self.stack[..depth]).take_while(|(open, wanted)| open == wanted).count();
        self.unwind_to(shared.max(self.instrumented_depth()), calls);
        for &procedure in &self.stack[shared..depth] {
            calls.enter_implied(procedure, Fact::Sampled);
            self.is_instrumented.push(false);
            self.estimated_calls += 1;
        }
    }

    /// How many calls are open up to and including the innermost instrumented one.
    fn instrumented_depth(&self) -> usize {
        self.is_instrumented.iter().rposition(|&is_instrumented| is_instrumented).map_or(0, |level| level + 1)
    }

    fn unwind_to(&mut self, depth: usize, calls: &mut CallStack<'_, '_>) {
        calls.unwind_to(depth);
        self.is_instrumented.truncate(depth);
    }
}
