//! XMPI's picture of a run, as an aspect: at each moment a rank is running, in the system, or blocked.

use super::process::Process;
use rankline_trace::{Builder, Nanos, Operation, ProcedureId, Rgb, Role, TimeRange, TrackId};
use std::collections::VecDeque;

/// The name of the aspect.
pub(super) const PHASES: &str = "Running, system, blocked";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Running,
    System,
    Blocked,
}

/// The name, colour and role of each [`Phase`].
const LOOKS: [(&str, Rgb, Role); 3] = [
    ("Running", Rgb::hex(0x3f_a34d), Role::WORK),
    ("System", Rgb::hex(0xe8_c229), Role::mpi(Operation::Other)),
    ("Blocked", Rgb::hex(0xd6_3a2f), Role::mpi(Operation::Wait)),
];

/// Fills one rank's track from left to right, and leaves out the stretches of which nothing is known.
pub(super) struct Phases {
    pub track: TrackId,
    /// By [`Phase`].
    procedures: [ProcedureId; 3],
    unfilled: VecDeque<TimeRange>,
    /// The latest piece is held back in case the next one continues it.
    held: Option<Piece>,
}

struct Piece {
    phase: Phase,
    range: TimeRange,
}

impl Phases {
    pub fn new(rank: u32, process: &Process, builder: &mut Builder) -> Self {
        let aspect = builder.aspect(PHASES);
        let procedures = LOOKS.map(|(name, colour, role)| {
            let procedure = aspect.procedure(name, "");
            aspect.colour(procedure, Some(colour));
            aspect.role(procedure, role);
            procedure
        });
        Self { track: process.add_track(rank, aspect), procedures, unfilled: process.known().collect(), held: None }
    }

    /// Gives the time that is not yet filled, up to `end`, to a phase. `None` leaves that time empty.
    pub fn fill(&mut self, phase: Option<Phase>, end: Nanos, builder: &mut Builder) {
        while let Some(range) = self.take_unfilled(end) {
            match &mut self.held {
                Some(held) if Some(held.phase) == phase && held.range.end == range.start => held.range.end = range.end,
                _ => {
                    self.flush(builder);
                    self.held = phase.map(|phase| Piece { phase, range });
                }
            }
        }
    }

    pub fn flush(&mut self, builder: &mut Builder) {
        if let Some(Piece { phase, range }) = self.held.take() {
            let aspect = builder.aspect(PHASES);
            aspect.enter(self.track, self.procedures[phase as usize], range.start);
            aspect.leave_innermost(self.track, range.end);
        }
    }

    /// Takes as much of the first unfilled stretch as lies before `end`.
    fn take_unfilled(&mut self, end: Nanos) -> Option<TimeRange> {
        let stretch = self.unfilled.front_mut().filter(|stretch| stretch.start < end)?;
        let taken = TimeRange::new(stretch.start, stretch.end.min(end));
        stretch.start = taken.end;
        if stretch.length() == 0 {
            self.unfilled.pop_front();
        }
        Some(taken)
    }
}
