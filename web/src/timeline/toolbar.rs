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
use rankline_protocol::{Arrows, Focus, Grouping, TrackFigure, units};
use rankline_view::Action;

const MOST_HIDDEN_LISTED: usize = 40;
const ARROWS: [(Arrows, &str); 3] = [(Arrows::All, "All"), (Arrows::Selection, "Selection"), (Arrows::Off, "Off")];
const GROUPINGS: [(Grouping, &str); 4] = [
    (Grouping::Automatic, "Behaviour, if there are many"),
    (Grouping::Alike, "Behaviour"),
    (Grouping::Node, "Node"),
    (Grouping::None, "Nothing"),
];
const OWN_FIGURES: [(TrackFigure, &str); 4] = [
    (TrackFigure::Work, "All work"),
    (TrackFigure::Communication, "All communication"),
    (TrackFigure::MessagesSent, "Messages sent"),
    (TrackFigure::BytesSent, "Bytes sent"),
];
const FIGURES_OF_A_PROCEDURE: [(TrackFigure, &str); 4] = [
    (TrackFigure::Inclusive, "Inclusive time"),
    (TrackFigure::Exclusive, "Exclusive time"),
    (TrackFigure::Calls, "Number of calls"),
    (TrackFigure::LongestCall, "Longest call"),
];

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
        <GroupingChooser />
        {move || trace.outline.read().has_threads.then(grouping)}
        {move || trace.outline.read().has_counters.then(counters)}
        <div class="row">
            {button("Open all", Action::OpenAllRows(true))}
            {button("Close all", Action::OpenAllRows(false))}
            {button("Unpin all", Action::UnpinAll)}
        </div>
        <div class="row">
            <button on:click=move |_| state.stretch_in_place(TALLER)>"Taller"</button>
            <button on:click=move |_| state.stretch_in_place(SHORTER)>"Shorter"</button>
            {button("Show all", Action::ShowAllTracks)}
        </div>
        <HiddenTracks />
    }
}

#[component]
fn GroupingChooser() -> impl IntoView {
    let trace = use_trace();
    let options = Signal::derive(move || {
        let offered =
            GROUPINGS.iter().filter(|(grouping, _)| *grouping != Grouping::Node || trace.outline.read().has_nodes);
        offered.map(|&(grouping, label)| (grouping, label.to_owned())).collect()
    });
    drop_down("Group by", options, trace.watch(|view| view.timeline.grouping), Action::GroupTracks)
}

/// Tracks can be sorted by a figure of their own, or by one of a procedure: a chosen one, or one of the costliest.
#[component]
fn OrderChooser() -> impl IntoView {
    let trace = use_trace();
    let sorted_by = trace.watch(|view| view.timeline.sorted_by.clone());
    let figure = trace.watch(|view| view.timeline.sort_figure);
    let chosen = trace.watch(|view| match &view.focus {
        Some(Focus::Call { procedure, .. }) => Some(procedure.clone()),
        _ => view.panels.procedure.clone(),
    });
    let costliest = use_background_answer(|| Some(CostliestQuestion));
    let options = Signal::derive(move || {
        let costliest = costliest.get().unwrap_or_default();
        let mut options = vec![(Action::SortTracks(None), "Rank".to_owned())];
        options.extend(OWN_FIGURES.map(|(figure, label)| (Action::SortTracksBy(figure), label.to_owned())));
        for name in sorted_by.get().into_iter().chain(chosen.get()).chain(costliest.iter().cloned()) {
            let option = (Action::SortTracks(Some(name.clone())), format!("Time in {}", units::shortened(&name)));
            if !options.contains(&option) {
                options.push(option);
            }
        }
        options
    });
    let in_force = Memo::new(move |_| match figure.get() {
        figure if figure.is_of_procedure() => Action::SortTracks(sorted_by.get()),
        figure => Action::SortTracksBy(figure),
    });
    let figures = move || {
        let options = FIGURES_OF_A_PROCEDURE.map(|(figure, label)| (figure, label.to_owned())).into();
        drop_down("Figure", Signal::stored(options), figure, Action::SortTracksBy)
    };
    let has_procedure = Memo::new(move |_| sorted_by.read().is_some());
    view! {
        {drop_down("Sort by", options, in_force, |action| action)}
        {move || has_procedure.get().then(figures)}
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
