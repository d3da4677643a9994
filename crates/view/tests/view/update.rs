//! A trace's state after a list of actions.

use rankline_protocol::messages::{RunChoice, Survey};
use rankline_protocol::questions::path::PathLeg;
use rankline_protocol::questions::picture::{Extent, RowHeading, RowKind};
use rankline_protocol::questions::steps::{Step, StepsReport};
use rankline_protocol::table::{Column, Sort, Target, Unit};
use rankline_protocol::{Focus, Outline, TrackOutline};
use rankline_trace::{Clocks, Nanos, TimeRange, TrackKey};
use rankline_view::link::{Link, LocalFiles, Place};
use rankline_view::{Action, ClockChoice, Direction, Phase, TableId, TraceState, View, update};
use std::sync::Arc;

const SPAN: Nanos = 1_000_000;

/// Two processes, of which the second has two threads.
fn outline(span: Nanos) -> Outline {
    let keys = [TrackKey::new(0, 0), TrackKey::new(1, 0), TrackKey::new(1, 1)];
    let tracks = keys.map(|key| TrackOutline { key, kind: Default::default(), label: format!("rank {}", key.process) });
    Outline { span, tracks: tracks.into(), ..Outline::default() }
}

fn apply(mut state: TraceState, actions: impl IntoIterator<Item = Action>) -> TraceState {
    for action in actions {
        update(&mut state, action);
    }
    state
}

/// An open trace, after these actions.
fn after(actions: impl IntoIterator<Item = Action>) -> TraceState {
    apply(apply(TraceState::default(), [Action::Outlined(outline(SPAN).into())]), actions)
}

fn show(start: Nanos, end: Nanos) -> Action {
    Action::Show(TimeRange::new(start, end))
}

fn zoom(factor: f64, anchor: f64) -> Action {
    Action::Zoom { factor, anchor: Some(anchor) }
}

fn showing(start: Nanos, end: Nanos) -> View {
    View { range: Some(TimeRange::new(start, end)), ..View::default() }
}

fn call(start: Nanos, end: Nanos) -> Focus {
    Focus::Call { track: TrackKey::default(), range: TimeRange::new(start, end), procedure: "solve".into(), nth: 0 }
}

fn row_of_process(process: u32, is_pinned: bool) -> RowHeading {
    RowHeading {
        kind: RowKind::Process { is_open: false },
        track: TrackKey::new(process, 0),
        name: String::new(),
        top: 0.0,
        height: 10.0,
        name_at: None,
        can_open: true,
        is_pinned,
        is_indented: false,
        is_cause: false,
        ends_in_scale: false,
    }
}

fn survey_of(names: &[&str]) -> Arc<Survey> {
    let run = |&name: &&str| RunChoice { name: name.into(), format: "TAU".into(), files: 1, bytes: 1, given: vec![] };
    Arc::new(Survey { runs: names.iter().map(run).collect(), ..Survey::default() })
}

#[test]
fn zooming_keeps_the_time_under_the_pointer_and_ends_at_the_whole_run() {
    assert_eq!(after([zoom(0.5, 0.25)]).view, showing(125_000, 625_000));
    assert_eq!(after([zoom(0.5, 0.25), zoom(4.0, 0.9)]).view, View::default());
}

#[test]
fn zooming_without_a_pointer_keeps_the_cursor_in_place() {
    let state = after([Action::PlaceCursor(200_000), Action::Zoom { factor: 0.5, anchor: None }]);
    assert_eq!(state.view.range, Some(TimeRange::new(100_000, 600_000)));
}

#[test]
fn the_deepest_zoom_can_be_left_again() {
    let deepest = after(vec![zoom(0.5, 0.5); 60]);
    assert_eq!(deepest.view.visible(SPAN).length(), 10);
    assert_eq!(apply(deepest, [zoom(1.01, 0.5)]).view.visible(SPAN).length(), 11);
}

#[test]
fn panning_stops_at_the_ends_of_the_run() {
    assert_eq!(after([show(100, 1100), Action::Pan(-0.5)]).view, showing(0, 1000));
    assert_eq!(after([show(100, 1100), Action::Pan(1e9)]).view, showing(SPAN - 1000, SPAN));
}

#[test]
fn going_to_a_time_zooms_in_only_from_the_whole_run() {
    assert_eq!(after([Action::GoTo(300_000)]).view, showing(250_000, 350_000));
    assert_eq!(after([show(0, 2000), Action::GoTo(300_000)]).view, showing(299_000, 301_000));
}

