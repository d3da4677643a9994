//! How the screen's height is divided among the rows. All heights here are CSS pixels.
//!
//! Open tracks, counters, pinned tracks and bands keep a legible height, and closed tracks share the rest.

use crate::rows::{COUNTER_LANES, Defaults, Row, ShownTracks};
use rankline_protocol::TimelineSettings;
use rankline_protocol::questions::picture::RowKind;
use rankline_trace::Trace;

const TALLEST_FITTED_ROW: f32 = 36.0;
const TALLEST_FITTED_LANE: f32 = 22.0;
const LEGIBLE_LANE: f32 = 13.0;
/// So few tracks are open at first even if their lanes are then too thin for labels.
const FEW_TRACKS: usize = 4;
const THINNEST_LANE: f32 = 7.0;
const PINNED_ROW: f32 = 18.0;
/// This is left free under an open track.
const SPACE: f32 = 5.0;
/// Rows of this height or more get whole device pixels. That makes them even, which is worth a little room.
const EVEN_ROW: f32 = 10.0;

/// Opens the tracks and shows the counters if there is room, unless the user has chosen.
pub fn defaults(tracks: &ShownTracks<'_>, settings: &TimelineSettings, room: f32) -> Defaults {
    // The user's exceptions must not change what the other tracks do.
    let plain = TimelineSettings { groups_threads: settings.groups_threads, ..TimelineSettings::default() };
    let count = tracks.order.tracks.len();
    let fits = |defaults: Defaults, lane: f32| {
        count as f32 * lane <= room && Demand::of(&tracks.rows(&plain, defaults)).height(lane, lane) <= room
    };
    let is_open = settings.all_open.unwrap_or_else(|| {
        let all_open = Defaults { is_open: true, shows_counters: false };
        tracks.deepest > 1 && (count == 1 || fits(all_open, thinnest_lane(count)))
    });
    let with_counters = Defaults { is_open, shows_counters: true };
    Defaults { is_open, shows_counters: settings.shows_counters.unwrap_or_else(|| fits(with_counters, LEGIBLE_LANE)) }
}

/// Two featured tracks stay closed if they would not be in sight together when open.
pub fn featured_fit(trace: &Trace, settings: &TimelineSettings, room: f32) -> bool {
    let tracks = settings.featured.iter().filter_map(|&key| trace.find_track(key));
    let height: f32 = tracks.map(|track| trace.track(track).depth as f32 * LEGIBLE_LANE + SPACE).sum();
    settings.featured.len() == 1 || height <= room
}

fn thinnest_lane(track_count: usize) -> f32 {
    if track_count <= FEW_TRACKS { THINNEST_LANE } else { LEGIBLE_LANE }
}

pub struct Heights {
    /// The height of one lane of an open track.
    lane: f32,
    /// The height of a closed track.
    pub closed: f32,
    /// What `closed` would be if the user had not stretched the rows.
    pub fitting: f32,
}

impl Heights {
    pub fn new(rows: &[Row], track_count: usize, settings: &TimelineSettings, room: f32) -> Self {
        let demand = Demand::of(rows);
        let thinnest = if settings.opened.is_empty() && settings.featured.is_empty() {
            thinnest_lane(track_count)
        } else {
            LEGIBLE_LANE
        };
        let fitted_lane = demand.fitted_lane(room, thinnest);
        let fitting = demand.fitted_closed(room, fitted_lane);
        let stretched = settings.row_height.filter(|&height| height > fitting);
        let closed = stretched.map_or(fitting, |height| height.min(TimelineSettings::TALLEST_ROW));
        let lane = if demand.closed == 0.0 { closed } else { fitted_lane.max(closed.min(TALLEST_FITTED_LANE)) };
        Self { lane, closed, fitting }
    }

    /// A row's height in device pixels. That of a thin row is no whole number.
    pub fn of(&self, row: &Row, density: f32) -> f64 {
        let device = |css: f32| f64::from(if css >= EVEN_ROW { (css * density).floor() } else { css * density });
        match row.kind {
            RowKind::Counter => device(self.lane.max(LEGIBLE_LANE) * COUNTER_LANES),
            _ if row.is_nested() => device(self.lane).floor().max(1.0) * f64::from(row.lanes),
            _ => device(row.weight.map_or(self.closed, |weight| (self.closed * weight).max(PINNED_ROW))),
        }
    }
}

/// The device pixels that are left free under a row.
pub fn space_under(row: &Row, density: f32) -> f64 {
    if row.is_nested() { f64::from((SPACE * density).floor()) } else { 0.0 }
}

/// What some rows need of the height.
#[derive(Debug, Default)]
struct Demand {
    /// The number of rows that take the height of a closed track.
    closed: f32,
    /// The number of lanes in the other rows.
    lanes: f32,
    /// The height that is needed whatever those two are given.
    fixed: f32,
}

impl Demand {
    fn of(rows: &[Row]) -> Self {
        let mut demand = Self::default();
        for row in rows {
            match row.height_in_lanes() {
                Some(lanes) => demand.lanes += lanes,
                None => demand.closed += row.weight.unwrap_or(1.0),
            }
            if row.is_nested() {
                demand.fixed += SPACE;
            }
        }
        let kept = || rows.iter().filter(|row| row.height_in_lanes().is_none()).filter_map(|row| row.weight);
        if demand.closed > kept().sum() {
            demand.closed -= kept().sum::<f32>();
            demand.fixed += kept().count() as f32 * PINNED_ROW;
        }
        demand
    }

    fn height(&self, lane: f32, closed: f32) -> f32 {
        self.fixed + self.lanes * lane + self.closed * closed
    }

    fn fitted_lane(&self, room: f32, thinnest: f32) -> f32 {
        let even = (room - self.fixed) / (self.lanes + self.closed).max(1.0);
        even.min(TALLEST_FITTED_LANE).max(thinnest)
    }

    /// Closed tracks take what the lanes leave. They keep a third of the room, and the rest then scrolls.
    fn fitted_closed(&self, room: f32, lane: f32) -> f32 {
        if self.closed == 0.0 {
            return lane;
        }
        let least = (room / 3.0 / self.closed).min(LEGIBLE_LANE);
        let left = room - self.height(lane, 0.0);
        (left / self.closed).max(least).min(TALLEST_FITTED_ROW)
    }
}
