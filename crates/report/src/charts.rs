//! Small charts as SVG. They hold no text from a trace, and take the colour of the text around them, so the page
//! shows them too.

use crate::markup::Markup;
use rankline_compare::{Comparison, letter};
use rankline_protocol::questions::steps::{Step, StepsReport};
use rankline_protocol::units;
use rankline_trace::Nanos;

const MEASURED: &str = "#3b7fdb";
const WORK: &str = "#7fa8cf";
const WAITING: &str = "#d6409f";

// These are pixels.
const HEIGHT: f64 = 210.0;
const STUDY_WIDTH: f64 = 380.0;
const STEPS_WIDTH: f64 = 1000.0;
const LEFT: f64 = 58.0;
const RIGHT: f64 = 36.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = HEIGHT - 24.0;
/// Labels under the axis are at least this far apart.
const LABEL_ROOM: f64 = 60.0;

const MOST_BARS: usize = 200;
const GRID_LINES: f64 = 4.0;

/// A chart's title and axes. Places across it go from 0 to 1, and its values from 0 to `top`.
struct Chart {
    markup: Markup,
    width: f64,
    top: f64,
    last_label: f64,
}

/// A run in a chart of a scaling study.
struct Point {
    run: usize,
    across: f64,
    value: f64,
}

impl Chart {
    fn new(title: &str, width: f64, largest: f64, spell: impl Fn(f64) -> String) -> Self {
        let step = round_step(largest / GRID_LINES);
        let lines = (largest / step).ceil().max(1.0);
        let mut chart = Self { markup: Markup::new(), width, top: lines * step, last_label: f64::MIN };
        chart.markup.open(
            "svg",
            &[
                ("role", &"img"),
                ("aria-label", &title),
                ("width", &width),
                ("height", &HEIGHT),
                ("viewBox", &format_args!("0 0 {width} {HEIGHT}")),
                ("font-size", &12),
                ("fill", &"currentColor"),
            ],
        );
        chart.markup.element("text", &[("y", &14), ("font-weight", &600)], title);
        for line in 0..=lines as u32 {
            let value = f64::from(line) * step;
            let y = chart.y(value);
            let rule = format!("M{LEFT} {y}H{}", width - RIGHT);
            chart.markup.empty("path", &[("d", &rule), ("stroke", &"currentColor"), ("opacity", &0.15)]);
            chart.text(LEFT - 8.0, y + 4.0, "end", &spell(value));
        }
        chart
    }

    fn x(&self, across: f64) -> f64 {
        short(LEFT + across * (self.width - LEFT - RIGHT))
    }

    fn y(&self, value: f64) -> f64 {
        short(BOTTOM - value / self.top * (BOTTOM - TOP))
    }

    fn text(&mut self, x: f64, y: f64, anchor: &str, text: &str) {
        self.markup.element("text", &[("x", &x), ("y", &y), ("text-anchor", &anchor)], text);
    }

    /// Labels must come from left to right. One that would touch the last is left out.
    fn label(&mut self, across: f64, text: &str) {
        let x = self.x(across);
        if x - self.last_label >= LABEL_ROOM {
            self.text(x, HEIGHT - 6.0, "middle", text);
            self.last_label = x;
        }
    }

    fn line(&mut self, points: &[Point], colour: &str, dashes: &str) {
        let corners: Vec<String> =
            points.iter().map(|it| format!("{},{}", self.x(it.across), self.y(it.value))).collect();
        self.markup.empty(
            "polyline",
            &[
                ("points", &corners.join(" ")),
                ("fill", &"none"),
                ("stroke", &colour),
                ("stroke-width", &1.5),
                ("stroke-dasharray", &dashes),
            ],
        );
    }

    fn bar(&mut self, left: f64, right: f64, time: Nanos, colour: &str) {
        let y = self.y(time as f64);
        let outline = format!("M{} {BOTTOM}V{y}H{}V{BOTTOM}z", self.x(left), self.x(right));
        self.markup.empty("path", &[("d", &outline), ("fill", &colour)]);
    }

