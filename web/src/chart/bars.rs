//! Layers of equally wide bars, stacked or as lines: the preview, the histograms and time by rank.

use super::axis::{Axis, BarName, without_zeros};
use super::figure::{Cell, Figure, Grid};
use super::sheet::{Gap, Point, Sheet};
use super::tip::{Tip, TipLine};
use rankline_protocol::questions::{Extremes, Histogram, Layer, RankBars};
use rankline_protocol::{names, units};
use rankline_trace::{Nanos, Rgb};

/// Bars that are wider than this stand apart. This and the next three are pixels.
const WIDE_BAR: f64 = 5.0;
/// A histogram's lone outlier must show beside a million.
const LOWEST_HISTOGRAM_BAR: f64 = 3.0;
const THINNEST_PIECE: f64 = 0.5;
const SCALE_LABEL_GAP: f64 = 26.0;
const MOST_TIP_LINES: usize = 12;
const LETTERS_IN_TIP: usize = 44;

pub struct Bars {
    pub layers: Vec<Layer>,
    pub axis: Axis,
    pub quantity: Quantity,
    pub as_lines: bool,
    /// If ranks share the bars, this has the extremes of each.
    pub extremes: Vec<Extremes>,
}

#[derive(Clone, Copy)]
pub enum Quantity {
    Count,
    Time,
    /// Holds what it is the mean number of, such as `tracks`.
    MeanNumber(&'static str),
}

impl Bars {
    pub fn histogram(histogram: &Histogram, label: &str, colour: Rgb, spell: fn(u64) -> String) -> Self {
        let values = histogram.counts.iter().map(|&count| count as f64).collect();
        Self {
            layers: vec![Layer { label: label.into(), colour, values }],
            axis: Axis::Edges { edges: histogram.edges.clone(), spell },
            quantity: Quantity::Count,
            as_lines: false,
            extremes: Vec::new(),
        }
    }

    pub fn by_rank(bars: &RankBars) -> Self {
        let names = bars.bins.iter().map(|bin| BarName { label: bin.tick.clone(), title: bin.label.clone() });
        Self {
            layers: bars.layers.clone(),
            axis: Axis::Named(names.collect()),
            quantity: Quantity::Time,
            as_lines: false,
            extremes: if bars.ranks_a_bin > 1 { bars.extremes.clone() } else { Vec::new() },
        }
    }

    fn height_of(&self, bar: usize) -> f64 {
        let values = self.layers.iter().map(|layer| value_of(layer, bar));
        if self.as_lines { values.fold(0.0, f64::max) } else { values.sum() }
    }

    /// The value at the top of the plot, which is a whole number unless all bars are very low.
    fn top(&self) -> f64 {
        let tallest = (0..self.grid().columns).map(|bar| self.height_of(bar)).fold(0.0, f64::max);
        let tallest = self.extremes.iter().map(|extremes| extremes.most).fold(tallest, f64::max);
        match self.quantity {
            Quantity::MeanNumber(_) if tallest > 0.0 && tallest < 0.5 => tallest,
            // A sum may pass a whole number by a rounding error.
            _ => (tallest - 1e-6).ceil().max(1.0),
        }
    }

    fn draw_scale(&self, sheet: &Sheet, top: f64) {
        let ticks = if let Quantity::MeanNumber(title) = self.quantity {
            sheet.title_up(title);
            vec![0.0, top]
        } else {
            Sheet::ticks(top, sheet.height, SCALE_LABEL_GAP)
        };
        for tick in ticks {
            let label = match self.quantity {
                Quantity::MeanNumber(_) if tick.fract() > 0.0 => self.spell(tick),
                _ if tick.fract() > 0.0 => continue,
                Quantity::Time => without_zeros(self.spell(tick)),
                _ if tick >= 1e6 => format!("{} M", tick / 1e6),
                _ => units::count(tick as u64),
            };
            sheet.rule((0.0, tick / top), (1.0, tick / top), sheet.line);
            sheet.label_up(tick / top, &label);
        }
    }

    fn draw_lines(&self, sheet: &Sheet, top: f64) {
        let grid = self.grid();
        for layer in &self.layers {
            let point = |bar: usize| (grid.across(bar as f64 + 0.5), value_of(layer, bar) / top);
            sheet.curve(&(0..grid.columns).map(point).collect::<Vec<Point>>(), layer.colour);
        }
    }

    /// A histogram has one layer.
    fn draw_histogram(&self, sheet: &Sheet, top: f64, gap: Gap) {
        let grid = self.grid();
        for layer in &self.layers {
            for bar in (0..grid.columns).filter(|&bar| value_of(layer, bar) > 0.0) {
                let height = (value_of(layer, bar) / top).max(LOWEST_HISTOGRAM_BAR / sheet.height);
                let left = grid.across(bar as f64);
                let right = grid.across(bar as f64 + 1.0);
                sheet.rectangle((left, 0.0), (right, height), gap, layer.colour);
            }
        }
    }

