//! The comparison as tables. Their columns name the runs by [letter].

use crate::comparison::{Comparison, Loss, Presence, Scaling};
use crate::labels::letter;
use crate::run::{ProcedureFigures, RunFigures};
use rankline_protocol::table::{Column, Row, Table, Unit};
use rankline_protocol::{OUTSIDE_PROCEDURES, units};
use rankline_trace::{Cell, Rgb};
use std::collections::BTreeMap;

/// One figure of every run, as people read it.
#[derive(Clone, Debug, PartialEq)]
pub struct FigureRow {
    pub title: &'static str,
    /// It is this many levels below the figure of which it is a factor.
    pub depth: usize,
    pub values: Vec<String>,
}

const UNKNOWN: &str = "–";

impl Comparison {
    /// A row for each procedure, with the largest changes first. `colours` are by joined name.
    pub fn procedures_table(&self, colours: &BTreeMap<String, Rgb>) -> Table {
        let mut columns =
            vec![Column::new("procedure", "Procedure", Unit::Text), presence_column(), self.lost_column()];
        columns.extend(self.columns("path", "Path", Unit::Duration, "Exclusive time on the critical path"));
        columns.extend(self.columns("exclusive", "Excl.", Unit::Duration, "Exclusive time, summed over tracks"));
        columns.push(self.difference_column("exclusive", "exclusive time"));
        columns.extend(self.columns("calls", "Calls", Unit::Count, "Calls, summed over tracks"));
        let rows = self.largest_changes(self.last()).into_iter().map(|loss| Row {
            colour: loss.procedure.and_then(|name| colours.get(name)).copied(),
            remark: loss.presence.mark().map(String::from),
            ..self.cells_of(loss).into()
        });
        Table { columns, rows: rows.collect() }
    }

    fn cells_of(&self, loss: Loss) -> Vec<Cell> {
        let figures: Vec<Option<&ProcedureFigures>> =
            self.runs().iter().map(|run| run.procedures.get(loss.procedure?)).collect();
        let exclusive = |run: usize| figures[run].map_or(0, |figures| figures.exclusive);
        let mut cells = vec![
            Cell::Text(loss.procedure.unwrap_or(OUTSIDE_PROCEDURES).into()),
            presence_cell(loss.presence),
            Cell::Duration(loss.time),
        ];
        for (run, figures) in self.runs().iter().zip(&figures) {
            let is_absent = loss.procedure.is_some() && figures.is_none();
            cells.push(if is_absent { Cell::Empty } else { Cell::Duration(run.on_path(loss.procedure)) });
        }
        cells.extend(figures.iter().map(|figures| figures.map_or(Cell::Empty, |it| Cell::Duration(it.exclusive))));
        let difference = exclusive(self.last()).saturating_sub(exclusive(0));
        cells.push(loss.procedure.map_or(Cell::Empty, |_| Cell::Duration(difference)));
        cells.extend(figures.iter().map(|figures| figures.map_or(Cell::Empty, |it| Cell::Count(it.calls))));
        cells
    }

    fn lost_column(&self) -> Column {
        let is_scaled = self.has_other_size(self.last()) && self.scaling == Scaling::Strong;
        let meaning = format!(
            "Time on the critical path of {}, less that of {}{}",
            self.label(self.last()),
            self.label(0),
            if is_scaled { " scaled perfectly" } else { "" }
        );
        Column { meaning, ..Column::new("lost", "Lost", Unit::Difference) }
    }

    /// A column for each run.
    pub(crate) fn columns(&self, id: &str, title: &str, unit: Unit, meaning: &str) -> Vec<Column> {
        let column = |run: usize| Column {
            meaning: format!("{meaning}, in {}", self.label(run)),
            ..Column::new(&format!("{id}_{}", letter(run).to_lowercase()), &format!("{title} {}", letter(run)), unit)
        };
        (0..self.runs().len()).map(column).collect()
    }

    pub(crate) fn difference_column(&self, id: &str, figure: &str) -> Column {
        let title = format!("{} − {}", letter(self.last()), letter(0));
        let meaning = format!("The {figure} in {}, less that in {}", self.label(self.last()), self.label(0));
        Column { meaning, ..Column::new(&format!("{id}_difference"), &title, Unit::Difference) }
    }

