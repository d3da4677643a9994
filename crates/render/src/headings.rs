//! The names beside the rows. Where rows are too thin for a name each, every second, fourth or eighth has one.

use crate::counters::Scale;
use crate::rows::Row;
use crate::scene::Scene;
use crate::text::{self, LINE};
use rankline_protocol::questions::picture::{RowHeading, RowKind};
use rankline_trace::{Track, TrackId};

/// Two names can both be read if their middles are this many CSS pixels apart.
const CLOSEST_NAMES: f32 = LINE - 2.0;
/// A thin row counts as seen if this many CSS pixels of it are.
const SLIVER: f32 = 0.1;

impl Scene<'_> {
    /// The headings of the rows in sight, and of one more on either side.
    pub fn headings(&self, scales: &[Scale]) -> Vec<RowHeading> {
        let rows = &self.layout.rows;
        let mut headings: Vec<RowHeading> = Vec::new();
        let mut latest_named: Option<usize> = None;
        for (index, row) in rows.iter().enumerate() {
            let neighbours = &rows[index.saturating_sub(1)..rows.len().min(index + 2)];
            if !neighbours.iter().any(|near| self.layout.is_in_sight(near)) {
                continue;
            }
            let named_track = self.track_to_name(row, index);
            let mut heading = self.heading(row, named_track.unwrap_or(row.tracks.start), scales);
            if let Some(middle) = named_track.and_then(|_| self.middle_of_name(row)) {
                let above = latest_named.map(|place| &mut headings[place]);
                if make_room(above, middle, self.is_tall(row), heading.is_cause) {
                    heading.name_at = Some(middle);
                    latest_named = Some(headings.len());
                }
            }
            headings.push(heading);
        }
        headings
    }

    /// The row has room for a name of its own.
    pub fn is_tall(&self, row: &Row) -> bool {
        self.css(row.bottom() - row.top) >= LINE
    }

    /// The place in the layout's order of the track whose name the row at `index` shows, if it is to show one.
    fn track_to_name(&self, row: &Row, index: usize) -> Option<usize> {
        let extent = self.layout.extent;
        let spacing = if extent.row_height >= LINE { 1 } else { (1.5 * LINE / extent.row_height).ceil() as u16 };
        let every = usize::from(spacing).next_power_of_two();
        self.cause_in(row).or_else(|| match row.kind {
            _ if self.is_tall(row) => Some(row.tracks.start),
            RowKind::Process { .. } | RowKind::Group { .. } if extent.merged == 0 => {
                index.is_multiple_of(every).then_some(row.tracks.start)
            }
            _ => Some(row.tracks.start.next_multiple_of(every)).filter(|place| row.tracks.contains(place)),
        })
    }

    /// The row's tracks, of which the one that it is named after comes first.
    pub fn tracks_named_first(&self, row: &Row) -> Vec<TrackId> {
        let index = self.layout.rows.iter().position(|other| std::ptr::eq(other, row)).unwrap_or(0);
        let mut tracks = self.layout.tracks(row).to_vec();
        tracks.rotate_left(self.track_to_name(row, index).map_or(0, |place| place - row.tracks.start));
        tracks
    }

    /// The height at which a row's name goes, if enough of the row and all of the name would be seen.
    fn middle_of_name(&self, row: &Row) -> Option<f32> {
        let window = self.layout.window(row);
        let top = self.css(row.top.max(window.start));
        let seen = self.css(row.bottom().min(window.end)) - top;
        let of_first_lane = top + self.css(row.thickness).min(seen) / 2.0;
        let middle = of_first_lane.max(self.css(window.start) + LINE / 2.0);
        let is_seen = seen >= if self.is_tall(row) { CLOSEST_NAMES } else { SLIVER };
        (is_seen && middle + LINE / 2.0 <= self.css(window.end) + 1.0).then_some(middle)
    }

    fn is_only_process(&self, track: &Track) -> bool {
        let mut ends = self.trace.tracks.first().into_iter().chain(self.trace.tracks.last());
        ends.all(|end| end.key.process == track.key.process) && !track.process_name.contains(char::is_numeric)
    }

    fn heading(&self, row: &Row, place: usize, scales: &[Scale]) -> RowHeading {
        let track = self.trace.track(self.layout.order[place]);
        let series = self.series_of(row).map(|(_, series)| series);
        let ends_in_scale = series.is_some() && !self.has_caption(row);
        let group = self.layout.group(row);
        let name = match (row.kind, series) {
            (RowKind::Group { .. }, _) => group.map(|group| group.name.clone()).unwrap_or_default(),
            // The name of a trace's only process says nothing, unless it gives a number.
            (_, Some(series)) if ends_in_scale && self.is_only_process(track) => self.caption(series, scales),
            (_, Some(series)) if ends_in_scale => {
                format!("{}, {}", text::shortened(&track.process_name), self.caption(series, scales))
            }
            (RowKind::Counter, Some(series)) => self.counter(series).label(),
            (_, Some(series)) if !track.thread_name.is_empty() => {
                format!("{}, {}", track.process_name, self.counter(series).label())
            }
            (RowKind::Process { .. }, _) => track.process_name.clone(),
            _ if row.is_indented && self.viewport.settings.groups_threads && !track.thread_name.is_empty() => {
                track.thread_name.clone()
            }
            _ => track.label(),
        };
        RowHeading {
            kind: row.kind,
            track: group.map_or(track.key, |group| group.key),
            name: if ends_in_scale { name } else { text::shortened(&name) },
            top: self.css(row.top),
            height: self.css(row.bottom() - row.top),
            name_at: None,
            can_open: match row.kind {
                RowKind::Track { .. } => track.depth > 1 || track.series.len() > usize::from(row.series.is_some()),
                kind => kind != RowKind::Counter,
            },
            is_pinned: row.is_pinned,
            is_indented: row.is_indented,
            is_cause: self.cause_in(row).is_some(),
            ends_in_scale,
        }
    }
}

/// Tells whether a name may go at `middle`. The name above gives way to that of a tall row or of a cause.
fn make_room(above: Option<&mut RowHeading>, middle: f32, is_tall: bool, is_cause: bool) -> bool {
    let Some(above) = above.filter(|above| above.name_at.is_some_and(|at| middle - at < CLOSEST_NAMES)) else {
        return true;
    };
    let prevails = is_tall || (is_cause && !above.is_cause);
    if prevails {
        above.name_at = None;
    }
    prevails
}
