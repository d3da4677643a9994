//! Sums across the tracks of a row, so that a row of thousands of tracks costs by its columns as a single track does.
//!
//! The run is divided into equal *bins*, each with the share that each ink has of it on all the row's tracks together.
//! A picture whose columns are about as wide as the bins, or wider, is drawn from those. A closer one holds only a
//! small part of the calls, and is drawn from the tracks.
//!
//! Which tracks share a row depends on the view, so the sums are kept here and not in the trace. They are made a *page*
//! at a time when a picture first needs them, which costs about as much as drawing that picture from the tracks.

use crate::axis::Axis;
use crate::drawing::Waiting;
use crate::rows::Row;
use crate::scene::Scene;
use crate::shares::Shares;
use rankline_trace::{Nanos, TimeRange, TrackId};
use rustc_hash::{FxHashMap, FxHashSet};

/// With fewer tracks, each is drawn from its own index.
const MANY_TRACKS: usize = 256;
/// In columns. A track's own index spreads calls over up to two.
const WIDEST_BIN: f64 = 1.5;
const PAGES: usize = 16;
/// The sums take at most this many cells, of two bytes, for each call, and so many for all calls of a trace.
const CELLS_A_CALL: f64 = 0.75;
const MOST_CELLS: f64 = 32e6;
const MOST_BINS: usize = 1 << 16;
/// Tracks with more calls than this sum up well by themselves, so fine bins would take far longer than a picture.
const LONG_TRACK: u64 = 100_000;
const MOST_BINS_OF_LONG_TRACKS: usize = 1 << 12;

#[derive(Debug, Default)]
pub struct RowSums {
    /// The ink of each path, and whether waiting is shown. The sums hold only while these stay the same.
    inks: (Vec<u16>, bool),
    by_tracks: FxHashMap<Vec<TrackId>, [Option<Page>; PAGES]>,
}

#[derive(Debug)]
struct Page {
    /// The shares by bin and ink, as multiples of `unit`.
    cells: Vec<i16>,
    unit: f32,
}

impl RowSums {
    /// Forgets the sums that do not fit a scene.
    pub fn keep_to(&mut self, scene: &Scene<'_>, waiting: Option<Waiting<'_>>) {
        if self.inks.0 != scene.palette.closed_inks || self.inks.1 != waiting.is_some() {
            *self = Self { inks: (scene.palette.closed_inks.clone(), waiting.is_some()), ..Self::default() };
        }
        if !self.by_tracks.is_empty() {
            let rows: FxHashSet<&[TrackId]> = scene.layout.rows.iter().map(|row| scene.layout.tracks(row)).collect();
            self.by_tracks.retain(|tracks, _| rows.contains(tracks.as_slice()));
        }
    }

    /// Adds the calls of a row to `shares`. If there are no bins fine enough, it adds nothing and returns false.
    pub fn add(&mut self, scene: &Scene<'_>, row: &Row, waiting: Option<Waiting<'_>>, shares: &mut Shares<'_>) -> bool {
        let tracks = scene.layout.tracks(row);
        let Some(bins) = Bins::of(scene, tracks, shares.stride()) else { return false };
        if bins.width as f64 * scene.axis.columns_per_nano() > WIDEST_BIN {
            return false;
        }
        let in_sight = scene.axis.range();
        for (number, page) in self.by_tracks.entry(tracks.into()).or_default().iter_mut().enumerate() {
            let range = bins.page_range(number);
            if range.touches(in_sight) {
                let page = page.get_or_insert_with(|| {
                    let mut binned = Shares::new(Axis::of_bins(range, bins.in_a_page), scene.palette);
                    binned.reset(1);
                    scene.sum_tracks(row, bins.width, waiting, &mut binned);
                    Page::of(&binned)
                });
                let first = ((in_sight.start - range.start).max(0) / bins.width) as usize;
                let last = ((in_sight.end - range.start) / bins.width).min(bins.in_a_page as Nanos - 1) as usize;
                let cells = &page.cells[first * shares.stride()..(last + 1) * shares.stride()];
                shares.add_bins(range.start + first as Nanos * bins.width, bins.width, cells, page.unit);
            }
        }
        true
    }
}

/// How a row divides the run.
struct Bins {
    in_a_page: usize,
    width: Nanos,
}

impl Bins {
    /// As many as the row's calls pay for, with `stride` cells in each.
    fn of(scene: &Scene<'_>, tracks: &[TrackId], stride: usize) -> Option<Self> {
        if tracks.len() < 2 || scene.trace.tracks.len() < MANY_TRACKS {
            return None;
        }
        let calls: u64 = tracks.iter().map(|&track| u64::from(scene.trace.track(track).calls.count())).sum();
        let cells = calls as f64 * CELLS_A_CALL.min(MOST_CELLS / scene.calls as f64);
        let most = if calls / tracks.len() as u64 > LONG_TRACK { MOST_BINS_OF_LONG_TRACKS } else { MOST_BINS };
        let in_a_page = (cells as usize / stride).min(most) / PAGES;
        (in_a_page > 0).then(|| Self { in_a_page, width: scene.trace.span / (in_a_page * PAGES) as Nanos + 1 })
    }

    fn page_range(&self, number: usize) -> TimeRange {
        let length = self.in_a_page as Nanos * self.width;
        TimeRange::new(0, length).shifted(number as Nanos * length)
    }
}

impl Page {
    fn of(binned: &Shares<'_>) -> Self {
        let mut shares = Vec::new();
        binned.visit_columns(0, |_, cells| shares.extend_from_slice(cells));
        let largest = shares.iter().fold(1.0, |largest: f32, share| largest.max(share.abs()));
        let unit = largest / f32::from(i16::MAX);
        Self { cells: shares.iter().map(|share| (share / unit).round() as i16).collect(), unit }
    }
}
