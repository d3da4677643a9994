//! Which tracks behave alike, judged by how they divide the run among the costliest procedures.
//!
//! All tracks start as one group, which is split wherever their times in one procedure leave a clear gap. Noise has no
//! such gaps, so it splits nothing, and one slow rank among thousands ends up alone. This needs no analysis of waits.

use rankline_trace::{TimeRange, Totals, Trace, Track, TrackId};

/// This many procedures that communicate have a measure each, and as many others. The rest of each kind share one.
const MEASURED: usize = 12;
const MEASURES: usize = 2 * (MEASURED + 1);
const MOST_GROUPS: usize = 8;
/// A gap counts if it is this part of the run, and wider than the middle half of the tracks on its larger side.
const LEAST_GAP: f32 = 0.01;
/// Tracks that differ by this part of the run are not alike, even if others lie evenly between them.
const WIDEST_SPREAD: f32 = 0.2;

/// A track's exclusive times, as parts of the run.
type Profile = [f32; MEASURES];

/// Divides a group into the tracks that have more than `limit` of a measure, and the others.
#[derive(Clone, Copy)]
struct Split {
    measure: usize,
    limit: f32,
    gap: f32,
}

struct Candidate {
    tracks: Vec<TrackId>,
    split: Option<Split>,
}

/// For each track, the first of those that behave like it.
pub fn first_alike(trace: &Trace) -> Vec<TrackId> {
    let mut totals = Totals::default();
    let profiles: Vec<Profile> = trace.tracks.iter().map(|track| profile(trace, track, &mut totals)).collect();
    let candidate = |tracks: Vec<TrackId>| Candidate { split: clearest_split(&tracks, &profiles), tracks };
    let (meters, others) = trace.track_ids().partition(|&track| trace.track(track).is_meter());
    let mut groups = vec![candidate(others), candidate(meters)];
    groups.retain(|group| !group.tracks.is_empty());

    while groups.len() < MOST_GROUPS {
        let splits = groups.iter().enumerate().filter_map(|(place, group)| Some((place, group.split?)));
        let Some((place, split)) = splits.max_by(|(_, one), (_, other)| one.gap.total_cmp(&other.gap)) else { break };
        let is_above = |track: &TrackId| profiles[track.index()][split.measure] > split.limit;
        let (above, below) = groups.swap_remove(place).tracks.into_iter().partition(is_above);
        groups.extend([candidate(above), candidate(below)]);
    }

    let mut first = vec![TrackId(0); trace.tracks.len()];
    for group in &groups {
        for track in &group.tracks {
            first[track.index()] = group.tracks[0];
        }
    }
    first
}

fn profile(trace: &Trace, track: &Track, totals: &mut Totals) -> Profile {
    totals.clear();
    track.calls.add_totals(TimeRange::ALL, totals);
    let mut profile = [0.0; MEASURES];
    for row in totals.by_procedure(&trace.paths) {
        let procedure = trace.procedure(row.procedure);
        let first_of_kind = if procedure.role.communicates() { MEASURED + 1 } else { 0 };
        profile[first_of_kind + MEASURED.min(procedure.prominence as usize)] +=
            row.exclusive as f32 / trace.span.max(1) as f32;
    }
    profile
}

fn clearest_split(tracks: &[TrackId], profiles: &[Profile]) -> Option<Split> {
    let split_by =
        |measure: usize| split_of(measure, tracks.iter().map(|track| profiles[track.index()][measure]).collect());
    (0..MEASURES).filter_map(split_by).max_by(|one, other| one.gap.total_cmp(&other.gap))
}

fn split_of(measure: usize, mut values: Vec<f32>) -> Option<Split> {
    let least = values.iter().copied().reduce(f32::min)?;
    let spread = values.iter().copied().reduce(f32::max)? - least;
    if spread < LEAST_GAP {
        return None;
    }
    values.sort_unstable_by(f32::total_cmp);
    let before = |place: usize| {
        let (below, above) = values.split_at(place);
        let larger = if below.len() > above.len() { below } else { above };
        let middle_half = larger[larger.len() * 3 / 4] - larger[larger.len() / 4];
        let gap = above[0] - below[place - 1];
        (gap >= LEAST_GAP && gap > middle_half).then_some(Split { measure, limit: below[place - 1], gap })
    };
    let at_gap = (1..values.len()).filter_map(before).max_by(|one, other| one.gap.total_cmp(&other.gap));
    at_gap.or((spread > WIDEST_SPREAD).then_some(Split { measure, limit: least + spread / 2.0, gap: 0.0 }))
}
