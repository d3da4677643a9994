//! Runs measured against the first of them.

use crate::labels::labels;
use crate::noise::noise;
use crate::run::RunFigures;
use rankline_trace::Nanos;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What more ranks or threads were meant to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// The problem is the same, so the run time should fall in proportion.
    #[default]
    Strong,
    /// The problem grows with them, so the run time should stay the same.
    Weak,
}

impl Scaling {
    /// What tables and charts call the [speed-up](Comparison::speedup).
    pub fn speedup_title(self) -> &'static str {
        match self {
            Self::Strong => "Speed-up",
            Self::Weak => "Scaled speed-up",
        }
    }
}

/// Methods name a run by its place. The baseline is at place 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    runs: Vec<Arc<RunFigures>>,
    labels: Vec<String>,
    pub scaling: Scaling,
}

/// What one procedure adds to a run's loss against the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loss<'a> {
    /// Its joined name, or `None` for the time outside any procedure.
    pub procedure: Option<&'a str>,
    /// It is negative where time was won.
    pub time: Nanos,
    pub presence: Presence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Both the baseline and the run call it, or neither does.
    Alike,
    New,
    Gone,
}

impl Presence {
    pub(crate) fn of(is_in_baseline: bool, is_in_run: bool) -> Self {
        match (is_in_baseline, is_in_run) {
            (false, true) => Self::New,
            (true, false) => Self::Gone,
            _ => Self::Alike,
        }
    }

    /// The word that marks it in a table and in JSON.
    pub fn mark(self) -> Option<&'static str> {
        match self {
            Self::Alike => None,
            Self::New => Some("new"),
            Self::Gone => Some("gone"),
        }
    }
}

impl Comparison {
    /// The first run is the baseline, so there must be one.
    pub fn new(runs: Vec<Arc<RunFigures>>, scaling: Scaling) -> Self {
        assert!(!runs.is_empty(), "a comparison has a baseline");
        let names: Vec<&str> = runs.iter().map(|run| run.name.as_str()).collect();
        Self { labels: labels(&names), runs, scaling }
    }

    pub fn runs(&self) -> &[Arc<RunFigures>] {
        &self.runs
    }

    pub fn baseline(&self) -> &RunFigures {
        &self.runs[0]
    }

    /// The place of the last run, whose differences the tables give.
    pub fn last(&self) -> usize {
        self.runs.len() - 1
    }

    pub fn label(&self, run: usize) -> &str {
        &self.labels[run]
    }

    /// How many times as many ranks as the baseline a run has or, with as many ranks, threads.
    pub fn size(&self, run: usize) -> f64 {
        let baseline = self.baseline();
        let run = &self.runs[run];
        if baseline.ranks == 0 || run.ranks == 0 {
            1.0
        } else if run.ranks != baseline.ranks {
            f64::from(run.ranks) / f64::from(baseline.ranks)
        } else {
            f64::from(run.threads) / f64::from(baseline.threads)
        }
    }

    pub fn has_other_size(&self, run: usize) -> bool {
        self.size(run) != 1.0
    }

    pub fn is_scaling_study(&self) -> bool {
        (0..self.runs.len()).any(|run| self.has_other_size(run) && self.shares_procedures(run))
    }

    pub fn shares_procedures(&self, run: usize) -> bool {
        self.runs[run].procedures.keys().any(|name| self.baseline().procedures.contains_key(name))
    }

    /// What a time of the baseline would become in a run, if all scaled perfectly.
    fn ideal(&self, run: usize, time: Nanos) -> Nanos {
        match self.scaling {
            Scaling::Strong if self.has_other_size(run) => (time as f64 / self.size(run)).round() as Nanos,
            _ => time,
        }
    }

    /// The change in run time or, with another size, the loss against perfect scaling.
    pub fn lost(&self, run: usize) -> Nanos {
        self.runs[run].run_time() - self.ideal(run, self.baseline().run_time())
    }

    /// By what fraction of the baseline's run time a run takes longer, whatever their sizes.
    pub fn slowdown(&self, run: usize) -> Option<f64> {
        let before = self.baseline().run_time();
        (before > 0).then(|| (self.runs[run].run_time() - before) as f64 / before as f64)
    }

    /// With weak scaling this is the scaled speed-up, which counts the larger problem.
    pub fn speedup(&self, run: usize) -> Option<f64> {
        let before = self.baseline().run_time();
        let after = self.runs[run].run_time();
        (before > 0 && after > 0).then(|| self.problem_size(run) * before as f64 / after as f64)
    }

    pub fn efficiency(&self, run: usize) -> Option<f64> {
        Some(self.speedup(run)? / self.size(run))
    }

    /// POP's figure for how far the sum of all work stays the same for the same problem.
    pub fn computation_scalability(&self, run: usize) -> Option<f64> {
        let useful = self.runs[run].useful_time().filter(|&time| time > 0.0)?;
        Some(self.problem_size(run) * self.baseline().useful_time()? / useful)
    }

    fn problem_size(&self, run: usize) -> f64 {
        if self.scaling == Scaling::Weak { self.size(run) } else { 1.0 }
    }

    /// The largest difference in run time that the spread of the steps explains, if they can tell.
    pub fn noise(&self, run: usize) -> Option<Nanos> {
        noise(&self.baseline().steps, &self.runs[run].steps).filter(|_| !self.has_other_size(run))
    }

    pub fn is_within_noise(&self, run: usize) -> Option<bool> {
        Some(self.lost(run).abs() <= self.noise(run)?)
    }

    /// Divides what a run has [lost](Self::lost) among the procedures of all runs, largest loss first. It is empty if
    /// the run shares no procedure with the baseline.
    pub fn losses(&self, run: usize) -> Vec<Loss<'_>> {
        if !self.shares_procedures(run) {
            return Vec::new();
        }
        let baseline = self.baseline();
        let figures = &self.runs[run];
        let names: BTreeSet<&str> =
            self.runs.iter().flat_map(|run| run.procedures.keys()).map(String::as_str).collect();
        let mut losses = Vec::new();
        for name in names {
            losses.push(Loss {
                procedure: Some(name),
                time: figures.on_path(Some(name)) - self.ideal(run, baseline.on_path(Some(name))),
                presence: Presence::of(baseline.procedures.contains_key(name), figures.procedures.contains_key(name)),
            });
        }
        if self.runs.iter().any(|run| run.outside_on_path != 0) {
            let time = figures.outside_on_path - self.ideal(run, baseline.outside_on_path);
            losses.push(Loss { procedure: None, time, presence: Presence::Alike });
        }
        losses.sort_by_cached_key(|loss| Reverse((loss.time, figures.on_path(loss.procedure))));
        losses
    }

    /// The same with the largest changes first, whether they are losses or gains.
    pub fn largest_changes(&self, run: usize) -> Vec<Loss<'_>> {
        let mut losses = self.losses(run);
        losses.sort_by_key(|loss| Reverse(loss.time.abs()));
        losses
    }
}
