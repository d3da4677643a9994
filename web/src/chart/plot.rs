//! The component that shows any figure.

use super::figure::{Figure, Patch};
use super::pointing::{Gesture, Pointing};
use super::sheet::{MARGINS, Sheet};
use super::tip::tip_view;
use crate::answer::Failed;
use crate::colour_scheme::use_is_dark;
use crate::controls::on_resize;
use crate::open_trace::use_trace;
use gloo::timers::callback::Timeout;
use leptos::html;
use leptos::prelude::*;
use rankline_protocol::QueryError;
use std::sync::Arc;

type MaybeFigure = Option<Arc<dyn Figure>>;

#[component]
pub fn Chart(
    label: &'static str,
    figure: Box<dyn Fn() -> MaybeFigure + Send + Sync>,
    /// Why there is no figure. It is shown in the figure's place.
    #[prop(optional)]
    failure: RwSignal<Option<QueryError>>,
    #[prop(optional_no_strip)] on_gesture: Option<Callback<Gesture>>,
    /// Whether a range can be marked across the plot.
    #[prop(optional)]
    can_drag: bool,
    /// They lie over the plot.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    // Figures cannot be compared, so each counts as new.
    let figure = Memo::new_with_compare(move |_| figure(), |_, _| true);
    let canvas = drawn_canvas(figure);
    let grid = Memo::new(move |_| figure.read().as_ref().map(|figure| figure.grid()).unwrap_or_default());
    let pointing = Pointing::new(grid, can_drag, on_gesture);
    let pointed = move || pointing.pointed_patch().as_ref().map(Patch::css);
    let dragged = move || pointing.dragged_patch().as_ref().map(Patch::css);
    let tip = move || {
        let cell = pointing.cell.get()?;
        let figure = figure.get()?;
        Some(tip_view(figure.tip(cell), figure.grid().middle(cell).across, &pointing.plot.get()?.into()))
    };
    let inset = format!("inset:{}px {}px {}px {}px", MARGINS.top, MARGINS.right, MARGINS.bottom, MARGINS.left);
    view! {
        <div class="chart">
            <canvas node_ref=canvas />
            <div
                class=if on_gesture.is_some() { "plot clickable" } else { "plot" }
                prop:style=inset
                node_ref=pointing.plot
                role="application"
                tabindex="0"
                aria-label=label
                on:pointerdown=move |event| pointing.on_down(&event)
                on:pointermove=move |event| pointing.on_move(&event)
                on:pointerup=move |event| pointing.on_up(&event)
                on:pointerleave=move |_| pointing.leave()
                on:blur=move |_| pointing.leave()
                on:keydown=move |event| pointing.on_key(&event)
            >
                {children.map(|children| children())}
                <div class="pointed" hidden=move || pointed().is_none() prop:style=pointed />
                <div class="marked" hidden=move || dragged().is_none() prop:style=dragged />
            </div>
            <div role="status">{tip}</div>
            <Failed failure />
        </div>
    }
    .into_any()
}

/// Draws in a task of its own, since the one that brings a figure also builds its legend or table.
fn drawn_canvas(figure: Memo<MaybeFigure>) -> NodeRef<html::Canvas> {
    let trace = use_trace();
    let is_dark = use_is_dark();
    let canvas = NodeRef::<html::Canvas>::new();
    let resized = Trigger::new();
    on_resize(move || canvas.get().map(Into::into), move || resized.notify());
    let drawing = StoredValue::new_local(None);
    Effect::new(move || {
        resized.track();
        is_dark.track();
        let Some(canvas) = canvas.get() else { return };
        let Some(figure) = figure.get() else {
            // Setting the size clears the canvas of a figure that holds no more.
            drawing.set_value(None);
            return canvas.set_width(0);
        };
        let hold = trace.hold();
        drawing.set_value(Some(Timeout::new(0, move || {
            if let Some(sheet) = Sheet::new(canvas) {
                figure.draw(&sheet);
            }
            drop(hold);
        })));
    });
    canvas
}
