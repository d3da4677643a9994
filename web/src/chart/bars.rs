//! Layers of equally wide bars, stacked or as lines: the preview, the histograms and time by rank.

use super::{Figure, Grid, Point, Sheet, Tip};
use rankline_protocol::questions::{Histogram, Layer, RankBars};
use rankline_protocol::units;
use rankline_trace::{Nanos, Rgb, TimeRange};

/// Wider bars than this, in pixels, stand apart.
const WIDE_BAR: f64 = 5.0;
/// In pixels, of the marks where frames meet. A large file has thousands.
const CLOSEST_FRAMES: f64 = 4.0;

pub struct Bars {
    pub layers: Vec<Layer>,
    pub across: Across,
    pub quantity: Quantity,
    pub as_lines: bool,
}

pub enum Across {
    /// The bins lie within the run, and lines mark where the frames meet.
    Time { run: TimeRange, binned: TimeRange, bins: usize, frames: Vec<TimeRange> },
    /// A histogram's, with the way to spell one.
    Edges(Vec<u64>, fn(u64) -> String),
    /// For each bar, its label on the axis and its title.
    Named(Vec<(String, String)>),
}

#[derive(Clone, Copy)]
pub enum Quantity {
    Count,
    Time,
    /// Of what is named.
    MeanNumber(&'static str),
}

impl Bars {
    pub fn histogram(histogram: &Histogram, label: &str, colour: Rgb, spell: fn(u64) -> String) -> Self {
        let values = histogram.counts.iter().map(|&count| count as f64).collect();
        let layers = vec![Layer { label: label.into(), colour, values }];
        Self {
            layers,
            across: Across::Edges(histogram.edges.clone(), spell),
            quantity: Quantity::Count,
            as_lines: false,
        }
    }

    pub fn by_rank(bars: &RankBars) -> Self {
        let across = Across::Named(bars.bins.iter().map(|bin| (bin.number.to_string(), bin.label.clone())).collect());
        Self { layers: bars.layers.clone(), across, quantity: Quantity::Time, as_lines: false }
    }

    fn values(&self, bar: usize) -> impl DoubleEndedIterator<Item = (&Layer, f64)> {
        self.layers.iter().map(move |layer| (layer, layer.values.get(bar).copied().unwrap_or(0.0)))
    }

    /// Draws the scale, and returns the value at the top.
    fn draw_scale(&self, sheet: &Sheet) -> f64 {
        let height = |bar| {
            let values = self.values(bar).map(|(_, value)| value);
            if self.as_lines { values.fold(0.0, f64::max) } else { values.sum() }
        };
        let tallest = (0..self.grid().columns).map(height).fold(0.0, f64::max);
        let top = match self.quantity {
            Quantity::MeanNumber(_) if tallest > 0.0 && tallest < 0.5 => tallest,
            _ => (tallest - 1e-6).ceil().max(1.0),
        };
        let mut ticks = Sheet::ticks(top, sheet.size.1, 26.0);
        if let Quantity::MeanNumber(title) = self.quantity {
            sheet.title_up(title);
            ticks = vec![0.0, top];
        }
        for tick in ticks {
            let label = match self.quantity {
                Quantity::MeanNumber(_) if tick.fract() > 0.0 => self.spell(tick),
                _ if tick.fract() > 0.0 => continue,
                Quantity::Time => without_zeros(self.spell(tick)),
                _ if tick >= 1e6 => format!("{} M", tick / 1e6),
                _ => units::count(tick as u64),
            };
            sheet.rectangle((0.0, tick / top), (1.0, tick / top), (0, 0), sheet.line);
            sheet.label_up(tick / top, &label);
        }
        top
    }

