//! `rankline steps`: the program's iterations.

use crate::clocks::CorrectedClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::opened::Opened;
use crate::range::Range;
use crate::terminal::{printable, write_json, write_section};
use clap::Args;
use rankline_protocol::questions::steps::{Step, StepsQuestion, StepsReport};
use rankline_protocol::units;
use rankline_trace::seconds;
use serde_json::{Value, json};
use std::io::{self, Write};

#[derive(Args)]
pub struct Steps {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// The procedure whose calls begin the steps, in place of the one that fits best
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    #[command(flatten)]
    clocks: CorrectedClocks,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

impl Steps {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let range = self.range.times();
        let trace = Opened::until_exit(&self.input)?;
        self.clocks.apply(trace)?;
        let report = trace.ask(StepsQuestion { range, marker: self.marker.clone() })?;
        Ok(if self.json { write_json(out, &as_json(&report)) } else { write_table(out, &report) }?)
    }
}

fn as_json(report: &StepsReport) -> Value {
    let step = |(number, step): (u32, &Step)| {
        json!({
            "number": number,
            "start_s": seconds(step.range.start),
            "duration_s": seconds(step.range.length()),
            "waiting_s": seconds(step.waiting),
            "outlier": step.is_outlier,
        })
    };
    json!({
        "marker": report.marker,
        "count": report.steps.len(),
        "slowest": report.slowest().map(|(number, _)| number),
        "median_s": seconds(report.median),
        "period": report.period.map(|period| period.length),
        "trend": report.trend,
        "diagnosis": report.sentence(),
        "steps": report.numbered().map(step).collect::<Vec<_>>(),
    })
}

fn write_table(out: &mut impl Write, report: &StepsReport) -> io::Result<()> {
    writeln!(out, "{}", printable(&report.sentence()))?;
    let row = |(number, step): (u32, &Step)| {
        let [start, duration, waiting] = [step.range.start, step.range.length(), step.waiting].map(units::duration);
        [start, duration, waiting, format!("{number}{}", if step.is_outlier { "  stands out" } else { "" })]
    };
    write_section(out, ["start", "duration", "waiting", "step"], report.numbered().map(row))
}
