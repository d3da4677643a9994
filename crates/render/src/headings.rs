//! The names beside the rows. Where rows are too thin for a name each, every second, fourth or eighth has one.

use crate::counters::Scales;
use crate::layout::Row;
use crate::scene::Scene;
use rankline_protocol::questions::picture::{RowHeading, RowKind};

/// The height of a name, in CSS pixels.
pub const LINE: f32 = 12.0;

impl Scene<'_> {
    pub fn headings(&self, scales: &Scales) -> Vec<RowHeading> {
        let (rows, extent) = (&self.layout.rows, self.layout.extent);
        let every = if extent.row_height >= LINE { 1 } else { (1.5 * LINE / extent.row_height).ceil() as u16 };
        let every = usize::from(every).next_power_of_two();
        let (mut headings, mut named): (Vec<RowHeading>, Option<usize>) = (Vec::new(), None);
        for (index, row) in rows.iter().enumerate() {
            let neighbours = &rows[index.saturating_sub(1)..rows.len().min(index + 2)];
            if !neighbours.iter().any(|near| self.layout.is_in_sight(near)) {
                continue;
            }
            let window = self.layout.window(row);
            let (top, bottom) = (self.css(row.top.max(window.start)), self.css(row.bottom().min(window.end)));
            let is_tall = self.css(row.bottom() - row.top) >= LINE;
            let cause = self.cause_in(row);
            let round = match row.kind {
                _ if cause.is_some() => cause,
                _ if is_tall => Some(row.tracks.start),
                RowKind::Process { .. } if extent.merged == 0 => (index % every == 0).then_some(row.tracks.start),
                _ => Some(row.tracks.start.next_multiple_of(every)).filter(|place| row.tracks.contains(place)),
            };
            let mut heading = RowHeading {
                is_cause: cause.is_some(),
                ..self.heading(row, round.unwrap_or(row.tracks.start), scales)
            };
            if round.is_some() && bottom - top >= if is_tall { LINE - 2.0 } else { 0.1 } {
                let middle = top + (self.css(row.thickness).min(bottom - top) / 2.0);
                let middle = middle.max(top.min(self.css(window.start)) + LINE / 2.0);
                let is_near = |other: &usize| headings[*other].name_at.is_some_and(|at| middle - at < LINE - 2.0);
                let crowding = named.filter(is_near);
                let prevails = |other: usize| is_tall || (heading.is_cause && !headings[other].is_cause);
                if crowding.is_none_or(prevails) && middle + LINE / 2.0 <= self.css(window.end) + 1.0 {
                    crowding.into_iter().for_each(|other| headings[other].name_at = None);
                    (heading.name_at, named) = (Some(middle), Some(headings.len()));
                }
            }
            headings.push(heading);
        }
        headings
    }

    fn heading(&self, row: &Row, place: usize, scales: &Scales) -> RowHeading {
        let track = self.trace.track(self.layout.order[place]);
        let ends_in_scale = self.series_of(row).is_some() && !self.has_caption(row);
        let name = match (row.kind, self.series_of(row)) {
            (_, Some((_, series))) if ends_in_scale => {
                format!("{}, {}", crate::text::shortened(&track.process_name), self.caption(series, scales))
            }
            (RowKind::Counter, Some((_, series))) => self.trace.counters[series.counter.index()].label(),
            (_, Some((_, series))) if !track.thread_name.is_empty() => {
                format!("{}, {}", track.process_name, self.trace.counters[series.counter.index()].label())
            }
            (RowKind::Process { .. }, _) => track.process_name.clone(),
            _ if row.is_indented => track.thread_name.clone(),
            _ => track.label(),
        };
        RowHeading {
            kind: row.kind,
            track: track.key,
            name: if ends_in_scale { name } else { crate::text::shortened(&name) },
            top: self.css(row.top),
            height: self.css(row.bottom() - row.top),
            name_at: None,
            can_open: match row.kind {
                RowKind::Track { .. } => track.depth > 1 || track.series.len() > usize::from(row.series.is_some()),
                kind => kind != RowKind::Counter,
            },
            is_pinned: row.is_pinned,
            is_indented: row.is_indented,
            is_cause: false,
            ends_in_scale,
        }
    }
}
