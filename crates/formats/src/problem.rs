//! What kept files of a drop from being read, and which runs that concerns.

use crate::error::Error;
use crate::file::File;
use crate::limits::MAX_FILES;
use crate::recognition::Refusal;

pub(crate) struct Problem {
    pub error: Error,
    /// The places, among the files that were given, of those that the problem lies in.
    pub given: Vec<usize>,
    pub kind: ProblemKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProblemKind {
    /// A file or archive cannot be read, or not in full. What is lost may belong to any run nearby.
    Loss,
    /// The format at this place in the list of formats refuses a file, which may belong to one of its runs nearby.
    Refusal { format: usize },
    /// The files are a run of their own, which cannot be read.
    OtherRun,
}

#[derive(Default)]
pub(crate) struct Problems {
    pub list: Vec<Problem>,
    /// The first file that explains, if there is no trace at all, why not.
    pub hint: Option<Error>,
}

impl Problems {
    pub fn add(&mut self, kind: ProblemKind, error: Error, given: usize) {
        if self.list.len() < MAX_FILES {
            self.list.push(Problem { error, given: vec![given], kind });
        }
    }

    /// Adds a loss ahead of the problems from `place` on, because it explains them.
    pub fn insert_loss(&mut self, place: usize, error: Error, given: usize) {
        self.list.insert(place, Problem { error, given: vec![given], kind: ProblemKind::Loss });
    }

    pub fn add_refusal(&mut self, refusal: Refusal, file: &File, given: usize) {
        match refusal {
            Refusal::ByFormat { format, cause } => self.add(ProblemKind::Refusal { format }, file.error(cause), given),
            Refusal::Foreign(foreign) if foreign.is_trace => {
                self.add(ProblemKind::OtherRun, file.error(foreign.cause), given);
            }
            Refusal::Foreign(foreign) if self.hint.is_none() => self.hint = Some(file.error(foreign.cause)),
            Refusal::Foreign(_) => {}
        }
    }
}
