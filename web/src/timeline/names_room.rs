//! The room on the left of the timeline. The preview leaves the same, so that the two line up.

use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::Grouping;

// These are CSS pixels.
/// A name may be in bold.
const LETTER_WIDTH: f64 = 7.4;
const MARGINS: f64 = 26.0;
/// The names take at most this part of the window.
const LARGEST_PART: f64 = 0.3;
/// The letters of `4,094 ranks like this`, which is not in bold, and how many tracks make bands likely.
const BAND_NAME: u32 = 19;
const MANY_TRACKS: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub struct NamesRoom {
    /// In CSS pixels.
    pub width: f64,
    pub letters: usize,
}

/// The room goes by all tracks and not by those in sight, so that scrolling does not move the picture sideways.
pub fn use_names_room() -> Memo<NamesRoom> {
    let trace = use_trace();
    let grouping = trace.watch(|view| view.timeline.grouping);
    Memo::new(move |_| {
        // The screen changes with the window.
        trace.screen.track();
        let outline = trace.outline.read();
        let has_groups = match grouping.get() {
            Grouping::Automatic => outline.tracks.len() >= MANY_TRACKS,
            grouping => grouping != Grouping::None,
        };
        let letters = outline.name_width.max(if has_groups { BAND_NAME } else { 0 });
        let most = f64::from(gloo::utils::body().client_width()) * LARGEST_PART;
        let letters = letters.min(((most - MARGINS) / LETTER_WIDTH) as u32);
        NamesRoom { width: (f64::from(letters) * LETTER_WIDTH + MARGINS).round(), letters: letters as usize }
    })
}
