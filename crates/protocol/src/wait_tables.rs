//! A report on waiting as tables.

use crate::questions::path::CommunicationSplit;
use crate::questions::waits::{CallTime, Cause, Efficiencies, Finding, WaitInstance, WaitKind, WaitReport};
use crate::table::{Column, Row, Table, Unit};
use rankline_trace::{Cell, ClockCorrection, Clocks, Nanos};
use serde::{Deserialize, Serialize};

/// How tables name the time that is in no procedure.
pub const OUTSIDE_PROCEDURES: &str = "(outside any traced procedure)";

/// What the Waits panel lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitList {
    #[default]
    Causes,
    Calls,
    CallPaths,
    Worst,
    Clocks,
}

fn text(text: impl Into<String>) -> Cell {
    Cell::Text(text.into())
}

fn procedure(name: &Option<String>) -> Cell {
    text(name.as_deref().unwrap_or(OUTSIDE_PROCEDURES))
}

impl WaitList {
    pub fn table(self, report: &WaitReport, clocks: &Clocks) -> Table {
        match self {
            Self::Causes => report.causes_table(),
            Self::Calls => {
                report.calls_table(Column::new("call", "Call", Unit::Text), &report.calls, |wait| &wait.procedure)
            }
            Self::CallPaths => {
                let first = Column::new("call_path", "Call path", Unit::Text);
                report.calls_table(first, &report.call_paths, |wait| &wait.call_path)
            }
            Self::Worst => report.worst_table(),
            Self::Clocks => clocks_table(clocks),
        }
    }
}

impl WaitReport {
    /// The kinds of time that are not work, with their names, and then the part of the waiting that is in start-up.
    pub fn named_times(&self) -> impl Iterator<Item = (&'static str, Nanos)> {
        self.time.parts().chain(self.startup.map(|startup| ("Of the waiting, in start-up", startup.waiting)))
    }

    pub fn named_efficiencies(&self, split: Option<CommunicationSplit>) -> impl Iterator<Item = (&'static str, f64)> {
        let whole = self.efficiencies.into_iter().flat_map(Efficiencies::parts);
        whole.chain(split.into_iter().flat_map(CommunicationSplit::parts))
    }

    /// The kinds of time that are not work, then the efficiencies. It is empty if nothing was measured.
    pub fn kinds_table(&self, split: Option<CommunicationSplit>) -> Table {
        let times = self.named_times().filter(|_| self.is_measured());
        let fractions = self.named_efficiencies(split);
        let time_row = |(label, time)| vec![text(label), Cell::Duration(time), Cell::Fraction(self.share(time))];
        let fraction_row = |(label, fraction)| vec![text(label), Cell::Empty, Cell::Fraction(fraction)];
        Table {
            columns: vec![
                Column::new("figure", "Figure", Unit::Text),
                Column::new("time", "Time", Unit::Duration),
                Column::new("share", "Share", Unit::Fraction),
            ],
            rows: times.map(time_row).chain(fractions.map(fraction_row)).map(Row::from).collect(),
        }
    }

    pub fn findings_table(&self) -> Table {
        let row = |finding: &Finding| {
            let gain = Cell::Duration(finding.gain);
            let caused = Cell::Duration(finding.caused);
            let cells =
                vec![procedure(&finding.procedure), text(&finding.subject), gain, caused, text(self.sentence(finding))];
            Row { target: finding.target(), ..cells.into() }
        };
        Table {
            columns: vec![
                Column::new("procedure", "Procedure", Unit::Text),
                Column::new("on", "On", Unit::Text),
                Column::new("gain", "Gain", Unit::Duration),
                Column::new("caused", "Caused", Unit::Duration),
                Column::new("sentence", "Sentence", Unit::Text),
            ],
            rows: self.findings.iter().map(row).collect(),
        }
    }

