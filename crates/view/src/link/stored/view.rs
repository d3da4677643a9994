//! The whole view, as links store it.

use super::marks::{StoredFocus, StoredRange, StoredTracks};
use super::panels::{PanelName, StoredPanels};
use super::timeline::StoredTimeline;
use crate::panels::Panel;
use crate::view::{ClockChoice, View};
use rankline_protocol::{Colouring, Search, TrackFilter};
use rankline_trace::{Clocks, Rgb};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredView {
    range: Option<StoredRange>,
    selection: Option<StoredRange>,
    cursor: Option<i64>,
    focus: Option<StoredFocus>,
    aspect: Option<String>,
    clocks: StoredClocks,
    colouring: StoredColouring,
    tracks: StoredTrackFilter,
    search: StoredSearch,
    timeline: StoredTimeline,
    #[serde(with = "PanelName")]
    panel: Panel,
    panels: StoredPanels,
}

impl From<View> for StoredView {
    fn from(view: View) -> Self {
        Self {
            range: view.range.map(Into::into),
            selection: view.selection.map(Into::into),
            cursor: view.cursor,
            focus: view.focus.map(Into::into),
            aspect: view.aspect,
            clocks: view.clocks.into(),
            colouring: view.colouring.into(),
            tracks: view.tracks.into(),
            search: view.search.into(),
            timeline: view.timeline.into(),
            panel: view.panel,
            panels: view.panels.into(),
        }
    }
}

impl From<StoredView> for View {
    fn from(stored: StoredView) -> Self {
        Self {
            range: stored.range.map(Into::into),
            frame: None,
            selection: stored.selection.map(Into::into),
            cursor: stored.cursor,
            focus: stored.focus.map(Into::into),
            aspect: stored.aspect,
            clocks: stored.clocks.into(),
            colouring: stored.colouring.into(),
            tracks: stored.tracks.into(),
            search: stored.search.into(),
            timeline: stored.timeline.into(),
            panel: stored.panel,
            panels: stored.panels.into(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredClocks {
    #[default]
    Automatic,
    File,
    Given {
        /// Nanoseconds, by process.
        offsets: BTreeMap<u32, i64>,
        /// Picoseconds a second, for those processes that have a drift.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        drifts: BTreeMap<u32, i64>,
    },
}

impl From<ClockChoice> for StoredClocks {
    fn from(choice: ClockChoice) -> Self {
        match choice {
            ClockChoice::Automatic => Self::Automatic,
            ClockChoice::File => Self::File,
            ClockChoice::Given(Clocks(corrections)) => {
                let drifting = corrections.iter().filter(|(_, correction)| correction.drift != 0);
                Self::Given {
                    offsets: corrections.iter().map(|(&process, correction)| (process, correction.offset)).collect(),
                    drifts: drifting.map(|(&process, correction)| (process, correction.drift)).collect(),
                }
            }
        }
    }
}

impl From<StoredClocks> for ClockChoice {
    fn from(stored: StoredClocks) -> Self {
        match stored {
            StoredClocks::Automatic => Self::Automatic,
            StoredClocks::File => Self::File,
            StoredClocks::Given { offsets, drifts } => {
                let mut clocks = Clocks::from_offsets(offsets);
                for (process, drift) in drifts {
                    clocks.0.entry(process).or_default().drift = drift;
                }
                Self::Given(clocks)
            }
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredColouring {
    from_file: bool,
    /// Red, green and blue, by procedure.
    chosen: BTreeMap<String, [u8; 3]>,
}

impl From<Colouring> for StoredColouring {
    fn from(colouring: Colouring) -> Self {
        let chosen = colouring.chosen.into_iter().map(|(name, Rgb(red, green, blue))| (name, [red, green, blue]));
        Self { from_file: colouring.from_file, chosen: chosen.collect() }
    }
}

impl From<StoredColouring> for Colouring {
    fn from(stored: StoredColouring) -> Self {
        let chosen = stored.chosen.into_iter().map(|(name, [red, green, blue])| (name, Rgb(red, green, blue)));
        Self { from_file: stored.from_file, chosen: chosen.collect() }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredTrackFilter {
    hidden: StoredTracks,
    text: String,
}

impl From<TrackFilter> for StoredTrackFilter {
    fn from(filter: TrackFilter) -> Self {
        Self { hidden: filter.hidden.into(), text: filter.text }
    }
}

impl From<StoredTrackFilter> for TrackFilter {
    fn from(stored: StoredTrackFilter) -> Self {
        Self { hidden: stored.hidden.into(), text: stored.text }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSearch {
    text: String,
    is_regex: bool,
    at_least: i64,
}

impl From<Search> for StoredSearch {
    fn from(search: Search) -> Self {
        Self { text: search.text, is_regex: search.is_regex, at_least: search.at_least }
    }
}

impl From<StoredSearch> for Search {
    fn from(stored: StoredSearch) -> Self {
        Self { text: stored.text, is_regex: stored.is_regex, at_least: stored.at_least }
    }
}
