//! The events that enter and leave calls, or add to their details.

use super::location::{Location, Survey};
use crate::fields::Fields;
use crate::otf2::encoding::Encoding;
use crate::otf2::facts::{Fact, RawValue};
use crate::otf2::local::Id;
use crate::otf2::numbers::event;
use crate::otf2::stray_leaves::Cause;
use rankline_trace::{Operation, ProcedureId, SyncEvent};

/// The attributes in which EZTrace gives the address of a lock.
const LOCK_ATTRIBUTES: [&str; 3] = ["mutex", "lock", "rwlock"];

impl Location<'_, '_> {
    /// The procedure of a region's local id.
    #[inline(always)]
    pub(super) fn procedure(&mut self, region: u32) -> ProcedureId {
        self.procedures.get(region).map_or_else(|| self.look_up_procedure(region), ProcedureId)
    }

    #[cold]
    fn look_up_procedure(&mut self, region: u32) -> ProcedureId {
        let procedure = self.run.regions.procedure(self.local.global(Id::Region, region), self.calls.builder);
        self.procedures.insert(region, procedure.0);
        procedure
    }

    #[inline(always)]
    pub(super) fn take_enter(&mut self, region: u32) {
        let procedure = self.procedure(region);
        if self.contexts.has_open_calls() {
            self.contexts.end_sampled_calls(&mut self.calls);
        }
        self.enter(procedure);
    }

    /// Gives `None`, and does nothing, if the leave cannot be understood without a survey of the file.
    #[inline(always)]
    pub(super) fn take_leave(&mut self, region: u32) -> Option<()> {
        let procedure = self.procedure(region);
        self.leave(procedure)
    }

    pub(super) fn take_context(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let context = self.local.read_id(Id::Context, &mut body)?;
        let procedure = self.contexts.look_up(context, self.run.definitions, &mut self.run.regions, self.calls.builder);
        match kind {
            event::CONTEXT_ENTER => {
                self.contexts.prepare_enter(&mut self.calls);
                self.enter(procedure);
            }
            event::CONTEXT_LEAVE => {
                self.contexts.prepare_leave(procedure, &mut self.calls);
                self.leave(procedure)?;
            }
            _ => {
                self.run.clock.note_call();
                self.contexts.sample(&mut self.calls);
            }
        }
        Some(())
    }

    pub(super) fn take_parameter(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let id = self.local.read_id(Id::Parameter, &mut body)?;
        let value = match kind {
            event::PARAMETER_STRING => RawValue::String(self.local.read_id(Id::String, &mut body)?),
            event::PARAMETER_SIGNED => RawValue::Signed(body.number()? as i64),
            _ => RawValue::Unsigned(body.number()?),
        };
        self.calls.add_fact(Fact::Parameter { id, value });
        Some(())
    }

    #[inline(always)]
    fn enter(&mut self, procedure: ProcedureId) {
        self.run.clock.note_call();
        self.calls.enter(procedure);
        match self.run.regions.role(procedure).operation {
            operation if receives(operation) => self.unrecorded_receive = Some(self.calls.time),
            operation @ (Operation::AcquireLock | Operation::ReleaseLock) => self.note_lock_attribute(operation),
            _ => {}
        }
    }

    #[inline(always)]
    fn leave(&mut self, procedure: ProcedureId) -> Option<()> {
        self.run.clock.note_call();
        if self.calls.innermost() != Some(procedure) {
            return self.leave_out_of_order(procedure);
        }
        if self.unrecorded_receive.is_some() {
            self.note_unrecorded_receive(procedure);
        }
        self.calls.leave_innermost();
        Some(())
    }

    #[cold]
    fn leave_out_of_order(&mut self, procedure: ProcedureId) -> Option<()> {
        if self.tasks.leave_moved_call(procedure, &mut self.calls) {
            return Some(());
        }
        if let Some(level) = self.calls.find(procedure) {
            self.calls.leave_across(level);
            return Some(());
        }
        let Survey::Done(stray_leaves) = &self.survey else {
            self.survey = Survey::Needed;
            return None;
        };
        match stray_leaves.cause(procedure, self.calls.innermost()) {
            Cause::Renamed => {
                self.calls.leave_innermost();
                self.run.counts.renamed_leaves += 1;
            }
            Cause::PerhapsRenamed => {
                self.calls.leave_innermost();
                self.run.counts.doubtful_leaves += 1;
            }
            Cause::NoEnterYet => self.calls.builder.leave(self.calls.track, procedure, self.calls.time),
        }
        Some(())
    }

    /// Score-P records no message for `MPI_Mrecv`, and EZTrace none for `MPI_Sendrecv`.
    #[cold]
    fn note_unrecorded_receive(&mut self, leaving: ProcedureId) {
        if receives(self.run.regions.role(leaving).operation)
            && let Some(posted) = self.unrecorded_receive.take()
        {
            self.calls.builder.synchronisation(self.calls.track, posted, SyncEvent::UnrecordedReceive);
        }
    }

    /// EZTrace has no events for the locks of POSIX threads, but names the lock in an attribute of the enter.
    #[inline(never)]
    fn note_lock_attribute(&mut self, operation: Operation) {
        let definitions = self.run.definitions;
        let names_a_lock = |attribute: u32| {
            let name = definitions.attribute_names.get(&attribute);
            name.is_some_and(|&name| LOCK_ATTRIBUTES.contains(&definitions.string(name)))
        };
        let address = self.calls.facts.attributes.iter().find_map(|fact| match *fact {
            Fact::Attribute { id, value: RawValue::Unsigned(address) } if names_a_lock(id) => Some(address),
            _ => None,
        });
        match (address, operation) {
            (Some(lock), Operation::AcquireLock) => self.calls.synchronise(SyncEvent::LockAcquired { lock }),
            (Some(lock), _) => self.calls.synchronise(SyncEvent::LockReleased { lock }),
            (None, _) => {}
        }
    }
}

#[inline(always)]
fn receives(operation: Operation) -> bool {
    matches!(operation, Operation::Receive | Operation::SendReceive | Operation::PostReceive)
}
