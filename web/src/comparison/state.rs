//! The runs that are being compared, and the view that they share.

use crate::open_trace::OpenTrace;
use leptos::prelude::*;
use rankline_compare::{Comparison, RunFigures, Scaling, joined_name, shared_colours};
use rankline_trace::{Nanos, Rgb};
use rankline_view::link::{ComparisonLink, Link};
use rankline_view::{ComparisonView, Phase, View};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone)]
pub struct ComparedRun {
    /// No other run of this page has had it.
    pub id: u32,
    pub trace: OpenTrace,
    /// The link that has asked for this run, if one did.
    pub link: Option<Link>,
    pub analysis: Analysis,
    /// The time at which it is aligned with the others, or `None` if it has no such moment.
    pub anchor: Option<Nanos>,
}

#[derive(Clone)]
pub enum Analysis {
    /// The user has yet to give the link's files, or to allow them to be fetched.
    Awaited,
    UnderWay,
    Done(Arc<RunFigures>),
    /// The timeline can be shown, but the run cannot be compared, for this reason.
    Failed(String),
}

impl ComparedRun {
    /// A run whose worker has died has none, since it could not be shown or reported on.
    pub fn figures(&self) -> Option<&Arc<RunFigures>> {
        let Analysis::Done(figures) = &self.analysis else { return None };
        (self.trace.phase.get() == Phase::Open).then_some(figures)
    }

    fn is_under_way(&self) -> bool {
        matches!(self.analysis, Analysis::UnderWay) && !matches!(self.trace.phase.get(), Phase::Failed(_))
    }

    /// The range is left out, since the comparison has one for all runs.
    fn link_to_view(&self) -> Option<Link> {
        let view = View { range: None, frame: None, ..self.trace.view.get() };
        match self.trace.phase.get() {
            Phase::Open => Some(Link { view, ..self.trace.peek(|state| state.link())? }),
            _ => self.link.clone(),
        }
    }
}

/// While it has runs, it is on the screen in place of a single trace.
#[derive(Clone, Copy)]
pub struct Compared {
    /// The first that has figures is the baseline.
    pub runs: RwSignal<Vec<ComparedRun>>,
    pub view: RwSignal<ComparisonView>,
    /// The id of the run that keys act on.
    pub pointed: RwSignal<Option<u32>>,
    pub is_shown: Memo<bool>,
    /// It has runs, and none of them is still being read or analysed.
    pub is_settled: Memo<bool>,
    /// There is one as soon as it is settled and two runs have figures.
    pub result: Memo<Option<Arc<Comparison>>>,
    /// By joined name.
    pub colours: Memo<BTreeMap<String, Rgb>>,
    pub link: Memo<Option<ComparisonLink>>,
    next_id: StoredValue<u32>,
}

impl Compared {
    pub fn new() -> Self {
        let runs = RwSignal::new(Vec::<ComparedRun>::new());
        let view = RwSignal::new(ComparisonView::default());
        let is_shown = Memo::new(move |_| !runs.read().is_empty());
        let is_settled = Memo::new(move |_| is_shown.get() && !runs.read().iter().any(ComparedRun::is_under_way));
        let is_weak = Memo::new(move |_| view.read().is_weak);
        let figures = figures_of(runs);
        let compare = move |_: Option<&Option<Arc<Comparison>>>| {
            let scaling = if is_weak.get() { Scaling::Weak } else { Scaling::Strong };
            let figures = figures.get();
            (is_settled.get() && figures.len() > 1).then(|| Arc::new(Comparison::new(figures, scaling)))
        };
        let link = Memo::new(move |_| {
            let runs: Vec<Link> = runs.read().iter().filter_map(ComparedRun::link_to_view).collect();
            (is_settled.get() && !runs.is_empty()).then(|| ComparisonLink { runs, view: view.get() })
        });
        Self {
            runs,
            view,
            pointed: RwSignal::new(None),
            is_shown,
            is_settled,
            result: Memo::new_with_compare(compare, |_, _| true),
            colours: colours_of(runs, figures),
            link,
            next_id: StoredValue::new(0),
        }
    }

    pub fn add(self, trace: OpenTrace, link: Option<Link>, analysis: Analysis) -> u32 {
        let id = self.next_id.get_value();
        self.next_id.set_value(id + 1);
        self.runs.write().push(ComparedRun { id, trace, link, analysis, anchor: Some(0) });
        id
    }

    /// Follows the run. It is `None` once the run has left the comparison.
    pub fn run(self, id: u32) -> Option<ComparedRun> {
        self.runs.read().iter().find(|run| run.id == id).cloned()
    }

    pub fn change(self, id: u32, change: impl FnOnce(&mut ComparedRun)) {
        if let Some(run) = self.runs.write().iter_mut().find(|run| run.id == id) {
            change(run);
        }
    }

    /// A run's place among those that have figures, by which the result knows it.
    pub fn place_of(self, id: u32) -> Option<usize> {
        self.runs.read().iter().filter(|run| run.figures().is_some()).position(|run| run.id == id)
    }

    /// The run that was last pointed at, or else the first that is open.
    pub fn active(self) -> Option<ComparedRun> {
        let is_open = |run: &ComparedRun| run.trace.phase.get() == Phase::Open;
        let pointed = self.pointed.get().and_then(|id| self.run(id)).filter(is_open);
        pointed.or_else(|| self.runs.get().into_iter().find(is_open))
    }

    pub fn make_baseline(self, id: u32) {
        self.runs.write().sort_by_key(|run| run.id != id);
    }

    /// Takes a run out without closing its trace.
    pub fn take(self, id: u32) -> Option<ComparedRun> {
        let mut runs = self.runs.write();
        let place = runs.iter().position(|run| run.id == id)?;
        Some(runs.remove(place))
    }

    pub fn close(self) {
        let runs = std::mem::take(&mut *self.runs.write());
        for run in runs {
            run.trace.close();
        }
        self.view.set(ComparisonView::default());
    }

    /// Something on the page does not show the present view yet.
    pub fn is_busy(self) -> bool {
        self.runs.read().iter().any(|run| run.is_under_way() || run.trace.is_busy())
    }
}

/// Figures are too large to compare, so they count as changed when they have been replaced.
fn figures_of(runs: RwSignal<Vec<ComparedRun>>) -> Memo<Vec<Arc<RunFigures>>> {
    fn identities(figures: Option<&Vec<Arc<RunFigures>>>) -> Option<Vec<*const RunFigures>> {
        Some(figures?.iter().map(Arc::as_ptr).collect())
    }
    Memo::new_with_compare(
        move |_| runs.read().iter().filter_map(ComparedRun::figures).cloned().collect(),
        |old, new| identities(old) != identities(new),
    )
}

/// A colour that the user has chosen in one run holds in all.
fn colours_of(runs: RwSignal<Vec<ComparedRun>>, figures: Memo<Vec<Arc<RunFigures>>>) -> Memo<BTreeMap<String, Rgb>> {
    let chosen = Memo::new(move |_| -> BTreeMap<String, Rgb> {
        runs.read().iter().flat_map(|run| run.trace.view.read().colouring.chosen.clone()).collect()
    });
    Memo::new(move |_| {
        let mut colours = shared_colours(&figures.read());
        colours.extend(chosen.read().iter().map(|(name, &colour)| (joined_name(name), colour)));
        colours
    })
}
