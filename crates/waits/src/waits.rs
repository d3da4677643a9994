use crate::clocks::{Disagreement, Evidence};
use crate::graph::{Graph, Layout, PathRoles, Repeats, causal_order};
use crate::matchers::{Survey, Unclassified, match_all};
use crate::path::CriticalPath;
use crate::steps::{Steps, main_thread, repeated_procedures};
use crate::verdict::{Judge, stopped, waits_in_call};
use rankline_protocol::questions::path::{Change, PathLeg, PathReport};
use rankline_protocol::questions::steps::StepsReport;
use rankline_protocol::questions::stopped::Stopped;
use rankline_protocol::questions::waits::{Doubt, Verdict, WaitInstance, WaitReport};
use rankline_protocol::{Focus, Scope};
use rankline_trace::{Nanos, Pace, TimeRange, Trace, TrackId, TrackKind};

/// Every dependency of a trace, and what follows from them for the run as a whole.
///
/// All methods must be given the trace in which the waits were found.
#[derive(Debug)]
pub struct Waits {
    graph: Graph,
    /// By track.
    unclassified: Vec<Vec<Unclassified>>,
    /// By track, whether it communicates, waits or is waited for.
    taking_part: Vec<bool>,
    path: CriticalPath,
    steps: Steps,
    stopped: Option<Stopped>,
    disagreement: Disagreement,
    /// Some collectives could be paired only if the clocks were wrong.
    has_doubtful_clocks: bool,
    notes: Vec<String>,
}

impl Waits {
    /// About the most memory that finding the waits and reporting on them takes.
    pub fn likely_bytes(trace: &Trace) -> u64 {
        40 * trace.messages.count() + 12 * trace.interval_count()
    }

    /// An excerpt must not be given, since counting collectives and requests from mid-run would pair the wrong calls.
    pub async fn find(trace: &Trace, pace: &Pace) -> Self {
        let layout = Layout::new(trace);
        let paths = PathRoles::new(trace);
        let survey = Survey::new(trace, &layout, &paths, pace).await;
        let evidence = Evidence::new(trace, &survey);
        let disagreement = evidence.own_disagreement(pace).await;
        let has_doubtful_clocks = evidence.has_doubtful();
        let matched = match_all(trace, &layout, &paths, survey, pace).await;
        let order = causal_order(&matched.lists, &matched.arrivals, pace).await;

        let repeats = Repeats::find(trace, &layout, &matched.lists);
        let graph = Graph {
            layout,
            paths,
            lists: matched.lists,
            repeats,
            arrivals: matched.arrivals,
            order,
            startup: matched.startup,
        };
        let path = CriticalPath::find(trace, &graph, pace).await;
        Self {
            taking_part: taking_part(trace, &graph, pace).await,
            steps: Steps::find(trace, &graph, path.main_track(), pace).await,
            stopped: stopped(trace, &graph, &matched.stuck),
            graph,
            unclassified: matched.unclassified,
            path,
            disagreement,
            has_doubtful_clocks,
            notes: matched.notes,
        }
    }

    /// Whether [`estimate_clocks`](crate::estimate_clocks) may find anything to correct.
    pub fn may_need_clocks(&self) -> bool {
        self.disagreement.broken > 0 || self.has_doubtful_clocks
    }

    pub async fn report(&self, trace: &Trace, scope: &Scope, pace: &Pace) -> WaitReport {
        let Self { graph, unclassified, taking_part, steps, .. } = self;
        let mut report = Judge { trace, graph, unclassified, taking_part, steps }.report(scope, pace).await;
        report.notes.splice(..0, self.notes.iter().cloned());
        report.stopped = self.stopped.clone();
        report.messages = trace.messages.count();
        report.backward_messages = trace.messages.backward();
        report.clocks_disagree = self.clocks_matter(trace);
        if report.verdict != Verdict::Found && trace.about.missing_ranks > 0 {
            report.verdict = Verdict::Unknown(Doubt::MissingRanks(trace.about.missing_ranks));
        }
        if report.verdict == Verdict::Balanced && report.clocks_disagree {
            report.verdict = Verdict::Unknown(Doubt::Clocks);
        } else if report.verdict != Verdict::Found && report.stopped.is_some() {
            report.verdict = Verdict::Unknown(Doubt::Stopped);
        }
        report
    }

