//! One colour for a procedure in all runs.

use crate::run::RunFigures;
use rankline_protocol::Colouring;
use rankline_trace::Rgb;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The colours go with every question to an engine, so only the costliest procedures get a shared one.
const MOST_SHARED: usize = 1000;

#[derive(Default)]
struct Prominence {
    /// Its largest share of any run's exclusive time.
    share: f64,
    communicates: bool,
}

/// The colours by joined name. As in one run, the costliest procedures take the first colours of their family.
pub fn shared_colours(runs: &[Arc<RunFigures>]) -> BTreeMap<String, Rgb> {
    let mut prominences: BTreeMap<&String, Prominence> = BTreeMap::new();
    for run in runs {
        let all: f64 = run.procedures.values().map(|procedure| procedure.exclusive as f64).sum();
        for (name, procedure) in &run.procedures {
            let prominence = prominences.entry(name).or_default();
            prominence.share = prominence.share.max(procedure.exclusive as f64 / all.max(1.0));
            prominence.communicates |= procedure.communicates;
        }
    }
    let mut ordered: Vec<_> = prominences.into_iter().collect();
    ordered.sort_by(|(_, one), (_, other)| other.share.total_cmp(&one.share));
    ordered.truncate(MOST_SHARED);

    let mut colours = BTreeMap::new();
    for communicates in [false, true] {
        let family = ordered.iter().filter(|(_, prominence)| prominence.communicates == communicates);
        for (place, (name, _)) in (0..).zip(family) {
            colours.insert((*name).clone(), Colouring::usual(communicates, place));
        }
    }
    colours
}

impl RunFigures {
    /// Colours by joined name, under the names that this run's trace has.
    pub fn spelled_colours(&self, colours: &BTreeMap<String, Rgb>) -> BTreeMap<String, Rgb> {
        let mut spelled = BTreeMap::new();
        for (name, &colour) in colours {
            spelled.extend(self.spellings(name).into_iter().map(|spelling| (spelling, colour)));
        }
        spelled
    }
}
