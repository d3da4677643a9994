//! Hands the events of one file after another to the builder, on one clock.

use super::collection::Events;
use super::groups::Groups;
use super::header::Header;
use super::places;
use super::thread::Thread;
use crate::File;
use crate::damage::warn_of;
use rankline_trace::{Builder, Nanos, Origin, SyncEvent, TimeRange, TrackId, seconds};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A clock that has passed this time, which is in 2001, counts from 1970.
const EARLIEST_DATE: Nanos = 1_000_000_000_000_000_000;
const MISSING_RANKS_LISTED: usize = 8;

#[derive(Default)]
pub(super) struct Assembly {
    /// The time from which the builder counts.
    origin: Option<Nanos>,
    groups: Groups,
    ranks: BTreeSet<u32>,
    world_size: u32,
}

impl Assembly {
    #[cfg(not(target_family = "wasm"))]
    pub fn counting_from(origin: Nanos) -> Self {
        Self { origin: Some(origin), ..Self::default() }
    }

    pub fn add(&mut self, file: &File, header: &Header, mut events: Events, builder: &mut Builder) {
        self.note_header(header, builder);
        let threads = &mut events.threads;
        if header.is_pytorch {
            events.communication.annotate(threads, &header.distributed, &mut self.groups, builder);
        }
        link_launches(threads);
        let strays = threads.iter_mut().map(|thread| thread.gather_calls(builder)).sum();
        warn_of(strays, "ends of calls with no start, ignored", file, builder);
        events.flows.link(threads);

        builder.about.has_unrelated_threads = !header.is_pytorch && !events.flows.has_messages();
        let tracks = match header.is_pytorch {
            true => places::of_rank(threads, header, builder),
            false => places::of_processes(threads, &events.processes, events.flows.has_messages(), builder),
        };
        let Some(extent) = threads.iter().filter_map(|thread| thread.extent).reduce(TimeRange::union) else { return };
        let shift = self.shift(header, threads, builder);
        // An instant that concerns all processes is shown on the first track, unless it lies outside the run.
        if let Some((first, _)) = threads.iter_mut().zip(&tracks).filter(|it| it.1.is_some()).min_by_key(|it| *it.1) {
            first.instants.extend(events.global_instants.into_iter().filter(|instant| extent.contains(instant.time)));
        }
        for (mut thread, &track) in events.threads.into_iter().zip(&tracks) {
            let Some(track) = track else { continue };
            for instant in thread.instants.drain(..) {
                let name = &events.instant_names[instant.name];
                builder.instant(track, instant.time.saturating_add(shift), name, instant.details);
            }
            give_thread(thread, track, shift, builder);
        }
        events.communication.give_messages(header.distributed.rank.unwrap_or(0), &tracks, shift, builder);
        let unpaired = events.flows.give_messages(&tracks, shift, builder);
        warn_of(unpaired, "ends of messages whose other end is not in the file, left out", file, builder);
    }

    pub fn finish(self, first: &File, builder: &mut Builder) {
        let missing = self.world_size as usize - self.ranks.range(..self.world_size).count();
        if missing == 0 {
            return;
        }
        let listed = (0..self.world_size).filter(|rank| !self.ranks.contains(rank)).take(MISSING_RANKS_LISTED);
        let listed: Vec<String> = listed.map(|rank| rank.to_string()).collect();
        builder.warn(format!(
            "{}: {missing} of the run's {} ranks {} missing ({}{}), so the last to enter a collective may not be shown",
            first.path(),
            self.world_size,
            if missing == 1 { "is" } else { "are" },
            listed.join(", "),
            if missing > listed.len() { ", …" } else { "" },
        ));
        builder.about.missing_ranks = missing as u32;
    }

    pub fn note_header(&mut self, header: &Header, builder: &mut Builder) {
        let info = &header.distributed;
        if header.is_pytorch && self.ranks.is_empty() {
            builder.about.variant = "PyTorch profiler".into();
            if let Some(backend) = &info.backend {
                builder.property(None, "Backend", backend);
            }
        }
        if let Some(rank) = info.rank {
            self.ranks.insert(rank);
            self.world_size = self.world_size.max(info.world_size.unwrap_or(0));
        }
    }

    /// What to add to the times of a file. The origin is a time from amid the first, where a stray one cannot set it.
    fn shift(&mut self, header: &Header, threads: &[Thread], builder: &mut Builder) -> Nanos {
        let base = header.base_time.unwrap_or(0);
        let origin = *self.origin.get_or_insert_with(|| {
            let busiest = threads.iter().filter(|it| it.extent.is_some()).max_by_key(|thread| thread.calls.len());
            let middle = busiest.and_then(|it| it.calls.get(it.calls.len() / 2).map(|call| call.range).or(it.extent));
            base.saturating_add(middle.unwrap_or_default().start)
        });
        builder.about.origin = Origin { seconds: seconds(origin), since_1970: origin >= EARLIEST_DATE };
        base.saturating_sub(origin)
    }
}

/// Gives records to the launches and the work that have a partner.
fn link_launches(threads: &mut [Thread]) {
    let numbers = |of_streams: bool| -> FxHashSet<u64> {
        let chosen = threads.iter().filter(|thread| thread.is_stream == of_streams);
        chosen.flat_map(|thread| &thread.correlated).map(|call| call.number).collect()
    };
    let launched = numbers(false);
    let begun = numbers(true);
    for thread in threads {
        for call in std::mem::take(&mut thread.correlated) {
            let work = call.number;
            if launched.contains(&work) && begun.contains(&work) {
                let event = if thread.is_stream { SyncEvent::WorkBegan { work } } else { SyncEvent::Launched { work } };
                thread.records.push((call.time, event));
            }
        }
    }
}

fn give_thread(thread: Thread, track: TrackId, shift: Nanos, builder: &mut Builder) {
    for sample in thread.samples {
        builder.sample(track, sample.counter, sample.time.saturating_add(shift), sample.value);
    }
    for (time, event) in thread.records {
        builder.synchronisation(track, time.saturating_add(shift), event);
    }
    let calls = thread.calls.into_iter().map(|call| (call.procedure, call.range.shifted(shift), call.note));
    builder.all_intervals(track, calls);
}
