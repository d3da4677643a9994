//! The rows of the timeline: one for each process, track and counter that is shown.

use crate::order::Order;
use rankline_protocol::TimelineSettings;
use rankline_protocol::questions::picture::RowKind;
use rankline_trace::{Trace, TrackId};
use std::ops::Range;

/// A counter is as tall as this many lanes.
pub const COUNTER_LANES: f32 = 2.2;
/// A folded band is as tall as this many closed tracks.
const BAND_ROWS: f32 = 3.0;

/// Its heights are device pixels, and are 0 until the layout places it.
#[derive(Clone, Debug)]
pub struct Row {
    pub kind: RowKind,
    /// The places of its tracks in the layout's order.
    pub tracks: Range<usize>,
    /// If a counter is drawn here, this is its place among the track's series.
    pub series: Option<usize>,
    /// If it stands for a band or a node, this is the place of that among the groups.
    pub group: Option<usize>,
    pub lanes: u16,
    /// The distance from the top of the screen.
    pub top: i32,
    /// The distance from one lane to the next.
    pub pitch: i32,
    /// How much of each lane is painted.
    pub thickness: i32,
    pub is_pinned: bool,
    pub is_indented: bool,
    /// If the row keeps a legible height however thin others get, it is as tall as this many closed tracks.
    pub weight: Option<f32>,
}

impl Row {
    fn new(kind: RowKind, tracks: Range<usize>, is_pinned: bool, is_indented: bool) -> Self {
        let weight = is_pinned.then_some(1.0);
        Self {
            kind,
            tracks,
            series: None,
            group: None,
            weight,
            lanes: 1,
            top: 0,
            pitch: 0,
            thickness: 0,
            is_pinned,
            is_indented,
        }
    }

    /// The row is an open track, with a lane for each depth of its calls.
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

    /// The row may be joined with its neighbours if there is no room for each.
    pub fn can_merge(&self) -> bool {
        self.height_in_lanes().is_none() && self.weight.is_none()
    }

    /// Returns `None` if the row takes the height of a closed track.
    pub fn height_in_lanes(&self) -> Option<f32> {
        match self.kind {
            RowKind::Counter => Some(COUNTER_LANES),
            _ => self.is_nested().then_some(self.lanes.into()),
        }
    }
}

/// What tracks show unless the user has made an exception for them.
#[derive(Clone, Copy)]
pub struct Defaults {
    pub is_open: bool,
    pub shows_counters: bool,
}

/// The tracks from which rows are made.
pub struct ShownTracks<'a> {
    pub trace: &'a Trace,
    pub order: &'a Order,
    /// There is room to open the featured tracks.
    pub opens_featured: bool,
    /// The most lanes that any track needs.
    pub deepest: u16,
}

impl ShownTracks<'_> {
    pub fn rows(&self, settings: &TimelineSettings, defaults: Defaults) -> Vec<Row> {
        let Order { tracks, lifted, groups } = self.order;
        let mut rows = Vec::with_capacity(tracks.len());
        for place in 0..*lifted {
            self.add_track(&mut rows, place, false, settings, defaults);
        }
        let ungrouped = *lifted..groups.first().map_or(tracks.len(), |group| group.places.start);
        self.add_processes(&mut rows, ungrouped, false, settings, defaults);
        if self.order.has_bands() {
            // These are the tracks that differ, and they must not grow thin when a band is opened.
            for row in &mut rows {
                row.weight = Some(1.0);
            }
        }
        for (place, group) in groups.iter().enumerate() {
            let is_open = settings.unfolded_groups.contains(&group.key);
            let weight = match group.is_band {
                _ if is_open => Some(1.0),
                true => Some(BAND_ROWS),
                false => None,
            };
            let row = Row::new(RowKind::Group { is_open }, group.places.clone(), false, false);
            rows.push(Row { group: Some(place), weight, ..row });
            if is_open {
                self.add_processes(&mut rows, group.places.clone(), true, settings, defaults);
            }
        }
        rows
    }

    /// Adds the tracks at some places of the order, under the rows of their processes if threads are grouped.
    fn add_processes(
        &self,
        rows: &mut Vec<Row>,
        all_places: Range<usize>,
        is_in_group: bool,
        settings: &TimelineSettings,
        defaults: Defaults,
    ) {
        let process = |&track: &TrackId| self.trace.track(track).key.process;
        let is_pinned = |&track: &TrackId| settings.pinned.contains(&self.trace.track(track).key);
        let are_grouped = |one: &TrackId, other: &TrackId| {
            settings.groups_threads && process(one) == process(other) && is_pinned(one) == is_pinned(other)
        };
        let mut places = all_places.start..all_places.start;
        for threads in self.order.tracks[all_places].chunk_by(are_grouped) {
            places = places.end..places.end + threads.len();
            let has_process_row = threads.len() > 1;
            if has_process_row {
                let is_open = settings.unfolded.contains(&process(&threads[0]));
                rows.push(Row::new(RowKind::Process { is_open }, places.clone(), is_pinned(&threads[0]), is_in_group));
                if !is_open {
                    continue;
                }
            }
            for place in places.clone() {
                self.add_track(rows, place, has_process_row || is_in_group, settings, defaults);
            }
        }
    }

    /// Adds the row of a track's calls, and under it those of its counters.
    fn add_track(
        &self,
        rows: &mut Vec<Row>,
        place: usize,
        is_indented: bool,
        settings: &TimelineSettings,
        defaults: Defaults,
    ) {
        let track = self.trace.track(self.order.tracks[place]);
        let is_pinned = place < self.order.lifted || settings.pinned.contains(&track.key);
        let user_opened = settings.opened.contains(&track.key);
        let is_featured = self.opens_featured && settings.featured.contains(&track.key);
        let is_open = user_opened || ((defaults.is_open || is_featured) && !settings.closed.contains(&track.key));
        let lanes = if is_open { track.depth.min(self.deepest.into()).max(1) as u16 } else { 1 };
        // A track with no calls has its first counter in their place.
        let series = track.is_meter().then_some(0);
        rows.push(Row {
            lanes,
            series,
            ..Row::new(RowKind::Track { is_open }, place..place + 1, is_pinned, is_indented)
        });

        let shows_counters = defaults.shows_counters || (user_opened && settings.shows_counters.is_none());
        if !shows_counters || place < self.order.lifted {
            return;
        }
        for counter in usize::from(series.is_some())..track.series.len() {
            // One sample makes no curve, and TAU writes many such counters.
            if settings.shows_counters.is_some() || track.series[counter].samples().len() > 1 {
                rows.push(Row {
                    series: Some(counter),
                    ..Row::new(RowKind::Counter, place..place + 1, is_pinned, true)
                });
            }
        }
    }
}
