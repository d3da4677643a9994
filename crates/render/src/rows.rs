//! The rows of the timeline: one for each process, track and counter that is shown.

use rankline_protocol::TimelineSettings;
use rankline_protocol::questions::picture::RowKind;
use rankline_trace::{Trace, TrackId};
use std::ops::Range;

/// A counter is as tall as this many lanes.
pub const COUNTER_LANES: f32 = 2.2;

/// Its heights are device pixels, and are 0 until the layout places it.
#[derive(Clone, Debug)]
pub struct Row {
    pub kind: RowKind,
    /// The places of its tracks in the layout's order.
    pub tracks: Range<usize>,
    /// If a counter is drawn here, this is its place among the track's series.
    pub series: Option<usize>,
    pub lanes: u16,
    /// The distance from the top of the screen.
    pub top: i32,
    /// The distance from one lane to the next.
    pub pitch: i32,
    /// How much of each lane is painted.
    pub thickness: i32,
    pub is_pinned: bool,
    pub is_indented: bool,
}

impl Row {
    fn new(kind: RowKind, tracks: Range<usize>, is_pinned: bool, is_indented: bool) -> Self {
        Self { kind, tracks, series: None, lanes: 1, top: 0, pitch: 0, thickness: 0, is_pinned, is_indented }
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
        self.height_in_lanes().is_none() && !self.is_pinned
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
    /// From top to bottom.
    pub order: &'a [TrackId],
    /// The most lanes that any track needs.
    pub deepest: u16,
}

impl ShownTracks<'_> {
    pub fn rows(&self, settings: &TimelineSettings, defaults: Defaults) -> Vec<Row> {
        let process = |&track: &TrackId| self.trace.track(track).key.process;
        let is_pinned = |&track: &TrackId| settings.pinned.contains(&self.trace.track(track).key);
        let are_grouped = |one: &TrackId, other: &TrackId| {
            settings.groups_threads && process(one) == process(other) && is_pinned(one) == is_pinned(other)
        };
        let mut rows = Vec::with_capacity(self.order.len());
        let mut places = 0..0;
        for group in self.order.chunk_by(are_grouped) {
            places = places.end..places.end + group.len();
            let has_process_row = group.len() > 1;
            if has_process_row {
                let is_open = settings.unfolded.contains(&process(&group[0]));
                rows.push(Row::new(RowKind::Process { is_open }, places.clone(), is_pinned(&group[0]), false));
                if !is_open {
                    continue;
                }
            }
            for place in places.clone() {
                self.add_track(&mut rows, place, has_process_row, settings, defaults);
            }
        }
        rows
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
        let track = self.trace.track(self.order[place]);
        let is_pinned = settings.pinned.contains(&track.key);
        let user_opened = settings.opened.contains(&track.key);
        let is_open = user_opened || (defaults.is_open && !settings.closed.contains(&track.key));
        let lanes = if is_open { track.depth.min(self.deepest.into()).max(1) as u16 } else { 1 };
        // A track with no calls has its first counter in their place.
        let series = track.is_meter().then_some(0);
        rows.push(Row {
            lanes,
            series,
            ..Row::new(RowKind::Track { is_open }, place..place + 1, is_pinned, is_indented)
        });

        let shows_counters = defaults.shows_counters || (user_opened && settings.shows_counters.is_none());
        if !shows_counters {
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
