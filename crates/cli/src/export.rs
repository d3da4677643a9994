//! `rankline export`.

use crate::clocks::FileClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::opened::Opened;
use crate::range::Range;
use clap::{Args, ValueEnum};
use rankline_protocol::questions::chrome::ChromeQuestion;
use rankline_protocol::questions::{CsvQuestion, Subject};
use rankline_protocol::table::Arrangement;
use std::io::Write;

#[derive(Args)]
pub struct Export {
    /// What to write
    #[arg(long)]
    format: Format,
    #[command(flatten)]
    clocks: FileClocks,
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
        let scope = self.range.scope();
        let mut trace = Opened::new(&self.input)?;
        self.clocks.apply(&mut trace)?;
        match self.format {
            Format::Chrome => trace.ask_into(ChromeQuestion(scope), out),
            Format::Csv => {
                let question = CsvQuestion { subject: Subject::Procedures(scope), arrangement: Arrangement::default() };
                Ok(out.write_all(trace.ask(question)?.as_bytes())?)
            }
        }
    }
}
