//! The strip over the timeline: the file's own statistics, or the like computed from the index.

use crate::layers::Layers;
use rankline_protocol::questions::{Layer, Preview, PreviewQuestion};
use rankline_protocol::{Colouring, TrackFilter};
use rankline_trace::{Nanos, Pace, PathId, Stretch, TimeRange, Trace};

const BINS: usize = 512;

pub async fn preview(trace: &Trace, question: &PreviewQuestion, colouring: &Colouring, pace: &Pace) -> Preview {
    let (run, origin) = (trace.about.excerpt.unwrap_or(trace.range()), trace.about.origin.seconds);
    let preview = match trace.stored_preview.as_ref().filter(|_| !question.computed) {
        Some(stored) => Preview::stored(stored, origin, |set| {
            let procedure = trace.find_procedure(&set.label).map(|id| colouring.of(trace.procedure(id)));
            procedure.or(set.colour.filter(|_| colouring.from_file))
        }),
        None => {
            let layers = computed(trace, run, &question.tracks, colouring, pace).await;
            Preview { binned: run, layers, ..Preview::default() }
        }
    };
    let frames = trace.about.frames.iter().map(|&frame| Preview::range_from(origin, frame)).collect();
    Preview { run, frames, ..preview }
}

/// The mean number of tracks that have each procedure innermost. Only runs of calls that lie within one bin are
/// taken summed up, so no time goes to a wrong bin.
async fn computed(
    trace: &Trace,
    run: TimeRange,
    tracks: &TrackFilter,
    colouring: &Colouring,
    pace: &Pace,
) -> Vec<Layer> {
    if run.length() == 0 {
        return Vec::new();
    }
    let (tracks, mut layers) = (tracks.of(trace), Layers::new(trace, BINS));
    let bins_a_nano = BINS as f64 / run.length() as f64;
    let place = |time: Nanos| (time.clamp(run.start, run.end) - run.start) as f64 * bins_a_nano;
    let bin = |time: Nanos| (place(time) as usize).min(BINS - 1);
    for (done, &track) in tracks.iter().enumerate() {
        let mut work = 1;
        let fits = |calls: TimeRange| run.encloses(calls) && bin(calls.start) == bin(calls.end);
        trace.track(track).calls.stretches_by(TimeRange::ALL, fits, |stretch| match stretch {
            Stretch::Mixed { range, shares } => {
                for share in shares.iter().filter(|share| share.path != PathId::ROOT) {
                    layers.of(trace.paths.procedure(share.path))[bin(range.start)] +=
                        f64::from(share.time) * bins_a_nano;
                }
                work += shares.len();
            }
            Stretch::Plain { path: PathId::ROOT, .. } => {}
            Stretch::Plain { from, to, path } => {
                let (range, sign) = (TimeRange::between(from, to), if to < from { -1.0 } else { 1.0 });
                let (first, last) = (bin(range.start), bin(range.end));
                let (start, end) = (place(range.start), place(range.end));
                for (value, bin) in layers.of(trace.paths.procedure(path))[first..=last].iter_mut().zip(first..) {
                    *value += sign * (end.min((bin + 1) as f64) - start.max(bin as f64));
                }
                work += 1 + last - first;
            }
        });
        pace.spend(work, || done as f32 / tracks.len() as f32).await;
    }
    layers.finish(trace, colouring)
}
