use super::State;
use super::keys::STRETCH;
use super::status::{Filters, Remarks};
use crate::answer::use_background_answer;
use crate::controls::Menu;
use crate::share::go_back;
use leptos::prelude::*;
use rankline_protocol::questions::picture::CostliestQuestion;
use rankline_protocol::{Arrows, Focus, TrackFilter};
use rankline_view::View;

const HIDDEN_LISTED: usize = 40;
const ARROWS: [(Arrows, &str); 3] = [(Arrows::All, "All"), (Arrows::Selection, "Selection"), (Arrows::Off, "Off")];

#[component]
pub fn Toolbar(state: State) -> impl IntoView {
    let app = state.app;
    let go_forward = || _ = window().history().map(|history| history.forward());
    let has_selection = app.watch(|view| view.selection.is_some() || view.focus.is_some());
    let (mode, from_file) =
        (app.watch(|view| view.timeline.arrows), app.watch(|view| view.presentation.colouring.from_file));
    let arrows = move || {
        let options = Signal::stored(ARROWS.map(|(_, name)| (name.into(), name.into())).into());
        let name = Signal::derive(move || ARROWS.iter().filter(|it| it.0 == mode.get()).map(|it| it.1).collect());
        let choose = |view: &mut View, name: String| {
            view.timeline.arrows = ARROWS.iter().find(|it| it.1 == name).map_or(Arrows::All, |it| it.0);
        };
        (app.outline.read().messages > 0).then(|| chooser(state, "Arrows", options, name, choose))
    };
    let names = Memo::new(move |_| app.outline.read().aspects.clone());
    let aspect = app.watch(|view| view.presentation.aspect.clone().unwrap_or_default());
    let aspects = move || {
        let named = names.get().into_iter().map(|name| (name.clone(), name));
        let options: Vec<_> = std::iter::once((String::new(), "Whole calls".into())).chain(named).collect();
        let choose = |view: &mut View, name: String| view.choose_aspect((!name.is_empty()).then_some(name));
        (options.len() > 1).then(|| chooser(state, "Show", Signal::stored(options), aspect.into(), choose))
    };
    let colours = move || {
        let set = |view: &mut View, is_on| view.presentation.colouring.from_file = is_on;
        app.outline.read().has_file_colours.then(|| switch(state, "File's colours", from_file.into(), set))
    };
    view! {
        <div class="timeline-toolbar">
            <span class="timeline-buttons">
                {symbol("←", "Back to the previous view", move || go_back(app))}
                {symbol("→", "Forward to the next view", go_forward)}
            </span>
            <span class="timeline-buttons">
                {symbol("−", "Zoom out", move || state.zoom(2.0))}
                {symbol("+", "Zoom in", move || state.zoom(0.5))}
                <button title="Fit the whole run and all tracks (0)" on:click=move |_| state.fit()>"Fit"</button>
                <button
                    title="Drag on the ruler, or with Shift, to select a range (Z)"
                    disabled=move || !has_selection.get()
                    on:click=move |_| state.zoom_to_selection()
                >
                    "Zoom to selection"
                </button>
            </span>
            <Filters state />
            <Remarks state />
            {aspects}
            {colours}
            {arrows}
            <TracksMenu state />
        </div>
    }
}

