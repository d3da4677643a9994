//! All that a comparison knows of one run.

use crate::names::joined_name;
use rankline_protocol::Question;
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::questions::comparing::{Profile, ProfileQuestion, ProfiledPath};
use rankline_protocol::questions::path::{Change, CommunicationSplit, PathQuestion, PathReport, ReplayQuestion};
use rankline_protocol::questions::steps::{StepsQuestion, StepsReport};
use rankline_protocol::questions::waits::{WaitReport, WaitsQuestion};
use rankline_protocol::{Scope, units};
use rankline_trace::{About, Nanos, TimeRange};
use std::collections::BTreeMap;

/// The way to one run's engine. Every question is asked on the same clocks, and about the trace and not an aspect.
pub trait Ask {
    type Error;

    fn ask<Q: Question>(&self, question: Q) -> impl Future<Output = Result<Q::Answer, Self::Error>>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunFigures {
    /// As the user gave it, which may be a path.
    pub name: String,
    pub about: About,
    /// The part of the run that is compared.
    pub range: TimeRange,
    pub ranks: u32,
    pub threads: u32,
    /// Devices and counters have tracks too.
    pub tracks: usize,
    pub nodes: Vec<String>,
    /// By [joined name](joined_name).
    pub procedures: BTreeMap<String, ProcedureFigures>,
    /// The critical path's time outside any procedure.
    pub outside_on_path: Nanos,
    pub waits: WaitReport,
    pub split: Option<CommunicationSplit>,
    pub steps: StepsReport,
    pub(crate) paths: Vec<ProfiledPath>,
    /// The joined names of the procedures to which `paths` point.
    pub(crate) path_names: Vec<String>,
}

/// The sums over all procedures of a run that have one joined name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProcedureFigures {
    /// Their names as the trace has them.
    pub spellings: Vec<String>,
    pub communicates: bool,
    /// It belongs to the program, and not to a library or the tracer.
    pub is_own: bool,
    pub calls: u64,
    /// Summed over all tracks.
    pub exclusive: Nanos,
    /// Exclusive time on the critical path.
    pub on_path: Nanos,
}

impl RunFigures {
    /// Asks a run's engine about the part of the run that lies in a range.
    pub async fn gather<A: Ask>(name: String, engine: &A, range: TimeRange) -> Result<Self, A::Error> {
        let outline = engine.ask(OutlineQuestion).await?;
        let range = outline.held().clip(range);
        let profile = engine.ask(ProfileQuestion(range)).await?;
        let waits = engine.ask(WaitsQuestion(Scope::all_tracks(range))).await?;
        let mut path = PathReport::default();
        let mut steps = StepsReport::default();
        if waits.is_measured() {
            path = engine.ask(PathQuestion(range)).await?;
            steps = engine.ask(StepsQuestion { range, marker: None }).await?;
        }
        let mut split = None;
        if let Some(efficiencies) = waits.efficiencies {
            let saved = engine.ask(ReplayQuestion { range, change: Change::FreeNetwork }).await?;
            split = Some(CommunicationSplit::new(efficiencies.whole.communication, range, saved));
        }
        Ok(Self {
            tracks: outline.tracks.len(),
            about: outline.about,
            waits,
            split,
            steps,
            ..Self::new(name, range, profile, &path)
        })
    }

    /// Joins a run's profile and its critical path by name.
    pub fn new(name: String, range: TimeRange, profile: Profile, path: &PathReport) -> Self {
        let on_path: BTreeMap<&str, Nanos> =
            path.procedures.iter().filter_map(|share| Some((share.name.as_deref()?, share.time))).collect();
        let mut procedures: BTreeMap<String, ProcedureFigures> = BTreeMap::new();
        let mut path_names = Vec::new();
        for procedure in profile.procedures {
            let joined = joined_name(&procedure.name);
            let sum = procedures.entry(joined.clone()).or_default();
            sum.communicates |= procedure.communicates;
            sum.is_own |= procedure.is_own;
            sum.calls = sum.calls.saturating_add(procedure.calls);
            sum.exclusive = sum.exclusive.saturating_add(procedure.exclusive);
            sum.on_path += on_path.get(procedure.name.as_str()).unwrap_or(&0);
            sum.spellings.push(procedure.name);
            path_names.push(joined);
        }
        Self {
            name,
            range,
            ranks: profile.ranks,
            threads: profile.threads,
            nodes: profile.nodes,
            outside_on_path: range.length() - procedures.values().map(|procedure| procedure.on_path).sum::<Nanos>(),
            procedures,
            paths: profile.paths,
            path_names,
            ..Self::default()
        }
    }

    /// `OTF2, 4 ranks, 1.650 s`.
    pub fn facts(&self) -> String {
        let mut facts = vec![self.about.format_name.clone(), units::counted(self.ranks.into(), "rank")];
        if self.threads > self.ranks {
            facts.push(units::counted(self.threads.into(), "thread"));
        }
        facts.push(units::duration(self.run_time()));
        if self.range.start > 0 {
            facts.push(format!("from {} on", units::duration(self.range.start)));
        }
        facts.join(", ")
    }

    pub fn run_time(&self) -> Nanos {
        self.range.length()
    }

    /// The exclusive time on the critical path of a procedure, by its joined name, or else outside any.
    pub fn on_path(&self, procedure: Option<&str>) -> Nanos {
        match procedure {
            Some(name) => self.procedures.get(name).map_or(0, |figures| figures.on_path),
            None => self.outside_on_path,
        }
    }

    /// The trace's own names for a joined name.
    pub fn spellings(&self, procedure: &str) -> Vec<String> {
        self.procedures.get(procedure).map(|figures| figures.spellings.clone()).unwrap_or_default()
    }

    /// Why the run time is no measure of the program, if it is not.
    pub fn flaw(&self) -> Option<&'static str> {
        if self.waits.stopped.is_some() {
            Some("hung or was killed, or its trace is cut short")
        } else if self.run_time() <= 0 {
            Some("has no time in the range")
        } else {
            None
        }
    }

    /// The time that all threads spend on work, if the trace can tell work from waiting.
    pub(crate) fn useful_time(&self) -> Option<f64> {
        Some(self.waits.efficiencies?.whole.parallel() * f64::from(self.threads) * self.run_time() as f64)
    }
}
