use rankline_trace::{TimeRange, Trace, TrackId, TrackKey};
use serde::{Deserialize, Serialize};
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// The part of a trace that a table reports on.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scope {
    pub range: TimeRange,
    pub tracks: TrackFilter,
}

impl Scope {
    pub fn whole(trace: &Trace) -> Self {
        Self::all_tracks(trace.range())
    }

    pub fn all_tracks(range: TimeRange) -> Self {
        Self { range, tracks: TrackFilter::default() }
    }
}

/// Which tracks are shown and counted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TrackFilter {
    pub hidden: BTreeSet<TrackKey>,
    /// Terms parted by commas, of which one must hold: a process (`5`), a range of them (`0-7`), or part of a label.
    pub text: String,
}

enum Term {
    Processes(RangeInclusive<u32>),
    /// This is in lower case.
    PartOfLabel(String),
}

impl TrackFilter {
    pub fn shows(&self, key: TrackKey, label: impl Fn() -> String) -> bool {
        self.passes(&self.terms(), key, &label)
    }

    /// The tracks shown, in the trace's order.
    pub fn of(&self, trace: &Trace) -> Vec<TrackId> {
        let terms = self.terms();
        trace.track_ids().filter(|&id| self.passes(&terms, trace.track(id).key, &|| trace.track(id).label())).collect()
    }

    fn terms(&self) -> Vec<Term> {
        let read = |term: &str| {
            // The page itself prints lists such as `ranks 0–3, 7`.
            let numbers = term.strip_prefix("ranks ").unwrap_or(term);
            let (first, last) = numbers.split_once(['-', '–']).unwrap_or((numbers, numbers));
            match (first.trim().parse(), last.trim().parse()) {
                (Ok(first), Ok(last)) => Term::Processes(first..=last),
                _ => Term::PartOfLabel(term.to_lowercase()),
            }
        };
        self.text.split(',').map(str::trim).filter(|term| !term.is_empty()).map(read).collect()
    }

    fn passes(&self, terms: &[Term], key: TrackKey, label: &dyn Fn() -> String) -> bool {
        let label = LazyCell::new(|| label().to_lowercase());
        let holds = |term: &Term| match term {
            Term::Processes(processes) => processes.contains(&key.process),
            Term::PartOfLabel(part) => label.contains(part.as_str()),
        };
        !self.hidden.contains(&key) && (terms.is_empty() || terms.iter().any(holds))
    }
}

#[cfg(test)]
mod tests {
    use super::TrackFilter;
    use rankline_trace::TrackKey;

    #[test]
    fn a_track_filter_takes_ranks_ranges_and_words() {
        let filter = TrackFilter { hidden: [TrackKey::new(3, 0)].into(), text: "1, 2-4,GPU".into() };
        let label = |rank: u32| if rank == 20 { "gpu stream".into() } else { format!("rank {rank}") };
        let shown: Vec<u32> = (0..30).filter(|&rank| filter.shows(TrackKey::new(rank, 0), || label(rank))).collect();
        assert_eq!(shown, [1, 2, 4, 20]);
    }
}
