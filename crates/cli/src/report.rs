//! `rankline report`: one HTML file on one run or several.

use crate::failure::Failure;
use crate::runs::{OpenRun, Runs, refuse};
use clap::Args;
use rankline_compare::shared_colours;
use rankline_report::{MOST_RUNS, Options, ReportedRun, report};
use std::io::Write;
use std::sync::Arc;

#[derive(Args)]
pub struct Report {
    /// Include host names, users, folders and command lines
    #[arg(long)]
    identify: bool,
    #[command(flatten)]
    runs: Runs,
}

impl Report {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        if self.runs.count() > MOST_RUNS {
            refuse(&format!("a report takes at most {MOST_RUNS} runs; give one file, folder or archive for each"));
        }
        let mut traces = Vec::new();
        let mut all_figures = Vec::new();
        for run in self.runs.open() {
            let OpenRun { trace, figures } = run?;
            traces.push(trace);
            all_figures.push(Arc::new(figures));
        }
        let colours = shared_colours(&all_figures);
        let has_several = traces.len() > 1;
        let mut runs = Vec::new();
        for (trace, figures) in traces.iter_mut().zip(all_figures) {
            if has_several {
                trace.presentation.colouring.chosen = figures.spelled_colours(&colours);
            }
            runs.push(ReportedRun { figures, clocks: trace.presentation.clocks.clone(), engine: &*trace });
        }
        let options = Options { scaling: self.runs.scaling(), shows_identities: self.identify };
        Ok(out.write_all(pollster::block_on(report(&runs, options))?.as_bytes())?)
    }
}