#[test]
fn revealing_moves_the_view_no_more_than_it_must() {
    let revealed = |focus: Focus| after([show(0, 200_000), Action::Reveal(focus)]).view.visible(SPAN);
    assert_eq!(revealed(call(10_000, 20_000)), TimeRange::new(0, 200_000));
    assert_eq!(revealed(call(500_000, 520_000)), TimeRange::new(410_000, 610_000));
    assert_eq!(revealed(call(10_000, 11_200)), TimeRange::new(9400, 11_800));
}

#[test]
fn revealing_shows_a_track_that_was_hidden_and_filtered_out() {
    let hidden = [Action::HideRow(row_of_process(0, false)), Action::FilterTracks("1".into())];
    let tracks = apply(after(hidden), [Action::Reveal(call(0, 50_000))]).view.tracks;
    assert!(tracks.hidden.is_empty());
    assert_eq!(tracks.text, "1, 0");
}

#[test]
fn panels_follow_the_selection_before_the_visible_range() {
    assert_eq!(after([show(0, 500)]).view.scope(SPAN).range, TimeRange::new(0, 500));
    let selected = after([show(0, 500), Action::Select(TimeRange::new(700, 900))]);
    assert_eq!(selected.view.scope(SPAN).range, TimeRange::new(700, 900));
}

#[test]
fn stepping_the_cursor_grows_and_shrinks_the_selection_at_one_end() {
    let step = |direction| Action::StepCursor { direction, selects: true };
    let state = after([step(Direction::Forward), step(Direction::Forward), step(Direction::Back)]);
    assert_eq!(state.view.selection, Some(TimeRange::new(500_000, 520_000)));
    assert_eq!(state.view.cursor, Some(520_000));
    assert_eq!(apply(state, [step(Direction::Back)]).view.selection, None);
}

#[test]
fn letting_go_takes_the_selection_then_the_focus_then_the_cursor() {
    let marks = [Action::PlaceCursor(5), Action::Select(TimeRange::new(1, 9)), Action::Choose(Some(call(2, 3)))];
    let left_after = |times| {
        let view = apply(after(marks.clone()), vec![Action::LetGo; times]).view;
        [view.selection.is_some(), view.focus.is_some(), view.cursor.is_some()]
    };
    assert_eq!([1, 2, 3].map(left_after), [[false, true, true], [false, false, true], [false; 3]]);
}

#[test]
fn the_row_of_a_process_stands_for_all_its_threads() {
    let threads = [TrackKey::new(1, 0), TrackKey::new(1, 1)].into();
    let pinned = after([Action::TogglePin(row_of_process(1, false))]);
    assert_eq!(pinned.view.timeline.pinned, threads);
    assert_eq!(apply(pinned, [Action::TogglePin(row_of_process(1, true))]).view, View::default());
    assert_eq!(after([Action::HideRow(row_of_process(1, false))]).view.tracks.hidden, threads);
}

#[test]
fn scrolling_stays_between_the_first_row_and_the_last() {
    let scrolled = |down| after([Action::ScrollTo(900), Action::ScrollBy { down, most: 300.0 }]).view.timeline.scroll;
    assert_eq!([50.0, -50.0, -1000.0].map(scrolled), [300, 250, 0]);
}

#[test]
fn fitting_undoes_zoom_and_stretch() {
    let extent = Extent { row_height: 10.0, fitting_height: 10.0, ..Extent::default() };
    let stretched = after([zoom(0.5, 0.5), Action::StretchRows { factor: 2.0, at: 100.0, extent }]);
    assert_eq!(stretched.view.timeline.row_height, Some(20.0));
    assert_eq!(stretched.view.timeline.scroll, 100);
    assert_eq!(apply(stretched, [Action::Fit]).view, View::default());
}

#[test]
fn a_table_is_sorted_by_the_id_of_a_column_and_not_by_its_title() {
    let column = Column::new("in_flight", "Under way", Unit::Duration);
    let state = after([Action::SortTable { table: TableId::PAIRS, column, in_force: None }]);
    let sort = state.view.panels.arrangement(TableId::PAIRS).sort;
    assert_eq!(sort, Some(Sort { column: "in_flight".into(), descending: true }));
}

