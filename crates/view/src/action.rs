//! Everything that can happen to an open trace.

use crate::frame::Frame;
use crate::link::Place;
use crate::panels::{Panel, TableId};
use crate::state::{EarlyPreview, Trouble};
use crate::view::{ClockChoice, View};
use rankline_protocol::messages::{Progress, Survey};
use rankline_protocol::questions::path::PathLeg;
use rankline_protocol::questions::picture::{Extent, RowHeading};
use rankline_protocol::questions::steps::StepsReport;
use rankline_protocol::table::{Column, Sort, Target};
use rankline_protocol::{Arrows, Focus, Measure, Outline, PathList, RecordPlace, WaitList};
use rankline_protocol::{Grouping, TrackFigure};
use rankline_trace::{Clocks, Nanos, Rgb, TimeRange, TrackKey};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What the user does is named in the imperative, and what the page or the engine reports in the past tense.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // Opening, in the order in which it happens.
    Given {
        name: String,
        place: Option<Place>,
    },
    Progressed(Progress),
    Surveyed(Arc<Survey>),
    /// The user must choose among the runs of the survey.
    OfferRuns,
    /// Holds the run's place in the survey.
    ReadRun(usize),
    Previewed(Arc<EarlyPreview>),
    /// The local files have been read, so a link can name them.
    Recognised(Place),
    /// Holds the name of the run that a server is asked for, which the link keeps even if that fails.
    Seek(String),
    /// Holds the fingerprint of the hosted or served files that have been read.
    Fetched(u32),
    /// Holds the fingerprint that a link has for them, if it has one.
    Expect(Option<u32>),
    /// The first outline opens the trace. Later ones follow a change of the aspect or the clocks.
    Outlined(Arc<Outline>),
    Drawn,
    /// Holds the tracks that make the others wait, sorted.
    Diagnosed(Vec<TrackKey>),
    StepsFound(Arc<StepsReport>),
    ClocksEstimated(Clocks),
    Failed(Trouble),
    /// Shows the view of a link.
    Restore(Box<View>),

    // As one of the runs of a comparison.
    /// Shows a range that is counted from the frame's anchor, or without one the whole frame.
    ShowInFrame {
        frame: Frame,
        range: Option<TimeRange>,
    },
    /// Holds the colours that all the runs have, by this run's names.
    ShareColours(BTreeMap<String, Rgb>),
    LeaveComparison,

    // Moving through time.
    /// Shows a range, and lets go of the selection so that the panels report on that range too.
    Show(TimeRange),
    /// Makes the visible range `factor` times as long, around a place from 0 (left) to 1 (right). Without one, the
    /// cursor or the middle stays in place.
    Zoom {
        factor: f64,
        anchor: Option<f64>,
    },
    /// Moves on by a fraction of the visible range.
    Pan(f64),
    /// Puts a time in the middle, and zooms in if the whole run is visible.
    GoTo(Nanos),
    /// Shows the whole run and all tracks.
    Fit,
    /// Without a selection, this zooms to the focus.
    ZoomToSelection,
    ZoomToFocus,

    // Marking times and things.
    Select(TimeRange),
    /// Widens the range on which the panels report: from the selection to the visible range, and from that to the run.
    ClearRange,
    PlaceCursor(Nanos),
    /// Places the cursor, and opens the panel that lists the counters' values there.
    ReadCounters(Nanos),
    /// With `selects`, the end of the selection goes with the cursor.
    StepCursor {
        direction: Direction,
        selects: bool,
    },
    /// Lets go of the selection, else of the focus, else of the cursor.
    LetGo,
    /// Sets the focus, and leaves the visible range alone.
    Choose(Option<Focus>),
    /// Sets the focus, and brings it into view.
    Reveal(Focus),
    /// Does the same, but first selects the range on which the panels report, so that they go on reporting on it.
    RevealWithinScope(Focus),
    /// Goes to the call at the other end of the focus's message, and shows both ends together.
    RevealOtherEnd(Focus),
    /// Goes where a row of a table leads.
    Follow(Target),
    GoToStep(Direction),
    /// Goes to a leg of the critical path.
    FollowLeg(PathLeg),

    // How the trace is presented.
    ChooseAspect(Option<String>),
    ChooseClocks(ClockChoice),
    UseFileColours(bool),
    /// Without a colour, the procedure gets its usual one back.
    Recolour {
        procedure: String,
        colour: Option<Rgb>,
    },

    // The timeline's rows. Distances are CSS pixels.
    FilterTracks(String),
    ShowTrack(TrackKey),
    ShowAllTracks,
    HideRow(RowHeading),
    ToggleRow(RowHeading),
    OpenAllRows(bool),
    TogglePin(RowHeading),
    UnpinAll,
    /// Puts the tracks with the most time in a procedure first. Without one, they are in the order of ranks.
    SortTracks(Option<String>),
    /// Sorts them by another figure of that procedure, or by one that needs none.
    SortTracksBy(TrackFigure),
    GroupTracks(Grouping),
    GroupThreads(bool),
    ShowCounters(bool),
    ScrollTo(u32),
    ScrollBy {
        down: f32,
        most: f32,
    },
    /// Makes the rows `factor` times as tall, around the height `at` of a picture with this extent.
    StretchRows {
        factor: f32,
        at: f32,
        extent: Extent,
    },

    // What the timeline draws.
    ShowArrows(Arrows),
    ShowArrowsOfAllRanks,
    ShowWaits(bool),
    ShowPath(bool),
    ToggleHidden(String),
    ShowAllProcedures,
    ToggleHighlighted(String),
    HighlightNone,

    // Searching.
    SearchFor(String),
    ToggleRegex,
    SearchAtLeast(Nanos),

    // The panels and the preview.
    OpenPanel(Panel),
    GroupProcedures(bool),
    ShowBottomUp(bool),
    CloseProcedure,
    ShadeMatrix(Measure),
    ListUnmatched(bool),
    /// Opens the Waits panel with this list.
    ListWaits(WaitList),
    ListPath(PathList),
    /// Chooses the procedure that is looked at closely, and whose speed a replay changes.
    ChooseProcedure(Option<String>),
    /// Sets that speed, as a percentage.
    SetSpeed(u32),
    /// Without a procedure, the steps are marked by the one that fits best.
    MarkSteps(Option<String>),
    ShowRecords(RecordPlace),
    ShowStoredTable(u32),
    ShowPreviewAsLines(bool),
    ComputePreview(bool),
    TogglePreviewSet(String),

    // Any table.
    /// `in_force` is the order that the table has, which may be its own.
    SortTable {
        table: TableId,
        column: Column,
        in_force: Option<Sort>,
    },
    FilterTable {
        table: TableId,
        text: String,
    },
    OpenBranch {
        table: TableId,
        key: u32,
        is_open: bool,
    },
}

impl Action {
    /// It must leave the focus in sight, even if that was the focus before.
    pub(crate) fn leads_to_focus(&self) -> bool {
        matches!(
            self,
            Self::Reveal(_)
                | Self::RevealWithinScope(_)
                | Self::RevealOtherEnd(_)
                | Self::ZoomToFocus
                | Self::Follow(Target::Focus(_) | Target::Scene(..) | Target::Delay { .. })
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}
