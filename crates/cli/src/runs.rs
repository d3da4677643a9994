//! From the command line to several runs, each given as one path.

use crate::clocks::CorrectedClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::memory;
use crate::opened::Opened;
use crate::range::Range;
use crate::walk::spelled;
use clap::error::ErrorKind;
use clap::{Args, Error};
use rankline_compare::{Ask, RunFigures, Scaling};
use rankline_protocol::Question;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Runs {
    /// The problem grows with the ranks or threads, so that perfect scaling would keep the run time
    #[arg(long)]
    weak: bool,
    #[command(flatten)]
    clocks: CorrectedClocks,
    #[command(flatten)]
    range: Range,
    /// The run to read where a path holds several. Give it once for all paths, or once for each
    #[arg(long, value_name = "NAME")]
    run: Vec<String>,
    /// One file, folder or archive for each run. The first is the baseline
    #[arg(value_name = "RUN", required = true)]
    paths: Vec<PathBuf>,
}

/// A run that has been read.
pub struct OpenRun {
    pub trace: Opened,
    pub figures: RunFigures,
}

impl Ask for Opened {
    type Error = Failure;

    async fn ask<Q: Question>(&self, question: Q) -> Result<Q::Answer, Failure> {
        Opened::ask(self, question)
    }
}

/// Ends the program, as wrong usage.
pub fn refuse(reason: &str) -> ! {
    Error::raw(ErrorKind::WrongNumberOfValues, format!("{reason}\n")).exit()
}

impl Runs {
    pub fn count(&self) -> usize {
        self.paths.len()
    }

    pub fn scaling(&self) -> Scaling {
        if self.weak { Scaling::Weak } else { Scaling::Strong }
    }

    /// Each run is read only when its turn comes, so a caller that keeps just the figures holds one trace at a time.
    pub fn open(&self) -> impl Iterator<Item = Result<OpenRun, Failure>> {
        if self.run.len() > 1 && self.run.len() != self.paths.len() {
            refuse("give --run once for all paths, or once for each");
        }
        memory::name_input(&self.paths.iter().map(|path| spelled(path)).collect::<Vec<_>>().join(", "));
        self.paths.iter().enumerate().map(|(place, path)| self.open_one(path, self.run.get(place).or(self.run.first())))
    }

    fn open_one(&self, path: &Path, run: Option<&String>) -> Result<OpenRun, Failure> {
        let range = self.range.times();
        let mut trace = Opened::new(&Input::of(path, run.cloned()))?;
        self.clocks.apply(&mut trace)?;
        let name = run.map_or_else(|| spelled(path), |run| format!("{}/{run}", spelled(path)));
        let figures = pollster::block_on(RunFigures::gather(name, &trace, range))?;
        Ok(OpenRun { trace, figures })
    }
}
