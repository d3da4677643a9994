//! A counter's row: its value as an area, and in a darker tone all values that it takes within a column.

use crate::layout::Row;
use crate::scene::{Easel, Scene};
use crate::text;
use rankline_trace::{Counter, Series, TimeRange, Track};

/// In CSS pixels. A row of twice this height has a caption above its plot; a thinner one has it for its name.
const CAPTION: f32 = 12.0;

/// By counter, the values at the bottom and the top of its rows.
pub type Scales = Vec<(f64, f64)>;

/// The least and greatest height at any time of a range. A value holds until the next sample or the track's end.
pub fn extremes(track: &Track, series: &Series, range: TimeRange) -> Option<(f64, f64)> {
    let samples = series.count_until(range.start).saturating_sub(1)..series.count_until(range.end);
    series.extremes(samples).filter(|(low, high)| range.start <= track.extent.end && (high - low).is_finite())
}

/// A height with its unit: `12.5 W`, `3.21 G/s`.
pub fn reading(counter: &Counter, value: f64) -> String {
    let (space, rate) = (if counter.unit.is_empty() { "" } else { " " }, if counter.accumulates { "/s" } else { "" });
    format!("{}{space}{}{rate}", number(value), counter.unit)
}

/// With four significant digits, or all whole ones below a million.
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

    /// All rows of a counter share a scale, so that ranks can be compared. It takes in 0 and all that is in sight.
    pub fn counter_scales(&self) -> Scales {
        let mut scales = vec![(0.0_f64, 0.0_f64); self.trace.counters.len()];
        for (track, series) in self.layout.rows_in_sight().filter_map(|row| self.series_of(row)) {
            let (scale, found) = (&mut scales[series.counter.index()], extremes(track, series, self.axis.range()));
            *scale = found.map_or(*scale, |(low, high)| (scale.0.min(low), scale.1.max(high)));
        }
        scales
    }

    pub fn draw_counter(&self, row: &Row, (track, series): (&Track, &Series), scales: &Scales, easel: &mut Easel<'_>) {
        let (theme, mut heights) = (self.theme, row.lane(0));
        if self.has_caption(row) {
            let strip = heights.start..heights.start + self.device(CAPTION);
            if self.shows_whole(row, &strip) {
                let (caption, at) = (self.caption(series, scales), (4.0, self.middle(&strip)));
                easel.shapes.extend(text::fitted(&caption, at, self.width() - 8.0, text::SMALL, theme.faint_text));
            }
            heights.start = strip.end;
        }
        let (bottom, top) = scales[series.counter.index()];
        let line = (1.0 / self.css(heights.len() as i32)).min(1.0);
        let level =
            |value: f64| if top > bottom { ((value - bottom) / (top - bottom)) as f32 * (1.0 - line) } else { 0.0 };
        let (area, spread) = (theme.faded(theme.counter, 0.22), theme.faded(theme.counter, 0.7));
        easel.lane.clear();
        for column in 0..self.axis.columns {
            let range = TimeRange::new(self.axis.time(column as f64), self.axis.time(column as f64 + 1.0));
            if let Some((low, high)) = extremes(track, series, range) {
                easel.lane.stack(area, level(low));
                easel.lane.stack(spread, level(high) - level(low) + line);
            }
            easel.lane.end_column(theme.background);
        }
        easel.surface.lane(&easel.lane, self.axis.step, heights);
    }

    pub fn has_caption(&self, row: &Row) -> bool {
        self.css(row.thickness) >= 2.0 * CAPTION
    }

    /// `Power: 0 to 250 W`.
    pub fn caption(&self, series: &Series, scales: &Scales) -> String {
        let (counter, (bottom, top)) = (&self.trace.counters[series.counter.index()], scales[series.counter.index()]);
        format!(
            "{}: {} to {}",
            text::shortened(&counter.label()),
            number(bottom),
            text::shortened(&reading(counter, top))
        )
    }
}
