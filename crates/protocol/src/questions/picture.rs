//! The timeline: its picture, what lies under a point of it, and the figure that is saved.
//!
//! Places are CSS pixels from the top left corner of the tracks. The ruler lies above that, at negative heights.

use crate::{Focus, Search, TimelineSettings, TrackFilter, units};
use rankline_trace::{Nanos, Rgb, TimeRange, TrackKey};
use serde::{Deserialize, Serialize};
use std::fmt;

pub const RULER_HEIGHT: f32 = 24.0;

/// The room for the tracks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    /// The width and the height are device pixels.
    pub width: u32,
    pub height: u32,
    /// The number of device pixels to a CSS pixel.
    pub density: f32,
    pub is_dark: bool,
}

impl Screen {
    /// The ruler's height in device pixels.
    pub fn ruler(self) -> u32 {
        (RULER_HEIGHT * self.density).round() as u32
    }

    /// The width and height in CSS pixels.
    pub fn size(self) -> (f32, f32) {
        (self.width as f32 / self.density, self.height as f32 / self.density)
    }
}

/// Asks for a picture. Its pixels are the attachment: RGBA, of the screen's size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub screen: Screen,
    pub range: TimeRange,
    pub selection: Option<TimeRange>,
    /// Only a figure has this and the selection drawn in. On the page they lie over the picture.
    pub cursor: Option<Nanos>,
    pub focus: Option<Focus>,
    pub tracks: TrackFilter,
    pub search: Search,
    pub settings: TimelineSettings,
    /// The tracks to point out, sorted.
    pub causes: Vec<TrackKey>,
    /// The numbers and starts of the steps to mark on the ruler.
    pub steps: Vec<(u32, Nanos)>,
}

impl Viewport {
    /// All tracks in a range, with nothing chosen and the default settings.
    pub fn new(range: TimeRange, screen: Screen) -> Self {
        Self {
            screen,
            range,
            selection: None,
            cursor: None,
            focus: None,
            tracks: TrackFilter::default(),
            search: Search::default(),
            settings: TimelineSettings::default(),
            causes: Vec::new(),
            steps: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub screen: Screen,
    pub range: TimeRange,
    pub background: Rgb,
    /// These are to be drawn over the pixels, in this order.
    pub shapes: Vec<Shape>,
    /// The rows in sight, and one more on either side.
    pub rows: Vec<RowHeading>,
    pub extent: Extent,
    /// The chosen thing, with the top and bottom of its place, in sight or not.
    pub focus: Option<(Focus, f32, f32)>,
    pub arrows: ArrowCount,
    pub shows_counters: bool,
    /// The trace has nothing that a timeline could show.
    pub is_blank: bool,
    /// Matches of the search that are shorter than this were not looked for.
    pub shortest_match: Option<Nanos>,
}

/// How the rows fill the height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    /// How many tracks pass the filter.
    pub tracks: u32,
    /// The most that share a row for want of room.
    pub merged: u32,
    /// Tracks that behave alike share bands.
    pub has_bands: bool,
    /// Where the rows that scroll begin.
    pub pinned: f32,
    pub scroll: f32,
    pub most_scroll: f32,
    pub row_height: f32,
    /// The height at which all rows fit.
    pub fitting_height: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowHeading {
    pub kind: RowKind,
    /// Of several tracks in the row, this is the one that is named.
    pub track: TrackKey,
    pub name: String,
    pub top: f32,
    pub height: f32,
    /// The middle of its name, if there is room for that.
    pub name_at: Option<f32>,
    /// Opening it shows more: nested calls, counters or threads.
    pub can_open: bool,
    pub is_pinned: bool,
    /// It belongs to a row above.
    pub is_indented: bool,
    /// Its track is one of the viewport's causes.
    pub is_cause: bool,
    /// The name ends in a counter's scale, so if it does not fit, its start is what goes.
    pub ends_in_scale: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    Track {
        is_open: bool,
    },
    Process {
        is_open: bool,
    },
    /// A band of tracks that behave alike, or the tracks of a node.
    Group {
        is_open: bool,
    },
    Counter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArrowCount {
    pub drawn: u64,
    /// The messages that would be drawn if there were room.
    pub wanted: u64,
    /// `wanted` comes from a sample.
    pub is_estimate: bool,
}

/// `80 messages`, or `240 of 5,120 messages`.
impl fmt::Display for ArrowCount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.drawn < self.wanted {
            write!(out, "{} of {}", units::count(self.drawn), if self.is_estimate { "about " } else { "" })?;
        }
        out.write_str(&units::counted(self.wanted, "message"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// `at` is the middle of its left edge. It has been cut to be about `room` wide at most.
    Text {
        at: (f32, f32),
        text: String,
        size: f32,
        room: f32,
        colour: Rgb,
    },
    Line {
        from: (f32, f32),
        to: (f32, f32),
        stroke: Stroke,
        has_head: bool,
    },
    Outline {
        from: (f32, f32),
        to: (f32, f32),
        stroke: Stroke,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub colour: Rgb,
    pub opacity: f32,
    pub width: f32,
    pub is_dashed: bool,
}

impl Stroke {
    /// The lengths of a dash and of the space after it.
    pub const DASHES: [f32; 2] = [4.0, 2.0];

    pub const fn solid(colour: Rgb, width: f32) -> Self {
        Self { colour, opacity: 1.0, width, is_dashed: false }
    }

    /// The corners of the head of an arrow. A short arrow has a small one.
    pub fn head(&self, from: (f32, f32), to: (f32, f32)) -> [(f32, f32); 3] {
        const HALF_WIDTH: f32 = 0.4;
        const LONGEST_SHARE: f32 = 0.45;
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(0.01);
        let head_length = (3.5 + 2.0 * self.width).min(length * LONGEST_SHARE);
        let x = (to.0 - from.0) * (head_length / length);
        let y = (to.1 - from.1) * (head_length / length);
        let corner = |side: f32| (to.0 - x - y * side, to.1 - y + x * side);
        [to, corner(HALF_WIDTH), corner(-HALF_WIDTH)]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PointQuestion {
    pub viewport: Viewport,
    pub at: (f32, f32),
    pub pick: Pick,
}

/// What a point stands for. Keys name only a row and a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pick {
    Drawn,
    /// The row's innermost call at that time.
    Call,
    /// The row's instant that is nearest to that time.
    Instant,
}

/// What lies under a point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// What a click chooses.
    pub focus: Option<Focus>,
    /// On a counter, this is the time for which a click lists the recorded values.
    pub counters_at: Option<Nanos>,
    pub title: String,
    pub colour: Option<Rgb>,
    pub lines: Vec<String>,
    /// Where one pixel holds several calls, the largest shares of its time.
    pub shares: Vec<(Rgb, String, f32)>,
}

/// Asks for the timeline as an SVG document, with names, ruler and legend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureQuestion(pub Viewport);

/// Asks for the same document, but with its bars as an image if as vectors they would make it larger than this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompactFigureQuestion {
    pub viewport: Viewport,
    pub most_bytes: usize,
}

/// Asks for the names of the few procedures with the most time, by which tracks may be sorted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostliestQuestion;