#[test]
fn undoing_a_filter_or_a_switch_leaves_no_mark_on_the_view() {
    let filter = |text: &str| Action::FilterTable { table: TableId::PROCEDURES, text: text.into() };
    let hide = Action::ToggleHidden("solve".into());
    let choose = Action::Follow(Target::Procedure("solve".into()));
    let changed = after([filter("mpi"), hide.clone(), choose.clone()]);
    assert_eq!(changed.view.panels.arrangement(TableId::PROCEDURES).filter, "mpi");
    assert!(changed.view.timeline.hidden_procedures.contains("solve"));
    assert_eq!(changed.view.panels.procedure.as_deref(), Some("solve"));
    assert_eq!(apply(changed, [filter(""), hide, choose]).view, View::default());
}

#[test]
fn estimated_corrections_apply_only_while_the_clocks_are_automatic() {
    let estimated = Clocks::from_offsets([(1, 40)]);
    let given = Clocks::from_offsets([(0, -7)]);
    let automatic = after([Action::ClocksEstimated(estimated.clone())]);
    let in_force = |choice| apply(automatic.clone(), [Action::ChooseClocks(choice)]).presentation().clocks;
    assert_eq!(automatic.presentation().clocks, estimated);
    assert_eq!(in_force(ClockChoice::File), Clocks::default());
    assert_eq!(in_force(ClockChoice::Given(given.clone())), given);
}

#[test]
fn no_action_leaves_an_excerpt() {
    let mut outline = outline(SPAN);
    outline.about.excerpt = Some(TimeRange::new(1000, 5000));
    let open = apply(TraceState::default(), [Action::Outlined(outline.into())]);
    for action in [Action::Fit, Action::Pan(3.0), zoom(9.0, 0.5), Action::PlaceCursor(7000)] {
        assert_eq!(apply(open.clone(), [action]).view, showing(1000, 5000));
    }
}

#[test]
fn the_view_of_a_link_is_confined_only_once_the_length_of_the_run_is_known() {
    let late = showing(SPAN, SPAN + 100);
    let waiting = apply(TraceState::default(), [Action::Restore(late.clone().into())]);
    assert_eq!(waiting.view, late);
    assert_eq!(apply(waiting, [Action::Outlined(outline(SPAN).into())]).view, showing(SPAN - 100, SPAN));

    let on_other_clocks = View { clocks: ClockChoice::Given(Clocks::from_offsets([(1, 500)])), ..late };
    let restored =
        after([Action::Restore(on_other_clocks.clone().into()), Action::Outlined(outline(SPAN + 500).into())]);
    assert_eq!(restored.view, on_other_clocks);
}

#[test]
fn a_link_names_the_run_only_where_there_are_several() {
    let place = Place::Hosted(vec!["runs.tar".into()]);
    let link_among = |names: &[&str]| {
        let given = Action::Given { name: "runs.tar".into(), place: Some(place.clone()) };
        let reading = apply(TraceState::default(), [given, Action::Surveyed(survey_of(names)), Action::ReadRun(0)]);
        assert_eq!(reading.phase, Phase::Reading);
        assert_eq!(reading.name, "one");
        reading.link().unwrap()
    };
    assert_eq!(link_among(&["one"]).run, None);
    assert_eq!(link_among(&["one", "two"]).run.as_deref(), Some("one"));
}

#[test]
fn a_link_to_a_server_names_even_its_only_run_and_one_that_did_not_open() {
    let given = || Action::Given { name: "server".into(), place: Some(Place::Served) };
    let reading = apply(TraceState::default(), [given(), Action::Surveyed(survey_of(&["one"])), Action::ReadRun(0)]);
    assert!(reading.link().unwrap().spell().starts_with("#v=2&from=server&run=one&"));
    let seeking = apply(TraceState::default(), [given(), Action::Seek("two".into())]);
    assert_eq!(seeking.link().unwrap().run.as_deref(), Some("two"));
}

#[test]
fn local_files_are_known_by_their_fingerprint_whatever_they_are_called() {
    let local = |name: &str, fingerprint| Place::Local(LocalFiles::new(vec![name.into()], fingerprint));
    let open = after([Action::Recognised(local("run/", 7))]);
    let link = |place| Link { place, run: Some("other name".into()), content: None, view: View::default() };
    assert!(open.is_named_by(&link(local("run.tar", 7))));
    assert!(!open.is_named_by(&link(local("run/", 8))));
}

