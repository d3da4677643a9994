//! Where each track goes. Open tracks, counters and pinned tracks keep a legible height; closed tracks share the
//! rest, and where that leaves them under two CSS pixels each, neighbours share a row.

use rankline_protocol::TimelineSettings;
use rankline_protocol::questions::picture::{Extent, RowKind, Viewport};
use rankline_trace::{Trace, TrackId};
use std::ops::Range;

// In CSS pixels.
const THINNEST_ROW: f32 = 2.0;
const TALLEST_FITTED_ROW: f32 = 36.0;
const LEGIBLE_LANE: f32 = 13.0;
const TALLEST_FITTED_LANE: f32 = 22.0;
const PINNED_ROW: f32 = 18.0;
/// Under an open track.
const SPACE: f32 = 5.0;
/// A counter is as tall as this many lanes.
const COUNTER_LANES: f32 = 2.2;
/// So few tracks are open at first even if their lanes are then too thin for labels.
const FEW_TRACKS: usize = 4;
const THINNEST_LANE: f32 = 7.0;

#[derive(Clone, Debug)]
pub struct Row {
    pub kind: RowKind,
    /// Places in the layout's order.
    pub tracks: Range<usize>,
    /// The place among its track's series of a counter that is drawn here.
    pub series: Option<usize>,
    pub lanes: u16,
    /// In device pixels from the top of the screen.
    pub top: i32,
    /// From one lane to the next.
    pub pitch: i32,
    /// What is painted of each lane.
    pub thickness: i32,
    pub is_pinned: bool,
    pub is_indented: bool,
}

impl Row {
    pub fn is_nested(&self) -> bool {
        self.kind == RowKind::Track { is_open: true }
    }

    pub fn bottom(&self) -> i32 {
        self.top + self.pitch * i32::from(self.lanes)
    }

    /// The heights that a lane covers. A closed row has only one, whichever is asked for.
    pub fn lane(&self, lane: u16) -> Range<i32> {
        let top = self.top + self.pitch * i32::from(lane.min(self.lanes - 1));
        top..top + self.thickness
    }

    fn can_merge(&self) -> bool {
        self.weight().is_none() && !self.is_pinned
    }

    /// How many lanes' worth of height it needs; `None` if it takes the height of a closed track.
    fn weight(&self) -> Option<f32> {
        match self.kind {
            RowKind::Counter => Some(COUNTER_LANES),
            _ => self.is_nested().then_some(self.lanes.into()),
        }
    }
}

#[derive(Debug)]
pub struct Layout {
    pub order: Vec<TrackId>,
    /// In sight or not.
    pub rows: Vec<Row>,
    pub extent: Extent,
    pub shows_counters: bool,
    /// By track, the row of its calls.
    row_of: Vec<Option<u32>>,
    /// In device pixels, where the rows that scroll begin and end.
    scrolling: Range<i32>,
}

impl Layout {
    pub fn new(trace: &Trace, viewport: &Viewport, order: Vec<TrackId>, deepest: u16) -> Self {
        let (settings, room) = (&viewport.settings, viewport.screen.size().1);
        let list =
            |settings: &TimelineSettings, opens, counts| list_rows(trace, settings, &order, deepest, opens, counts);
        // The user's exceptions must not change what the other tracks do.
        let plain = TimelineSettings { groups_threads: settings.groups_threads, ..TimelineSettings::default() };
        let fits = |opens: bool, counts: bool, lane: f32| {
            order.len() as f32 * lane <= room && Demand::of(&list(&plain, opens, counts)).height(lane, lane) <= room
        };
        let thinnest = if order.len() <= FEW_TRACKS { THINNEST_LANE } else { LEGIBLE_LANE };
        let opens =
            settings.all_open.unwrap_or_else(|| deepest > 1 && (order.len() == 1 || fits(true, false, thinnest)));
        let shows_counters = settings.shows_counters.unwrap_or_else(|| fits(opens, true, LEGIBLE_LANE));
        let rows = list(settings, opens, shows_counters);

        let demand = Demand::of(&rows);
        let (lane, fitting_height) =
            demand.fitted(room, if settings.opened.is_empty() { thinnest } else { LEGIBLE_LANE });
        let chosen = settings.row_height.filter(|&height| height > fitting_height);
        let row_height = chosen.map_or(fitting_height, |height| height.min(TimelineSettings::TALLEST_ROW));
        let lane = if demand.closed == 0.0 { row_height } else { lane.max(row_height.min(TALLEST_FITTED_LANE)) };
        let extent = Extent { tracks: order.len() as u32, row_height, fitting_height, ..Extent::default() };
        let row_of = vec![None; trace.tracks.len()];
        let mut layout = Self { order, rows: Vec::new(), extent, shows_counters, row_of, scrolling: 0..0 };
        layout.place(rows, lane, viewport.screen.density);
        layout.scroll(viewport);
        layout
    }

