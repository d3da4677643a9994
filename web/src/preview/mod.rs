//! The strip that shows the whole run, from the file's own statistics or computed from its calls.

mod frames;
mod sets;

use crate::answer::{Working, use_answer, use_background_answer};
use crate::app::use_app;
use crate::chart::{Across, Bars, Chart, Gesture, Quantity, part_of, place, shared};
use crate::controls::choice;
use frames::Frames;
use leptos::prelude::*;
use rankline_protocol::questions::{Preview as Statistics, PreviewQuestion};
use rankline_trace::{Nanos, TimeRange};
use sets::Sets;
use std::sync::Arc;

/// With more than this, computing the preview would hold up the first picture, so it comes after.
const MANY_INTERVALS: u64 = 200_000;

type Shown = Signal<Option<Arc<Statistics>>>;

#[component]
pub fn Preview() -> impl IntoView {
    let app = use_app();
    let question =
        app.watch(|view| PreviewQuestion { tracks: view.tracks.clone(), computed: view.panels.preview.computed });
    let is_costly =
        app.outline.with_untracked(|outline| !outline.has_stored_preview && outline.intervals > MANY_INTERVALS);
    let answer = match is_costly {
        false => use_answer(move || Some(question.get())),
        true => use_background_answer(move || app.is_drawn.get().then(|| question.get())),
    };
    let shown = Signal::derive(move || answer.get());
    let on_gesture = Callback::new(move |gesture| {
        let Some(preview) = shown.get_untracked() else { return };
        let time = |across: f64| preview.run.start + (across * preview.run.length() as f64).round() as Nanos;
        app.act(|view, span| match gesture {
            Gesture::Drag(from, to) => view.show(TimeRange::between(time(from), time(to)), span),
            Gesture::Click { across, .. } => view.go_to(&preview, time(across)),
        });
    });
    let sources = move || {
        let options = &[(false, "Stored"), (true, "Computed")];
        let (get, set) = (
            |view: &rankline_view::View| view.panels.preview.computed,
            |view: &mut rankline_view::View, computed| view.panels.preview.computed = computed,
        );
        app.outline.read().has_stored_preview.then(|| choice("Source of the preview", options, get, set))
    };
    let tools = view! {
        <Working progress=answer.progress />
        <Frames shown />
        {sources}
    };
    strip(shown, Some(on_gesture), tools.into_any())
}

/// The file's own preview, while the rest of the file is read.
#[component]
pub fn EarlyPreview() -> impl IntoView {
    let app = use_app();
    move || {
        let early = app.early_preview.get()?;
        let preview = Statistics::ahead_of_trace(&early.0, &early.1, &app.presentation.read_untracked().colouring);
        Some(strip(Signal::stored(Some(Arc::new(preview))), None, ().into_any()))
    }
}

fn strip(shown: Shown, on_gesture: Option<Callback<Gesture>>, tools: AnyView) -> AnyView {
    let app = use_app();
    let settings = app.watch(|view| view.panels.preview.clone());
    let figure = move || {
        let (preview, settings) = (shown.get().filter(|preview| preview.bins() > 0)?, settings.read());
        let Statistics { is_stored, run, binned, ref layers, ref frames } = *preview;
        Some(shared(Bars {
            layers: layers.iter().filter(|layer| !settings.hidden.contains(&layer.label)).cloned().collect(),
            across: Across::Time { run, binned, bins: preview.bins(), frames: frames.clone() },
            quantity: Quantity::MeanNumber(if is_stored { "records" } else { "tracks" }),
            as_lines: settings.as_lines,
        }))
    };
    let source = move || match shown.get().as_deref() {
        None => ("Preview", ""),
        Some(preview) if preview.bins() == 0 => ("No preview: there are no calls to draw", ""),
        Some(Statistics { is_stored: true, .. }) => {
            ("Preview stored in the file", "The mean number of each set's records in progress, nested ones included")
        }
        Some(_) => {
            ("Preview computed from the calls", "The mean number of tracks whose innermost call is each procedure")
        }
    };
    let visible = move || {
        let (run, visible) = (shown.get().filter(|_| on_gesture.is_some())?.run, app.visible.get());
        (visible != run).then(|| place((part_of(run, visible.start), part_of(run, visible.end)), 0, 1, 1))
    };
    let styles = &[(false, "Stacked"), (true, "Lines")];
    let is_empty = move || shown.get().is_some_and(|preview| preview.bins() == 0);
    view! {
        <section class="preview" class:empty=is_empty data-testid="preview" aria-label="Preview">
            <div class="toolbar">
                <span class="faint" title=move || source().1>{move || source().0}</span>
                <Sets shown />
                {choice("Style of the preview", styles, |view| view.panels.preview.as_lines, |view, lines| view.panels.preview.as_lines = lines)}
                {tools}
            </div>
            <Chart label="The whole run" figure=Box::new(figure) on_gesture drags=on_gesture.is_some()>
                <div class="in-view" hidden=move || visible().is_none() prop:style=visible />
            </Chart>
        </section>
    }
    .into_any()
}
