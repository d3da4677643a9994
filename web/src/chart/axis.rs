//! What the bars of a chart stand for, and the axis below them that says so.

use super::figure::Grid;
use super::sheet::Sheet;
use rankline_protocol::units;
use rankline_trace::{Nanos, TimeRange};

/// The least distances, in pixels, between labels of times, labels of edges and marks of frames.
const TIME_LABEL_GAP: f64 = 90.0;
const EDGE_LABEL_GAP: f64 = 54.0;
const FRAME_MARK_GAP: f64 = 4.0;
/// Frames that are narrower than this on average would hide the bars behind lines, and get short marks.
const NARROW_FRAME: f64 = 12.0;
const FRAME_MARK_BOTTOM: f64 = 0.92;
const LEAST_ROUND: usize = 3;

pub enum Axis {
    /// The bins lie within the run, and lines mark where the frames meet.
    Time {
        run: TimeRange,
        binned: TimeRange,
        bins: usize,
        frames: Vec<TimeRange>,
    },
    /// The edges of a histogram's bins.
    Edges {
        edges: Vec<u64>,
        spell: fn(u64) -> String,
    },
    Named(Vec<BarName>),
}

pub struct BarName {
    /// It stands on the axis.
    pub label: String,
    /// It heads the tooltip.
    pub title: String,
}

impl Axis {
    pub fn grid(&self) -> Grid {
        match self {
            Self::Time { run, binned, bins, .. } => {
                Grid { left: part_of(*run, binned.start), right: part_of(*run, binned.end), ..Grid::new(*bins, 1) }
            }
            Self::Edges { edges, .. } => Grid::new(edges.len().saturating_sub(1), 1),
            Self::Named(names) => Grid::new(names.len(), 1),
        }
    }

    pub fn draw(&self, sheet: &Sheet) {
        match self {
            Self::Time { run, frames, .. } => {
                draw_times(sheet, *run);
                draw_frames(sheet, *run, frames);
            }
            Self::Edges { edges, spell } => draw_edges(sheet, edges, *spell),
            Self::Named(names) => draw_names(sheet, names),
        }
    }

    pub fn title_of(&self, bar: usize) -> String {
        match self {
            Self::Time { binned, bins, frames, .. } => {
                let width = binned.length() as f64 / *bins as f64;
                let time_at = |part: f64| binned.start + ((bar as f64 + part) * width) as Nanos;
                let from = units::instant(time_at(0.0), width as Nanos / 10);
                let to = units::instant(time_at(1.0), width as Nanos / 10);
                match frames.iter().position(|frame| frame.contains(time_at(0.5))) {
                    Some(frame) => format!("{from} to {to}, frame {}", frame + 1),
                    None => format!("{from} to {to}"),
                }
            }
            Self::Edges { edges, spell } if edges[bar] + 1 == edges[bar + 1] => spell(edges[bar]),
            Self::Edges { edges, spell } => format!("{} to under {}", spell(edges[bar]), spell(edges[bar + 1])),
            Self::Named(names) => names[bar].title.clone(),
        }
    }
}

fn draw_times(sheet: &Sheet, run: TimeRange) {
    let ticks = Sheet::ticks(run.length() as f64, sheet.width, TIME_LABEL_GAP);
    let step = ticks.get(1).map_or(1, |&step| step as Nanos).max(1);
    let first_round_time = (run.start + step - 1) / step * step;
    let times = ticks.into_iter().filter(|tick| tick.fract() == 0.0).map(|tick| first_round_time + tick as Nanos);
    for time in times.take_while(|&time| time <= run.end) {
        let at = part_of(run, time);
        sheet.tick_across(at);
        sheet.label_across(at, &units::instant_beside(time, step, run.end));
    }
}

/// A large file has thousands of frames, so those that end too near the last mark get none.
fn draw_frames(sheet: &Sheet, run: TimeRange, frames: &[TimeRange]) {
    let bottom = if frames.len() as f64 * NARROW_FRAME < sheet.width { 0.0 } else { FRAME_MARK_BOTTOM };
    let mut last_mark = f64::MIN;
    for frame in frames.iter().rev().skip(1) {
        let at = part_of(run, frame.end);
        if (at - last_mark).abs() * sheet.width >= FRAME_MARK_GAP {
            sheet.rule((at, bottom), (at, 1.0), sheet.faint);
            last_mark = at;
        }
    }
}

/// The roundest edges are labelled first, and the others where there is room left.
fn draw_edges(sheet: &Sheet, edges: &[u64], spell: fn(u64) -> String) {
    let bars = edges.len().saturating_sub(1);
    let mut labels: Vec<(usize, String)> = edges.iter().map(|&edge| without_zeros(spell(edge))).enumerate().collect();
    labels.sort_by_key(|(_, label)| digits_that_matter(label));
    let least_distance = bars_within(sheet, bars, EDGE_LABEL_GAP);
    let mut labelled: Vec<usize> = Vec::new();
    for (edge, label) in labels {
        if labelled.iter().all(|&other| edge.abs_diff(other) >= least_distance) {
            sheet.tick_across(edge as f64 / bars as f64);
            sheet.label_across(edge as f64 / bars as f64, &label);
            labelled.push(edge);
        }
    }
}

fn draw_names(sheet: &Sheet, names: &[BarName]) {
    let longest = names.last().map_or(0, |name| name.label.len());
    let step = bars_within(sheet, names.len(), Sheet::room_for_digits(longest)).next_power_of_two();
    for (bar, name) in names.iter().enumerate().step_by(step) {
        sheet.label_across((bar as f64 + 0.5) / names.len() as f64, &name.label);
    }
}

/// How many of the plot's bars it takes to cover some pixels.
fn bars_within(sheet: &Sheet, bars: usize, pixels: f64) -> usize {
    ((bars as f64 * pixels / sheet.width).ceil() as usize).max(1)
}

/// Where a time lies in a range, from 0 to 1.
pub fn part_of(range: TimeRange, time: Nanos) -> f64 {
    ((time - range.start) as f64 / range.length().max(1) as f64).clamp(0.0, 1.0)
}

/// A power of ten has none.
fn digits_that_matter(label: &str) -> usize {
    match label.replace(|letter: char| !letter.is_ascii_digit(), "").trim_matches('0') {
        "" | "1" => 0,
        digits => digits.len().min(LEAST_ROUND),
    }
}

/// Writes `2.500 ms` as `2.5 ms`.
pub fn without_zeros(figure: String) -> String {
    match figure.split_once(' ') {
        Some((number, unit)) if number.contains('.') => {
            format!("{} {unit}", number.trim_end_matches('0').trim_end_matches('.'))
        }
        _ => figure,
    }
}
