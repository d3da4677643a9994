//! The bar above the timeline, with its Tracks menu.

use super::stacked::Stacked;
use super::state::{SHORTER, TALLER, TimelineState, ZOOM_IN, ZOOM_OUT};
use super::status::{Filters, Remarks};
use crate::answer::{Failed, use_background_answer};
use crate::controls::{Menu, checkbox, drop_down};
use crate::history::{go_back, go_forward};
use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::questions::picture::CostliestQuestion;
use rankline_protocol::{Arrows, Focus};
use rankline_view::Action;

const MOST_HIDDEN_LISTED: usize = 40;
const ARROWS: [(Arrows, &str); 3] = [(Arrows::All, "All"), (Arrows::Selection, "Selection"), (Arrows::Off, "Off")];

#[component]
pub fn Toolbar(state: TimelineState) -> impl IntoView {
    let trace = state.trace;
    let has_selection = trace.watch(|view| view.selection.is_some() || view.focus.is_some());
    let has_aspects = trace.watch_state(|state| !state.outline.aspects.is_empty());
    let stacked = use_context::<Stacked>();
    // Compared runs share their colours.
    let has_file_colours = trace.watch_state(|state| state.outline.has_file_colours && state.view.frame.is_none());
    let has_messages = trace.watch_state(|state| state.outline.messages > 0);
    let uses_file_colours = trace.watch(|view| view.colouring.from_file);
    let colours = move || checkbox("File's colours", uses_file_colours.into(), Action::UseFileColours);
    view! {
        <div class="timeline-toolbar">
            {stacked.map_or_else(history_buttons, |stacked| stacked.heading.run())}
            <span class="timeline-buttons">
                {symbol_button("−", "Zoom out", move || state.zoom(ZOOM_OUT))}
                {symbol_button("+", "Zoom in", move || state.zoom(ZOOM_IN))}
                <button title="Fit the whole run and all tracks (0)" on:click=move |_| trace.act(Action::Fit)>
                    "Fit"
                </button>
                <button
                    title="Drag on the ruler, or with Shift, to select a range (Z)"
                    disabled=move || !has_selection.get()
                    on:click=move |_| trace.act(Action::ZoomToSelection)
                >
                    "Zoom to selection"
                </button>
            </span>
            <Filters state />
            <Failed failure=state.chooser.failure />
            <Remarks state />
            {move || has_aspects.get().then(AspectChooser)}
            {move || has_file_colours.get().then(colours)}
            {move || has_messages.get().then(ArrowChooser)}
            <Menu label="Tracks">
                <TrackControls state />
            </Menu>
        </div>
    }
}

fn history_buttons() -> AnyView {
    view! {
        <span class="timeline-buttons">
            {symbol_button("←", "Back to the previous view", go_back)}
            {symbol_button("→", "Forward to the next view", go_forward)}
        </span>
    }
    .into_any()
}

#[component]
fn AspectChooser() -> impl IntoView {
    let trace = use_trace();
    let aspects = trace.peek(|state| state.outline.aspects.clone());
    let mut options = vec![(None, "Whole calls".to_owned())];
    options.extend(aspects.into_iter().map(|name| (Some(name.clone()), name)));
    drop_down("Show", Signal::stored(options), trace.watch(|view| view.aspect.clone()), Action::ChooseAspect)
}

#[component]
fn ArrowChooser() -> impl IntoView {
    let options = ARROWS.iter().map(|&(arrows, label)| (arrows, label.to_owned())).collect();
    drop_down("Arrows", Signal::stored(options), use_trace().watch(|view| view.timeline.arrows), Action::ShowArrows)
}

#[component]
fn TrackControls(state: TimelineState) -> impl IntoView {
    let trace = state.trace;
    let filter = trace.watch(|view| view.tracks.text.clone());
    let is_grouped = trace.watch(|view| view.timeline.groups_threads);
    let grouping = move || checkbox("Group threads by process", is_grouped.into(), Action::GroupThreads);
    let shows_counters = Signal::derive(move || state.picture.get().is_some_and(|picture| picture.shows_counters));
    let counters = move || checkbox("Counters", shows_counters, Action::ShowCounters);
    let button = move |label: &'static str, action: Action| {
        view! { <button on:click=move |_| trace.act(action.clone())>{label}</button> }
    };
    view! {
        <label>
            "Filter"
            <input
                type="search"
                placeholder="0-7, 12, thread 1"
                prop:value=filter
                on:input=move |event| trace.act(Action::FilterTracks(event_target_value(&event)))
            />
        </label>
        <OrderChooser />
        {move || trace.outline.read().has_threads.then(grouping)}
        {move || trace.outline.read().has_counters.then(counters)}
        <div class="row">
            {button("Open all", Action::OpenAllRows(true))}
            {button("Close all", Action::OpenAllRows(false))}
            {button("Unpin all", Action::UnpinAll)}
        </div>
        <div class="row">
            <button on:click=move |_| state.stretch(TALLER, 0.0)>"Taller"</button>
            <button on:click=move |_| state.stretch(SHORTER, 0.0)>"Shorter"</button>
            {button("Show all", Action::ShowAllTracks)}
        </div>
        <HiddenTracks />
    }
}

/// Tracks can be sorted by their time in the procedure of the chosen call, or in one of the costliest.
#[component]
fn OrderChooser() -> impl IntoView {
    let trace = use_trace();
    let sorted_by = trace.watch(|view| view.timeline.sorted_by.clone());
    let of_chosen_call = trace.watch(|view| match &view.focus {
        Some(Focus::Call { procedure, .. }) => Some(procedure.clone()),
        _ => None,
    });
    let costliest = use_background_answer(|| Some(CostliestQuestion));
    let options = Signal::derive(move || {
        let costliest = costliest.get().unwrap_or_default();
        let mut options = vec![(None, "Rank".to_owned())];
        for name in sorted_by.get().into_iter().chain(of_chosen_call.get()).chain(costliest.iter().cloned()) {
            let option = (Some(name.clone()), format!("Time in {name:.60}"));
            if !options.contains(&option) {
                options.push(option);
            }
        }
        options
    });
    view! {
        {drop_down("Sort by", options, sorted_by, Action::SortTracks)}
        <Failed failure=costliest.failure />
    }
}

#[component]
fn HiddenTracks() -> impl IntoView {
    let trace = use_trace();
    let hidden = trace.watch(|view| view.tracks.hidden.iter().take(MOST_HIDDEN_LISTED).copied().collect::<Vec<_>>());
    let button = move |key| {
        let label = format!("Show {:.40}", trace.outline.read().track(key)?.label);
        Some(view! { <button on:click=move |_| trace.act(Action::ShowTrack(key))>{label}</button> })
    };
    let buttons = move || hidden.get().into_iter().filter_map(button).collect_view();
    view! { <div class="row timeline-hidden">{buttons}</div> }
}

fn symbol_button(symbol: &'static str, label: &'static str, on_click: impl Fn() + 'static) -> impl IntoView {
    view! { <button aria-label=label title=label on:click=move |_| on_click()>{symbol}</button> }
}
