//! `rankline waits`: who makes the others wait. The JSON's keys are a promise to scripts.

use crate::clocks::CorrectedClocks;
use crate::failure::Failure;
use crate::input::Input;
use crate::opened::Opened;
use crate::range::Range;
use crate::terminal::{self, printable, write_section};
use clap::Args;
use rankline_protocol::questions::devices::{DeviceTime, DevicesQuestion};
use rankline_protocol::questions::path::{Change, CommunicationSplit, ReplayQuestion};
use rankline_protocol::questions::stopped::{Stopped, StoppedRanks};
use rankline_protocol::questions::waits::{Cause, Efficiency, Finding, WaitKind, WaitReport, WaitsQuestion};
use rankline_protocol::{OUTSIDE_PROCEDURES, units};
use rankline_trace::{ClockCorrection, Clocks, seconds};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{self, Write};

const CAUSES_LISTED: usize = 10;

#[derive(Args)]
pub struct Waits {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    clocks: CorrectedClocks,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

/// All that the command prints.
struct Figures {
    report: WaitReport,
    split: Option<CommunicationSplit>,
    clocks: Clocks,
    devices: Vec<DeviceTime>,
}

impl Waits {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let scope = self.range.scope();
        let trace = Opened::until_exit(&self.input)?;
        self.clocks.apply(trace)?;
        let devices = trace.ask(DevicesQuestion(scope.clone()))?;
        let report = trace.ask(WaitsQuestion(scope))?;
        if !report.is_reliable() {
            terminal::report("warning: the clocks disagree, so waits are unreliable");
        }
        let mut split = None;
        if let Some(efficiencies) = report.efficiencies {
            let saved = trace.ask(ReplayQuestion { range: report.range, change: Change::FreeNetwork })?;
            split = Some(CommunicationSplit::new(efficiencies.whole.communication, report.range, saved));
        }
        let figures = Figures { report, split, devices, clocks: trace.presentation.clocks.clone() };
        Ok(if self.json { terminal::write_json(out, &figures.json()) } else { figures.write_tables(out) }?)
    }
}

impl Figures {
    fn json(&self) -> Value {
        let Self { report, split, clocks, devices } = self;
        let cause = |it: &Cause| json!({"rank": it.process, "caused_s": seconds(it.caused), "procedure": it.procedure});
        let by_rank = |figure: fn(&ClockCorrection) -> f64| -> BTreeMap<u32, f64> {
            clocks.0.iter().map(|(&rank, clock)| (rank, figure(clock))).collect()
        };
        let mut figures = json!({
            "verdict": report.verdict.id(),
            "findings": report.findings.iter().map(|finding| self.finding_json(finding)).collect::<Vec<_>>(),
            "stopped": report.stopped.as_ref().map(stopped_json),
            "startup": report.startup.map(|it| json!({"end_s": seconds(it.end), "waiting_s": seconds(it.waiting)})),
            "unclassified_s": seconds(report.time.unclassified),
            "mpi_s": seconds(report.mpi_time),
            "causes": report.standing_out().map(cause).collect::<Vec<_>>(),
            "serialisation_efficiency": split.map(|split| split.serialisation),
            "transfer_efficiency": split.map(|split| split.transfer),
            "devices": devices.iter().map(|it| (it.rank, device_json(it))).collect::<BTreeMap<_, _>>(),
            "reliable": report.is_reliable(),
            "backward_messages": report.backward_messages,
            "clock_offsets_s": by_rank(|clock| seconds(clock.offset)),
            "clock_drifts": by_rank(|clock| clock.drift as f64 / ClockCorrection::DRIFT_UNIT),
            "diagnosis": report.diagnosis(),
            "notes": report.notes,
        });
        for kind in WaitKind::ALL {
            figures[format!("{}_s", kind.id())] = json!(seconds(report.time.of(kind)));
        }
        let all = report.efficiencies;
        let parts = [
            ("", all.map(|it| it.whole)),
            ("mpi_", all.and_then(|it| it.mpi)),
            ("thread_", all.map(|it| it.threads())),
        ];
        for (prefix, efficiency) in parts {
            figures[format!("{prefix}load_balance")] = json!(efficiency.map(|it| it.load_balance));
            figures[format!("{prefix}communication_efficiency")] = json!(efficiency.map(|it| it.communication));
            figures[format!("{prefix}parallel_efficiency")] = json!(efficiency.map(Efficiency::parallel));
        }
        figures
    }

