//! The one function that changes an open trace.

use crate::action::{Action, Direction};
use crate::link::Place;
use crate::panels::Panel;
use crate::state::{Phase, TraceState};
use crate::view::View;
use rankline_protocol::{Outline, TrackFigure, TrackFilter};
use rankline_trace::Clocks;
use std::collections::BTreeSet;
use std::sync::Arc;

pub fn update(state: &mut TraceState, action: Action) {
    let earlier_focus = state.view.focus.clone();
    let is_restoring = matches!(action, Action::Restore(_));
    let leads_to_focus = action.leads_to_focus();
    apply(state, action);
    if leads_to_focus || (state.view.focus != earlier_focus && !is_restoring) {
        state.view.uncover_focus(&state.outline);
    }
    if state.view.focus.is_none() {
        state.view.timeline.featured.clear();
        state.view.timeline.counterpart = None;
    }
    if let Some(excerpt) = state.outline.about.excerpt {
        state.view.keep_within(excerpt, state.outline.span);
    }
}

fn apply(state: &mut TraceState, action: Action) {
    let span = state.outline.span;
    let view = &mut state.view;
    match action {
        Action::Given { name, place } => {
            state.phase = Phase::Surveying;
            state.name = name;
            state.place = place;
        }
        Action::Progressed(progress) => state.progress = progress,
        Action::Surveyed(survey) => state.survey = survey,
        Action::OfferRuns => state.phase = Phase::Choosing,
        Action::ReadRun(index) => read_run(state, index),
        Action::Previewed(preview) => state.early_preview = Some(preview),
        Action::Recognised(place) => state.place = Some(place),
        Action::Seek(run) => {
            state.name.clone_from(&run);
            state.run = Some(run);
        }
        Action::Fetched(content) => state.content = Some(content),
        Action::Expect(content) => state.expected_content = content,
        Action::Outlined(outline) => take_outline(state, outline),
        Action::Drawn => state.is_drawn = true,
        Action::Diagnosed(causes) => state.causes = causes,
        Action::StepsFound(steps) => state.steps = steps,
        Action::ClocksEstimated(clocks) => take_clocks(state, clocks),
        Action::Failed(trouble) => state.phase = Phase::Failed(trouble),
        Action::Restore(view) => restore(state, *view),

        Action::ShowInFrame { frame, range } => view.show_in_frame(frame, range, span),
        Action::ShareColours(colours) => state.shared_colours = colours,
        Action::LeaveComparison => {
            view.frame = None;
            view.confine(span);
            state.shared_colours.clear();
        }

        Action::Show(range) => {
            view.selection = None;
            view.show(range, span);
        }
        Action::Zoom { factor, anchor } => view.zoom(factor, anchor, span),
        Action::Pan(fraction) => view.pan(fraction, span),
        Action::GoTo(time) => {
            view.selection = None;
            view.go_to(time, span);
        }
        Action::Fit => view.fit(),
        Action::ZoomToSelection => view.zoom_to_selection(span),
        Action::ZoomToFocus => view.zoom_to_focus(span),

        Action::Select(range) => view.selection = (range.length() > 0).then_some(range),
        Action::ClearRange if view.selection.is_some() => view.selection = None,
        Action::ClearRange => view.range = None,
        Action::ReadCounters(time) => {
            view.cursor = Some(time);
            view.panel = Panel::Cursor;
        }
        Action::PlaceCursor(time) => {
            view.cursor = Some(time);
            view.selection = None;
        }
        Action::StepCursor { direction: Direction::Back, selects } => view.step_cursor(-1, selects, span),
        Action::StepCursor { direction: Direction::Forward, selects } => view.step_cursor(1, selects, span),
        Action::LetGo => view.let_go(),
        Action::Choose(focus) => view.focus = focus,
        Action::Reveal(focus) => view.reveal(focus, span),
        Action::GoToStep(direction) => view.go_to_step(&state.steps, direction, span),
        Action::FollowLeg(leg) => view.follow_leg(leg, span),
        Action::RevealOtherEnd(focus) => view.reveal_other_end(focus, span),
        Action::RevealWithinScope(focus) => {
            view.selection = Some(view.scope(span).range);
            view.reveal(focus, span);
        }
        Action::Follow(target) => view.follow(target, span),

        Action::ChooseAspect(aspect) => view.choose_aspect(aspect),
        Action::ChooseClocks(clocks) => view.choose_clocks(clocks),
        Action::UseFileColours(is_on) => view.colouring.from_file = is_on,
        Action::Recolour { procedure, colour: Some(colour) } => _ = view.colouring.chosen.insert(procedure, colour),
        Action::Recolour { procedure, colour: None } => _ = view.colouring.chosen.remove(&procedure),

        Action::FilterTracks(text) => view.tracks.text = text,
        Action::ShowTrack(track) => _ = view.tracks.hidden.remove(&track),
        Action::ShowAllTracks => view.tracks = TrackFilter::default(),
        Action::HideRow(row) => view.hide_row(&row, &state.outline),
        Action::ToggleRow(row) => view.toggle_row(&row),
        Action::OpenAllRows(is_open) => view.timeline.set_all_open(is_open),
        Action::TogglePin(row) => view.toggle_pin(&row, &state.outline),
        Action::UnpinAll => view.timeline.pinned.clear(),
        Action::SortTracks(procedure) => view.sort_tracks(procedure, TrackFigure::default()),
        Action::SortTracksBy(figure) => view.sort_tracks(view.timeline.sorted_by.clone(), figure),
        Action::GroupTracks(grouping) => view.group_tracks(grouping),
        Action::GroupThreads(is_on) => view.timeline.groups_threads = is_on,
        Action::ShowCounters(is_on) => view.timeline.shows_counters = Some(is_on),
        Action::ScrollTo(scroll) => view.timeline.scroll = scroll,
        Action::ScrollBy { down, most } => view.scroll_by(down, most),
        Action::StretchRows { factor, at, extent } => {
            let below_pinned = (at - extent.pinned).max(0.0);
            view.timeline.stretch(factor, below_pinned, extent.row_height, extent.fitting_height);
        }

        Action::ShowArrows(arrows) => view.timeline.arrows = arrows,
        Action::ShowArrowsOfAllRanks => view.timeline.arrows_between = None,
        Action::ShowWaits(is_on) => view.timeline.shows_waits = is_on,
        Action::ShowPath(is_on) => view.timeline.shows_path = is_on,
        Action::ToggleHidden(procedure) => toggle(&mut view.timeline.hidden_procedures, procedure),
        Action::ShowAllProcedures => view.timeline.hidden_procedures.clear(),
        Action::ToggleHighlighted(procedure) => toggle(&mut view.timeline.highlighted_procedures, procedure),
        Action::HighlightNone => view.timeline.highlighted_procedures.clear(),

        Action::SearchFor(text) => view.search.text = text,
        Action::ToggleRegex => view.search.is_regex = !view.search.is_regex,
        Action::SearchAtLeast(length) => view.search.at_least = length,

        Action::OpenPanel(panel) => view.panel = panel,
        Action::GroupProcedures(is_on) => view.panels.by_group = is_on,
        Action::ShowBottomUp(is_on) => view.panels.bottom_up = is_on,
        Action::CloseProcedure => view.panels.procedure = None,
        Action::ShadeMatrix(measure) => view.panels.shade_matrix(measure),
        Action::ListUnmatched(is_on) => view.panels.lists_unmatched = is_on,
        Action::ListWaits(list) => {
            view.panel = Panel::Waits;
            view.panels.waits = list;
        }
        Action::ListPath(list) => view.panels.path = list,
        Action::ChooseProcedure(procedure) => view.panels.procedure = procedure,
        Action::SetSpeed(percent) => view.panels.speed = Some(percent),
        Action::MarkSteps(marker) => view.panels.step_marker = marker,
        Action::ShowRecords(place) => view.panels.records = place,
        Action::ShowStoredTable(index) => view.panels.stored_table = index,
        Action::ShowPreviewAsLines(is_on) => view.panels.preview.as_lines = is_on,
        Action::ComputePreview(is_on) => view.panels.preview.computed = is_on,
        Action::TogglePreviewSet(label) => toggle(&mut view.panels.preview.hidden, label),

        Action::SortTable { table, column, in_force } => {
            view.panels.arrange(table, |table| table.sort_by(&column, in_force.as_ref()));
        }
        Action::FilterTable { table, text } => view.panels.arrange(table, |table| table.filter = text),
        Action::OpenBranch { table, key, is_open } => view.panels.arrange(table, |table| table.set_open(key, is_open)),
    }
}

