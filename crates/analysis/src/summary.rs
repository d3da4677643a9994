//! A trace's size and the time in each procedure, over all its tracks.

use crate::{procedures, profile};
use rankline_protocol::questions::{PreviewSummary, ProcedureSummary, Summary};
use rankline_protocol::{Scope, TrackFilter};
use rankline_trace::{Pace, StoredPreview, TimeRange, Totals, Trace};
use std::collections::BTreeMap;

pub async fn summary(trace: &Trace, range: TimeRange, pace: &Pace) -> Summary {
    let scope = Scope { range, tracks: TrackFilter::default() };
    let totals = profile::totals(trace, &scope, pace).await;
    Summary {
        tracks: trace.tracks.len(),
        span: trace.span,
        intervals: totals.iter().map(|(_, total)| total.calls).sum(),
        messages: trace.messages.count(),
        message_bytes: trace.messages.bytes(),
        procedures: by_name(trace, &scope, &totals),
        has_stored_totals: !trace.stored_totals.is_empty(),
        counters: counter_samples(trace),
        preview: trace.stored_preview.as_ref().map(preview_sums),
    }
}

fn by_name(trace: &Trace, scope: &Scope, totals: &Totals) -> BTreeMap<String, ProcedureSummary> {
    let mut sums: BTreeMap<String, ProcedureSummary> = BTreeMap::new();
    for entry in procedures::entries(trace, scope, totals) {
        let sum = sums.entry(trace.procedure(entry.procedure).name.clone()).or_default();
        sum.calls = sum.calls.saturating_add(entry.total.calls);
        sum.unfinished += entry.unfinished;
        sum.inclusive = sum.inclusive.saturating_add(entry.total.inclusive);
        sum.inclusive_once = sum.inclusive_once.saturating_add(entry.inclusive_once);
        sum.exclusive = sum.exclusive.saturating_add(entry.exclusive);
    }
    sums
}

fn counter_samples(trace: &Trace) -> BTreeMap<String, usize> {
    let mut samples = BTreeMap::new();
    for series in trace.tracks.iter().flat_map(|track| &track.series) {
        *samples.entry(trace.counters[series.counter.index()].name.clone()).or_default() += series.samples().len();
    }
    samples
}

fn preview_sums(stored: &StoredPreview) -> PreviewSummary {
    let mut sets = BTreeMap::new();
    for set in &stored.sets {
        *sets.entry(set.label.clone()).or_default() += set.bins.iter().sum::<f64>();
    }
    let bins = stored.sets.first().map_or(0, |set| set.bins.len());
    PreviewSummary { bins, start_s: stored.start_s, end_s: stored.end_s, sets }
}
