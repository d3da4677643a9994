//! The events of teams, locks, tasks and threads. Those named `OMP_` are from before OTF2 1.2.

use super::location::Location;
use crate::fields::Fields;
use crate::otf2::encoding::{Encoding, defined, defined_id};
use crate::otf2::local::Id;
use crate::otf2::numbers::{event, paradigm};
use crate::otf2::tasks::TaskId;
use rankline_trace::SyncEvent;

impl Location<'_, '_> {
    pub(super) fn begin_team(&mut self, mut body: Fields<'_>) -> Option<()> {
        let team = defined_id(self.local.read_id(Id::Communicator, &mut body)?);
        self.tasks.begin_team();
        self.calls.synchronise(SyncEvent::TeamBegin { team });
        Some(())
    }

    pub(super) fn end_team(&mut self) {
        self.tasks.end_team();
        self.calls.synchronise(SyncEvent::TeamEnd);
    }

    pub(super) fn take_lock(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let is_old = matches!(kind, event::OMP_ACQUIRE_LOCK | event::OMP_RELEASE_LOCK);
        let paradigm = if is_old { paradigm::OPENMP } else { body.u8()? };
        // Each paradigm numbers its locks by itself.
        let lock = u64::from(paradigm) << 32 | u64::from(body.id()?);
        self.calls.synchronise(match kind {
            event::ACQUIRE_LOCK | event::OMP_ACQUIRE_LOCK => SyncEvent::LockAcquired { lock },
            _ => SyncEvent::LockReleased { lock },
        });
        Some(())
    }

    pub(super) fn take_thread(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let contingent = defined_id(body.id()?);
        let sequence_number = defined(body.number()?);
        // EZTrace gives no contingent, and its numbers say nothing of who created a thread.
        let Some(thread) = contingent.and(sequence_number) else { return Some(()) };
        self.calls.synchronise(match kind {
            event::THREAD_BEGIN => SyncEvent::ThreadBegan { thread },
            _ => SyncEvent::ThreadJoined { thread },
        });
        Some(())
    }

    pub(super) fn take_task(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let task = TaskId { team: body.id()?, creating_thread: body.id()?, generation: body.number()? };
        self.change_task(kind, task);
        Some(())
    }

    pub(super) fn take_old_task(&mut self, kind: u8, number: u64) {
        self.change_task(kind, TaskId { team: 0, creating_thread: 0, generation: number });
    }

    fn change_task(&mut self, kind: u8, task: TaskId) {
        match kind {
            event::TASK_SWITCH | event::OMP_TASK_SWITCH => self.tasks.switch_to(task, &mut self.calls),
            _ => self.tasks.complete(task),
        }
    }
}