    fn place(&mut self, rows: Vec<Row>, lane: f32, density: f32) {
        // Whole pixels make rows even, which is worth a little room.
        let device =
            |height: f32| f64::from(if height >= 10.0 { (height * density).floor() } else { height * density });
        let (mut y, hairline) = (0.0, (density.round() as i32).max(1));
        for mut row in rows {
            if !row.can_merge() {
                self.absorb_sliver();
            }
            row.top = f64::round(y) as i32;
            y += match row.kind {
                RowKind::Counter => device(lane.max(LEGIBLE_LANE) * COUNTER_LANES),
                _ if row.is_nested() => device(lane).floor().max(1.0) * f64::from(row.lanes),
                _ if row.is_pinned => device(self.extent.row_height.max(PINNED_ROW)),
                _ => device(self.extent.row_height),
            };
            let bottom = y.round() as i32;
            if row.is_nested() {
                y += f64::from((SPACE * density).floor());
            }
            let is_thin =
                |last: &mut Row| last.can_merge() && row.can_merge() && (last.pitch as f32) < THINNEST_ROW * density;
            let is_crowded = self.extent.row_height < THINNEST_ROW;
            if let Some(last) = self.rows.pop_if(|last| is_crowded && is_thin(last)) {
                row = Row { tracks: last.tracks.start..row.tracks.end.max(last.tracks.end), ..last };
                self.extent.merged = self.extent.merged.max(row.tracks.len() as u32);
            }
            row.pitch = (bottom - row.top) / i32::from(row.lanes);
            let height = if row.can_merge() { self.extent.row_height } else { row.pitch as f32 / density };
            row.thickness = row.pitch
                - match height {
                    ..4.0 => 0,
                    ..8.0 => 1,
                    18.0.. if !row.is_nested() => 3 * hairline,
                    12.0.. if !row.is_nested() => 2 * hairline,
                    _ => hairline,
                };
            self.rows.push(row);
        }
        self.absorb_sliver();
        for (index, row) in self.rows.iter().enumerate().filter(|(_, row)| row.kind != RowKind::Counter) {
            self.order[row.tracks.clone()].iter().for_each(|track| self.row_of[track.index()] = Some(index as u32));
        }
    }

    /// A last row with no pixel of its own joins the one before, or takes the line above it from that.
    fn absorb_sliver(&mut self) {
        match &mut self.rows[..] {
            [.., before, last] if last.pitch == 0 && before.can_merge() => {
                before.tracks.end = before.tracks.end.max(last.tracks.end);
                self.rows.pop();
            }
            [.., last] if last.pitch == 0 => (last.top, last.pitch, last.thickness) = ((last.top - 1).max(0), 1, 1),
            _ => {}
        }
    }

