//! The pictures and tables that a report asks of a run's engine.

use rankline_compare::{Ask, RunFigures};
use rankline_protocol::questions::path::PathQuestion;
use rankline_protocol::questions::picture::{CompactFigureQuestion, Screen, Viewport};
use rankline_protocol::questions::waits::Finding;
use rankline_protocol::questions::{Subject, TableQuestion};
use rankline_protocol::table::{Arrangement, Table, Target};
use rankline_protocol::{PathList, Scope, WaitList};
use rankline_trace::{Clocks, TimeRange};
use std::sync::Arc;

pub const MOST_ROWS: usize = 20;
/// So many findings, from the largest, get a picture.
const FINDINGS_SHOWN: usize = 3;

// These are CSS pixels.
const WIDTH: f32 = 900.0;
const TRACK_HEIGHT: f32 = 20.0;
const LOWEST: f32 = 80.0;
const TALLEST_TIMELINE: f32 = 380.0;
const TALLEST_PLACE: f32 = 220.0;
/// A picture that is too large is drawn again with fewer pixels to a CSS pixel, and at last less tall.
const DENSITIES_AND_HEIGHTS: [(f32, f32); 4] = [(2.0, 1.0), (1.0, 1.0), (1.0, 0.5), (1.0, 0.25)];

/// A run to report on.
pub struct ReportedRun<'a, A> {
    pub figures: Arc<RunFigures>,
    /// Its presentation gives the colours.
    pub engine: &'a A,
    /// The corrections that the engine's answers have.
    pub clocks: Clocks,
}

pub struct Exhibits {
    /// A picture is missing if it could not be made small enough.
    pub timeline: Option<String>,
    /// For each of the first findings, the picture of its place.
    pub places: Vec<Option<String>>,
    pub tables: Vec<TitledTable>,
    pub corrected_clocks: usize,
}

pub struct TitledTable {
    pub title: &'static str,
    /// It may hold only the first rows.
    pub table: Table,
    pub count: usize,
}

impl<A: Ask> ReportedRun<'_, A> {
    /// The timeline shows the range `shown`. All pictures together take no more than `picture_bytes`.
    pub(crate) async fn exhibits(&self, shown: TimeRange, picture_bytes: usize) -> Result<Exhibits, A::Error> {
        let findings = &self.figures.waits.findings;
        let findings = &findings[..findings.len().min(FINDINGS_SHOWN)];
        let share = picture_bytes / (findings.len() + 2);
        let mut whole = Viewport::new(shown, self.screen(TALLEST_TIMELINE));
        whole.settings.all_open = Some(false);
        whole.settings.shows_counters = Some(false);
        let mut places = Vec::new();
        for finding in findings {
            let place = Viewport { screen: self.screen(TALLEST_PLACE), ..whole.clone() };
            places.push(self.picture(place_of(finding, &self.figures, place), share).await?);
        }
        Ok(Exhibits {
            timeline: self.picture(whole, 2 * share).await?,
            places,
            tables: self.tables().await?,
            corrected_clocks: self.clocks.0.len(),
        })
    }

    fn screen(&self, tallest: f32) -> Screen {
        let height = (self.figures.tracks as f32 * TRACK_HEIGHT).clamp(LOWEST, tallest);
        Screen { width: WIDTH as u32, height: height as u32, density: 1.0, is_dark: false }
    }

    async fn picture(&self, viewport: Viewport, most_bytes: usize) -> Result<Option<String>, A::Error> {
        for (density, part) in DENSITIES_AND_HEIGHTS {
            let height = (viewport.screen.height as f32 * part * density) as u32;
            let screen = Screen { width: (WIDTH * density) as u32, height, density, is_dark: false };
            let viewport = Viewport { screen, ..viewport.clone() };
            let svg = self.engine.ask(CompactFigureQuestion { viewport, most_bytes }).await?;
            if svg.len() <= most_bytes {
                return Ok(Some(svg));
            }
        }
        Ok(None)
    }

    async fn tables(&self) -> Result<Vec<TitledTable>, A::Error> {
        let RunFigures { waits, range, .. } = &*self.figures;
        let scope = || Scope::all_tracks(*range);
        let whole = |title, table: Table| TitledTable { title, count: table.rows.len(), table };
        let mut tables = Vec::new();
        if waits.is_measured() {
            let path = self.engine.ask(PathQuestion(*range)).await?;
            tables.push(whole("The critical path", path.table(PathList::Procedures)));
            tables.push(whole("Waiting, by call", WaitList::Calls.table(waits, &self.clocks)));
        }
        let subjects = [
            ("Procedures", Subject::Procedures(scope())),
            ("Call tree", Subject::CallTree(scope())),
            ("Imbalance among ranks", Subject::Imbalance(scope())),
            ("Messages", Subject::Pairs(scope())),
            ("Devices", Subject::Devices(scope())),
        ];
        for (title, subject) in subjects {
            let question = TableQuestion { subject, arrangement: Arrangement::default(), window: 0..MOST_ROWS };
            let window = self.engine.ask(question).await?;
            let table = Table { columns: window.columns, rows: window.rows };
            tables.push(TitledTable { title, table, count: window.count });
        }
        Ok(tables)
    }
}

