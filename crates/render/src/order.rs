//! Which tracks are shown, from top to bottom, and which of them share the row of a band or a node.

use rankline_protocol::questions::picture::Viewport;
use rankline_protocol::units;
use rankline_trace::{Trace, TrackId, TrackKey, TrackKind};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Range;

/// So few tracks that behave alike make no band.
const FEW_ALIKE: usize = 3;
/// If the verdict names at most so many tracks, they stay out of the bands.
const FEW_CAUSES: usize = 4;

#[derive(Debug, Default)]
pub struct Order {
    pub tracks: Vec<TrackId>,
    /// So many tracks, from the first, are featured and have been lifted above all others.
    pub lifted: usize,
    /// They follow the tracks that are in none.
    pub groups: Vec<Group>,
}

#[derive(Debug)]
pub struct Group {
    /// The key of its first track, shown or not.
    pub key: TrackKey,
    pub name: String,
    /// The places of its members among the order's tracks.
    pub places: Range<usize>,
    pub is_band: bool,
}

impl Order {
    /// The pinned tracks come first. The rest follow by falling figure, if there are any. Grouped threads stay together.
    pub fn new(trace: &Trace, viewport: &Viewport, figures: Option<&[i64]>) -> Self {
        let shown = viewport.tracks.of(trace);
        let settings = &viewport.settings;
        if figures.is_none() && settings.pinned.is_empty() {
            return Self { tracks: shown, ..Self::default() };
        }
        let key = |track: &TrackId| trace.track(*track).key;
        let mut places = Vec::with_capacity(shown.len());
        for threads in shown.chunk_by(|one, other| settings.groups_threads && key(one).process == key(other).process) {
            let figure = figures
                .map_or(0, |figures| threads.iter().map(|track| figures[track.index()]).fold(0, i64::saturating_add));
            places
                .extend(threads.iter().map(|track| (!settings.pinned.contains(&key(track)), Reverse(figure), *track)));
        }
        places.sort();
        Self { tracks: places.into_iter().map(|(.., track)| track).collect(), ..Self::default() }
    }

    /// Moves the featured tracks to the top.
    pub fn lift_featured(&mut self, trace: &Trace, viewport: &Viewport) {
        for track in viewport.settings.featured.iter().filter_map(|&key| trace.find_track(key)) {
            if let Some(place) = self.tracks[self.lifted..].iter().position(|&other| other == track) {
                self.tracks[self.lifted..][..=place].rotate_right(1);
                self.lifted += 1;
            }
        }
    }

    /// Puts the tracks that differ first, and then the bands from the smallest to the largest.
    pub fn gather_bands(&mut self, trace: &Trace, viewport: &Viewport, first_alike: &[TrackId]) {
        let causes = if viewport.causes.len() <= FEW_CAUSES { viewport.causes.as_slice() } else { &[] };
        let band_of = |track: TrackId| (!causes.contains(&trace.track(track).key)).then(|| first_alike[track.index()]);
        let mut bands = self.members(trace, viewport, band_of);
        bands.retain(|(_, members)| members.len() > FEW_ALIKE);
        bands.sort_by_key(|(_, members)| members.len());
        self.take_out(&bands, trace);
        for (first, members) in &bands {
            let name = format!("{} like this", units::counted(members.len() as u64, noun(trace, members)));
            self.add_group(trace.track(*first).key, name, members, true);
        }
    }

    pub fn gather_nodes(&mut self, trace: &Trace, viewport: &Viewport) {
        let node_of = |track: TrackId| trace.track(track).place.node.as_deref();
        let mut first_on_node = FxHashMap::default();
        for track in trace.track_ids() {
            first_on_node.entry(node_of(track)).or_insert(track);
        }
        let nodes = self.members(trace, viewport, |track| node_of(track).map(|node| first_on_node[&Some(node)]));
        self.take_out(&nodes, trace);
        for (first, members) in &nodes {
            self.add_group(trace.track(*first).key, node_of(*first).unwrap_or_default().into(), members, false);
        }
    }

    /// The first track and the members of each group, in the order in which they appear. A pinned track is in none.
    fn members(
        &self,
        trace: &Trace,
        viewport: &Viewport,
        group_of: impl Fn(TrackId) -> Option<TrackId>,
    ) -> Vec<Members> {
        let mut groups: Vec<Members> = Vec::new();
        let mut places = FxHashMap::default();
        for &track in &self.tracks[self.lifted..] {
            if let Some(first) = group_of(track).filter(|_| !viewport.settings.pinned.contains(&trace.track(track).key))
            {
                let place = *places.entry(first).or_insert_with(|| {
                    groups.push((first, Vec::new()));
                    groups.len() - 1
                });
                groups[place].1.push(track);
            }
        }
        groups
    }

    /// Takes the members of some groups out of the order, so that the groups can be added at its end.
    fn take_out(&mut self, groups: &[Members], trace: &Trace) {
        let mut is_member = vec![false; trace.tracks.len()];
        for track in groups.iter().flat_map(|(_, members)| members) {
            is_member[track.index()] = true;
        }
        self.tracks.retain(|track| !is_member[track.index()]);
    }

    fn add_group(&mut self, key: TrackKey, name: String, members: &[TrackId], is_band: bool) {
        let start = self.tracks.len();
        self.tracks.extend(members);
        self.groups.push(Group { key, name, places: start..self.tracks.len(), is_band });
    }

    pub fn has_bands(&self) -> bool {
        self.groups.first().is_some_and(|group| group.is_band)
    }
}

/// A group's first track in the whole trace, and its members that are shown.
type Members = (TrackId, Vec<TrackId>);

/// What all of some tracks are.
fn noun(trace: &Trace, tracks: &[TrackId]) -> &'static str {
    let all = || tracks.iter().map(|&track| trace.track(track));
    let are_all = |kind| all().all(|track| track.kind == kind);
    if are_all(TrackKind::Stream) {
        "stream"
    } else if !are_all(TrackKind::Thread) {
        "track"
    } else if all().all(|track| track.thread_name.is_empty()) {
        "rank"
    } else {
        "thread"
    }
}
