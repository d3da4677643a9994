//! XMPI's picture of a run, as an aspect: each moment of a rank is running, system or blocked.

use super::survey::Process;
use rankline_trace::{Builder, Nanos, Operation, ProcedureId, Rgb, Role, TimeRange, TrackId, TrackKey};
use std::collections::VecDeque;

pub(super) const PHASES: &str = "Running, system, blocked";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Running,
    System,
    Blocked,
}

/// Fills one rank's track from left to right, leaving out the stretches of which nothing is known.
pub(super) struct Phases {
    pub track: TrackId,
    procedures: [ProcedureId; 3],
    /// What is still to be filled.
    known: VecDeque<TimeRange>,
    /// The latest piece, held back in case the next continues it.
    held: Option<(Phase, TimeRange)>,
}

impl Phases {
    pub fn new(rank: u32, process: &Process, builder: &mut Builder) -> Self {
        let aspect = builder.aspect(PHASES);
        process.add_track(rank, aspect);
        let looks = [
            ("Running", 0x3f_a34d, Role::WORK),
            ("System", 0xe8_c229, Role::mpi(Operation::Other)),
            ("Blocked", 0xd6_3a2f, Role::mpi(Operation::Wait)),
        ];
        let procedures = looks.map(|(name, colour, role)| {
            let procedure = aspect.procedure(name, "");
            aspect.colour(procedure, Some(Rgb::hex(colour)));
            aspect.role(procedure, role);
            procedure
        });
        Self { track: aspect.track(TrackKey::new(rank, 0)), procedures, known: process.known().collect(), held: None }
    }

    /// Gives the time that is not yet filled, up to `end`, to a phase; to none for `None`.
    pub fn fill(&mut self, phase: Option<Phase>, end: Nanos, builder: &mut Builder) {
        while let Some(known) = self.known.front_mut().filter(|known| known.start < end) {
            let piece = TimeRange::new(known.start, known.end.min(end));
            known.start = piece.end;
            if known.length() == 0 {
                self.known.pop_front();
            }
            match &mut self.held {
                Some((held, range)) if Some(*held) == phase && range.end == piece.start => range.end = piece.end,
                _ => {
                    self.flush(builder);
                    self.held = phase.map(|phase| (phase, piece));
                }
            }
        }
    }

    pub fn flush(&mut self, builder: &mut Builder) {
        if let Some((phase, range)) = self.held.take() {
            let aspect = builder.aspect(PHASES);
            aspect.enter(self.track, self.procedures[phase as usize], range.start);
            aspect.leave_innermost(self.track, range.end);
        }
    }
}
