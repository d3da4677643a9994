//! Keeps the run's steps known to the page, and listens for the keys that follow them and the critical path.

use crate::answer::{Asker, use_asker, use_background_answer};
use crate::controls::on_shortcut;
use crate::open_trace::{OpenTrace, use_trace};
use leptos::prelude::*;
use rankline_protocol::questions::path::NextLegQuestion;
use rankline_protocol::questions::steps::StepsQuestion;
use rankline_trace::TimeRange;
use rankline_view::{Action, Direction, View};

/// The steps of the whole run, by the marker that the view has chosen.
pub fn steps_question(view: &View) -> StepsQuestion {
    StepsQuestion { range: TimeRange::ALL, marker: view.panels.step_marker.clone() }
}

/// The steps are asked for once `is_due` holds, so that they do not hold up the verdict. Returns the asker of the keys
/// that follow the path, whose failure the caller shows.
pub fn follow_steps(is_due: Signal<bool>) -> Asker {
    let trace = use_trace();
    let question = trace.watch(steps_question);
    let steps = use_background_answer(move || is_due.get().then(|| question.get()));
    Effect::new(move || trace.act(Action::StepsFound(steps.get().unwrap_or_default())));
    on_shortcut("]", move || trace.act(Action::GoToStep(Direction::Forward)));
    on_shortcut("[", move || trace.act(Action::GoToStep(Direction::Back)));

    let asker = use_asker();
    on_shortcut("k", move || follow_path(trace, asker, Direction::Forward));
    on_shortcut("j", move || follow_path(trace, asker, Direction::Back));
    asker
}

/// Goes to the next leg of the critical path from the cursor or, without one, from the edge of the range under study.
pub fn follow_path(trace: OpenTrace, asker: Asker, direction: Direction) {
    let is_backwards = direction == Direction::Back;
    let range = trace.scope.read_untracked().range;
    let edge = if is_backwards { range.end } else { range.start - 1 };
    let time = trace.view.read_untracked().cursor.unwrap_or(edge);
    asker.ask(NextLegQuestion { time, is_backwards }, move |leg, _| {
        if let Some(leg) = leg {
            trace.act(Action::FollowLeg(leg));
        }
    });
}
