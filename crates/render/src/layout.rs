//! Where each row goes on the screen. Where closed tracks get under two CSS pixels each, neighbours share a row.

use crate::heights::{self, Heights};
use crate::order::{Group, Order};
use crate::rows::{Row, ShownTracks};
use rankline_protocol::questions::picture::{Extent, RowKind, Screen, Viewport};
use rankline_trace::{Trace, TrackId};
use std::ops::Range;

/// In CSS pixels.
const THINNEST_ROW: f32 = 2.0;
const LEGIBLE_ROW: f32 = 6.0;

#[derive(Debug)]
pub struct Layout {
    /// The tracks that are shown, from top to bottom.
    pub order: Vec<TrackId>,
    pub groups: Vec<Group>,
    /// All rows, in sight or not.
    pub rows: Vec<Row>,
    pub extent: Extent,
    pub shows_counters: bool,
    /// For each track of the trace, the place of the row that has its calls.
    row_of: Vec<Option<u32>>,
    /// The device pixels in which the rows that scroll are seen.
    scrolling: Range<i32>,
}

impl Layout {
    /// `deepest` is the most lanes that any track needs.
    pub fn new(trace: &Trace, viewport: &Viewport, order: Order, deepest: u16) -> Self {
        let Viewport { settings, screen, .. } = viewport;
        let (_, room) = screen.size();
        let tracks =
            ShownTracks { trace, order: &order, deepest, opens_featured: heights::featured_fit(trace, settings, room) };
        let defaults = heights::defaults(&tracks, settings, room);
        let rows = tracks.rows(settings, defaults);
        let heights = Heights::new(&rows, order.tracks.len(), settings, room);

        let mut layout = Self {
            extent: Extent {
                tracks: order.tracks.len() as u32,
                has_bands: order.has_bands(),
                row_height: heights.closed,
                fitting_height: heights.fitting,
                ..Extent::default()
            },
            order: order.tracks,
            groups: order.groups,
            rows: Vec::new(),
            shows_counters: defaults.shows_counters,
            row_of: vec![None; trace.tracks.len()],
            scrolling: 0..0,
        };
        layout.stack(rows, &heights, screen.density);
        layout.index_rows();
        layout.scroll(settings.scroll, *screen);
        layout
    }

    /// Whether the featured tracks have rows of their own, which are in sight without scrolling and among others
    /// that can be read.
    pub fn shows_featured_well(&self, trace: &Trace, viewport: &Viewport) -> bool {
        let unscrolled_end = viewport.screen.height as f32 - self.extent.scroll * viewport.screen.density;
        let mut rows = viewport.settings.featured.iter().filter_map(|&key| self.row_of(trace.find_track(key)?));
        let is_crowded = !self.groups.is_empty() || self.extent.fitting_height < LEGIBLE_ROW;
        rows.all(|row| {
            !is_crowded && matches!(row.kind, RowKind::Track { .. }) && row.bottom() as f32 <= unscrolled_end
        })
    }

    /// Puts each row under the one before.
    fn stack(&mut self, rows: Vec<Row>, heights: &Heights, density: f32) {
        let mut y: f64 = 0.0;
        for mut row in rows {
            if !row.can_merge() {
                self.absorb_sliver();
            }
            row.top = y.round() as i32;
            y += heights.of(&row, density);
            let bottom = y.round() as i32;
            y += heights::space_under(&row, density);

            let mut row = self.merged_with_thin_row_above(row, density);
            row.pitch = (bottom - row.top) / i32::from(row.lanes);
            let lane_height = if row.can_merge() { heights.closed } else { row.pitch as f32 / density };
            row.thickness = row.pitch - gap_between_lanes(&row, lane_height, density);
            self.rows.push(row);
        }
        self.absorb_sliver();
    }

