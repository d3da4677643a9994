//! `rankline export`.

use crate::Failure;
use crate::input::Input;
use crate::range::Range;
use clap::{Args, ValueEnum};
use pollster::block_on;
use rankline_protocol::Scope;
use rankline_protocol::questions::Subject;
use rankline_trace::Pace;
use std::io::Write;

#[derive(Args)]
pub struct Export {
    /// What to write
    #[arg(long)]
    format: Format,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The procedure table
    Csv,
    /// Chrome Trace Event JSON, which Perfetto reads
    Chrome,
}

impl Export {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let scope = Scope { range: self.range.times(), tracks: Default::default() };
        let (trace, pace) = (&self.input.load()?, &Pace::default());
        match self.format {
            Format::Chrome => block_on(rankline_export::write_chrome(out, trace, &scope, pace))?,
            Format::Csv => {
                let subject = Subject::Procedures(scope);
                let table = block_on(rankline_analysis::full_listing(trace, &subject, &Default::default(), pace));
                block_on(rankline_export::write_csv(out, table.columns(), table.cells(trace), pace))?;
            }
        }
        Ok(())
    }
}