#[test]
fn keys_go_from_step_to_step_and_stop_at_the_last() {
    let ranges = [0, 1, 2].map(|index| TimeRange::new(index * 100_000, (index + 1) * 100_000));
    let steps = ranges.map(|range| Step { range, waiting: 0, is_outlier: false }).into();
    let open = after([Action::StepsFound(StepsReport { steps, ..StepsReport::default() }.into())]);
    let selected_after =
        |moves: &[Direction]| apply(open.clone(), moves.iter().copied().map(Action::GoToStep)).view.selection;
    assert_eq!(selected_after(&[Direction::Forward]), Some(ranges[0]));
    assert_eq!(selected_after(&[Direction::Back, Direction::Back]), Some(ranges[1]));
    assert_eq!(selected_after(&[Direction::Forward; 5]), Some(ranges[2]));
}

#[test]
fn a_leg_of_the_path_is_brought_into_sight_with_its_call() {
    let range = TimeRange::new(800_000, 802_000);
    let leg = PathLeg { track: TrackKey::default(), range, call: Some(call(800_100, 801_000)) };
    let view = after([show(0, 10_000), Action::FollowLeg(leg.clone())]).view;
    assert!(view.visible(SPAN).encloses(range) && view.timeline.shows_path);
    assert_eq!((view.cursor, view.focus), (Some(range.start), leg.call));
}

#[test]
fn a_link_that_names_times_keeps_the_corrections_on_which_they_count() {
    let clocks = Clocks::from_offsets([(1, 500)]);
    let given = Action::Given { name: "run".into(), place: Some(Place::Hosted(vec!["run".into()])) };
    let whole = after([given, Action::ClocksEstimated(clocks.clone())]);
    assert_eq!(whole.link().unwrap().view.clocks, ClockChoice::Automatic);
    assert_eq!(apply(whole, [show(10, 5000)]).link().unwrap().view.clocks, ClockChoice::Given(clocks));
}

#[test]
fn showing_a_delay_uncovers_cause_and_victim_even_if_the_victim_is_chosen_already() {
    let cause = TrackKey::new(1, 1);
    let slow_call = Focus::Call { track: cause, range: TimeRange::new(1000, 9000), procedure: "dot".into(), nth: 0 };
    let tracks = [cause, TrackKey::default()];
    let delay = Target::Delay {
        call: call(8000, 9000),
        scene: TimeRange::new(8000, 9000),
        tracks,
        slow_call: Some(slow_call.clone()),
    };
    let shown = after([
        Action::Follow(delay.clone()),
        Action::HideRow(row_of_process(1, false)),
        Action::FilterTracks("7".into()),
        Action::ToggleHidden("dot".into()),
        Action::ScrollTo(500),
        Action::Follow(delay),
    ]);
    assert_eq!(shown.view.timeline.featured, tracks);
    assert!(tracks.iter().all(|&track| shown.view.tracks.shows(track, String::new)));
    assert!(shown.view.timeline.hidden_procedures.is_empty() && shown.view.timeline.scroll == 0);
    assert!(shown.view.visible(SPAN).encloses(slow_call.range()));
    assert_eq!(apply(shown, [Action::LetGo]).view.timeline, Default::default());
}

#[test]
fn the_range_under_study_outlasts_the_longest_call_but_not_a_drag_in_the_preview() {
    let studied = after([show(0, 500_000), Action::RevealWithinScope(call(100, 200))]);
    assert_eq!(studied.view.scope(SPAN).range, TimeRange::new(0, 500_000));
    assert!(studied.view.visible(SPAN).length() < 2000);
    let dragged = apply(studied, [show(600_000, 700_000)]);
    assert_eq!(dragged.view.scope(SPAN).range, TimeRange::new(600_000, 700_000));
    assert_eq!(apply(dragged, [Action::ClearRange]).view.scope(SPAN).range, TimeRange::new(0, SPAN));
}

#[test]
fn fields_take_what_the_page_prints() {
    let filter = after([Action::FilterTracks("ranks 0–3, 7".into())]).view.tracks;
    let shown: Vec<u32> = (0..9).filter(|&rank| filter.shows(TrackKey::new(rank, 0), String::new)).collect();
    assert_eq!(shown, [0, 1, 2, 3, 7]);
    let times = ["0", "1e-3 s", "2.5E3us", "5"].map(rankline_protocol::units::parse_duration);
    assert_eq!(times, [Some(0), Some(1_000_000), Some(2_500_000), None]);
}
