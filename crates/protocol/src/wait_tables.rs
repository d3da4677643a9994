//! A report on waiting as tables.

use crate::questions::waits::{WaitInstance, WaitKind, WaitReport};
use crate::table::{Column, Row, Table, Unit};
use rankline_trace::{Cell, Clocks};
use serde::{Deserialize, Serialize};

/// What the Waits panel lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitList {
    #[default]
    Causes,
    Calls,
    Worst,
    Clocks,
}

fn table(columns: &[(&str, Unit)], rows: &mut dyn Iterator<Item = Row>) -> Table {
    let column = |&(title, unit): &(&str, Unit)| Column::new(&title.to_lowercase().replace(' ', "_"), title, unit);
    Table { columns: columns.iter().map(column).collect(), rows: rows.collect() }
}

fn text(text: &str) -> Cell {
    Cell::Text(text.into())
}

fn leading_to(wait: &WaitInstance, cells: Vec<Cell>) -> Row {
    Row { target: Some(wait.target()), ..cells.into() }
}

impl WaitList {
    pub fn table(self, report: &WaitReport, clocks: &Clocks) -> Table {
        use Unit::{Duration, Fraction, Instant, Text};
        match self {
            Self::Causes => table(
                &[
                    ("Rank", Text),
                    ("Caused", Duration),
                    ("Of waiting", Fraction),
                    ("Of all time", Fraction),
                    ("Spends longer in", Text),
                ],
                &mut report.causes.iter().map(|cause| {
                    let of_waiting = Cell::Fraction(cause.caused as f64 / report.time.all_waiting().max(1) as f64);
                    let (caused, share) = (Cell::Duration(cause.caused), Cell::Fraction(report.share(cause.caused)));
                    let cells = vec![text(&cause.name), caused, of_waiting, share, text(cause.delay.label())];
                    Row { remark: cause.stands_out.then(|| "stands out".into()), ..leading_to(&cause.worst, cells) }
                }),
            ),
            Self::Calls => {
                let [sender, receiver, collective] = WaitKind::ALL.map(|kind| (kind.label(), Duration));
                table(
                    &[("Call", Text), ("Time", Duration), sender, receiver, collective, ("Unclassified", Duration)],
                    &mut report.calls.iter().map(|(name, time)| {
                        let times = [time.total].into_iter().chain(time.waiting).chain([time.unclassified]);
                        let cells: Vec<Cell> = [text(name)].into_iter().chain(times.map(Cell::Duration)).collect();
                        let worst = report.worst.iter().find(|wait| wait.procedure == *name);
                        worst.map_or_else(|| cells.clone().into(), |worst| leading_to(worst, cells.clone()))
                    }),
                )
            }
            Self::Worst => table(
                &[
                    ("Rank", Text),
                    ("Waited", Duration),
                    ("From", Instant),
                    ("In", Text),
                    ("Kind", Text),
                    ("For", Text),
                    ("Held up by", Text),
                ],
                &mut report.worst.iter().map(|wait| {
                    let times = [wait.range.length(), wait.range.start].map(Cell::Duration);
                    let names = [&wait.procedure, wait.kind.label(), &wait.waited_for].map(text);
                    let origin = wait.held_up_by.as_deref().map_or(Cell::Empty, text);
                    leading_to(
                        wait,
                        [text(&wait.waiter)].into_iter().chain(times).chain(names).chain([origin]).collect(),
                    )
                }),
            ),
            Self::Clocks => table(
                &[("Process", Text), ("Offset", Duration)],
                &mut clocks
                    .0
                    .iter()
                    .map(|(process, clock)| vec![text(&process.to_string()), Cell::Duration(clock.offset)].into()),
            ),
        }
    }
}

impl WaitReport {
    /// The kinds of time in communication, then the efficiencies.
    pub fn kinds_table(&self) -> Table {
        let kinds = self.time.parts().map(|(label, time)| (label, Cell::Duration(time), self.share(time)));
        let efficiencies = self.efficiency.into_iter().flat_map(|efficiency| efficiency.parts());
        let figures = kinds.chain(efficiencies.map(|(label, value)| (label, Cell::Empty, value)));
        table(
            &[("Figure", Unit::Text), ("Time", Unit::Duration), ("Share", Unit::Fraction)],
            &mut figures.map(|(label, time, share)| vec![text(label), time, Cell::Fraction(share)].into()),
        )
    }
}
