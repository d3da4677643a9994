//! `rankline`: the page's engine, for scripts.

mod clocks;
mod compare;
mod completions;
mod disk;
mod export;
mod failure;
mod grid;
mod input;
mod memory;
mod opened;
mod parquet;
mod path;
mod progress;
mod range;
mod report;
mod runs;
mod serve;
mod steps;
mod summary;
mod table;
mod terminal;
mod threads;
mod timeline;
mod waits;
mod walk;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Failure;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

/// Reads traces of parallel programs.
#[derive(Parser)]
#[command(name = "rankline", version)]
struct Arguments {
    /// How many threads read a run [default: the cores that the process may use; for serve, at most 8]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Prints a trace's size and the time spent in each procedure
    Summary(summary::Summary),
    /// Writes a trace in a format for other tools
    Export(export::Export),
    /// Says who makes the others wait
    Waits(waits::Waits),
    /// Prints the critical path: the work that decides how long the run takes
    Path(path::Path),
    /// Lists the program's iterations, and says which are slow
    Steps(steps::Steps),
    /// Prints one of the page's tables: ranks, the call tree, messages and more
    Table(table::Table),
    /// Says what changed from the first run to the last, and why
    Compare(compare::Compare),
    /// Writes one self-contained HTML file on one run or several to standard output
    Report(report::Report),
    /// Prints the script with which a shell completes this command
    Completions(completions::Completions),
    /// Serves the page for the runs on this machine, to be reached through an SSH tunnel
    Serve(serve::Serve),
}

fn main() -> ExitCode {
    let out = &mut BufWriter::new(io::stdout());
    let Arguments { threads, command } = Arguments::parse();
    match &command {
        Command::Serve(serve) => serve.start_threads(threads),
        _ => threads::start(threads, usize::MAX),
    }
    let outcome = match command {
        Command::Summary(summary) => summary.run(out),
        Command::Export(export) => export.run(out),
        Command::Waits(waits) => waits.run(out),
        Command::Path(path) => path.run(out),
        Command::Steps(steps) => steps.run(out),
        Command::Table(table) => table.run(out),
        Command::Compare(compare) => compare.run(out),
        Command::Report(report) => report.run(out),
        Command::Completions(completions) => completions.run(Arguments::command(), out),
        Command::Serve(serve) => serve.run(out),
    };
    match outcome.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            terminal::report(format_args!("rankline: {failure}"));
            if let Failure::Choice { runs, .. } = &failure {
                for run in runs {
                    terminal::report(format_args!("  {run}"));
                }
            }
            failure.status()
        }
    }
}
