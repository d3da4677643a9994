//! The options that say on which clocks a command works.

use crate::failure::Failure;
use crate::opened::Opened;
use clap::Args;
use rankline_protocol::questions::waits::ClocksQuestion;

/// For the analyses, which correct clocks that disagree unless they are told not to.
#[derive(Args)]
pub struct CorrectedClocks {
    /// Keep the file's clocks, even if the trace proves that they disagree
    #[arg(long, conflicts_with = "align_clocks")]
    file_clocks: bool,
    /// Correct clocks that disagree, which is the default
    #[arg(long)]
    align_clocks: bool,
}

/// For the commands that give the file's times unless they are told to correct them.
#[derive(Args)]
pub struct FileClocks {
    /// Correct the clocks first, if the trace proves that they disagree
    #[arg(long)]
    pub align_clocks: bool,
}

impl CorrectedClocks {
    pub fn apply(&self, trace: &mut Opened) -> Result<(), Failure> {
        if self.file_clocks { Ok(()) } else { correct(trace) }
    }
}

impl FileClocks {
    pub fn apply(&self, trace: &mut Opened) -> Result<(), Failure> {
        if self.align_clocks { correct(trace) } else { Ok(()) }
    }
}

fn correct(trace: &mut Opened) -> Result<(), Failure> {
    trace.presentation.clocks = trace.ask(ClocksQuestion)?;
    Ok(())
}
