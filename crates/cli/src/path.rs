//! `rankline path`: the critical path, and what a faster procedure would gain.

use crate::clocks::CorrectedClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::opened::Opened;
use crate::range::Range;
use crate::terminal::{printable, write_json, write_section};
use clap::Args;
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::questions::path::{Change, PathQuestion, PathReport, PathShare, ReplayQuestion, WhatIf};
use rankline_protocol::{OUTSIDE_PROCEDURES, units};
use rankline_trace::{Nanos, seconds};
use serde_json::{Value, json};
use std::io::{self, Write};

const ROWS_LISTED: usize = 20;

#[derive(Args)]
pub struct Path {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Also replay the run with this procedure made faster
    #[arg(long, value_name = "NAME")]
    what_if: Option<String>,
    /// How many times as fast that procedure is taken to be
    #[arg(long, value_name = "FACTOR", default_value = "2", value_parser = percent, requires = "what_if")]
    speedup: u32,
    #[command(flatten)]
    clocks: CorrectedClocks,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

fn percent(text: &str) -> Result<u32, &'static str> {
    let factor = text.parse::<f64>().ok().filter(|factor| (0.01..=1e6).contains(factor));
    factor.map(|factor| (factor * 100.0).round() as u32).ok_or("not a number from 0.01 to 1000000")
}

impl Path {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let range = self.range.times();
        let trace = Opened::until_exit(&self.input)?;
        self.clocks.apply(trace)?;
        let report = trace.ask(PathQuestion(range))?;
        let mut what_if = None;
        if let Some(procedure) = &self.what_if {
            let change = Change::Faster { procedure: procedure.clone(), percent: self.speedup };
            let gain = trace.ask(ReplayQuestion { range, change })?;
            let span = trace.ask(OutlineQuestion)?.span;
            let is_in_range = report.length < span;
            what_if = Some(WhatIf { procedure: procedure.clone(), percent: self.speedup, is_in_range, span, gain });
        }
        Ok(if self.json { write_json(out, &as_json(&report, what_if)) } else { write_tables(out, &report, what_if) }?)
    }
}

fn as_json(report: &PathReport, what_if: Option<WhatIf>) -> Value {
    let shares = |shares: &[PathShare]| -> Vec<Value> {
        shares
            .iter()
            .map(|it| json!({"name": it.name, "path_s": seconds(it.time), "mean_s": seconds(it.mean)}))
            .collect()
    };
    let ranks: Vec<Value> =
        report.ranks.iter().map(|&(rank, time)| json!({"rank": rank, "path_s": seconds(time)})).collect();
    let what_if = what_if.map(|it| {
        json!({"procedure": it.procedure, "speedup": it.speedup(), "span_s": seconds(it.span - it.gain), "gain_s": seconds(it.gain)})
    });
    json!({
        "length_s": seconds(report.length),
        "procedures": shares(&report.procedures),
        "call_paths": shares(&report.call_paths),
        "ranks": ranks,
        "what_if": what_if,
    })
}

fn write_tables(out: &mut impl Write, report: &PathReport, what_if: Option<WhatIf>) -> io::Result<()> {
    writeln!(out, "The critical path takes {}.", units::duration(report.length))?;
    if let Some(what_if) = what_if {
        writeln!(out, "{}", printable(&what_if.sentence()))?;
    }
    let part = |time: Nanos| units::percent(time as f64 / report.length.max(1) as f64);
    let row = |share: &PathShare| {
        let name = share.name.clone().unwrap_or(OUTSIDE_PROCEDURES.into());
        [units::duration(share.time), part(share.time), units::duration(share.mean), name]
    };
    let titles = |last| ["on the path", "of the path", "mean on a track", last];
    write_section(out, titles("procedure"), report.procedures.iter().take(ROWS_LISTED).map(row))?;
    write_section(out, titles("call path"), report.call_paths.iter().take(ROWS_LISTED).map(row))?;
    let ranks = report
        .ranks
        .iter()
        .take(ROWS_LISTED)
        .map(|&(rank, time)| [units::duration(time), part(time), report.names.bare(rank)]);
    write_section(out, ["on the path", "of the path", "rank"], ranks)
}
