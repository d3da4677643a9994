//! `rankline summary`. The JSON's keys are a promise to scripts: add to them, but rename and remove none.

use crate::clocks::FileClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::opened::Opened;
use crate::range::Range;
use crate::terminal::{self, printable, write_json, write_table};
use clap::Args;
use rankline_protocol::questions::{self, OutlineQuestion, PreviewSummary, ProcedureSummary, SummaryQuestion};
use rankline_trace::{About, TimeRange, seconds};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(Args)]
pub struct Summary {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    clocks: FileClocks,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

impl Summary {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let range = self.range.times();
        let trace = Opened::until_exit(&self.input)?;
        self.clocks.apply(trace)?;
        let mut about = trace.ask(OutlineQuestion)?.about;
        let summary = trace.ask(SummaryQuestion(range))?;
        if range != TimeRange::ALL && summary.has_stored_totals {
            let warning = "The file's totals have no times, so --from and --to do not restrict them";
            terminal::report(format_args!("warning: {warning}"));
            about.warnings.push(warning.into());
        }
        Ok(if self.json { write_json(out, &Json::of(&about, &summary)) } else { write_text(out, &about, &summary) }?)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    format: &'a str,
    tracks: usize,
    span_s: f64,
    intervals: u64,
    messages: u64,
    message_bytes: Option<u64>,
    procedures: BTreeMap<&'a str, ProcedureJson>,
    counters: BTreeMap<&'a str, CounterJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<PreviewJson<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct ProcedureJson {
    calls: u64,
    unfinished: u64,
    inclusive_s: f64,
    inclusive_once_s: f64,
    exclusive_s: f64,
}

#[derive(Serialize)]
struct CounterJson {
    samples: usize,
}

#[derive(Serialize)]
struct PreviewJson<'a> {
    bins: usize,
    start_s: f64,
    end_s: f64,
    sets: &'a BTreeMap<String, f64>,
}

impl<'a> Json<'a> {
    fn of(about: &'a About, summary: &'a questions::Summary) -> Self {
        let procedure = |figures: &ProcedureSummary| ProcedureJson {
            calls: figures.calls,
            unfinished: figures.unfinished,
            inclusive_s: seconds(figures.inclusive),
            inclusive_once_s: seconds(figures.inclusive_once),
            exclusive_s: seconds(figures.exclusive),
        };
        let preview = |stored: &'a PreviewSummary| PreviewJson {
            bins: stored.bins,
            start_s: stored.start_s,
            end_s: stored.end_s,
            sets: &stored.sets,
        };
        Self {
            format: &about.format,
            tracks: summary.tracks,
            span_s: seconds(summary.span),
            intervals: summary.intervals,
            messages: summary.messages,
            message_bytes: summary.message_bytes,
            procedures: summary.procedures.iter().map(|(name, figures)| (name.as_str(), procedure(figures))).collect(),
            counters: summary
                .counters
                .iter()
                .map(|(name, &samples)| (name.as_str(), CounterJson { samples }))
                .collect(),
            preview: summary.preview.as_ref().map(preview),
            warnings: &about.warnings,
        }
    }
}

fn write_text(out: &mut impl Write, about: &About, summary: &questions::Summary) -> io::Result<()> {
    let format = format!("{}, {}", about.format_name, about.variant);
    let bytes = summary.message_bytes.map_or("sizes unknown".into(), |bytes| format!("{bytes} bytes"));
    writeln!(out, "Format     {}", printable(format.trim_end_matches(", ")))?;
    writeln!(out, "Tracks     {}", summary.tracks)?;
    writeln!(out, "Span       {:.6} s", seconds(summary.span))?;
    writeln!(out, "Intervals  {}", summary.intervals)?;
    writeln!(out, "Messages   {} ({bytes})\n", summary.messages)?;
    write_procedures(out, &summary.procedures)?;
    if !summary.counters.is_empty() {
        let rows = summary.counters.iter().map(|(name, samples)| [samples.to_string(), name.clone()]);
        writeln!(out)?;
        write_table(out, ["Samples", "Counter"], &rows.collect::<Vec<_>>())?;
    }
    if let Some(PreviewSummary { bins, start_s, end_s, sets }) = &summary.preview {
        writeln!(out, "\nStored preview: {bins} bins from {start_s:.6} s to {end_s:.6} s on the file's clock")?;
        let rows = sets.iter().map(|(label, sum)| [format!("{sum:.3}"), label.clone()]);
        write_table(out, ["Sum of bins", "Set"], &rows.collect::<Vec<_>>())?;
    }
    Ok(())
}

/// Inclusive time is that of the page, in which each moment counts once.
fn write_procedures(out: &mut impl Write, procedures: &BTreeMap<String, ProcedureSummary>) -> io::Result<()> {
    if procedures.is_empty() {
        return writeln!(out, "No calls.");
    }
    let mut procedures: Vec<_> = procedures.iter().collect();
    procedures.sort_by_key(|(_, figures)| Reverse(figures.exclusive));
    let time = |time| format!("{:.6}", seconds(time));
    let rows = procedures.into_iter().map(|(name, figures)| {
        [
            figures.calls.to_string(),
            figures.unfinished.to_string(),
            time(figures.inclusive_once),
            time(figures.exclusive),
            name.clone(),
        ]
    });
    write_table(out, ["Calls", "Unfinished", "Inclusive s", "Exclusive s", "Procedure"], &rows.collect::<Vec<_>>())
}