    fn scroll(&mut self, Viewport { screen, settings, .. }: &Viewport) {
        let (height, bottom) = (screen.height as i32, self.rows.last().map_or(0, Row::bottom));
        let pinned = self.rows.iter().find(|row| !row.is_pinned).map_or(bottom, |row| row.top);
        self.scrolling = if pinned <= height / 2 { pinned..height } else { 0..height };
        let most = (bottom - height).max(0);
        let scroll = ((settings.scroll as f32 * screen.density).round() as i32).min(most);
        self.rows.iter_mut().filter(|row| row.top >= self.scrolling.start).for_each(|row| row.top -= scroll);
        [self.extent.pinned, self.extent.scroll, self.extent.most_scroll] =
            [self.scrolling.start, scroll, most].map(|pixels| pixels as f32 / screen.density);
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

    pub fn row_of(&self, track: TrackId) -> Option<&Row> {
        self.row_of[track.index()].map(|index| &self.rows[index as usize])
    }

    pub fn tracks(&self, row: &Row) -> &[TrackId] {
        &self.order[row.tracks.clone()]
    }
}

/// What some rows need of the height.
#[derive(Debug, Default)]
struct Demand {
    closed: f32,
    lanes: f32,
    fixed: f32,
}

impl Demand {
    fn of(rows: &[Row]) -> Self {
        let mut demand = Self::default();
        for row in rows {
            match row.weight() {
                Some(lanes) => demand.lanes += lanes,
                None => demand.closed += 1.0,
            }
            demand.fixed += if row.is_nested() { SPACE } else { 0.0 };
        }
        let pinned = rows.iter().filter(|row| row.is_pinned && row.weight().is_none()).count() as f32;
        if demand.closed > pinned {
            demand.closed -= pinned;
            demand.fixed += pinned * PINNED_ROW;
        }
        demand
    }

    fn height(&self, lane: f32, closed: f32) -> f32 {
        self.fixed + self.lanes * lane + self.closed * closed
    }

    /// The heights of a lane and of a closed track. Closed tracks keep a third of the room; the rest then scrolls.
    fn fitted(&self, room: f32, thinnest_lane: f32) -> (f32, f32) {
        let even = (room - self.fixed) / (self.lanes + self.closed).max(1.0);
        let lane = even.min(TALLEST_FITTED_LANE).max(thinnest_lane);
        if self.closed == 0.0 {
            return (lane, lane);
        }
        let least = (room / 3.0 / self.closed).min(LEGIBLE_LANE);
        (lane, ((room - self.height(lane, 0.0)) / self.closed).max(least).min(TALLEST_FITTED_ROW))
    }
}

/// One row to each process, track and counter that is shown, with no place yet.
fn list_rows(
    trace: &Trace,
    settings: &TimelineSettings,
    order: &[TrackId],
    deepest: u16,
    opens: bool,
    shows_counters: bool,
) -> Vec<Row> {
    let family = |track: &TrackId| {
        let key = trace.track(*track).key;
        (key.process, settings.pinned.contains(&key))
    };
    let (mut rows, mut next) = (Vec::with_capacity(order.len()), 0);
    for group in order.chunk_by(|one, other| settings.groups_threads && family(one) == family(other)) {
        let ((process, is_pinned), places) = (family(&group[0]), next..next + group.len());
        next = places.end;
        let row = |kind: RowKind, tracks: Range<usize>, is_indented: bool| Row {
            kind,
            tracks,
            series: None,
            lanes: 1,
            top: 0,
            pitch: 0,
            thickness: 0,
            is_pinned,
            is_indented,
        };
        if group.len() > 1 {
            let is_open = settings.unfolded.contains(&process);
            rows.push(row(RowKind::Process { is_open }, places.clone(), false));
            if !is_open {
                continue;
            }
        }
        for place in places {
            let track = trace.track(order[place]);
            let is_chosen = settings.opened.contains(&track.key);
            let is_open = is_chosen || (opens && !settings.closed.contains(&track.key));
            let lanes = if is_open { track.depth.min(deepest.into()).max(1) as u16 } else { 1 };
            // A track with no calls has its first counter in their place.
            let series = track.is_meter().then_some(0);
            rows.push(Row { lanes, series, ..row(RowKind::Track { is_open }, place..place + 1, group.len() > 1) });
            if shows_counters || (is_chosen && settings.shows_counters.is_none()) {
                let counter = |at| Row { series: Some(at), ..row(RowKind::Counter, place..place + 1, true) };
                // One sample makes no curve, and TAU writes many such counters.
                let is_wanted = |&at: &usize| settings.shows_counters.is_some() || track.series[at].samples().len() > 1;
                rows.extend((usize::from(series.is_some())..track.series.len()).filter(is_wanted).map(counter));
            }
        }
    }
    rows
}
