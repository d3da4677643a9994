//! Asks of an engine all that the page and the command line can ask.

use pollster::block_on;
use rankline_engine::Engine;
use rankline_protocol::questions::chrome::ChromeQuestion;
use rankline_protocol::questions::comparing::{CallStartQuestion, EarlierCallsQuestion, ProfileQuestion};
use rankline_protocol::questions::devices::DevicesQuestion;
use rankline_protocol::questions::path::{Change, NextLegQuestion, PathQuestion, ReplayQuestion};
use rankline_protocol::questions::picture::{
    CompactFigureQuestion, CostliestQuestion, FigureQuestion, Pick, PointQuestion, Screen, Viewport,
};
use rankline_protocol::questions::steps::StepsQuestion;
use rankline_protocol::questions::waits::{CallWaitsQuestion, ClocksQuestion, FindWaitsQuestion, WaitsQuestion};
use rankline_protocol::questions::{
    CsvQuestion, DetailsQuestion, DurationsQuestion, ExcerptQuestion, MatchCountQuestion, MatrixQuestion,
    NextMatchQuestion, OutlineQuestion, PreviewQuestion, RanksQuestion, RecordPlace, RecordTypesQuestion,
    RecordsCsvQuestion, Subject, SummaryQuestion, TableQuestion, WholeTableQuestion,
};
use rankline_protocol::table::Arrangement;
use rankline_protocol::{Focus, Outline, Presentation, Query, Question, Scope};
use rankline_trace::TimeRange;

pub const SCREEN: Screen = Screen { width: 96, height: 128, density: 1.0, is_dark: false };
const POINTER: (f32, f32) = (40.0, 10.0);
const EXCERPT_ROOM: usize = 1 << 20;

pub fn outline(engine: &Engine) -> Outline {
    block_on(engine.ask(OutlineQuestion, &Presentation::default())).expect("every trace has an outline")
}

/// Looks at a trace as it first opens, then at each of its aspects, and then on corrected clocks. Gives all that
/// it has asked.
pub fn look_at(engine: &Engine) -> Vec<Query> {
    let outline = outline(engine);
    let whole = Viewport::new(TimeRange::new(0, outline.span), SCREEN);
    let zoomed = Viewport::new(TimeRange::new(outline.span / 4, outline.span / 2), SCREEN);
    let mut viewer = Viewer { engine, presentation: Presentation::default(), asked: Vec::new() };
    viewer.ask_all(&whole);
    for aspect in outline.aspects {
        viewer.presentation.aspect = Some(aspect);
        viewer.ask_all(&zoomed);
    }
    viewer.presentation.aspect = None;
    viewer.presentation.clocks = viewer.ask(ClocksQuestion).unwrap_or_default();
    viewer.ask(CompactFigureQuestion { viewport: zoomed.clone(), most_bytes: 0 });
    viewer.ask(FigureQuestion(zoomed));
    viewer.asked
}

/// Looks at a trace as a link presents it.
pub fn look_through(engine: &Engine, presentation: Presentation, viewport: &Viewport) {
    Viewer { engine, presentation, asked: Vec::new() }.ask_all(viewport);
}

struct Viewer<'a> {
    engine: &'a Engine,
    presentation: Presentation,
    asked: Vec<Query>,
}

