//! Spreads the work on tracks or processes over the cores, without keeping other queries waiting for long.
//!
//! Threads cannot pause, so they are given a batch at a time, and the job pauses between batches. Each item's result is
//! its own, and results are used in the order of the items. So nothing depends on how they are batched.

use rankline_trace::{Pace, Trace, TrackId, cores};

/// A batch has no more calls than this for each thread, which takes some tens of milliseconds.
const CALLS_FOR_A_THREAD: usize = 1 << 20;
/// What an item costs besides its calls.
const CALLS_FOR_AN_ITEM: usize = 1024;

pub fn calls_on(trace: &Trace, track: TrackId) -> usize {
    trace.track(track).calls.count() as usize
}

/// With one thread each item is a batch. So is an item that is too large for any.
pub fn batches<Item>(mut items: &[Item], calls: impl Fn(&Item) -> usize) -> impl Iterator<Item = &[Item]> {
    let room = if cores::count() > 1 { cores::count() * CALLS_FOR_A_THREAD } else { 0 };
    std::iter::from_fn(move || {
        let mut taken = 0;
        let fits = |item: &&Item| {
            taken += calls(item) + CALLS_FOR_AN_ITEM;
            taken <= room
        };
        let count = items.iter().take_while(fits).count();
        items.split_off(..count.max(1))
    })
}

/// What `work` makes of each item of a batch. A lone item stays on this thread, and pauses as it goes.
pub async fn on_cores<Item: Sync, Made: Send>(
    batch: &[Item],
    pace: &Pace,
    done: f32,
    work: impl AsyncFn(&Item, &Pace) -> Made + Sync,
) -> Vec<Made> {
    if batch.len() == 1 {
        return vec![work(&batch[0], pace).await];
    }
    let made = cores::map(batch, |item| pollster::block_on(work(item, &Pace::default())));
    pace.pause(done).await;
    made
}

/// Does some work on each track, and gives the results to `join` in order.
/// `work` is told how much of the job is done, which rises to `done_after`.
pub async fn each_track<Made: Send>(
    trace: &Trace,
    tracks: &[TrackId],
    pace: &Pace,
    done_after: f32,
    work: impl AsyncFn(TrackId, &Pace, f32) -> Made + Sync,
    mut join: impl FnMut(TrackId, Made),
) {
    for batch in batches(tracks, |&track| calls_on(trace, track)) {
        let done = done_after * batch[0].0 as f32 / trace.tracks.len() as f32;
        let made = on_cores(batch, pace, done, async |&track, pace| work(track, pace, done).await).await;
        batch.iter().zip(made).for_each(|(&track, made)| join(track, made));
    }
}