    fn draw_axis(&self, sheet: &Sheet) {
        let Grid { columns, .. } = self.grid();
        let every = |gap: f64| ((columns as f64 * gap / sheet.size.0).ceil() as usize).max(1);
        match &self.across {
            Across::Time { run, frames, .. } => {
                let ticks = Sheet::ticks(run.length() as f64, sheet.size.0, 90.0);
                let step = ticks.get(1).map_or(1, |&step| step as Nanos).max(1);
                for tick in ticks.into_iter().filter(|tick| tick.fract() == 0.0) {
                    let tick = tick as Nanos + (run.start + step - 1) / step * step;
                    if tick > run.end {
                        break;
                    }
                    let at = part_of(*run, tick);
                    sheet.tick_across(at);
                    sheet.label_across(at, &units::instant_beside(tick, step, run.end));
                }
                // Too many lines would hide the bars, so they shrink to marks.
                let from = if frames.len() as f64 * 12.0 < sheet.size.0 { 0.0 } else { 0.92 };
                let mut drawn = f64::MIN;
                for at in frames.iter().rev().skip(1).map(|frame| part_of(*run, frame.end)) {
                    if (at - drawn).abs() * sheet.size.0 >= CLOSEST_FRAMES {
                        sheet.rectangle((at, from), (at, 1.0), (0, 0), sheet.faint);
                        drawn = at;
                    }
                }
            }
            Across::Edges(edges, spell) => {
                // The roundest edges are labelled first.
                let (labels, mut taken) =
                    (edges.iter().map(|&edge| without_zeros(spell(edge))).collect::<Vec<_>>(), Vec::new());
                for roundness in 0..4 {
                    for (bar, label) in
                        labels.iter().enumerate().filter(|(_, label)| self::roundness(label) == roundness)
                    {
                        if taken.iter().all(|&other| bar.abs_diff(other) >= every(54.0)) {
                            sheet.tick_across(bar as f64 / columns as f64);
                            sheet.label_across(bar as f64 / columns as f64, label);
                            taken.push(bar);
                        }
                    }
                }
            }
            Across::Named(names) => {
                let longest = names.last().map_or(0, |(label, _)| label.len()) as f64;
                for (bar, (label, _)) in
                    names.iter().enumerate().step_by(every(8.0 + 7.0 * longest).next_power_of_two())
                {
                    sheet.label_across((bar as f64 + 0.5) / columns as f64, label);
                }
            }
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
        let (columns, covered) = match &self.across {
            Across::Time { run, binned, bins, .. } => (*bins, (part_of(*run, binned.start), part_of(*run, binned.end))),
            Across::Edges(edges, _) => (edges.len().saturating_sub(1), (0.0, 1.0)),
            Across::Named(names) => (names.len(), (0.0, 1.0)),
        };
        Grid { columns, rows: 1, covered }
    }

    fn draw(&self, sheet: &Sheet) {
        let (grid, top) = (self.grid(), self.draw_scale(sheet));
        let edge = |bar: usize| grid.across(bar as f64);
        let is_wide = sheet.size.0 / grid.columns as f64 > WIDE_BAR;
        // The height of each stack so far, and how far it is drawn: a sliver is left to the next layer.
        let (mut floors, mut drawn) = (vec![0.0; grid.columns], vec![0.0; grid.columns]);
        for Layer { colour, values, .. } in &self.layers {
            let values = values.iter().take(grid.columns).map(|value| value / top).enumerate();
            if self.as_lines {
                let points: Vec<Point> = values.map(|(bar, value)| (grid.across(bar as f64 + 0.5), value)).collect();
                sheet.curve(&points, *colour);
                continue;
            }
            let (mut outline, mut floor) = (Vec::new(), Vec::new());
            for (bar, value) in values {
                let (low, high) = (floors[bar], floors[bar] + value);
                floors[bar] = high;
                // A histogram's lone outlier must show beside a million.
                if let (Across::Edges(..), true) = (&self.across, value > 0.0) {
                    let high = high.max(3.0 / sheet.size.1);
                    sheet.rectangle((edge(bar), low), (edge(bar + 1), high), (is_wide.into(), 0), *colour);
                } else if !is_wide {
                    outline.extend([(edge(bar), high), (edge(bar + 1), high)]);
                    floor.extend([(edge(bar), low), (edge(bar + 1), low)]);
                } else if value * sheet.size.1 > 0.5 {
                    sheet.rectangle((edge(bar), drawn[bar]), (edge(bar + 1), high), (1, 0), *colour);
                    drawn[bar] = high;
                }
            }
            outline.extend(floor.into_iter().rev());
            sheet.polygon(&outline, *colour);
        }
        self.draw_axis(sheet);
    }

    fn tip(&self, (bar, _): (usize, usize)) -> Tip {
        let title = match &self.across {
            Across::Time { binned, bins, frames, .. } => {
                let width = binned.length() as f64 / *bins as f64;
                let time = |bar: f64| binned.start + (bar * width) as Nanos;
                let [from, to] = [bar, bar + 1].map(|bar| units::instant(time(bar as f64), width as Nanos / 10));
                let frame = frames.iter().position(|frame| frame.contains(time(bar as f64 + 0.5)));
                format!("{from} to {to}{}", frame.map_or(String::new(), |frame| format!(", frame {}", frame + 1)))
            }
            Across::Edges(edges, spell) if edges[bar] + 1 == edges[bar + 1] => spell(edges[bar]),
            Across::Edges(edges, spell) => format!("{} to under {}", spell(edges[bar]), spell(edges[bar + 1])),
            Across::Named(names) => names[bar].1.clone(),
        };
        let mut values: Vec<_> = self.values(bar).rev().filter(|&(_, value)| value > 0.0).collect();
        while values.len() > Tip::MOST_LINES {
            let least = (0..values.len()).min_by(|&one, &other| values[one].1.total_cmp(&values[other].1));
            values.remove(least.unwrap_or(0));
        }
        let line = |(layer, value): (&Layer, f64)| (Some(layer.colour), layer.label.clone(), self.spell(value));
        Tip { title, lines: values.into_iter().map(line).collect() }
    }
}

/// Where a time lies in a range, from 0 to 1.
pub fn part_of(range: TimeRange, time: Nanos) -> f64 {
    ((time - range.start) as f64 / range.length().max(1) as f64).clamp(0.0, 1.0)
}

/// 0 for a power of ten, else the number of digits that matter, up to 3.
fn roundness(label: &str) -> usize {
    match label.replace(|letter: char| !letter.is_ascii_digit(), "").trim_matches('0') {
        "" | "1" => 0,
        digits => digits.len().min(3),
    }
}

/// `2.500 ms` as `2.5 ms`.
fn without_zeros(figure: String) -> String {
    match figure.split_once(' ') {
        Some((number, unit)) if number.contains('.') => {
            format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.'))
        }
        _ => figure,
    }
}
