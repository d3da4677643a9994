//! `rankline compare`: what changed from the baseline to the last run. The JSON's keys are a promise to scripts.

use crate::failure::Failure;
use crate::grid::{rows_json, write_grid};
use crate::runs::{Runs, refuse};
use crate::terminal::{printable, write_columns, write_json, write_section};
use clap::Args;
use rankline_compare::{Comparison, Loss, ProcedureFigures, Scaling, Unfolding, letter};
use rankline_protocol::table::Arrangement;
use rankline_trace::{Nanos, seconds};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

const PROCEDURES_LISTED: usize = 20;

#[derive(Args)]
pub struct Compare {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Exit with status 3 if the last run is slower than the baseline by more than this
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_above: Option<f64>,
    /// Also print the runs' call trees as one
    #[arg(long)]
    call_tree: bool,
    #[command(flatten)]
    runs: Runs,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse::<f64>().ok();
    percent.filter(|percent| percent.is_finite() && *percent >= 0.0).ok_or("not a percentage of 0 or more")
}

impl Compare {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        if self.runs.count() < 2 {
            refuse("give at least two runs, the baseline first");
        }
        let runs = self.runs.open().map(|run| Ok(Arc::new(run?.figures))).collect::<Result<_, Failure>>()?;
        let comparison = Comparison::new(runs, self.runs.scaling());
        let written =
            if self.json { write_json(out, &self.as_json(&comparison)) } else { self.write_text(out, &comparison) };
        let written = written.and_then(|()| out.flush());
        // The judgement comes first, so that a closed pipe cannot let a slow run pass.
        self.judge(&comparison)?;
        Ok(written?)
    }

    fn judge(&self, comparison: &Comparison) -> Result<(), Failure> {
        let Some(limit) = self.fail_above else { return Ok(()) };
        let last = comparison.last();
        if comparison.slowdown(last).is_some_and(|part| 100.0 * part > limit) {
            return Err(Failure::Slower { limit, reason: comparison.diagnosis() });
        }
        comparison.flaw(last).map_or(Ok(()), |flaw| Err(Failure::Unjudged(flaw)))
    }

    fn as_json(&self, comparison: &Comparison) -> Value {
        let last = comparison.last();
        let scaling = if comparison.scaling == Scaling::Weak { "weak" } else { "strong" };
        let mut json = json!({
            "runs": (0..=last).map(|run| run_json(comparison, run)).collect::<Vec<_>>(),
            "procedures": comparison.losses(last).iter().map(|loss| loss_json(comparison, loss)).collect::<Vec<_>>(),
            "scaling": comparison.is_scaling_study().then_some(scaling),
            "diagnosis": comparison.diagnosis(),
            "cautions": comparison.cautions(),
        });
        if self.call_tree {
            let tree = comparison.call_tree(&Arrangement::default(), Unfolding::Whole, &BTreeMap::new());
            json["call_tree"] = rows_json(&tree);
        }
        json
    }

    fn write_text(&self, out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
        for line in comparison.sentences().into_iter().chain(comparison.cautions()) {
            writeln!(out, "{}", printable(&line))?;
        }
        let verdict = |run: usize| {
            let verdict = comparison.runs()[run].waits.diagnosis();
            [letter(run), format!("{}: {verdict}", comparison.label(run))]
        };
        write_section(out, ["Run", "Verdict"], (0..=comparison.last()).map(verdict))?;
        write_figures(out, comparison)?;

        let mut procedures = comparison.procedures_table(&BTreeMap::new());
        let unlisted = procedures.rows.len().saturating_sub(PROCEDURES_LISTED);
        procedures.rows.truncate(PROCEDURES_LISTED);
        let mut tables = vec![procedures];
        if self.call_tree {
            tables.push(comparison.call_tree(&Arrangement::default(), Unfolding::Whole, &BTreeMap::new()));
        }
        for (place, table) in tables.iter().enumerate().filter(|(_, table)| !table.rows.is_empty()) {
            writeln!(out)?;
            write_grid(out, table)?;
            if place == 0 && unlisted > 0 {
                writeln!(out, "and {unlisted} with smaller changes, which --json lists")?;
            }
        }
        Ok(())
    }
}

fn write_figures(out: &mut impl Write, comparison: &Comparison) -> io::Result<()> {
    let mut lines = vec![(0..=comparison.last()).map(letter).chain(["Figure".into()]).collect::<Vec<_>>()];
    for row in comparison.overview_rows().into_iter().chain(comparison.efficiency_rows()) {
        lines.push(row.values.into_iter().chain(["  ".repeat(row.depth) + row.title]).collect());
    }
    writeln!(out)?;
    write_columns(out, &lines)
}

fn run_json(comparison: &Comparison, place: usize) -> Value {
    let run = &comparison.runs()[place];
    let efficiency = run.waits.efficiencies.map(|efficiencies| efficiencies.whole);
    json!({
        "name": run.name,
        "ranks": run.ranks,
        "threads": run.threads,
        "span_s": seconds(run.run_time()),
        "speedup": comparison.speedup(place),
        "efficiency": comparison.efficiency(place),
        "lost_s": seconds(comparison.lost(place)),
        "noise_s": comparison.noise(place).map(seconds),
        "within_noise": comparison.is_within_noise(place),
        "shares_procedures": comparison.shares_procedures(place),
        "steps": run.steps.steps.len(),
        "verdict": run.waits.verdict.id(),
        "diagnosis": run.waits.diagnosis(),
        "load_balance": efficiency.map(|it| it.load_balance),
        "communication_efficiency": efficiency.map(|it| it.communication),
        "parallel_efficiency": efficiency.map(|it| it.parallel()),
        "serialisation_efficiency": run.split.map(|split| split.serialisation),
        "transfer_efficiency": run.split.map(|split| split.transfer),
        "computation_scalability": comparison.computation_scalability(place),
    })
}

fn loss_json(comparison: &Comparison, loss: &Loss) -> Value {
    let runs = comparison.runs();
    let figures: Vec<Option<&ProcedureFigures>> = runs.iter().map(|run| run.procedures.get(loss.procedure?)).collect();
    let name = match figures.iter().flatten().last().map(|latest| latest.spellings.as_slice()) {
        Some([only]) => Some(only.as_str()),
        _ => loss.procedure,
    };
    let exclusive = figures.iter().map(|figures| figures.map_or(0, |figures| figures.exclusive));
    let in_seconds = |times: Vec<Nanos>| -> Vec<f64> { times.into_iter().map(seconds).collect() };
    json!({
        "name": name,
        "joined_name": loss.procedure,
        "presence": loss.presence.mark(),
        "lost_s": seconds(loss.time),
        "path_s": in_seconds(runs.iter().map(|run| run.on_path(loss.procedure)).collect()),
        "calls": figures.iter().map(|figures| figures.map_or(0, |figures| figures.calls)).collect::<Vec<_>>(),
        "exclusive_s": in_seconds(exclusive.collect()),
    })
}