    /// A piece that is too thin to see is left to the next one above it.
    /// Bars with less than a pixel each overlap, so the tallest are drawn last.
    fn draw_stacks(&self, sheet: &Sheet, top: f64, gap: Gap) {
        let grid = self.grid();
        let mut bars: Vec<usize> = (0..grid.columns).collect();
        bars.sort_by(|&one, &other| self.height_of(one).total_cmp(&self.height_of(other)));
        for bar in bars {
            let left = grid.across(bar as f64);
            let right = grid.across(bar as f64 + 1.0);
            let mut height = 0.0;
            let mut drawn_height = 0.0;
            for layer in &self.layers {
                let piece = value_of(layer, bar) / top;
                height += piece;
                if piece * sheet.height > THINNEST_PIECE {
                    sheet.rectangle((left, drawn_height), (right, height), gap, layer.colour);
                    drawn_height = height;
                }
            }
        }
    }

    /// Each layer is one polygon, which runs along its upper edge and back along its lower one.
    fn draw_narrow_stacks(&self, sheet: &Sheet, top: f64) {
        let grid = self.grid();
        let mut heights = vec![0.0; grid.columns];
        for layer in &self.layers {
            let mut upper_edge = Vec::new();
            let mut lower_edge = Vec::new();
            for (bar, height) in heights.iter_mut().enumerate() {
                let left = grid.across(bar as f64);
                let right = grid.across(bar as f64 + 1.0);
                lower_edge.extend([(left, *height), (right, *height)]);
                *height += value_of(layer, bar) / top;
                upper_edge.extend([(left, *height), (right, *height)]);
            }
            upper_edge.extend(lower_edge.into_iter().rev());
            sheet.polygon(&upper_edge, layer.colour);
        }
    }

    /// A line spans the values of the ranks that share a bar.
    fn draw_extremes(&self, sheet: &Sheet, top: f64) {
        let grid = self.grid();
        for (bar, extremes) in self.extremes.iter().enumerate() {
            let middle = grid.across(bar as f64 + 0.5);
            sheet.rule((middle, extremes.least / top), (middle, extremes.most / top), sheet.ink);
        }
    }

    fn spell(&self, value: f64) -> String {
        match self.quantity {
            Quantity::Count => units::count(value as u64),
            Quantity::Time => units::duration(value.round() as Nanos),
            Quantity::MeanNumber(_) if value < 0.001 => "<0.001".into(),
            Quantity::MeanNumber(_) => format!("{value:.3}"),
        }
    }
}

impl Figure for Bars {
    fn grid(&self) -> Grid {
        self.axis.grid()
    }

    fn draw(&self, sheet: &Sheet) {
        let top = self.top();
        let is_wide = sheet.width / self.grid().columns as f64 > WIDE_BAR;
        let gap = if is_wide { Gap::Right } else { Gap::None };
        self.draw_scale(sheet, top);
        match self.axis {
            _ if self.as_lines => self.draw_lines(sheet, top),
            Axis::Edges { .. } => self.draw_histogram(sheet, top, gap),
            Axis::Time { .. } if !is_wide => self.draw_narrow_stacks(sheet, top),
            _ => self.draw_stacks(sheet, top, gap),
        }
        self.draw_extremes(sheet, top);
        self.axis.draw(sheet);
    }

    /// Lists the bar's largest pieces, from the top down.
    fn tip(&self, Cell { column: bar, .. }: Cell) -> Tip {
        let value = |layer: usize| value_of(&self.layers[layer], bar);
        let mut listed: Vec<usize> = (0..self.layers.len()).filter(|&layer| value(layer) > 0.0).collect();
        listed.sort_by(|&one, &other| value(other).total_cmp(&value(one)));
        listed.truncate(MOST_TIP_LINES);
        listed.sort_unstable();
        let line = |layer: usize| TipLine {
            colour: Some(self.layers[layer].colour),
            label: names::within(&self.layers[layer].label, LETTERS_IN_TIP),
            value: self.spell(value(layer)),
        };
        let mut lines: Vec<TipLine> = listed.into_iter().rev().map(line).collect();
        if let Some(Extremes { least, most, top }) = self.extremes.get(bar) {
            lines.push(TipLine { colour: None, label: format!("most: {top}"), value: self.spell(*most) });
            lines.push(TipLine { colour: None, label: "least".into(), value: self.spell(*least) });
        }
        Tip { title: self.axis.title_of(bar), lines }
    }
}

fn value_of(layer: &Layer, bar: usize) -> f64 {
    layer.values.get(bar).copied().unwrap_or(0.0)
}
