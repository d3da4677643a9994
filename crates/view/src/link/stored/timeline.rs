//! The timeline's settings, as links store them.

use super::marks::{StoredFocus, StoredTrack, StoredTracks};
use rankline_protocol::{Arrows, Grouping, TimelineSettings, TrackFigure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The first and the last of some processes.
type Processes = (u32, u32);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredTimeline {
    hidden_procedures: BTreeSet<String>,
    highlighted_procedures: BTreeSet<String>,
    #[serde(with = "ArrowsName")]
    arrows: Arrows,
    arrows_between: Option<(Processes, Processes)>,
    shows_waits: bool,
    shows_path: bool,
    all_open: Option<bool>,
    opened: StoredTracks,
    closed: StoredTracks,
    shows_counters: Option<bool>,
    groups_threads: bool,
    unfolded: BTreeSet<u32>,
    #[serde(with = "GroupingName")]
    grouping: Grouping,
    unfolded_groups: StoredTracks,
    featured: Vec<StoredTrack>,
    counterpart: Option<StoredFocus>,
    pinned: StoredTracks,
    #[serde(with = "TrackFigureName")]
    sort_figure: TrackFigure,
    sorted_by: Option<String>,
    row_height: Option<f32>,
    scroll: u32,
}

impl From<TimelineSettings> for StoredTimeline {
    fn from(timeline: TimelineSettings) -> Self {
        Self {
            hidden_procedures: timeline.hidden_procedures,
            highlighted_procedures: timeline.highlighted_procedures,
            arrows: timeline.arrows,
            arrows_between: timeline.arrows_between,
            shows_waits: timeline.shows_waits,
            shows_path: timeline.shows_path,
            all_open: timeline.all_open,
            opened: timeline.opened.into(),
            closed: timeline.closed.into(),
            shows_counters: timeline.shows_counters,
            groups_threads: timeline.groups_threads,
            unfolded: timeline.unfolded,
            grouping: timeline.grouping,
            unfolded_groups: timeline.unfolded_groups.into(),
            featured: timeline.featured.into_iter().map(Into::into).collect(),
            counterpart: timeline.counterpart.map(Into::into),
            pinned: timeline.pinned.into(),
            sort_figure: timeline.sort_figure,
            sorted_by: timeline.sorted_by,
            row_height: timeline.row_height,
            scroll: timeline.scroll,
        }
    }
}

impl From<StoredTimeline> for TimelineSettings {
    fn from(stored: StoredTimeline) -> Self {
        Self {
            hidden_procedures: stored.hidden_procedures,
            highlighted_procedures: stored.highlighted_procedures,
            arrows: stored.arrows,
            arrows_between: stored.arrows_between,
            shows_waits: stored.shows_waits,
            shows_path: stored.shows_path,
            all_open: stored.all_open,
            opened: stored.opened.into(),
            closed: stored.closed.into(),
            shows_counters: stored.shows_counters,
            groups_threads: stored.groups_threads,
            unfolded: stored.unfolded,
            grouping: stored.grouping,
            unfolded_groups: stored.unfolded_groups.into(),
            featured: stored.featured.into_iter().map(Into::into).collect(),
            counterpart: stored.counterpart.map(Into::into),
            pinned: stored.pinned.into(),
            sort_figure: stored.sort_figure,
            sorted_by: stored.sorted_by,
            row_height: stored.row_height,
            scroll: stored.scroll,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Arrows")]
enum ArrowsName {
    #[serde(rename = "All")]
    All,
    #[serde(rename = "Selection")]
    Selection,
    #[serde(rename = "Off")]
    Off,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Grouping")]
enum GroupingName {
    #[serde(rename = "Automatic")]
    Automatic,
    #[serde(rename = "None")]
    None,
    #[serde(rename = "Alike")]
    Alike,
    #[serde(rename = "Node")]
    Node,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "TrackFigure")]
enum TrackFigureName {
    #[serde(rename = "Inclusive")]
    Inclusive,
    #[serde(rename = "Exclusive")]
    Exclusive,
    #[serde(rename = "Calls")]
    Calls,
    #[serde(rename = "LongestCall")]
    LongestCall,
    #[serde(rename = "Communication")]
    Communication,
    #[serde(rename = "Work")]
    Work,
    #[serde(rename = "MessagesSent")]
    MessagesSent,
    #[serde(rename = "BytesSent")]
    BytesSent,
}