/// Moves a viewport to a finding's worst wait, and outlines the calls that "Show me" does on the page. Among many
/// tracks, the two that matter are pinned.
fn place_of(finding: &Finding, run: &RunFigures, mut viewport: Viewport) -> Viewport {
    match finding.target() {
        Some(Target::Scene(call, _)) => viewport.focus = Some(call),
        Some(Target::Delay { call, slow_call, .. }) => {
            viewport.focus = Some(call);
            viewport.settings.counterpart = slow_call;
        }
        _ => {}
    }
    let slow_call = finding.slow_call.as_ref().map(|call| call.range());
    if let Some(scene) = finding.worst.as_ref().map(|wait| wait.scene()).or(slow_call) {
        let margin = scene.length() / 2 + 1;
        viewport.range = run.range.clip(TimeRange::new(scene.start - margin, scene.end + margin));
    }
    if let Some(wait) = &finding.worst
        && run.tracks as f32 * TRACK_HEIGHT > 2.0 * TALLEST_PLACE
    {
        viewport.settings.pinned = [wait.slow_track, wait.waiting_track].into();
    }
    viewport.settings.shows_waits = true;
    viewport.causes.clone_from(&finding.tracks);
    viewport
}

#[cfg(test)]
mod tests {
    use super::*;
    use rankline_protocol::Focus;
    use rankline_protocol::questions::waits::{Shape, WaitInstance, WaitKind};
    use rankline_trace::TrackKey;

    #[test]
    fn the_picture_of_a_finding_outlines_the_call_that_waits_and_the_slow_one() {
        let range = TimeRange::new(100, 200);
        let call =
            |rank, name: &str| Focus::Call { track: TrackKey::new(rank, 0), range, procedure: name.into(), nth: 0 };
        let waiting = call(0, "MPI_Recv");
        let slow = call(1, "solve");
        let worst = WaitInstance {
            kind: WaitKind::LateSender,
            range,
            call: Some(waiting.clone()),
            procedure: Some("MPI_Recv".into()),
            call_path: None,
            waiter: "rank 0".into(),
            waiting_track: waiting.track(),
            waited_for: "rank 1".into(),
            held_up_by: None,
            slow_track: slow.track(),
            slow_call: Some(slow.clone()),
            since: range.start,
        };
        let finding = Finding {
            procedure: Some("solve".into()),
            ranks: vec![1],
            threads: vec![0],
            tracks: vec![slow.track()],
            subject: "rank 1".into(),
            is_plural: false,
            shape: Shape::Slower,
            caused: range.length(),
            gain: range.length(),
            gain_if_moved: None,
            steps: Vec::new(),
            is_inferred: false,
            worst: Some(worst),
            slow_call: Some(slow.clone()),
        };
        let mut run = RunFigures::default();
        run.range = TimeRange::new(0, 1000);
        let screen = Screen { width: 900, height: 80, density: 1.0, is_dark: false };

        let place = place_of(&finding, &run, Viewport::new(run.range, screen));
        assert!(place.range.encloses(range));
        assert_eq!(place.focus, Some(waiting));
        assert_eq!(place.settings.counterpart, Some(slow));
    }
}