    fn causes_table(&self) -> Table {
        let row = |cause: &Cause| {
            let cells = vec![
                text(&cause.name),
                Cell::Duration(cause.caused),
                Cell::Fraction(cause.caused as f64 / self.time.all_waiting().max(1) as f64),
                Cell::Fraction(self.share(cause.caused)),
                procedure(&cause.procedure),
            ];
            let remark = cause.stands_out.then(|| "stands out".into());
            Row { remark, target: cause.worst.as_ref().map(WaitInstance::target), ..cells.into() }
        };
        Table {
            columns: vec![
                Column::new("rank", "Rank", Unit::Text),
                Column::new("caused", "Caused", Unit::Duration),
                Column::new("of_waiting", "Of waiting", Unit::Fraction),
                Column::new("of_all_time", "Of all time", Unit::Fraction),
                Column::new("spends_longer_in", "Largest part in", Unit::Text),
            ],
            rows: self.causes.iter().map(row).collect(),
        }
    }

    /// The kinds among threads come last, so that the other columns are the same for every trace.
    /// A row leads to the longest wait for which `name_of` gives the row's name.
    fn calls_table(
        &self,
        first: Column,
        calls: &[(Option<String>, CallTime)],
        name_of: fn(&WaitInstance) -> &Option<String>,
    ) -> Table {
        let (between, among): (Vec<_>, Vec<_>) = self.time.kinds().partition(|kind| kind.is_between_processes());
        let column = |kind: &WaitKind| Column::new(kind.id(), kind.label(), Unit::Duration);
        let mut columns = vec![first, Column::new("time", "Time", Unit::Duration)];
        columns.extend(between.iter().map(column));
        columns.push(Column::new("unclassified", "Unclassified", Unit::Duration));
        columns.extend(among.iter().map(column));
        let row = |(name, time): &(Option<String>, CallTime)| {
            let mut cells = vec![procedure(name), Cell::Duration(time.total)];
            cells.extend(between.iter().map(|&kind| Cell::Duration(time.of(kind))));
            cells.push(Cell::Duration(time.unclassified));
            cells.extend(among.iter().map(|&kind| Cell::Duration(time.of(kind))));
            Row {
                target: self.worst.iter().find(|wait| name_of(wait) == name).map(WaitInstance::target),
                ..cells.into()
            }
        };
        Table { columns, rows: calls.iter().map(row).collect() }
    }

    fn worst_table(&self) -> Table {
        let row = |wait: &WaitInstance| {
            let cells = vec![
                text(&wait.waiter),
                Cell::Duration(wait.range.length()),
                Cell::Duration(wait.range.start),
                wait.procedure.as_deref().map_or(Cell::Empty, text),
                text(wait.kind.label()),
                text(&wait.waited_for),
                wait.held_up_by.as_deref().map_or(Cell::Empty, text),
            ];
            Row { target: Some(wait.target()), ..cells.into() }
        };
        Table {
            columns: vec![
                Column::new("rank", "Rank", Unit::Text),
                Column::new("waited", "Waited", Unit::Duration),
                Column::new("from", "From", Unit::Instant),
                Column::new("in", "In", Unit::Text),
                Column::new("kind", "Kind", Unit::Text),
                Column::new("for", "For", Unit::Text),
                Column::new("held_up_by", "Held up by", Unit::Text),
            ],
            rows: self.worst.iter().map(row).collect(),
        }
    }
}

fn clocks_table(clocks: &Clocks) -> Table {
    let row = |(process, clock): (&u32, &ClockCorrection)| {
        Row::from(vec![
            text(process.to_string()),
            Cell::Duration(clock.offset),
            Cell::Duration(clock.drift_in_a_second()),
        ])
    };
    Table {
        columns: vec![
            Column::new("process", "Process", Unit::Text),
            Column::new("offset", "Offset", Unit::Duration),
            Column::new("drift_a_second", "Drift a second", Unit::Duration),
        ],
        rows: clocks.0.iter().map(row).collect(),
    }
}
