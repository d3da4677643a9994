//! `rankline summary`. The JSON's keys are a promise to scripts: add to them, but rename and remove none.

use crate::Failure;
use crate::input::Input;
use crate::range::Range;
use crate::terminal::{self, printable, write_json, write_table};
use clap::Args;
use rankline_trace::{StoredPreview, TimeRange, Totals, Trace, seconds};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Write};

#[derive(Args)]
pub struct Summary {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

impl Summary {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let range = self.range.times();
        let mut trace = self.input.load()?;
        if range != TimeRange::ALL && !trace.stored_totals.is_empty() {
            let warning = "The file's totals have no times, so --from and --to do not restrict them";
            terminal::report(format_args!("warning: {warning}"));
            trace.about.warnings.push(warning.into());
        }
        let figures = Figures::of(&trace, range);
        Ok(if self.json { write_json(out, &figures) } else { figures.write(out, &trace) }?)
    }
}

#[derive(Serialize)]
struct Figures<'a> {
    format: &'a str,
    tracks: usize,
    span_s: f64,
    intervals: u64,
    messages: u64,
    message_bytes: Option<u64>,
    procedures: BTreeMap<&'a str, Procedure>,
    counters: BTreeMap<&'a str, Counter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<Preview<'a>>,
    warnings: &'a [String],
}

#[derive(Default, Serialize)]
struct Procedure {
    calls: u64,
    unfinished: u64,
    inclusive_s: f64,
    exclusive_s: f64,
}

#[derive(Default, Serialize)]
struct Counter {
    samples: usize,
}

#[derive(Serialize)]
struct Preview<'a> {
    bins: usize,
    start_s: f64,
    end_s: f64,
    sets: BTreeMap<&'a str, f64>,
}

impl<'a> Figures<'a> {
    fn of(trace: &'a Trace, range: TimeRange) -> Self {
        let mut totals = Totals::default();
        trace.tracks.iter().for_each(|track| track.calls.add_totals(range, &mut totals));
        let mut counters: BTreeMap<&str, Counter> = BTreeMap::new();
        for series in trace.tracks.iter().flat_map(|track| &track.series) {
            counters.entry(&trace.counters[series.counter.index()].name).or_default().samples += series.samples().len();
        }
        Self {
            format: &trace.about.format,
            tracks: trace.tracks.len(),
            span_s: seconds(trace.span),
            intervals: totals.iter().map(|(_, total)| total.calls).sum(),
            messages: trace.messages.count(),
            message_bytes: trace.messages.bytes(),
            procedures: procedures(trace, &totals, range),
            counters,
            preview: trace.stored_preview.as_ref().map(Preview::of),
            warnings: &trace.about.warnings,
        }
    }

    fn write(&self, out: &mut impl Write, trace: &Trace) -> io::Result<()> {
        let names = [&trace.about.format_name, &trace.about.variant].map(|name| printable(name));
        writeln!(out, "Format     {}", names.join(", ").trim_end_matches(", "))?;
        writeln!(out, "Tracks     {}", self.tracks)?;
        writeln!(out, "Span       {:.6} s", self.span_s)?;
        writeln!(out, "Intervals  {}", self.intervals)?;
        let bytes = self.message_bytes.map_or("sizes unknown".into(), |bytes| format!("{bytes} bytes"));
        writeln!(out, "Messages   {} ({bytes})\n", self.messages)?;

        let mut procedures: Vec<_> = self.procedures.iter().collect();
        procedures.sort_by(|(_, one), (_, other)| other.exclusive_s.total_cmp(&one.exclusive_s));
        let rows = procedures.into_iter().map(|(&name, row)| {
            let [inclusive, exclusive] = [row.inclusive_s, row.exclusive_s].map(|time| format!("{time:.6}"));
            [row.calls.to_string(), row.unfinished.to_string(), inclusive, exclusive, name.into()]
        });
        match rows.collect::<Vec<_>>().as_slice() {
            [] => writeln!(out, "No calls.")?,
            rows => write_table(out, ["Calls", "Unfinished", "Inclusive s", "Exclusive s", "Procedure"], rows)?,
        }
        if !self.counters.is_empty() {
            let rows = self.counters.iter().map(|(&name, counter)| [counter.samples.to_string(), name.into()]);
            writeln!(out)?;
            write_table(out, ["Samples", "Counter"], &rows.collect::<Vec<_>>())?;
        }
        if let Some(Preview { bins, start_s, end_s, sets }) = &self.preview {
            writeln!(out, "\nStored preview: {bins} bins from {start_s:.6} s to {end_s:.6} s on the file's clock")?;
            let rows = sets.iter().map(|(&label, sum)| [format!("{sum:.3}"), label.into()]);
            write_table(out, ["Sum of bins", "Set"], &rows.collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

fn procedures<'a>(trace: &'a Trace, totals: &Totals, range: TimeRange) -> BTreeMap<&'a str, Procedure> {
    let counted = totals.by_procedure(&trace.paths).into_iter();
    let counted = counted.map(|row| (row.procedure, row.total.calls, row.total.inclusive, row.exclusive));
    let stored = trace.stored_totals.iter().map(|row| (row.procedure, row.calls, row.inclusive, row.exclusive));
    let mut rows: BTreeMap<&str, Procedure> = BTreeMap::new();
    for (procedure, calls, inclusive, exclusive) in counted.chain(stored) {
        let row = rows.entry(&trace.procedure(procedure).name).or_default();
        row.calls = row.calls.saturating_add(calls);
        row.inclusive_s += seconds(inclusive);
        row.exclusive_s += seconds(exclusive);
    }
    let unfinished = trace.tracks.iter().flat_map(|track| track.unfinished());
    for interval in unfinished.filter(|interval| range.overlaps(interval.range)) {
        rows.entry(&trace.procedure_at(interval.path).name).or_default().unfinished += 1;
    }
    rows
}

impl<'a> Preview<'a> {
    fn of(stored: &'a StoredPreview) -> Self {
        let mut sets = BTreeMap::new();
        for set in &stored.sets {
            *sets.entry(set.label.as_str()).or_default() += set.bins.iter().sum::<f64>();
        }
        let bins = stored.sets.first().map_or(0, |set| set.bins.len());
        Self { bins, start_s: stored.start_s, end_s: stored.end_s, sets }
    }
}
