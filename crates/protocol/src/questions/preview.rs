use super::charts::Layer;
use crate::{Colouring, TrackFilter};
use rankline_trace::{Nanos, PreviewSet, Procedure, Rgb, Role, StoredPreview, TimeRange, limits, nanos_from_seconds};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The colour of a stored set that is no procedure, such as messages in flight.
const NEUTRAL: Rgb = Rgb::hex(0x8c8c8c);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PreviewQuestion {
    pub tracks: TrackFilter,
    /// Compute it even if the file stores one.
    pub computed: bool,
}

/// The whole run in equal bins. A value is the mean number of tracks or, if stored, of records in that state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub is_stored: bool,
    /// What the axis shows.
    pub run: TimeRange,
    /// What the bins cover.
    pub binned: TimeRange,
    pub layers: Vec<Layer>,
    pub frames: Vec<TimeRange>,
}

impl Preview {
    /// Times on the file's clock, counted from `origin` instead.
    pub fn range_from(origin: f64, (start, end): (f64, f64)) -> TimeRange {
        let time = |seconds| nanos_from_seconds(seconds - origin).unwrap_or(0).clamp(-limits::TIME, limits::TIME);
        TimeRange::between(time(start), time(end))
    }

    /// The file's own bins, without the sets that are empty. `colour` knows the sets that are procedures.
    pub fn stored(stored: &StoredPreview, origin: f64, colour: impl Fn(&PreviewSet) -> Option<Rgb>) -> Self {
        let value = |&bin: &f64| if bin.is_finite() { bin.clamp(0.0, u32::MAX.into()) } else { 0.0 };
        let used = stored.sets.iter().filter(|set| set.bins.iter().any(|bin| value(bin) > 0.0));
        let layers = used.map(|set| Layer {
            label: set.label.clone(),
            colour: colour(set).unwrap_or(NEUTRAL),
            values: set.bins.iter().map(value).collect(),
        });
        let binned = Self::range_from(origin, (stored.start_s, stored.end_s));
        Self { is_stored: true, run: binned, binned, layers: layers.collect(), frames: Vec::new() }
    }

    /// Makes a preview from the file's head alone. The origin and the colours are guesses until the trace is read.
    pub fn ahead_of_trace(stored: &StoredPreview, frames: &[(f64, f64)], colouring: &Colouring) -> Self {
        let origin = frames.iter().map(|frame| frame.0).fold(stored.start_s, f64::min);
        let colours = guess_colours(&stored.sets, colouring);
        let preview = Self::stored(stored, origin, |set| colours.get(set.label.as_str()).copied());
        let frames = frames.iter().map(|&frame| Self::range_from(origin, frame)).collect();
        Self { run: TimeRange::new(0, preview.binned.end), frames, ..preview }
    }

    pub fn bins(&self) -> usize {
        self.layers.first().map_or(0, |layer| layer.values.len())
    }

    /// The first frame that holds a time, else the nearest.
    pub fn frame_at(&self, time: Nanos) -> Option<usize> {
        let distance = |frame: TimeRange| (frame.start - time).max(time + 1 - frame.end).max(0);
        (0..self.frames.len()).min_by_key(|&index| distance(self.frames[index]))
    }

    /// The frame that is visible as a whole, else the one in the middle; `None` while the whole run is.
    pub fn frame_shown(&self, visible: TimeRange) -> Option<usize> {
        let exact = self.frames.iter().position(|&frame| self.run.clip(frame) == visible);
        exact.or_else(|| self.frame_at(visible.start + visible.length() / 2).filter(|_| visible != self.run))
    }
}

/// Colours each set as the procedure of that name would be, if the sets' sums were their times.
fn guess_colours<'a>(sets: &'a [PreviewSet], colouring: &Colouring) -> BTreeMap<&'a str, Rgb> {
    let mut by_time: Vec<(f64, &PreviewSet)> = sets.iter().map(|set| (set.bins.iter().sum(), set)).collect();
    by_time.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    let mut communicating = 0;
    let mut computing = 0;
    let mut colours = BTreeMap::new();
    for (_, set) in by_time {
        let role = Role::of(&set.label, "");
        let prominence = if role.communicates() { &mut communicating } else { &mut computing };
        let procedure = Procedure {
            name: set.label.clone(),
            group: String::new(),
            source: String::new(),
            file_colour: set.colour,
            is_painted: false,
            role,
            prominence: *prominence,
        };
        *prominence += 1;
        colours.insert(set.label.as_str(), colouring.of(&procedure));
    }
    colours
}
