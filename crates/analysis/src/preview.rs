//! The strip over the timeline: the file's own statistics, or the like computed from the index.

use crate::layers::Layers;
use rankline_protocol::questions::{Layer, Preview, PreviewQuestion};
use rankline_protocol::{Colouring, TrackFilter};
use rankline_trace::{Nanos, Pace, PathId, Stretch, TimeRange, Trace};

const BINS: usize = 512;

pub async fn preview(trace: &Trace, question: &PreviewQuestion, colouring: &Colouring, pace: &Pace) -> Preview {
    let run = trace.about.excerpt.unwrap_or(trace.range());
    let origin = trace.about.origin.seconds;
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
    let tracks = tracks.of(trace);
    let mut layers = Layers::new(trace, BINS);
    let bins = Bins { run, per_nano: BINS as f64 / run.length() as f64 };
    for (done, &track) in tracks.iter().enumerate() {
        let mut work = 1;
        let fits = |calls: TimeRange| run.encloses(calls) && bins.index(calls.start) == bins.index(calls.end);
        trace.track(track).calls.stretches_by(TimeRange::ALL, fits, |stretch| match stretch {
            Stretch::Mixed { range, shares } => {
                let bin = bins.index(range.start);
                for share in shares.iter().filter(|share| share.path != PathId::ROOT) {
                    layers.of(trace.paths.procedure(share.path))[bin] += f64::from(share.time) * bins.per_nano;
                }
                work += shares.len();
            }
            Stretch::Plain { path: PathId::ROOT, .. } => {}
            Stretch::Plain { from, to, path } => work += bins.spread(layers.of(trace.paths.procedure(path)), from, to),
        });
        pace.spend(work, || done as f32 / tracks.len() as f32).await;
    }
    layers.finish(trace, colouring)
}

/// The run, divided into equal bins.
struct Bins {
    run: TimeRange,
    per_nano: f64,
}

impl Bins {
    /// How many bins lie before a time, with the fraction of its own.
    fn position(&self, time: Nanos) -> f64 {
        (time.clamp(self.run.start, self.run.end) - self.run.start) as f64 * self.per_nano
    }

    fn index(&self, time: Nanos) -> usize {
        (self.position(time) as usize).min(BINS - 1)
    }

    /// Adds to each bin the part of it that a stretch covers, and returns the number of those bins. A stretch in
    /// which the clock steps back takes that time away again.
    fn spread(&self, values: &mut [f64], from: Nanos, to: Nanos) -> usize {
        let range = TimeRange::between(from, to);
        let sign = if to < from { -1.0 } else { 1.0 };
        let start = self.position(range.start);
        let end = self.position(range.end);
        let first = self.index(range.start);
        let covered = &mut values[first..=self.index(range.end)];
        for (value, bin) in covered.iter_mut().zip(first..) {
            *value += sign * (end.min((bin + 1) as f64) - start.max(bin as f64));
        }
        covered.len()
    }
}