    /// The size, time and waiting of each run.
    pub fn overview_rows(&self) -> Vec<FigureRow> {
        let steps = |run: &RunFigures| match run.steps.steps.len() {
            0 => None,
            count => Some(format!("{} × {}", units::count(count as u64), units::duration(run.steps.median))),
        };
        let waiting = |run: &RunFigures| {
            let is_known = run.waits.all_time > 0 && run.waits.time.total > 0;
            is_known.then(|| units::percent(run.waits.share(run.waits.time.all_waiting())))
        };
        let rows = [
            self.row_by_run("Ranks", |run| Some(units::count(run.ranks.into()))),
            self.row_by_run("Threads", |run| Some(units::count(run.threads.into())))
                .filter(|_| self.runs().iter().any(|run| run.threads != run.ranks)),
            self.row_by_run("Run time", |run| Some(units::duration(run.run_time()))),
            self.row_by_run("Steps", steps),
            self.row_by_run("Waiting, of all time", waiting),
        ];
        rows.into_iter().flatten().collect()
    }

    /// POP's table, in which each figure is the product of those one level below it. A scaling study also has the
    /// speed-up, and the figures that set a run against the baseline.
    pub fn efficiency_rows(&self) -> Vec<FigureRow> {
        let is_study = self.is_scaling_study();
        let depth = usize::from(is_study);
        let whole = |run: usize| Some(self.runs()[run].waits.efficiencies?.whole);
        let split = |run: usize| self.runs()[run].split;
        let mut rows = Vec::new();
        if is_study {
            let title = self.scaling.speedup_title();
            let global = |run| Some(whole(run)?.parallel() * self.computation_scalability(run)?);
            rows.push(self.row(title, 0, |run| Some(format!("{:.2}", self.speedup(run)?))));
            rows.push(self.percentages("Efficiency against the baseline", 0, |run| self.efficiency(run)));
            rows.push(self.percentages("Global efficiency", 0, global));
        }
        rows.extend([
            self.percentages("Parallel efficiency", depth, |run| Some(whole(run)?.parallel())),
            self.percentages("Load balance", depth + 1, |run| Some(whole(run)?.load_balance)),
            self.percentages("Communication efficiency", depth + 1, |run| Some(whole(run)?.communication)),
            self.percentages("Serialisation efficiency", depth + 2, |run| Some(split(run)?.serialisation)),
            self.percentages("Transfer efficiency", depth + 2, |run| Some(split(run)?.transfer)),
        ]);
        if is_study {
            rows.push(self.percentages("Computation scalability", 1, |run| self.computation_scalability(run)));
        }
        rows.into_iter().flatten().collect()
    }

    fn percentages(&self, title: &'static str, depth: usize, of: impl Fn(usize) -> Option<f64>) -> Option<FigureRow> {
        self.row(title, depth, |run| of(run).map(units::percent))
    }

    fn row_by_run(&self, title: &'static str, of: impl Fn(&RunFigures) -> Option<String>) -> Option<FigureRow> {
        self.row(title, 0, |run| of(&self.runs()[run]))
    }

    /// There is no row for a figure that no run has.
    fn row(&self, title: &'static str, depth: usize, of: impl Fn(usize) -> Option<String>) -> Option<FigureRow> {
        let values: Vec<Option<String>> = (0..self.runs().len()).map(of).collect();
        values.iter().any(Option::is_some).then(|| {
            let values = values.into_iter().map(|value| value.unwrap_or(UNKNOWN.into()));
            FigureRow { title, depth, values: values.collect() }
        })
    }
}

/// The page shows what is new or gone as a row's remark.
pub(crate) fn presence_column() -> Column {
    Column { only_in_csv: true, ..Column::new("presence", "Presence", Unit::Text) }
}

pub(crate) fn presence_cell(presence: Presence) -> Cell {
    presence.mark().map_or(Cell::Empty, |mark| Cell::Text(mark.into()))
}
