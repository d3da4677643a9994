use crate::Focus;
use rankline_trace::{Nanos, TrackKey};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The narrowest range that can be shown.
pub const NARROWEST: Nanos = 10;

/// How the timeline is laid out and what it draws. Sets hold only the exceptions, so that links stay short.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TimelineSettings {
    /// These are not drawn, and their callers show in their place.
    pub hidden_procedures: BTreeSet<String>,
    /// If there are any, all other procedures are dimmed.
    pub highlighted_procedures: BTreeSet<String>,
    pub arrows: Arrows,
    /// If set, only arrows from the first range of processes to the second are drawn. Both are inclusive.
    pub arrows_between: Option<((u32, u32), (u32, u32))>,
    /// Waiting is drawn over the calls.
    pub shows_waits: bool,
    /// The critical path is drawn over the calls.
    pub shows_path: bool,
    /// Whether tracks show their nested calls; `None` if that depends on the room.
    pub all_open: Option<bool>,
    pub opened: BTreeSet<TrackKey>,
    pub closed: BTreeSet<TrackKey>,
    /// Whether counters have rows; `None` if that depends on the room.
    pub shows_counters: Option<bool>,
    /// The threads of a process share one row.
    pub groups_threads: bool,
    /// Processes whose threads are listed under that row.
    pub unfolded: BTreeSet<u32>,
    pub grouping: Grouping,
    /// The bands and nodes whose members are listed under their row, each named by its first track.
    pub unfolded_groups: BTreeSet<TrackKey>,
    /// The tracks of the calls that the user was led to. They are open, and at the top if they would else be hard to see.
    pub featured: Vec<TrackKey>,
    /// A call that is outlined beside the chosen one, such as the slow call that it waits for.
    pub counterpart: Option<Focus>,
    /// These tracks are kept at the top.
    pub pinned: BTreeSet<TrackKey>,
    /// The procedure that `sort_figure` is taken of. If that needs one and there is none, tracks are in the order of ranks.
    pub sorted_by: Option<String>,
    pub sort_figure: TrackFigure,
    /// The height of a closed track in CSS pixels, or `None` to fit them all.
    pub row_height: Option<f32>,
    /// How far the rows are scrolled, in CSS pixels.
    pub scroll: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrows {
    #[default]
    All,
    /// Only the messages of the selected range are drawn, or else those of the chosen call.
    Selection,
    Off,
}

/// Which tracks share a row that opens into its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    /// Those that behave alike, if rows would be too thin to read and the user has not arranged them otherwise.
    #[default]
    Automatic,
    None,
    /// Those that behave alike make a band, and those that differ keep their own rows.
    Alike,
    Node,
}

/// A figure by which tracks are sorted, over the whole run. The first four are of one procedure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TrackFigure {
    #[default]
    Inclusive,
    Exclusive,
    Calls,
    LongestCall,
    Communication,
    Work,
    MessagesSent,
    BytesSent,
}

impl TrackFigure {
    pub fn is_of_procedure(self) -> bool {
        self <= Self::LongestCall
    }
}

impl TimelineSettings {
    pub const TALLEST_ROW: f32 = 64.0;

    pub fn is_sorted(&self) -> bool {
        self.sorted_by.is_some() || !self.sort_figure.is_of_procedure()
    }

    pub fn set_open(&mut self, track: TrackKey, is_open: bool) {
        self.opened.remove(&track);
        self.closed.remove(&track);
        if self.all_open != Some(is_open) || self.featured.contains(&track) {
            let exceptions = if is_open { &mut self.opened } else { &mut self.closed };
            exceptions.insert(track);
        }
    }

    pub fn set_all_open(&mut self, is_open: bool) {
        self.all_open = Some(is_open);
        self.featured.clear();
        self.opened.clear();
        self.closed.clear();
        self.scroll = 0;
    }

    /// Lets go of all that names the tracks of one aspect, before another is shown.
    pub fn forget_tracks(&mut self) {
        self.opened.clear();
        self.closed.clear();
        self.unfolded.clear();
        self.pinned.clear();
        self.unfolded_groups.clear();
        self.sorted_by = None;
        self.scroll = 0;
    }

    /// Makes rows `factor` times as tall as `present`, and fits them all once that is no more than `fitting`.
    /// What lies `anchor` CSS pixels below the first row that scrolls stays in place.
    pub fn stretch(&mut self, factor: f32, anchor: f32, present: f32, fitting: f32) {
        let present = self.row_height.unwrap_or(present);
        let height = (present * factor).min(Self::TALLEST_ROW);
        self.row_height = (height > fitting * 1.01).then_some(height);
        self.scroll = self.row_height.map_or(0, |_| ((self.scroll as f32 + anchor) * height / present - anchor) as u32);
    }
}
