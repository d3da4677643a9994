use super::frames::Frames;
use super::sets::Sets;
use crate::answer::{Working, use_answer, use_background_answer};
use crate::changes::depend_on;
use crate::chart::{Axis, Bars, Chart, Gesture, Patch, Quantity, part_of, shared};
use crate::controls::choice;
use crate::open_trace::use_trace;
use crate::timeline::use_names_room;
use leptos::prelude::*;
use rankline_protocol::QueryError;
use rankline_protocol::questions::{Preview as Statistics, PreviewQuestion};
use rankline_trace::{Nanos, TimeRange};
use rankline_view::{Action, PreviewSettings};
use std::sync::Arc;

/// With more intervals than this, computing the preview would hold up the first picture, so it comes after.
const MANY_INTERVALS: u64 = 200_000;
const SOURCES: &[(bool, &str)] = &[(false, "Stored"), (true, "Computed")];
const STYLES: &[(bool, &str)] = &[(false, "Stacked"), (true, "Lines")];

#[component]
pub fn Preview() -> impl IntoView {
    let trace = use_trace();
    let question =
        trace.watch(|view| PreviewQuestion { tracks: view.tracks.clone(), computed: view.panels.preview.computed });
    let is_costly = trace.peek(|state| !state.outline.has_stored_preview && state.outline.intervals > MANY_INTERVALS);
    let answer = if is_costly {
        use_background_answer(move || trace.is_drawn.get().then(|| question.get()))
    } else {
        use_answer(move || Some(question.get()))
    };
    let shown = Signal::derive(move || answer.get());
    let on_gesture = Callback::new(move |gesture| {
        if let Some(preview) = shown.get_untracked() {
            trace.act(action_for(gesture, &preview));
        }
    });
    let sources = move || {
        trace.outline.read().has_stored_preview.then(|| {
            choice("Source of the preview", SOURCES, |view| view.panels.preview.computed, Action::ComputePreview)
        })
    };
    view! {
        <Strip shown failure=answer.failure on_gesture=Some(on_gesture)>
            <Working progress=answer.progress />
            <Frames shown />
            {sources}
        </Strip>
    }
}

/// A drag shows the range that it marks. A click shows the frame there, or the time if there are no frames.
fn action_for(gesture: Gesture, preview: &Statistics) -> Action {
    let time_at = |across: f64| preview.run.start + (across * preview.run.length() as f64).round() as Nanos;
    match gesture {
        Gesture::Drag { from, to } => Action::Show(TimeRange::between(time_at(from), time_at(to))),
        Gesture::Click { across, .. } => match preview.frame_at(time_at(across)) {
            Some(frame) if preview.frames.len() > 1 => Action::Show(preview.run.clip(preview.frames[frame])),
            _ => Action::GoTo(time_at(across)),
        },
    }
}

/// The file's own preview, while the rest of the file is read.
#[component]
pub fn EarlyPreview() -> impl IntoView {
    let trace = use_trace();
    let has_come = trace.watch_state(|state| state.early_preview.is_some());
    move || {
        depend_on(has_come);
        let preview = trace.peek(|state| {
            let early = state.early_preview.as_ref()?;
            Some(Statistics::ahead_of_trace(&early.stored, &early.frames, &state.view.colouring))
        })?;
        Some(view! { <Strip shown=Signal::stored(Some(Arc::new(preview))) /> })
    }
}

/// The children join the toolbar.
#[component]
fn Strip(
    shown: Signal<Option<Arc<Statistics>>>,
    #[prop(optional)] failure: RwSignal<Option<QueryError>>,
    #[prop(optional_no_strip)] on_gesture: Option<Callback<Gesture>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let trace = use_trace();
    let settings = trace.watch(|view| view.panels.preview.clone());
    let figure = move || {
        let preview = shown.get().filter(|preview| preview.bins() > 0)?;
        Some(shared(bars(&preview, &settings.read())))
    };
    let caption = move || Caption::of(shown.get().as_deref());
    let in_view = move || {
        let run = shown.get().filter(|_| on_gesture.is_some())?.run;
        let visible = trace.visible.get();
        (visible != run).then(|| Patch::band(part_of(run, visible.start), part_of(run, visible.end)).css())
    };
    let selection = trace.watch(|view| view.selection);
    let selected = move || {
        let run = shown.get().filter(|_| on_gesture.is_some())?.run;
        let range = selection.get().filter(|&range| range != run)?;
        Some(Patch::band(part_of(run, range.start), part_of(run, range.end)).css())
    };
    let styles =
        choice("Style of the preview", STYLES, |view| view.panels.preview.as_lines, Action::ShowPreviewAsLines);
    let is_empty = move || shown.get().is_some_and(|preview| preview.bins() == 0);
    let names_room = use_names_room();
    view! {
        <section
            class="preview"
            class:empty=is_empty
            data-testid="preview"
            aria-label="Preview"
            style=("--names", move || format!("{}px", names_room.get().width))
        >
            <div class="toolbar">
                <span class="faint" title=move || caption().meaning>{move || caption().text}</span>
                <Sets shown />
                {styles}
                {children.map(|children| children())}
            </div>
            <Chart label="The whole run" figure=Box::new(figure) failure on_gesture can_drag=on_gesture.is_some()>
                <div class="in-view" hidden=move || in_view().is_none() prop:style=in_view />
                <div class="marked" hidden=move || selected().is_none() prop:style=selected />
            </Chart>
        </section>
    }
    .into_any()
}

fn bars(preview: &Statistics, settings: &PreviewSettings) -> Bars {
    Bars {
        layers: preview.layers.iter().filter(|layer| !settings.hidden.contains(&layer.label)).cloned().collect(),
        axis: Axis::Time {
            run: preview.run,
            binned: preview.binned,
            bins: preview.bins(),
            frames: preview.frames.clone(),
        },
        quantity: Quantity::MeanNumber(if preview.is_stored { "records" } else { "tracks" }),
        as_lines: settings.as_lines,
        extremes: Vec::new(),
    }
}

struct Caption {
    text: &'static str,
    meaning: &'static str,
}

impl Caption {
    fn of(preview: Option<&Statistics>) -> Self {
        match preview {
            None => Self { text: "Preview", meaning: "" },
            Some(preview) if preview.bins() == 0 => {
                Self { text: "No preview: there are no calls to draw", meaning: "" }
            }
            Some(preview) if preview.is_stored => Self {
                text: "Preview stored in the file",
                meaning: "The mean number of each set's records in progress, nested ones included",
            },
            Some(_) => Self {
                text: "Preview computed from the calls",
                meaning: "The mean number of tracks whose innermost call is each procedure",
            },
        }
    }
}
