//! `rankline waits`: who makes the others wait.

use crate::failure::Failure;
use crate::input::Input;
use crate::opened::Opened;
use crate::range::Range;
use crate::terminal;
use clap::Args;
use rankline_protocol::questions::waits::{ClockOffsetsQuestion, WaitKind, WaitReport, WaitsQuestion};
use rankline_protocol::units;
use rankline_trace::{Nanos, seconds};
use serde_json::json;
use std::collections::BTreeMap;
use std::io::{self, Write};

const CAUSES_LISTED: usize = 10;

#[derive(Args)]
pub struct Waits {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// If messages arrive before they leave, first shift each process's clock by an offset estimated from them
    #[arg(long)]
    align_clocks: bool,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

impl Waits {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let scope = self.range.scope();
        let mut trace = Opened::new(&self.input)?;
        if self.align_clocks {
            trace.presentation.clocks = trace.ask(ClockOffsetsQuestion)?;
        }
        let offsets = trace.presentation.clocks.0.iter().map(|(&rank, clock)| (rank, clock.offset)).collect();
        let report = trace.ask(WaitsQuestion(scope))?;
        if report.backward_messages > 0 {
            let advice = if self.align_clocks { "" } else { "; try --align-clocks" };
            terminal::report(format_args!(
                "warning: messages arrive before they leave, so waits are unreliable{advice}"
            ));
        }
        Ok(if self.json { write_json(out, &report, &offsets) } else { write_tables(out, &report, &offsets) }?)
    }
}

fn write_json(out: &mut impl Write, report: &WaitReport, offsets: &BTreeMap<u32, Nanos>) -> io::Result<()> {
    let causes = report.standing_out().map(
        |cause| json!({"rank": cause.process, "caused_s": seconds(cause.caused), "procedure": cause.delay.procedure()}),
    );
    let figures = json!({
        "late_sender_s": seconds(report.time.of(WaitKind::LateSender)),
        "late_receiver_s": seconds(report.time.of(WaitKind::LateReceiver)),
        "collective_s": seconds(report.time.of(WaitKind::Collective)),
        "unclassified_s": seconds(report.time.unclassified),
        "mpi_s": seconds(report.time.total),
        "causes": causes.collect::<Vec<_>>(),
        "load_balance": report.efficiency.map(|efficiency| efficiency.load_balance),
        "communication_efficiency": report.efficiency.map(|efficiency| efficiency.communication),
        "parallel_efficiency": report.efficiency.map(|efficiency| efficiency.parallel()),
        "reliable": report.is_reliable(),
        "backward_messages": report.backward_messages,
        "clock_offsets_s": offsets.iter().map(|(&rank, &offset)| (rank, seconds(offset))).collect::<BTreeMap<_, _>>(),
        "diagnosis": report.diagnosis(),
        "notes": report.notes,
    });
    terminal::write_json(out, &figures)
}

fn write_tables(out: &mut impl Write, report: &WaitReport, offsets: &BTreeMap<u32, Nanos>) -> io::Result<()> {
    fn section<const N: usize>(
        out: &mut impl Write,
        titles: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> io::Result<()> {
        let rows: Vec<_> = rows.collect();
        if rows.is_empty() {
            return Ok(());
        }
        writeln!(out)?;
        terminal::write_table(out, titles, &rows)
    }
    let share = |time| units::percent(report.share(time));

    writeln!(out, "{}", terminal::printable(&report.diagnosis()))?;
    let kinds = report.time.parts().filter(|_| report.time.total > 0);
    let kinds = kinds.map(|(kind, time)| [units::duration(time), share(time), kind.into()]);
    section(out, ["time", "of all time", "in communication"], kinds)?;
    let calls = report.calls.iter().map(|(name, time)| {
        let [total, waiting, unclassified] = [time.total, time.all_waiting(), time.unclassified].map(units::duration);
        [total, waiting, unclassified, name.clone()]
    });
    section(out, ["time", "waiting", "unclassified", "call"], calls)?;
    let causes = report.causes.iter().take(CAUSES_LISTED).map(|cause| {
        [units::duration(cause.caused), share(cause.caused), cause.process.to_string(), cause.delay.label().into()]
    });
    section(out, ["caused", "of all time", "rank", "spends longer in"], causes)?;
    let efficiencies = report.efficiency.into_iter().flat_map(|efficiency| efficiency.parts());
    section(out, ["value", "efficiency"], efficiencies.map(|(name, value)| [units::percent(value), name.into()]))?;
    let offsets = offsets.iter().map(|(rank, &offset)| [units::duration(offset), rank.to_string()]);
    section(out, ["clock offset", "rank"], offsets)?;
    section(out, ["assumed or left out"], report.notes.iter().map(|note| [note.clone()]))
}
