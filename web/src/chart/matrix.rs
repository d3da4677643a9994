//! The matrix of messages, with senders down and receivers across.

use super::figure::{Cell, Figure, Grid, Patch};
use super::sheet::{Gap, Sheet};
use super::tip::{Tip, TipLine};
use rankline_protocol::questions::{Extremes, Matrix, Traffic};
use rankline_protocol::{Measure, units};
use rankline_trace::{Nanos, Rgb};
use std::sync::Arc;

/// The shade of the least traffic, so that it is told from none. `panels.css` starts the scale there too.
const FAINTEST: f64 = 0.15;
const BACKGROUND_SHADE: f64 = 0.25;
const UNKNOWN: Rgb = Rgb::hex(0xc2a999);
/// Cells of more pixels than this stand apart.
const LARGE_CELL: f64 = 6.0;
const LABEL_HEIGHT: f64 = 13.0;
/// Longer numbers, such as those of PVM's tasks, take the whole margin.
const MOST_DIGITS_BESIDE_TITLE: usize = 4;

pub struct Heatmap {
    pub matrix: Arc<Matrix>,
    pub measure: Measure,
}

impl Heatmap {
    /// What the darkest cell stands for, if any cell has a value.
    pub fn peak(&self) -> Option<f64> {
        let used = self.matrix.cells.iter().filter(|cell| cell.count > 0);
        used.filter_map(|cell| cell.measure(self.measure)).reduce(f64::max)
    }

    /// A value of the measure that shades the cells.
    pub fn spell(&self, value: f64) -> String {
        match self.measure {
            Measure::Count => units::count(value as u64),
            Measure::Bytes => units::bytes(value as u64),
            Measure::Flight => units::duration(value as Nanos),
        }
    }

    /// The cell of the messages from one process to another.
    pub fn patch_of(&self, from: u32, to: u32) -> Option<Patch> {
        let bin_of =
            |process| self.matrix.bins.iter().position(|bin| (bin.processes.0..=bin.processes.1).contains(&process));
        Some(self.grid().patch(Cell { column: bin_of(to)?, row: bin_of(from)? }))
    }

    fn draw_cells(&self, sheet: &Sheet) {
        let bins = self.matrix.bins.len();
        let peak = self.peak().unwrap_or(0.0).max(1.0);
        let edge = |bin: usize| bin as f64 / bins as f64;
        let is_large = sheet.height.min(sheet.width) / bins as f64 > LARGE_CELL;
        let gap = if is_large { Gap::RightAndAbove } else { Gap::None };
        let shade = |value: f64| mix(sheet.paper, sheet.accent, FAINTEST + (1.0 - FAINTEST) * value / peak);
        sheet.rectangle((0.0, 0.0), (1.0, 1.0), Gap::None, mix(sheet.paper, sheet.line, BACKGROUND_SHADE));
        for (index, cell) in self.matrix.cells.iter().enumerate().filter(|(_, cell)| cell.count > 0) {
            let from = index / bins;
            let to = index % bins;
            let colour = cell.measure(self.measure).map_or(UNKNOWN, shade);
            sheet.rectangle((edge(to), 1.0 - edge(from + 1)), (edge(to + 1), 1.0 - edge(from)), gap, colour);
        }
    }

    fn draw_labels(&self, sheet: &Sheet) {
        let bins = &self.matrix.bins;
        let middle = |bin: usize| (bin as f64 + 0.5) / bins.len() as f64;
        let step = |room: f64, length: f64| ((bins.len() as f64 * room / length).ceil() as usize).next_power_of_two();
        let digits = bins.iter().map(|bin| bin.tick.chars().count()).max().unwrap_or(0);
        for (index, bin) in bins.iter().enumerate().step_by(step(Sheet::room_for_digits(digits), sheet.width)) {
            sheet.label_across(middle(index), &bin.tick);
        }
        for (index, bin) in bins.iter().enumerate().step_by(step(LABEL_HEIGHT, sheet.height)) {
            sheet.label_up(1.0 - middle(index), &bin.tick);
        }
        if digits <= MOST_DIGITS_BESIDE_TITLE {
            sheet.title_up("sender");
        }
    }
}

impl Figure for Heatmap {
    fn grid(&self) -> Grid {
        Grid::new(self.matrix.bins.len(), self.matrix.bins.len())
    }

    fn draw(&self, sheet: &Sheet) {
        self.draw_cells(sheet);
        self.draw_labels(sheet);
    }

    fn tip(&self, Cell { column: to, row: from }: Cell) -> Tip {
        let bins = &self.matrix.bins;
        let Traffic { count, sizeless, bytes, flight } = self.matrix.cells[from * bins.len() + to];
        let figures = [
            ("messages", Some(units::count(count))),
            ("size", bytes.map(units::bytes)),
            ("of unknown size", (sizeless > 0).then(|| units::count(sizeless))),
            ("in flight", (count > 0).then(|| units::duration(flight))),
        ];
        let line = |(label, value): (&str, _)| Some(TipLine { colour: None, label: label.into(), value: value? });
        let mut lines: Vec<TipLine> = figures.into_iter().filter_map(line).collect();
        if let Some(Some(pairs)) = self.matrix.pairs.get(from * bins.len() + to)
            && (self.measure != Measure::Bytes || bytes.is_some())
        {
            let Extremes { least, most, top } = &pairs[self.measure as usize];
            lines.push(TipLine { colour: None, label: format!("most: {top}"), value: self.spell(*most) });
            lines.push(TipLine {
                colour: None,
                label: "least of any pair that has messages".into(),
                value: self.spell(*least),
            });
        }
        Tip { title: format!("{} → {}", bins[from].label, bins[to].label), lines }
    }
}

/// The colour that lies `part` of the way from one to the other.
fn mix(from: Rgb, to: Rgb, part: f64) -> Rgb {
    let channel = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * part).round() as u8;
    Rgb(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}