    fn finish(mut self) -> String {
        self.markup.close("svg");
        self.markup.finish()
    }
}

/// The least of 1, 2 or 5 times a power of ten that is no less than a value.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn short(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

pub fn speedup_chart(study: &Comparison) -> String {
    let title = study.scaling.speedup_title();
    study_chart(study, title, |run| study.speedup(run), |run| study.size(run), |value| short(value).to_string())
}

pub fn efficiency_chart(study: &Comparison) -> String {
    study_chart(study, "Efficiency", |run| study.efficiency(run), |_| 1.0, |value| format!("{:.0}%", 100.0 * value))
}

/// Sizes lie on a logarithmic axis, since they usually double.
fn study_chart(
    study: &Comparison,
    title: &str,
    measured: impl Fn(usize) -> Option<f64>,
    perfect: impl Fn(usize) -> f64,
    spell: fn(f64) -> String,
) -> String {
    let mut runs: Vec<usize> = (0..study.runs().len()).filter(|&run| study.shares_procedures(run)).collect();
    runs.sort_by(|&one, &other| study.size(one).total_cmp(&study.size(other)));
    let smallest = runs.first().map_or(1.0, |&run| study.size(run));
    let largest = runs.last().map_or(1.0, |&run| study.size(run));
    let across = |run| (study.size(run) / smallest).ln() / (largest / smallest).ln().max(f64::EPSILON);
    let point = |run, value| Point { run, across: 0.05 + 0.95 * across(run), value };
    let perfect: Vec<Point> = runs.iter().map(|&run| point(run, perfect(run))).collect();
    let measured: Vec<Point> = runs.iter().filter_map(|&run| Some(point(run, measured(run)?))).collect();

    let highest = perfect.iter().chain(&measured).map(|point| point.value).fold(1.0, f64::max);
    let mut chart = Chart::new(title, STUDY_WIDTH, highest, spell);
    chart.text(STUDY_WIDTH - RIGHT, 14.0, "end", "- - - perfect");
    chart.line(&perfect, "currentColor", "4 3");
    chart.line(&measured, MEASURED, "none");
    for Point { run, across, value } in measured {
        let x = chart.x(across);
        let y = chart.y(value);
        chart.markup.empty("circle", &[("cx", &x), ("cy", &y), ("r", &3.5), ("fill", &MEASURED)]);
        let beside = if y + 16.0 < BOTTOM { y + 16.0 } else { y - 8.0 };
        chart.text(x, beside, "middle", &format!("{} {}", letter(run), spell(value)));
        chart.label(across, &study.size_in_words(run));
    }
    chart.finish()
}

/// Where several steps share a bar, it shows the slowest of them.
pub fn steps_chart(report: &StepsReport) -> String {
    let steps_a_bar = report.steps.len().div_ceil(MOST_BARS).max(1);
    let slowest = |steps: &[Step]| steps.iter().max_by_key(|step| step.range.length()).copied();
    let bars: Vec<Step> = report.steps.chunks(steps_a_bar).filter_map(slowest).collect();
    let title = match steps_a_bar {
        1 => "Each step's duration: work in blue, waiting in pink".into(),
        count => format!("The slowest of every {count} steps: work in blue, waiting in pink"),
    };
    let longest = slowest(&bars).map_or(1, |step| step.range.length());
    let mut chart = Chart::new(&title, STEPS_WIDTH, longest as f64, |time| units::rough_duration(time as Nanos));
    let width = 1.0 / bars.len() as f64;
    for (place, step) in bars.iter().enumerate() {
        let left = place as f64 * width;
        let right = left + 0.85 * width;
        chart.bar(left, right, step.range.length(), WAITING);
        chart.bar(left, right, step.work(), WORK);
        chart.label((left + right) / 2.0, &units::count(u64::from(report.first_number) + (place * steps_a_bar) as u64));
    }
    chart.finish()
}
