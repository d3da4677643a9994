//! Senders down, receivers across.

use super::{Figure, Grid, Sheet, Tip};
use rankline_protocol::questions::{Matrix, Traffic};
use rankline_protocol::{Measure, units};
use rankline_trace::Rgb;
use std::sync::Arc;

/// The shade of the least traffic, so that it is told from none. `panels.css` starts the scale there too.
const FAINTEST: f64 = 0.15;
const UNKNOWN: Rgb = Rgb::hex(0xc2a999);

pub struct Heatmap {
    pub matrix: Arc<Matrix>,
    pub measure: Measure,
}

impl Heatmap {
    /// What the darkest cell stands for; `None` if no cell has a value.
    pub fn peak(&self) -> Option<f64> {
        let used = self.matrix.cells.iter().filter(|cell| cell.count > 0);
        used.filter_map(|cell| cell.measure(self.measure)).reduce(f64::max)
    }
}

impl Figure for Heatmap {
    fn grid(&self) -> Grid {
        Grid { columns: self.matrix.bins.len(), rows: self.matrix.bins.len(), covered: (0.0, 1.0) }
    }

    fn draw(&self, sheet: &Sheet) {
        let (bins, peak) = (&self.matrix.bins, self.peak().unwrap_or(0.0).max(1.0));
        let at = |bin: usize| bin as f64 / bins.len() as f64;
        let gap = i32::from(sheet.size.1.min(sheet.size.0) / bins.len() as f64 > 6.0);
        sheet.rectangle((0.0, 0.0), (1.0, 1.0), (0, 0), mix(sheet.paper, sheet.line, 0.25));
        for (index, cell) in self.matrix.cells.iter().enumerate().filter(|(_, cell)| cell.count > 0) {
            let (from, to) = (index / bins.len(), index % bins.len());
            let shade = |value: f64| mix(sheet.paper, sheet.accent, FAINTEST + (1.0 - FAINTEST) * value / peak);
            let colour = cell.measure(self.measure).map_or(UNKNOWN, shade);
            sheet.rectangle((at(to), 1.0 - at(from + 1)), (at(to + 1), 1.0 - at(from)), (gap, gap), colour);
        }
        let labels = |gap: f64, length: f64| {
            let every = ((bins.len() as f64 * gap / length).ceil() as usize).next_power_of_two();
            bins.iter().enumerate().step_by(every).map(|(bin, ranks)| (at(bin) + at(1) / 2.0, ranks.number.to_string()))
        };
        let longest = bins.last().map_or(0, |bin| bin.number.max(1).ilog10() + 1);
        labels(8.0 + 7.0 * f64::from(longest), sheet.size.0).for_each(|(at, label)| sheet.label_across(at, &label));
        labels(13.0, sheet.size.1).for_each(|(at, label)| sheet.label_up(1.0 - at, &label));
        // PVM's task numbers take the whole margin.
        if longest <= 4 {
            sheet.title_up("sender");
        }
    }

    fn tip(&self, (to, from): (usize, usize)) -> Tip {
        let bins = &self.matrix.bins;
        let Traffic { count, sizeless, bytes, flight } = self.matrix.cells[from * bins.len() + to];
        let lines = [
            ("messages", Some(units::count(count))),
            ("size", bytes.map(units::bytes)),
            ("of unknown size", (sizeless > 0).then(|| units::count(sizeless))),
            ("in flight", (count > 0).then(|| units::duration(flight))),
        ];
        let lines = lines.into_iter().filter_map(|(label, value)| Some((None, label.into(), value?)));
        Tip { title: format!("{} → {}", bins[from].label, bins[to].label), lines: lines.collect() }
    }
}

fn mix(from: Rgb, to: Rgb, part: f64) -> Rgb {
    let channel = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * part).round() as u8;
    Rgb(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}