    /// Clocks that break orders by some time may be wrong by that much in every wait. That matters if it would come to
    /// a tenth of the run's waiting, or of a hundredth of all time if that is more.
    fn clocks_matter(&self, trace: &Trace) -> bool {
        const STRAY_PART: u64 = 1000;
        let Disagreement { orders, broken, time } = self.disagreement;
        if broken == 0 || broken < orders / STRAY_PART {
            return false;
        }
        let mut waiting = 0.0;
        for track in self.graph.layout.threads() {
            self.spans(track, trace.range(), Nanos::MAX, |_, time| waiting += time as f64);
        }
        let all_time = trace.span as f64 * self.graph.layout.threads().count() as f64;
        time / broken as f64 * orders as f64 > 0.1 * f64::max(waiting, 0.01 * all_time)
    }

    /// The waits within a call.
    pub fn of_call(&self, trace: &Trace, call: &Focus) -> Vec<WaitInstance> {
        waits_in_call(trace, &self.graph, call)
    }

    /// Visits a track's waits in a range, in time order, each with its length.
    /// A run of waits that fits in `grain` may be given as one, with their sum.
    pub fn spans(&self, track: TrackId, range: TimeRange, grain: Nanos, visit: impl FnMut(TimeRange, Nanos)) {
        self.graph.list(track).spans(range, grain, visit);
    }

    pub async fn path_report(&self, trace: &Trace, range: TimeRange, pace: &Pace) -> PathReport {
        self.path.report(trace, &self.graph, range, pace).await
    }

    /// The legs of the critical path that spend time in a range, in time order. Of those that begin within one `grain`
    /// of time, only the first is given.
    pub fn path_legs(&self, range: TimeRange, grain: Nanos) -> Vec<(TrackId, TimeRange)> {
        let mut rest = self.path.legs_in(range);
        let mut legs = Vec::new();
        while let Some(leg) = rest.first() {
            legs.push((leg.track, leg.range));
            let next_start = leg.range.start.saturating_add(grain);
            rest = &rest[rest.partition_point(|later| later.range.end <= next_start).max(1)..];
        }
        legs
    }

    /// The first leg of the critical path that begins after a time, or the last that begins before it.
    pub fn next_leg(&self, trace: &Trace, time: Nanos, is_backwards: bool) -> Option<PathLeg> {
        self.path.next_leg(trace, time, is_backwards)
    }

    /// How much sooner the run would end with a change to the work within a range.
    pub async fn time_saved(&self, trace: &Trace, range: TimeRange, change: &Change, pace: &Pace) -> Nanos {
        crate::replay::time_saved(trace, &self.graph, range, change, pace).await
    }

    /// The steps that begin within a range, by the marker that is named or else by the one that fits best.
    pub async fn steps(&self, trace: &Trace, range: TimeRange, marker: Option<&str>, pace: &Pace) -> StepsReport {
        let marked = match marker {
            Some(name) => Some(Steps::marked_by(trace, &self.graph, self.path.main_track(), name, pace).await),
            None => None,
        };
        let report = marked.as_ref().unwrap_or(&self.steps).report(trace, &self.graph, range, pace).await;
        let track = main_thread(trace, &self.graph, self.path.main_track());
        StepsReport { markers: track.map(|track| repeated_procedures(trace, track)).unwrap_or_default(), ..report }
    }
}

async fn taking_part(trace: &Trace, graph: &Graph, pace: &Pace) -> Vec<bool> {
    let communicating = graph.paths.select(|path| graph.paths.role(path).is_between_processes());
    let communicates =
        |track: &rankline_trace::Track| track.calls.intervals(TimeRange::ALL).of_paths(&communicating).next();
    let mut taking_part: Vec<bool> = trace.tracks.iter().map(|track| communicates(track).is_some()).collect();
    if graph.layout.tracks().all(|track| taking_part[track.index()]) {
        return taking_part;
    }
    for track in graph.layout.tracks() {
        for dependency in graph.list(track).iter().filter(|dependency| dependency.kind.is_some()) {
            taking_part[track.index()] = true;
            taking_part[dependency.awaited.track.index()] = true;
        }
        pace.spend(graph.list(track).count(), || 1.0).await;
    }
    // Streams and helpers communicate for their main thread.
    for process in graph.layout.processes.iter().filter(|process| !process.threads.is_empty()) {
        let acts_for_it = |track: TrackId| trace.track(track).kind != TrackKind::Thread && taking_part[track.index()];
        let has_agent = process.tracks().any(acts_for_it);
        taking_part[process.threads[0].index()] |= has_agent;
    }
    taking_part
}
