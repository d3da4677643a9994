//! Explains the leaves of a location whose procedure is not open.
//!
//! Such a leave has one of three causes. A writer that sorts its events may put the leave of a call of no length before
//! its enter. APEX enters a task under one name and leaves it under another. Or the enter is missing from the file.
//! Only the rest of the file can tell which it is, so the first such leave costs a second pass over that file.

use super::chunks::{self, RecordTaker};
use super::encoding::Encoding;
use super::numbers::event;
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::ProcedureId;
use rustc_hash::FxHashMap;

pub(super) enum Cause {
    /// It ends the innermost call, as is the rule on this location.
    Renamed,
    /// It seems to end the innermost call, which nothing else ends.
    PerhapsRenamed,
    /// Its enter follows at the same time, or is missing. The builder deals with both.
    NoEnterYet,
}

/// How the enters and leaves of one procedure pair up.
#[derive(Clone, Copy, Default)]
struct Pairing {
    /// Enters that no leave of their name has followed.
    open: u64,
    /// Leaves that were followed at the same time by their enter.
    written_first: u64,
    /// Leaves that have no enter.
    strays: u64,
    /// How many of the strays lie at `latest_ticks`, and so may yet get an enter.
    latest_strays: u64,
    latest_ticks: u64,
}

#[derive(Default)]
pub(super) struct StrayLeaves {
    pairings: FxHashMap<ProcedureId, Pairing>,
    /// There are several strays, and as many enters that no leave of their name ends.
    renames_as_a_rule: bool,
}

impl StrayLeaves {
    /// `procedure` gives the procedure of a region's local id.
    pub async fn survey(file: &File, chunk_size: usize, procedure: impl FnMut(u32) -> ProcedureId) -> Result<Self> {
        let mut survey = Survey { procedure, ticks: 0, pairings: FxHashMap::default() };
        // The pass that reads the events reports any damage.
        chunks::read(file, chunk_size, &mut survey).await?;
        let strays: u64 = survey.pairings.values().map(|pairing| pairing.strays).sum();
        let open: u64 = survey.pairings.values().map(|pairing| pairing.open).sum();
        Ok(Self { pairings: survey.pairings, renames_as_a_rule: strays > 1 && strays == open })
    }

    pub fn cause(&self, left: ProcedureId, innermost: Option<ProcedureId>) -> Cause {
        let pairing = |procedure| self.pairings.get(&procedure).copied().unwrap_or_default();
        if pairing(left).written_first > pairing(left).strays {
            return Cause::NoEnterYet;
        }
        match innermost {
            Some(_) if self.renames_as_a_rule => Cause::Renamed,
            Some(innermost) if pairing(innermost).open > 0 => Cause::PerhapsRenamed,
            _ => Cause::NoEnterYet,
        }
    }
}

struct Survey<F> {
    procedure: F,
    ticks: u64,
    pairings: FxHashMap<ProcedureId, Pairing>,
}

impl<F: FnMut(u32) -> ProcedureId> RecordTaker for Survey<F> {
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        match kind {
            event::TIMESTAMP => self.ticks = fields.u64()?,
            event::ENTER | event::LEAVE => {
                let pairing = self.pairings.entry((self.procedure)(fields.id()?)).or_default();
                pairing.add(kind, self.ticks);
            }
            _ if event::is_one_number(kind) => _ = fields.number()?,
            _ => _ = fields.body()?,
        }
        Some(())
    }
}

impl Pairing {
    fn add(&mut self, kind: u8, ticks: u64) {
        if ticks != self.latest_ticks {
            self.latest_ticks = ticks;
            self.latest_strays = 0;
        }
        match kind {
            event::ENTER if self.latest_strays > 0 => {
                self.latest_strays -= 1;
                self.strays -= 1;
                self.written_first += 1;
            }
            event::ENTER => self.open += 1,
            _ if self.open > 0 => self.open -= 1,
            _ => {
                self.latest_strays += 1;
                self.strays += 1;
            }
        }
    }
}
