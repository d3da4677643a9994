//! A counter's row: its value as an area, and in a darker tone all values that it takes within a column.

use crate::drawing::Drawing;
use crate::rows::Row;
use crate::scene::Scene;
use crate::text;
use rankline_trace::{Counter, Series, TimeRange, Track};

/// The CSS pixels of a caption. A row of twice this height has one above its plot; a thinner one has it for its name.
const CAPTION: f32 = 12.0;
const CAPTION_INDENT: f32 = 4.0;
/// How much of the counters' colour the area has, and the values within a column.
const AREA_STRENGTH: f32 = 0.22;
const SPREAD_STRENGTH: f32 = 0.7;

/// The values at the bottom and the top of a counter's rows.
#[derive(Clone, Copy, Default)]
pub struct Scale {
    bottom: f64,
    top: f64,
}

impl Scale {
    /// How far up a value lies, from 0 to 1.
    fn level(self, value: f64) -> f32 {
        if self.top > self.bottom { ((value - self.bottom) / (self.top - self.bottom)) as f32 } else { 0.0 }
    }
}

/// The least and greatest height at any time of a range. A value holds until the next sample or the track's end.
pub fn extremes(track: &Track, series: &Series, range: TimeRange) -> Option<(f64, f64)> {
    let samples = series.count_until(range.start).saturating_sub(1)..series.count_until(range.end);
    series.extremes(samples).filter(|(low, high)| range.start <= track.extent.end && (high - low).is_finite())
}

/// A height with its unit: `12.5 W`, `3.21 G/s`.
pub fn reading(counter: &Counter, value: f64) -> String {
    let space = if counter.unit.is_empty() { "" } else { " " };
    let rate = if counter.accumulates { "/s" } else { "" };
    format!("{}{space}{}{rate}", number(value), counter.unit)
}

/// Spells a number with four significant digits, or all whole ones below a million.
fn number(value: f64) -> String {
    let prefixes = [(1e12, " T"), (1e9, " G"), (1e6, " M")];
    let (size, prefix) = prefixes.into_iter().find(|&(size, _)| value.abs() >= size).unwrap_or((1.0, ""));
    let scaled = value / size;
    let number = match scaled.abs() {
        0.0 => "0".into(),
        ..0.001 | 1e6.. => format!("{scaled:.2e}"),
        magnitude => format!("{scaled:.0$}", (3.0 - magnitude.log10().floor()).max(0.0) as usize),
    };
    let has_zeros = number.contains('.') && !number.contains('e');
    let number = if has_zeros { number.trim_end_matches('0').trim_end_matches('.') } else { &number };
    format!("{number}{prefix}")
}

impl Scene<'_> {
    /// The counter that a row shows, if any.
    pub fn series_of(&self, row: &Row) -> Option<(&Track, &Series)> {
        let &[track] = self.layout.tracks(row) else { return None };
        Some((self.trace.track(track), &self.trace.track(track).series[row.series?]))
    }

    pub fn counter(&self, series: &Series) -> &Counter {
        &self.trace.counters[series.counter.index()]
    }

    /// The scale of each counter. All its rows share it, so that ranks can be compared, and it takes in 0 and all that
    /// is in sight.
    pub fn counter_scales(&self) -> Vec<Scale> {
        let mut scales = vec![Scale::default(); self.trace.counters.len()];
        for (track, series) in self.layout.rows_in_sight().filter_map(|row| self.series_of(row)) {
            if let Some((low, high)) = extremes(track, series, self.axis.range()) {
                let scale = &mut scales[series.counter.index()];
                scale.bottom = scale.bottom.min(low);
                scale.top = scale.top.max(high);
            }
        }
        scales
    }

    pub fn draw_counter(&self, row: &Row, track: &Track, series: &Series, scales: &[Scale], drawing: &mut Drawing<'_>) {
        let mut heights = row.lane(0);
        if self.has_caption(row) {
            let strip = heights.start..heights.start + self.device(CAPTION);
            if self.shows_whole(row, &strip) {
                let at = (CAPTION_INDENT, self.middle(&strip));
                let room = self.width() - 2.0 * CAPTION_INDENT;
                let caption = self.caption(series, scales);
                drawing.shapes.extend(text::fitted(&caption, at, room, text::SMALL, self.theme.faint_text));
            }
            heights.start = strip.end;
        }

        // A constant value still gets a line of one CSS pixel, which is this part of the height.
        let line = (1.0 / self.css(heights.len() as i32)).min(1.0);
        let level = |value: f64| scales[series.counter.index()].level(value) * (1.0 - line);
        let area = self.theme.faded(self.theme.counter, AREA_STRENGTH);
        let spread = self.theme.faded(self.theme.counter, SPREAD_STRENGTH);
        drawing.lane.clear();
        for column in 0..self.axis.columns {
            let range = TimeRange::new(self.axis.time(column as f64), self.axis.time(column as f64 + 1.0));
            if let Some((low, high)) = extremes(track, series, range) {
                drawing.lane.stack(area, level(low));
                drawing.lane.stack(spread, level(high) - level(low) + line);
            }
            drawing.lane.end_column(self.theme.background);
        }
        drawing.surface.lane(&drawing.lane, self.axis.step, heights);
    }

    pub fn has_caption(&self, row: &Row) -> bool {
        self.css(row.thickness) >= 2.0 * CAPTION
    }

    /// `Power: 0 to 250 W`.
    pub fn caption(&self, series: &Series, scales: &[Scale]) -> String {
        let counter = self.counter(series);
        let Scale { bottom, top } = scales[series.counter.index()];
        let name = text::shortened(&counter.label());
        format!("{name}: {} to {}", number(bottom), text::shortened(&reading(counter, top)))
    }
}