    fn finding_json(&self, finding: &Finding) -> Value {
        json!({
            "procedure": finding.procedure,
            "ranks": finding.ranks,
            "threads": finding.threads,
            "caused_s": seconds(finding.caused),
            "gain_s": seconds(finding.gain),
            "steps": finding.steps,
            "inferred": finding.is_inferred,
            "sentence": self.report.sentence(finding),
        })
    }

    fn write_tables(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { report, split, clocks, devices } = self;
        let share = |time| units::percent(report.share(time));
        let name = |name: &Option<String>| name.clone().unwrap_or(OUTSIDE_PROCEDURES.into());
        writeln!(out, "{}", printable(&report.diagnosis()))?;

        let stopped = report.stopped.iter().flat_map(|stopped| &stopped.groups);
        write_section(out, ["at the end"], stopped.map(|group| [group.sentence()]))?;
        let said_already = usize::from(report.stopped.is_none());
        write_section(
            out,
            ["further findings"],
            report.findings.iter().skip(said_already).map(|it| [report.sentence(it)]),
        )?;
        let mut kinds: Vec<_> = report.time.parts().filter(|_| report.time.total > 0).collect();
        kinds.extend(report.startup.map(|startup| ("Of the waiting, in start-up", startup.waiting)));
        let kinds = kinds.into_iter().map(|(kind, time)| [units::duration(time), share(time), kind.into()]);
        write_section(out, ["time", "of all time", "not working"], kinds)?;
        let calls = report.calls.iter().map(|(call, time)| {
            let [total, waiting, unclassified] =
                [time.total, time.all_waiting(), time.unclassified].map(units::duration);
            [total, waiting, unclassified, name(call)]
        });
        write_section(out, ["time", "waiting", "unclassified", "call"], calls)?;
        let cause = |it: &Cause| {
            let process = if units::is_rank(it.process) { it.process.to_string() } else { it.name.clone() };
            [units::duration(it.caused), share(it.caused), process, name(&it.procedure)]
        };
        let causes = report.causes.iter().take(CAUSES_LISTED).map(cause);
        write_section(out, ["caused", "of all time", "rank", "largest part in"], causes)?;
        let mut efficiencies: Vec<_> =
            report.efficiencies.iter().flat_map(|efficiencies| efficiencies.parts()).collect();
        efficiencies.extend(split.iter().flat_map(|split| split.parts()));
        let efficiencies = efficiencies.into_iter().map(|(name, value)| [units::percent(value), name.into()]);
        write_section(out, ["value", "efficiency"], efficiencies)?;
        let device = |it: &DeviceTime| {
            let [compute, communication, copying, idle] =
                [it.compute, it.exposed_communication(), it.exposed_copying(), it.idle()].map(units::duration);
            [compute, communication, copying, idle, it.overlap().map_or("–".into(), units::percent), it.name.clone()]
        };
        let titles = ["compute", "exposed communication", "copying", "idle", "overlap", "device of"];
        write_section(out, titles, devices.iter().map(device))?;
        let clock = |(rank, clock): (&u32, &ClockCorrection)| {
            [units::duration(clock.offset), units::duration(clock.drift_in_a_second()), rank.to_string()]
        };
        write_section(out, ["clock offset", "drift a second", "rank"], clocks.0.iter().map(clock))?;
        write_section(out, ["assumed or left out"], report.notes.iter().map(|note| [note.clone()]))
    }
}

fn device_json(device: &DeviceTime) -> Value {
    json!({
        "compute_s": seconds(device.compute),
        "non_compute_s": seconds(device.non_compute()),
        "idle_s": seconds(device.idle()),
        "exposed_communication_s": seconds(device.exposed_communication()),
        "overlap": device.overlap(),
    })
}

fn stopped_json(stopped: &Stopped) -> Value {
    let group = |group: &StoppedRanks| {
        json!({
            "ranks": group.ranks,
            "procedure": group.procedure,
            "open": group.is_open,
            "since_s": seconds(group.since),
            "waiting_for": group.awaited_in_words(),
        })
    };
    json!({"deadlock": stopped.cycle, "groups": stopped.groups.iter().map(group).collect::<Vec<_>>()})
}