    /// If the row above is still too thin to be seen, takes that away and returns one row for the tracks of both.
    fn merged_with_thin_row_above(&mut self, row: Row, density: f32) -> Row {
        let may_merge = self.extent.row_height < THINNEST_ROW && row.can_merge();
        let is_thin = |above: &mut Row| may_merge && above.can_merge() && (above.pitch as f32) < THINNEST_ROW * density;
        let Some(above) = self.rows.pop_if(is_thin) else { return row };
        let tracks = above.tracks.start..row.tracks.end.max(above.tracks.end);
        self.extent.merged = self.extent.merged.max(tracks.len() as u32);
        Row { tracks, ..above }
    }

    /// A last row with no pixel of its own joins the one before, or takes the line above it from that.
    fn absorb_sliver(&mut self) {
        match &mut self.rows[..] {
            [.., before, last] if last.pitch == 0 && before.can_merge() => {
                before.tracks.end = before.tracks.end.max(last.tracks.end);
                self.rows.pop();
            }
            [.., last] if last.pitch == 0 => {
                last.top = (last.top - 1).max(0);
                last.pitch = 1;
                last.thickness = 1;
            }
            _ => {}
        }
    }

    fn index_rows(&mut self) {
        for (place, row) in self.rows.iter().enumerate().filter(|(_, row)| row.kind != RowKind::Counter) {
            for track in &self.order[row.tracks.clone()] {
                self.row_of[track.index()] = Some(place as u32);
            }
        }
    }

    /// Moves the rows up by the `wanted` CSS pixels. Pinned rows stay, unless they take over half of the screen.
    fn scroll(&mut self, wanted: u32, screen: Screen) {
        let height = screen.height as i32;
        let bottom = self.rows.last().map_or(0, Row::bottom);
        let below_pinned = self.rows.iter().find(|row| !row.is_pinned).map_or(bottom, |row| row.top);
        self.scrolling = if below_pinned <= height / 2 { below_pinned..height } else { 0..height };

        let most = (bottom - height).max(0);
        let scroll = ((wanted as f32 * screen.density).round() as i32).min(most);
        for row in self.rows.iter_mut().filter(|row| row.top >= self.scrolling.start) {
            row.top -= scroll;
        }
        let css = |pixels: i32| pixels as f32 / screen.density;
        self.extent.pinned = css(self.scrolling.start);
        self.extent.scroll = css(scroll);
        self.extent.most_scroll = css(most);
    }

    /// The heights within which a row can be seen.
    pub fn window(&self, row: &Row) -> Range<i32> {
        if row.is_pinned { 0..self.scrolling.end } else { self.scrolling.clone() }
    }

    pub fn is_in_sight(&self, row: &Row) -> bool {
        row.top < self.window(row).end && self.window(row).start < row.bottom()
    }

    pub fn rows_in_sight(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| self.is_in_sight(row))
    }

    /// The row that is seen at a height in device pixels.
    pub fn row_at(&self, y: i32) -> Option<&Row> {
        self.rows.iter().find(|row| (row.top..row.bottom()).contains(&y) && self.window(row).contains(&y))
    }

    pub fn row_of(&self, track: TrackId) -> Option<&Row> {
        self.row_of[track.index()].map(|place| &self.rows[place as usize])
    }

    pub fn group(&self, row: &Row) -> Option<&Group> {
        row.group.map(|place| &self.groups[place])
    }

    pub fn tracks(&self, row: &Row) -> &[TrackId] {
        &self.order[row.tracks.clone()]
    }
}

/// The device pixels that stay unpainted under a lane. They grow with its height, which is given in CSS pixels.
fn gap_between_lanes(row: &Row, lane_height: f32, density: f32) -> i32 {
    let hairline = (density.round() as i32).max(1);
    match lane_height {
        ..4.0 => 0,
        ..8.0 => 1,
        18.0.. if !row.is_nested() => 3 * hairline,
        12.0.. if !row.is_nested() => 2 * hairline,
        _ => hairline,
    }
}
