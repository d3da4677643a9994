//! Which moments of the runs lie one above the other, and how their timelines move together.

use super::asking::Interview;
use super::state::Compared;
use crate::answer::use_answer;
use crate::app::use_app;
use crate::open_trace::OpenTrace;
use leptos::prelude::*;
use rankline_compare::{Ask, joined_name};
use rankline_protocol::questions::comparing::{CallStartQuestion, EarlierCallsQuestion};
use rankline_protocol::{Focus, units};
use rankline_view::{Action, Alignment, Frame, Phase};
use wasm_bindgen_futures::spawn_local;

/// Keeps a run's anchor at the moment that the alignment names.
pub fn keep_anchored(compared: Compared, id: u32) {
    let alignment = Memo::new(move |_| compared.view.read().alignment.clone());
    let figures = move || compared.run(id)?.figures().cloned();
    let call_start = use_answer(move || match alignment.get() {
        Alignment::Call { procedure, track, earlier } => {
            Some(CallStartQuestion { track, procedures: figures()?.spellings(&procedure), earlier })
        }
        _ => None,
    });
    let anchor = Memo::new(move |_| match alignment.get() {
        Alignment::Start => Some(0),
        Alignment::EndOfStartup => Some(figures()?.waits.startup?.end),
        Alignment::Step(number) => Some(figures()?.steps.steps.get((number as usize).checked_sub(1)?)?.range.start),
        Alignment::Call { .. } => *call_start.get()?,
    });
    Effect::new(move || {
        let anchor = anchor.get();
        compared.change(id, |run| run.anchor = anchor);
    });
}

/// Makes a run's timeline show the comparison's range, and the comparison follow when the user moves that timeline.
pub fn move_together(compared: Compared, id: u32, trace: OpenTrace) {
    let frame = Memo::new(move |_| {
        let runs = compared.runs.get();
        let open = runs.iter().filter(|run| run.trace.phase.get() == Phase::Open);
        let frames: Vec<Frame> =
            open.map(|run| Frame::of_run(run.trace.outline.read().span, run.anchor.unwrap_or(0))).collect();
        let anchor = runs.iter().find(|run| run.id == id)?.anchor.unwrap_or(0);
        Some(Frame::of_run(trace.outline.read().span, anchor).shared_with(&frames))
    });
    let shared_range = Memo::new(move |_| compared.view.read().range);
    let own_range = trace.watch(|view| view.range_from_anchor());
    // The frame may have to move a range to hold it, which must not be taken for the user's doing.
    let given_range = StoredValue::new(own_range.get_untracked());
    Effect::new(move || {
        let range = shared_range.get();
        if let Some(frame) = frame.get() {
            trace.act(Action::ShowInFrame { frame, range });
            given_range.set_value(own_range.get_untracked());
        }
    });
    Effect::new(move || {
        let range = own_range.get();
        if range != given_range.get_value() {
            given_range.set_value(range);
            compared.view.write().range = range;
        }
    });
}

/// What a run lacks if it has no anchor, as the end of `has no …`.
pub fn moment_in_words(alignment: &Alignment) -> String {
    match alignment {
        Alignment::Start => "start".into(),
        Alignment::EndOfStartup => "start-up".into(),
        Alignment::Step(number) => format!("step {number}"),
        Alignment::Call { procedure, earlier, .. } => {
            format!("call {} of {}", units::count(earlier.saturating_add(1)), units::shortened(procedure))
        }
    }
}

#[component]
pub fn AlignmentControls() -> impl IntoView {
    let compared = use_app().compared;
    let alignment = Memo::new(move |_| compared.view.read().alignment.clone());
    let align = move |alignment| compared.view.write().alignment = alignment;
    let figures = move || compared.runs.read().iter().filter_map(|run| run.figures().cloned()).collect::<Vec<_>>();
    let most_steps = Memo::new(move |_| figures().iter().map(|run| run.steps.steps.len() as u32).max().unwrap_or(0));
    let has_startup = move || figures().iter().any(|run| run.waits.startup.is_some());
    let step = Memo::new(move |_| if let Alignment::Step(number) = alignment.get() { Some(number) } else { None });
    let is_at_step = Memo::new(move |_| step.get().is_some());
    let is_at_call = move || matches!(alignment.get(), Alignment::Call { .. });
    let on_step = move |event| {
        if let Ok(number) = event_target_value(&event).parse::<u32>() {
            align(Alignment::Step(number.min(most_steps.get_untracked()).max(1)));
        }
    };
    let step_field = move || {
        view! { <input type="number" aria-label="Step" min="1" max=most_steps prop:value=step on:input=on_step /> }
    };
    view! {
        <span class="faint">"Align at"</span>
        <span class="choice" role="group" aria-label="Align at">
            <button
                aria-pressed=move || (alignment.get() == Alignment::Start).to_string()
                on:click=move |_| align(Alignment::Start)
            >
                "Start"
            </button>
            <button
                aria-pressed=move || (alignment.get() == Alignment::EndOfStartup).to_string()
                disabled=move || !has_startup()
                on:click=move |_| align(Alignment::EndOfStartup)
            >
                "End of start-up"
            </button>
            <button
                aria-pressed=move || is_at_step.get().to_string()
                disabled=move || most_steps.get() == 0
                on:click=move |_| align(Alignment::Step(step.get_untracked().unwrap_or(1)))
            >
                "A step"
            </button>
            <button
                title="Click a call in any timeline first"
                aria-pressed=move || is_at_call().to_string()
                disabled=move || chosen_call(compared).is_none() && !is_at_call()
                on:click=move |_| align_at_chosen_call(compared)
            >
                "The chosen call"
            </button>
        </span>
        {move || is_at_step.get().then(step_field)}
        <span class="faint clipped">{move || is_at_call().then(|| moment_in_words(&alignment.read()))}</span>
    }
}

/// The call that is chosen in some run, with that run's id.
fn chosen_call(compared: Compared) -> Option<(u32, Focus)> {
    compared.runs.read().iter().find_map(|run| {
        let view = run.trace.view.read();
        let call = view.focus.clone().filter(|focus| matches!(focus, Focus::Call { .. }) && view.aspect.is_none())?;
        run.figures().map(|_| (run.id, call))
    })
}

fn align_at_chosen_call(compared: Compared) {
    let Some((id, call)) = untrack(|| chosen_call(compared)) else { return };
    let Some(run) = untrack(|| compared.run(id)) else { return };
    let (Focus::Call { procedure, track, range, .. }, Some(figures)) = (call.clone(), run.figures()) else { return };
    let procedure = joined_name(&procedure);
    let question = EarlierCallsQuestion { call, procedures: figures.spellings(&procedure) };
    let interview = Interview::of(run.trace);
    let hold = run.trace.hold();
    spawn_local(async move {
        if let Ok(Some(earlier)) = interview.ask(question).await {
            let mut view = compared.view.write();
            view.alignment = Alignment::Call { procedure, track, earlier };
            // The timeline in which the call was chosen stays where it is.
            view.range = run.trace.view.read_untracked().range.map(|visible| visible.shifted(-range.start));
        }
        drop(hold);
    });
}