fn read_run(state: &mut TraceState, index: usize) {
    state.phase = Phase::Reading;
    state.name = state.survey.runs[index].name.clone();
    // A server may be started again with more paths, and the reader of a link must know which run to serve.
    let needs_name = state.survey.runs.len() > 1 || state.place == Some(Place::Served);
    state.run = needs_name.then(|| state.name.clone());
}

fn take_outline(state: &mut TraceState, outline: Arc<Outline>) {
    state.phase = Phase::Open;
    state.early_preview = None;
    state.view.confine(outline.span);
    state.outline = outline;
}

/// The view keeps its place when the corrections come, but a call that was chosen by its times is let go.
fn take_clocks(state: &mut TraceState, clocks: Clocks) {
    let earlier = state.clocks();
    state.estimated_clocks = clocks;
    if state.clocks() != earlier {
        state.view.focus = None;
    }
}

/// The aspect and the clocks decide how long the run is. A view with others is confined once its outline has come.
fn restore(state: &mut TraceState, view: View) {
    let earlier_clocks = state.clocks();
    let earlier = std::mem::replace(&mut state.view, view);
    if earlier.frame.is_some() {
        // These two are the comparison's, which restores them itself.
        state.view.frame = earlier.frame;
        state.view.range = earlier.range;
    }
    let keeps_outline = state.view.aspect == earlier.aspect && state.clocks() == earlier_clocks;
    if state.phase == Phase::Open && keeps_outline {
        state.view.confine(state.outline.span);
    }
}

/// Takes a name out of a set, or else puts it in.
fn toggle(names: &mut BTreeSet<String>, name: String) {
    if !names.remove(&name) {
        names.insert(name);
    }
}
