//! The events of collective operations, and those that name the communicator of a window or a file.

use super::location::Location;
use crate::fields::Fields;
use crate::otf2::encoding::{Encoding, UNDEFINED_ID};
use crate::otf2::facts::Fact;
use crate::otf2::local::Id;
use crate::otf2::numbers::event;
use rankline_trace::{Collective, CollectiveId, Operation, SyncEvent};

/// In an intercommunicator, the root gives this in place of a rank.
const ROOT_IS_SELF: u32 = UNDEFINED_ID - 1;
/// The other members of the root's group give this.
const ROOT_IS_IN_THIS_GROUP: u32 = UNDEFINED_ID - 2;
/// Keeps the numbers of operations on files apart from those of MPI's requests.
const FILE_REQUEST: u64 = 1 << 63;
/// Keeps the numbers of windows' locks apart from those of threads' locks.
const WINDOW_LOCK: u64 = 1 << 63;

impl Location<'_, '_> {
    pub(super) fn take_collective(&mut self, mut body: Fields<'_>) -> Option<()> {
        let collective = self.read_collective(&mut body)?;
        self.mark_call(collective);
        Some(())
    }

    pub(super) fn take_started_collective(&mut self, mut body: Fields<'_>) -> Option<()> {
        self.calls.synchronise(SyncEvent::CollectiveStarted { request: body.number()? });
        Some(())
    }

    /// This lies within a wait or test, which is not itself the collective call.
    pub(super) fn take_completed_collective(&mut self, mut body: Fields<'_>) -> Option<()> {
        let collective = self.read_collective(&mut body)?;
        self.calls.synchronise(SyncEvent::CollectiveCompleted { request: body.number()?, collective });
        Some(())
    }

    /// Takes an event that begins with a window.
    pub(super) fn take_window_event(&mut self, mut body: Fields<'_>) -> Option<()> {
        let window = self.local.read_id(Id::Window, &mut body)?;
        self.mark_collective_call(self.run.definitions.windows.get(&window).copied());
        Some(())
    }

    pub(super) fn take_window_collective(&mut self, mut body: Fields<'_>) -> Option<()> {
        let _operation = body.u8()?;
        let _level = body.id()?;
        self.take_window_event(body)
    }

    /// A call that opens or ends access to windows names the processes that it deals with. They stand in its note in
    /// place of a communicator.
    pub(super) fn take_window_group(&mut self, mut body: Fields<'_>) -> Option<()> {
        let _level = body.id()?;
        let _window = body.id()?;
        let group = self.local.read_id(Id::Group, &mut body)?;
        let communicator = self.run.communicators.group(group);
        let collective = self.calls.builder.collective(Collective { communicator, root: None });
        self.mark_call(Some(collective));
        Some(())
    }

    /// The number of a window's lock is the same in all processes. Shared locks are left out.
    pub(super) fn take_window_lock(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        const EXCLUSIVE: u8 = 0;
        let window = self.local.read_id(Id::Window, &mut body)?;
        let target = body.id()?;
        let _lock_id = body.number()?;
        let lock = WINDOW_LOCK | u64::from(window) << 32 | u64::from(target);
        if kind == event::WINDOW_RELEASE_LOCK {
            if self.window_locks.remove(&lock) {
                self.calls.synchronise(SyncEvent::LockReleased { lock });
            }
        } else if body.u8()? == EXCLUSIVE && self.window_locks.insert(lock) {
            self.calls.synchronise(SyncEvent::LockAcquired { lock });
        }
        Some(())
    }

    /// Takes an event that begins with a file handle.
    pub(super) fn take_file_event(&mut self, mut body: Fields<'_>) -> Option<()> {
        let communicator = self.read_file_communicator(&mut body)?;
        if !self.mark_collective_call(communicator) {
            self.run.counts.events_not_shown += 1;
        }
        Some(())
    }

    pub(super) fn take_file_operation(&mut self, mut body: Fields<'_>) -> Option<()> {
        self.take_file_event(body)?;
        if matches!(self.operation(), Some(Operation::StartCollective(_))) {
            let _handle = body.id()?;
            let _mode = body.u8()?;
            let _flags = body.id()?;
            let _bytes = body.number()?;
            let request = FILE_REQUEST | body.number()?;
            self.file_requests.insert(request);
            self.calls.synchronise(SyncEvent::CollectiveStarted { request });
        }
        Some(())
    }

    pub(super) fn take_completed_file_operation(&mut self, body: Fields<'_>) -> Option<()> {
        let mut fields = body;
        let communicator = self.read_file_communicator(&mut fields)?;
        let _bytes = fields.number()?;
        let request = FILE_REQUEST | fields.number()?;
        if !self.file_requests.remove(&request) {
            return self.take_file_event(body);
        }
        let collective = communicator.and_then(|communicator| self.collective(communicator, None));
        self.calls.synchronise(SyncEvent::CollectiveCompleted { request, collective });
        Some(())
    }

    /// Reads a file handle. The inner `None` is for a handle that has no communicator.
    fn read_file_communicator(&self, body: &mut Fields<'_>) -> Option<Option<u32>> {
        let handle = self.local.read_id(Id::FileHandle, body)?;
        Some(self.run.definitions.file_handles.get(&handle).copied())
    }

    /// Reads what the end of a collective operation says, and adds it to the details of the innermost call.
    /// The inner `None` is for a communicator that is not defined.
    fn read_collective(&mut self, body: &mut Fields<'_>) -> Option<Option<CollectiveId>> {
        let _operation = body.u8()?;
        let communicator = self.local.read_id(Id::Communicator, body)?;
        let own = self.process();
        let root = match body.id()? {
            UNDEFINED_ID | ROOT_IS_IN_THIS_GROUP => None,
            ROOT_IS_SELF => Some(own),
            rank => self.run.communicators.peer(communicator, own, rank),
        };
        self.calls.add_fact(Fact::Collective { communicator, root, sent: body.number()?, received: body.number()? });
        Some(self.collective(communicator, root))
    }

    fn collective(&mut self, communicator: u32, root: Option<u32>) -> Option<CollectiveId> {
        let own = self.process();
        let communicator = self.run.communicators.communicator(communicator, own)?;
        Some(self.calls.builder.collective(Collective { communicator, root }))
    }

    /// Windows and files are named in calls of all kinds, so this marks the innermost call only if it is collective.
    /// Returns whether it did.
    fn mark_collective_call(&mut self, communicator: Option<u32>) -> bool {
        let is_collective = self.calls.innermost().is_some_and(|call| self.run.regions.role(call).is_collective());
        let Some(communicator) = communicator.filter(|_| is_collective) else { return false };
        let collective = self.collective(communicator, None);
        self.mark_call(collective);
        true
    }

    fn mark_call(&mut self, collective: Option<CollectiveId>) {
        if let Some(note) = self.calls.builder.open_note(self.calls.track, None) {
            note.collective = collective.or(note.collective);
        }
    }
}
