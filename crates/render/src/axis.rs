//! Time against width. A column is about one CSS pixel wide, or two where calls are far narrower than that, which
//! is calmer and quicker. Columns lie on a grid that starts at time 0, so a column
//! keeps its contents while the user pans, and the picture does not shimmer.

use rankline_protocol::questions::picture::Screen;
use rankline_trace::{Nanos, TimeRange, Trace};

/// Columns are twice as wide once a track has more calls than this to a CSS pixel, and where tracks share rows for
/// want of room.
const DENSE: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub columns: usize,
    /// The width of a column in device pixels.
    pub step: usize,
    /// How many calls of all tracks the range would hold if they were spread evenly over the run.
    pub calls_in_range: f64,
    start: Nanos,
    columns_per_nano: f64,
    /// The column at `start`, which is within a half of 0.
    phase: f64,
    /// In CSS pixels.
    column_width: f64,
}

impl Axis {
    /// `calls` is the number of the trace's intervals.
    pub fn new(trace: &Trace, calls: u64, range: TimeRange, screen: Screen, rows_are_shared: bool) -> Self {
        let calls_in_range = calls as f64 * range.length() as f64 / trace.span.max(1) as f64;
        let is_dense =
            rows_are_shared || calls_in_range > DENSE * f64::from(screen.size().0) * trace.tracks.len() as f64;
        let step = ((screen.density * if is_dense { 2.0 } else { 1.0 }).round() as usize).max(1);
        let width = screen.width.max(1);
        let columns_per_nano = f64::from(width) / step as f64 / range.length().max(1) as f64;
        let before = range.start as f64 * columns_per_nano;
        Self {
            columns: (width as usize).div_ceil(step),
            step,
            calls_in_range,
            start: range.start,
            columns_per_nano,
            phase: before - before.round(),
            column_width: step as f64 / f64::from(screen.density),
        }
    }

    /// Columns that divide a range exactly, and are on no screen.
    pub fn of_bins(range: TimeRange, columns: usize) -> Self {
        Self {
            columns,
            step: 1,
            calls_in_range: 0.0,
            start: range.start,
            columns_per_nano: columns as f64 / range.length() as f64,
            phase: 0.0,
            column_width: 1.0,
        }
    }

    /// How many columns lie before a time, with the fraction of its own.
    #[inline]
    pub fn column(&self, time: Nanos) -> f64 {
        (time - self.start) as f64 * self.columns_per_nano + self.phase
    }

    /// The same, moved in to the edges of the picture.
    #[inline]
    pub fn column_in_sight(&self, time: Nanos) -> f64 {
        self.column(time).clamp(0.0, self.columns as f64)
    }

    /// The device pixel at which the nearest column starts.
    pub fn pixel(&self, time: Nanos) -> i32 {
        (self.column_in_sight(time).round() as usize * self.step) as i32
    }

    /// The place of a time in CSS pixels. It may lie far out of sight.
    pub fn x(&self, time: Nanos) -> f64 {
        self.column(time) * self.column_width
    }

    pub fn column_at_x(&self, x: f32) -> f64 {
        f64::from(x) / self.column_width
    }

    /// The last whole nanosecond at or before a column.
    pub fn time(&self, column: f64) -> Nanos {
        self.start.saturating_add(((column - self.phase) / self.columns_per_nano).floor() as Nanos)
    }

    /// The least time that is this many CSS pixels wide.
    pub fn duration(&self, width: f64) -> Nanos {
        (width / self.column_width / self.columns_per_nano).ceil() as Nanos
    }

    pub fn columns_per_nano(&self) -> f64 {
        self.columns_per_nano
    }

    /// Runs of calls that are shorter than two columns are taken from the index, and spread evenly over their time.
    pub fn grain(&self) -> Nanos {
        self.duration(2.0 * self.column_width)
    }

    /// The times of all columns.
    pub fn range(&self) -> TimeRange {
        TimeRange::new(self.time(0.0), self.time(self.columns as f64).saturating_add(1))
    }
}
