//! Puts a report together, and keeps it under its size.

use crate::comparison_part::{run_title, write_comparison};
use crate::document::Document;
use crate::exhibits::{Exhibits, MOST_ROWS, ReportedRun};
use crate::privacy::Privacy;
use crate::run_part::{worded_waits, write_assumptions, write_findings, write_steps_and_tables};
use rankline_compare::{Ask, Comparison, Scaling, shared_colours};
use rankline_trace::TimeRange;

pub const MOST_BYTES: usize = 2_000_000;
/// With more runs than this, the size could not be kept.
pub const MOST_RUNS: usize = 16;
/// The part of the size that all pictures together may take.
const PICTURE_BYTES: usize = 1_400_000;
/// The lengths of tables that are tried in turn. Only very long names or many runs need the shorter ones.
const TABLE_LENGTHS: [usize; 3] = [MOST_ROWS, 8, 2];

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub scaling: Scaling,
    /// Host names, users, folders and command lines are included.
    pub shows_identities: bool,
}

/// The first run is the baseline. There must be from one to [`MOST_RUNS`].
pub async fn report<A: Ask>(runs: &[ReportedRun<'_, A>], options: Options) -> Result<String, A::Error> {
    let comparison = Comparison::new(runs.iter().map(|run| run.figures.clone()).collect(), options.scaling);
    let longest = comparison.runs().iter().map(|run| run.run_time()).max().unwrap_or(0);
    let mut exhibits = Vec::new();
    for run in runs {
        let start = run.figures.range.start;
        exhibits.push(run.exhibits(TimeRange::new(start, start + longest), PICTURE_BYTES / runs.len()).await?);
    }
    let privacy = (!options.shows_identities).then(|| Privacy::of(comparison.runs().iter().map(AsRef::as_ref)));
    let write = |most_rows| write_report(&comparison, &exhibits, privacy.as_ref(), most_rows);
    Ok(TABLE_LENGTHS.into_iter().map(write).find(|html| html.len() < MOST_BYTES).unwrap_or_else(|| write(0)))
}

fn write_report(comparison: &Comparison, exhibits: &[Exhibits], privacy: Option<&Privacy>, most_rows: usize) -> String {
    let labels: Vec<&str> = (0..exhibits.len()).map(|run| comparison.label(run)).collect();
    let title = match labels.as_slice() {
        [baseline, others @ ..] if !others.is_empty() => format!("{} against {baseline}", others.join(", ")),
        _ => labels.concat(),
    };
    let mut document = Document::new(&title, privacy, most_rows);
    match exhibits {
        [only] => write_single(&mut document, comparison, only),
        _ => write_several(&mut document, comparison, exhibits),
    }
    let withheld = if privacy.is_some() { " Host names, users, folders and command lines are left out." } else { "" };
    document.paragraph("faint", &format!("Written by Rankline {}.{withheld}", env!("CARGO_PKG_VERSION")));
    document.finish()
}

fn write_single(document: &mut Document, alone: &Comparison, exhibits: &Exhibits) {
    let run = alone.baseline();
    document.paragraph("faint", &run.facts());
    document.paragraph("lead", &worded_waits(document, run).diagnosis());
    document.heading("h3", "Size and efficiencies");
    document.figure_rows(&[], &[alone.overview_rows(), alone.efficiency_rows()].concat());
    document.heading("h3", "Timeline");
    document.figure(exhibits.timeline.as_deref(), "");
    write_findings(document, run, exhibits);
    write_steps_and_tables(document, run, exhibits);
    write_assumptions(document, run, exhibits);
}

fn write_several(document: &mut Document, comparison: &Comparison, exhibits: &[Exhibits]) {
    write_comparison(document, comparison, exhibits, &shared_colours(comparison.runs()));
    for (place, (run, exhibits)) in comparison.runs().iter().zip(exhibits).enumerate() {
        document.heading("h2", &run_title(comparison, place));
        document.paragraph("lead", &worded_waits(document, run).diagnosis());
        write_findings(document, run, exhibits);
        write_steps_and_tables(document, run, exhibits);
        write_assumptions(document, run, exhibits);
    }
}