#[component]
fn TracksMenu(state: State) -> impl IntoView {
    let app = state.app;
    let (text, hidden) = (app.watch(|view| view.tracks.text.clone()), app.watch(|view| view.tracks.hidden.clone()));
    let sorted_by = app.watch(|view| view.timeline.sorted_by.clone().unwrap_or_default());
    let chosen = app.watch(|view| match &view.focus {
        Some(Focus::Call { procedure, .. }) => procedure.clone(),
        _ => String::new(),
    });
    let costliest = use_background_answer(|| Some(CostliestQuestion));
    let orders = Signal::derive(move || {
        let mut options = vec![(String::new(), "Rank".to_string())];
        for name in [sorted_by.get(), chosen.get()].iter().chain(costliest.get().iter().flat_map(|names| names.iter()))
        {
            if options.iter().all(|(known, _)| known != name) {
                options.push((name.clone(), format!("Time in {name:.60}")));
            }
        }
        options
    });
    let sort = |view: &mut View, name: String| {
        (view.timeline.sorted_by, view.timeline.scroll) = ((!name.is_empty()).then_some(name), 0);
    };
    let is_grouped = app.watch(|view| view.timeline.groups_threads);
    let grouping = move || {
        let set = |view: &mut View, is_on| view.timeline.groups_threads = is_on;
        app.outline.read().has_threads.then(|| switch(state, "Group threads by process", is_grouped.into(), set))
    };
    let counters = move || {
        let is_on = Signal::derive(move || state.picture.get().is_some_and(|picture| picture.shows_counters));
        let set = |view: &mut View, is_on| view.timeline.shows_counters = Some(is_on);
        app.outline.read().has_counters.then(|| switch(state, "Counters", is_on, set))
    };
    let hidden_tracks = move || {
        let entry = |key| {
            let label = app.outline.read().track(key)?.label.clone();
            let show = move |_| app.act(|view, _| _ = view.tracks.hidden.remove(&key));
            Some(view! { <button on:click=show>{format!("Show {label:.40}")}</button> })
        };
        hidden.get().into_iter().take(HIDDEN_LISTED).filter_map(entry).collect_view()
    };
    let action = move |label: &'static str, action: fn(&mut View)| {
        view! { <button on:click=move |_| app.act(|view, _| action(view))>{label}</button> }
    };
    view! {
        <Menu label="Tracks">
            <label>
                "Filter"
                <input
                    type="search"
                    placeholder="0-7, 12, thread 1"
                    prop:value=text
                    on:input=move |event| app.act(|view, _| view.tracks.text = event_target_value(&event))
                />
            </label>
            {chooser(state, "Sort by", orders, sorted_by.into(), sort)}
            {grouping}
            {counters}
            <div class="row">
                {action("Open all", |view| view.timeline.set_all_open(true))}
                {action("Close all", |view| view.timeline.set_all_open(false))}
                {action("Unpin all", |view| view.timeline.pinned.clear())}
            </div>
            <div class="row">
                <button on:click=move |_| state.stretch(STRETCH, 0.0)>"Taller"</button>
                <button on:click=move |_| state.stretch(1.0 / STRETCH, 0.0)>"Shorter"</button>
                {action("Show all", |view| view.tracks = TrackFilter::default())}
            </div>
            <div class="row timeline-hidden">{hidden_tracks}</div>
        </Menu>
    }
}

fn symbol(symbol: &'static str, label: &'static str, action: impl Fn() + 'static) -> impl IntoView {
    view! { <button aria-label=label title=label on:click=move |_| action()>{symbol}</button> }
}

fn switch(state: State, label: &'static str, is_on: Signal<bool>, set: fn(&mut View, bool)) -> impl IntoView {
    let on_change = move |event| state.app.act(|view, _| set(view, event_target_checked(&event)));
    view! {
        <label>
            <input type="checkbox" prop:checked=is_on on:change=on_change />
            {label}
        </label>
    }
}

/// The options are values with their names.
fn chooser(
    state: State,
    label: &'static str,
    options: Signal<Vec<(String, String)>>,
    chosen: Signal<String>,
    choose: fn(&mut View, String),
) -> impl IntoView {
    let option = move |(value, name): (String, String)| {
        view! { <option prop:selected=chosen.get() == value value=value.clone()>{name}</option> }
    };
    let on_change = move |event| state.app.act(|view, _| choose(view, event_target_value(&event)));
    view! {
        <label>
            {label}
            <select aria-label=label on:change=on_change>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        </label>
    }
}
