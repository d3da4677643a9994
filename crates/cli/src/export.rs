//! `rankline export`.

use crate::clocks::FileClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::opened::Opened;
use crate::parquet::Parquet;
use crate::range::Range;
use crate::table::TableName;
use crate::timeline::{Timeline, as_png};
use clap::{Args, ValueEnum};
use rankline_protocol::questions::CsvQuestion;
use rankline_protocol::questions::chrome::ChromeQuestion;
use rankline_protocol::table::Arrangement;
use std::io::Write;

#[derive(Args)]
pub struct Export {
    /// What to write
    #[arg(long)]
    format: Format,
    /// For CSV, the table to write
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    table: TableName,
    #[command(flatten)]
    parquet: Parquet,
    #[command(flatten)]
    timeline: Timeline,
    #[command(flatten)]
    clocks: FileClocks,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// A table, by default that of the procedures
    Csv,
    /// Chrome Trace Event JSON, which Perfetto reads
    Chrome,
    /// The timeline as vectors and text
    Svg,
    /// The timeline as pixels
    Png,
    /// Tables of calls, messages and counters in the folder that --out names
    Parquet,
}

impl Export {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let scope = self.range.scope();
        match self.format {
            Format::Parquet => self.parquet.run(&self.input, scope.range, &self.clocks, out),
            Format::Chrome => self.open()?.ask_into(ChromeQuestion(scope), out),
            Format::Svg => Ok(out.write_all(self.timeline.svg(&self.open()?, scope.range)?.as_bytes())?),
            Format::Png => Ok(out.write_all(&as_png(&self.timeline.svg(&self.open()?, scope.range)?)?)?),
            Format::Csv => {
                let question = CsvQuestion { subject: self.table.subject(scope), arrangement: Arrangement::default() };
                Ok(out.write_all(self.open()?.ask(question)?.as_bytes())?)
            }
        }
    }

    /// Opens the trace for one of the formats that go to standard output.
    fn open(&self) -> Result<Opened, Failure> {
        self.parquet.refuse_if_given();
        let mut trace = Opened::new(&self.input)?;
        self.clocks.apply(&mut trace)?;
        Ok(trace)
    }
}
