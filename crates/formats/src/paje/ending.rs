//! What is left to do at the end of a file.

use super::dialect::Dialect;
use super::run::{HeldEvent, Run};
use super::variables::add_samples;
use crate::File;
use crate::damage::warn_of;
use rankline_trace::{TrackId, seconds};
use rustc_hash::FxHashMap;

pub(super) fn finish(mut run: Run<'_>, file: &File) {
    close_states(&mut run);
    let unended_ranks = mark_unended_ranks(&mut run);
    add_variables(&mut run);
    add_held_events(&mut run);
    cover_extent(&mut run);
    let Run { builder, dialect, containers, .. } = run;
    containers.name_tracks(&run.types, builder);
    let half_links = run.links.finish(&containers, builder);

    builder.about.variant = dialect.description().into();
    builder.about.origin.seconds = seconds(run.origin.unwrap_or(0));
    if dialect == Dialect::Unknown {
        builder.warn(format!("{}: does not say what its unit of time is; seconds are assumed", file.path()));
    }
    warn_of(unended_ranks, "ranks whose records stop before their end", file, builder);
    warn_of(half_links, "starts and ends of links that have no partner, left out", file, builder);
    if run.stray_pops > 0 {
        builder.remark(format!("Records that end a state where none is open: {}", run.stray_pops));
    }
}

fn close_states(run: &mut Run<'_>) {
    for stack in run.containers.list.iter_mut().flat_map(|container| &mut container.stacks) {
        stack.abandon(run.extent.end, run.builder);
    }
}

/// SimGrid destroys the container of each rank that ends. Other writers destroy none.
fn mark_unended_ranks(run: &mut Run<'_>) -> u64 {
    let mut count = 0;
    for container in run.containers.list.iter().filter(|container| container.is_rank) {
        let is_unended = container.is_stuck || (run.dialect == Dialect::SimGrid && !container.is_destroyed);
        if let Some(track) = container.track.filter(|_| is_unended) {
            run.builder.cut_short(track);
            count += 1;
        }
    }
    count
}

fn add_variables(run: &mut Run<'_>) {
    for place in 0..run.containers.list.len() {
        let container = &mut run.containers.list[place];
        let steps = std::mem::take(&mut container.steps);
        if !steps.is_empty() {
            let track = container.track.unwrap_or_else(|| run.containers.add_track(place, run.builder));
            add_samples(steps, track, run.builder);
        }
    }
}

/// Events alone make no track, unless the trace would have none. They go to the first of their process, or of the trace.
fn add_held_events(run: &mut Run<'_>) {
    let has_tracks = run.containers.list.iter().any(|container| container.track.is_some());
    let mut first_tracks: FxHashMap<Option<u32>, TrackId> = FxHashMap::default();
    for container in &run.containers.list {
        if let Some(track) = container.track {
            first_tracks.entry(container.process).or_insert(track);
            first_tracks.entry(None).or_insert(track);
        }
    }
    for HeldEvent { container: place, kind, time, details } in std::mem::take(&mut run.held_events) {
        let container = &run.containers.list[place];
        let track = match container.track {
            Some(track) => track,
            None if has_tracks => *first_tracks.get(&container.process).unwrap_or(&first_tracks[&None]),
            None => run.containers.add_track(place, run.builder),
        };
        run.builder.instant(track, time, &run.types.get(kind).name, details);
    }
}

/// The run lasts from the first record to the last, even if their containers have no track.
fn cover_extent(run: &mut Run<'_>) {
    let tracks: Vec<TrackId> = run.containers.list.iter().filter_map(|container| container.track).collect();
    if let Some(&first) = tracks.iter().min_by_key(|&&track| run.builder.extent(track).start) {
        run.builder.observe(first, run.extent.start);
    }
    if let Some(&last) = tracks.iter().max_by_key(|&&track| run.builder.extent(track).end) {
        run.builder.observe(last, run.extent.end);
    }
}
