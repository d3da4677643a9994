//! Follows a thread's switches between tasks, so that a suspended task takes no time.
//!
//! A thread's own calls, which OpenMP calls its implicit task, stay open. The calls of the task that runs lie within
//! them. At a switch those calls end, and they begin again when their task is resumed.

use super::call_stack::CallStack;
use super::facts::Fact;
use rankline_trace::{Nanos, Note, ProcedureId, TimeRange};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TaskId {
    pub team: u32,
    pub creating_thread: u32,
    /// Counts the tasks that the thread has created. An implicit task has 0.
    pub generation: u64,
}

#[derive(Clone, Copy)]
struct Running {
    id: TaskId,
    /// How many of the open calls are not the task's.
    depth: usize,
    since: Nanos,
}

#[derive(Default)]
pub(super) struct Tasks {
    /// This is `None` while the implicit task runs.
    running: Option<Running>,
    /// For each parallel region that is open, the task that began it.
    enclosing: Vec<Option<Running>>,
    /// The calls that each suspended task had open.
    suspended: FxHashMap<TaskId, Vec<ProcedureId>>,
    /// How many calls were taken up again after a suspension.
    pub resumed_calls: u64,
    /// How many calls ended here that a task had begun on another thread.
    pub moved_calls: u64,
}

impl Tasks {
    pub fn begin_team(&mut self) {
        self.enclosing.push(self.running.take());
    }

    pub fn end_team(&mut self) {
        self.running = self.enclosing.pop().flatten();
    }

    pub fn switch_to(&mut self, id: TaskId, calls: &mut CallStack<'_, '_>) {
        if self.running.is_some_and(|running| running.id == id) {
            return;
        }
        self.suspend(calls);
        if id.generation == 0 {
            return;
        }
        self.running = Some(Running { id, depth: calls.open().len(), since: calls.time });
        for procedure in self.suspended.remove(&id).unwrap_or_default() {
            calls.enter_implied(procedure, Fact::Resumed);
            self.resumed_calls += 1;
        }
    }

    /// No switch need follow the end of a task, so the implicit task runs until one does.
    pub fn complete(&mut self, id: TaskId) {
        self.running.take_if(|running| running.id == id);
        self.suspended.remove(&id);
    }

    /// Takes a leave that is not for the innermost call, if a task is running. Returns whether it did.
    ///
    /// Such a task is untied and has run on another thread meanwhile, where it entered or left some calls.
    pub fn leave_moved_call(&mut self, procedure: ProcedureId, calls: &mut CallStack<'_, '_>) -> bool {
        let Some(running) = self.running else { return false };
        match calls.find(procedure) {
            Some(level) if level >= running.depth => calls.unwind_to(level),
            _ => {
                let range = TimeRange::new(running.since, calls.time);
                calls.builder.interval(calls.track, procedure, range, Note::default());
            }
        }
        self.moved_calls += 1;
        true
    }

    /// After records were lost, it is not known which task runs.
    pub fn forget_running(&mut self) {
        self.running = None;
        self.enclosing.clear();
    }

    fn suspend(&mut self, calls: &mut CallStack<'_, '_>) {
        let Some(running) = self.running.take() else { return };
        if let Some(own @ [_, ..]) = calls.open().get(running.depth..) {
            self.suspended.insert(running.id, own.to_vec());
            calls.unwind_to(running.depth);
        }
    }
}