impl Viewer<'_> {
    /// A failure is a proper reply, so it is passed over.
    fn ask<Q: Question>(&mut self, question: Q) -> Option<Q::Answer> {
        self.asked.push(question.clone().into());
        block_on(self.engine.ask(question, &self.presentation)).ok()
    }

    fn ask_all(&mut self, viewport: &Viewport) {
        let scope = Scope { range: viewport.selection.unwrap_or(viewport.range), tracks: viewport.tracks.clone() };
        self.ask(OutlineQuestion);
        self.ask(SummaryQuestion(scope.range));
        self.ask(ProfileQuestion(scope.range));
        self.ask_for_tables(&scope);
        self.ask_for_charts(&scope);
        self.ask(ChromeQuestion(scope.clone()));
        self.ask(ExcerptQuestion { verdict: None, scope: scope.clone(), room: EXCERPT_ROOM });
        self.ask(FindWaitsQuestion);
        self.ask_for_gains(scope.range);
        self.ask(WaitsQuestion(scope));
        self.ask(viewport.clone());
        for focus in self.pick_some(viewport) {
            self.ask(DetailsQuestion(focus.clone()));
            if let Focus::Call { track, procedure, .. } = &focus {
                let procedures = vec![procedure.clone()];
                self.ask(CallStartQuestion { track: *track, procedures: procedures.clone(), earlier: 1 });
                self.ask(EarlierCallsQuestion { call: focus.clone(), procedures });
            }
            self.ask(CallWaitsQuestion(focus));
        }
    }

    fn ask_for_gains(&mut self, range: TimeRange) {
        let path = self.ask(PathQuestion(range)).unwrap_or_default();
        let procedure = path.procedures.into_iter().find_map(|share| share.name);
        self.ask(NextLegQuestion { time: range.start, is_backwards: false });
        self.ask(ReplayQuestion { range, change: Change::FreeNetwork });
        self.ask(StepsQuestion { range, marker: None });
        if let Some(procedure) = procedure {
            self.ask(StepsQuestion { range, marker: Some(procedure.clone()) });
            self.ask(ReplayQuestion { range, change: Change::Faster { procedure, percent: 200 } });
        }
    }

    fn ask_for_tables(&mut self, scope: &Scope) {
        let middle = scope.range.start + scope.range.length() / 2;
        let subjects = [
            Subject::Procedures(scope.clone()),
            Subject::Groups(scope.clone()),
            Subject::CallTree(scope.clone()),
            Subject::Callers(scope.clone()),
            Subject::RankTimes(scope.clone(), None),
            Subject::Imbalance(scope.clone()),
            Subject::Devices(scope.clone()),
            Subject::IdleStreams(scope.clone()),
            Subject::Pairs(scope.clone()),
            Subject::Unmatched(scope.clone()),
            Subject::Stacks(scope.tracks.clone(), middle),
            Subject::InFlight(scope.tracks.clone(), middle),
            Subject::Readings(scope.tracks.clone(), middle),
        ];
        for subject in subjects {
            self.ask(TableQuestion { subject: subject.clone(), arrangement: Arrangement::default(), window: 0..4 });
            self.ask(CsvQuestion { subject, arrangement: Arrangement::default() });
        }
        self.ask(WholeTableQuestion { subject: Subject::CallTree(scope.clone()), as_in_csv: false });
        self.ask(RecordTypesQuestion { file: 0 });
        self.ask(RecordsCsvQuestion { file: 0, only: Some(0) });
        self.ask(RecordPlace { file: 0, only: None, page: 1 });
    }

    fn ask_for_charts(&mut self, scope: &Scope) {
        self.ask(PreviewQuestion { tracks: scope.tracks.clone(), computed: false });
        self.ask(MatrixQuestion(scope.clone()));
        self.ask(DevicesQuestion(scope.clone()));
        self.ask(RanksQuestion(scope.clone()));
        if let Some(procedure) = self.ask(CostliestQuestion).and_then(|mut names| names.pop()) {
            self.ask(DurationsQuestion { scope: scope.clone(), procedure });
        }
    }

    /// What is chosen already, what a click chooses, and what a search then finds.
    fn pick_some(&mut self, viewport: &Viewport) -> Vec<Focus> {
        let hit = self.ask(PointQuestion { viewport: viewport.clone(), at: POINTER, pick: Pick::Drawn }).flatten();
        let clicked = hit.and_then(|hit| hit.focus);
        self.ask(MatchCountQuestion {
            hidden: Default::default(),
            until: None,
            search: viewport.search.clone(),
            tracks: viewport.tracks.clone(),
        });
        let found = self.ask(NextMatchQuestion {
            hidden: Default::default(),
            search: viewport.search.clone(),
            tracks: viewport.tracks.clone(),
            from: clicked.clone(),
            time: 0,
            backwards: true,
        });
        [viewport.focus.clone(), clicked, found.flatten()].into_iter().flatten().collect()
    }
}
