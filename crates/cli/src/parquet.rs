//! `rankline export --format parquet`.

use crate::clocks::FileClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::runs::refuse;
use crate::{memory, terminal};
use clap::Args;
use rankline_formats::Share;
use rankline_parquet::{Export, Exported};
use rankline_protocol::units::counted;
use rankline_trace::TimeRange;
use std::io::Write;
use std::path::PathBuf;

#[derive(Args)]
pub struct Parquet {
    /// For Parquet, the folder to write to. All parts of one export share it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For Parquet, write only the I-th of N shares of the ranks, counted from 0
    #[arg(long, value_name = "I/N")]
    part: Option<Share>,
    /// For Parquet, say in JSON what was written
    #[arg(long)]
    json: bool,
}

impl Parquet {
    pub fn refuse_if_given(&self) {
        if self.out.is_some() || self.part.is_some() || self.json {
            refuse("--out, --part and --json are for --format parquet; the other formats go to standard output");
        }
    }

    pub fn run(
        &self,
        input: &Input,
        range: TimeRange,
        clocks: &FileClocks,
        out: &mut impl Write,
    ) -> Result<(), Failure> {
        let Some(folder) = &self.out else { refuse("--format parquet needs --out DIR") };
        let share = self.part.unwrap_or(Share::ALL);
        memory::name_input(&input.name());
        let export = Export { range, aligns_clocks: clocks.align_clocks, ..Export::new(folder, share) };
        let exported = export.run(&input.run()?)?;
        for warning in &exported.warnings {
            terminal::report(format_args!("warning: {warning}"));
        }
        for note in &exported.notes {
            terminal::report(format_args!("note: {note}"));
        }
        Ok(if self.json { terminal::write_json(out, &exported) } else { writeln!(out, "{}", sentence(&exported)) }?)
    }
}

fn sentence(exported: &Exported) -> String {
    format!(
        "Wrote {}, {} and {} of {}. {}",
        counted(exported.intervals, "interval"),
        counted(exported.message_ends, "message end"),
        counted(exported.samples, "sample"),
        counted(exported.ranks as u64, "rank"),
        if exported.complete { "The export is complete." } else { "Other parts are still missing." }
    )
}
