//! Charts. The canvas is drawn only when its figure, size or colours change; what follows the pointer lies over it.

mod bars;
mod matrix;
mod sheet;

pub use bars::{Across, Bars, Quantity, part_of};
pub use matrix::Heatmap;
pub use sheet::parse_colour;

use crate::app::use_app;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_trace::Rgb;
use sheet::{MARGINS, Point, Sheet};
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};

/// A shorter drag, in pixels, is a click.
const SHORTEST_DRAG: f64 = 4.0;
/// Where a range can be marked, a key steps over several bars if there are more than this.
const MOST_STEPS: usize = 128;

/// A column, and a row from the top.
type Cell = (usize, usize);

pub trait Figure: Send + Sync {
    fn grid(&self) -> Grid;
    fn draw(&self, sheet: &Sheet);
    /// `cell` lies in the grid.
    fn tip(&self, cell: Cell) -> Tip;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Grid {
    columns: usize,
    rows: usize,
    /// The part of the plot's width that the columns take.
    covered: (f64, f64),
}

pub struct Tip {
    title: String,
    /// A swatch, a label and a value.
    lines: Vec<(Option<Rgb>, String, String)>,
}

impl Tip {
    const MOST_LINES: usize = 12;
}

/// Places are parts of the plot's width.
#[derive(Clone, Copy)]
pub enum Gesture {
    Click { across: f64, cell: Cell },
    Drag(f64, f64),
}

impl Grid {
    fn across(self, column: f64) -> f64 {
        self.covered.0 + (self.covered.1 - self.covered.0) * column / self.columns as f64
    }

    fn cell(self, (across, down): Point) -> Option<Cell> {
        let column = (across - self.covered.0) / (self.covered.1 - self.covered.0) * self.columns as f64;
        let (last_column, last_row) = (self.columns.checked_sub(1)?, self.rows.checked_sub(1)?);
        Some(((column as usize).min(last_column), ((down * self.rows as f64) as usize).min(last_row)))
    }

    fn middle(self, (column, row): Cell) -> Point {
        (self.across(column as f64 + 0.5), (row as f64 + 0.5) / self.rows as f64)
    }
}

pub fn shared(figure: impl Figure + 'static) -> Arc<dyn Figure> {
    Arc::new(figure)
}

/// The children lie over the plot. With `drags`, a range can be marked across it.
#[component]
pub fn Chart(
    label: &'static str,
    figure: Box<dyn Fn() -> Option<Arc<dyn Figure>> + Send + Sync>,
    #[prop(optional_no_strip)] on_gesture: Option<Callback<Gesture>>,
    #[prop(optional)] drags: bool,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let figure = Memo::new_with_compare(move |_| figure(), |_, _| true);
    let (canvas, plot) = (drawn_canvas(figure), NodeRef::<html::Div>::new());
    let grid = move || figure.read().as_ref().map(|figure| figure.grid()).unwrap_or_default();
    // Across and down the plot: where the pointer or the keys are, and where a drag began.
    let (spot, anchor) = (RwSignal::new(None::<Point>), RwSignal::new(None::<f64>));
    let cell = Memo::new(move |_| grid().cell(spot.get()?));

    let follow = move |event: &ev::PointerEvent| {
        let bounds = plot.get_untracked()?.get_bounding_client_rect();
        let across = ((f64::from(event.client_x()) - bounds.left()) / bounds.width()).clamp(0.0, 1.0);
        spot.set(Some((across, ((f64::from(event.client_y()) - bounds.top()) / bounds.height()).clamp(0.0, 1.0))));
        Some(across)
    };
    let finish = move || {
        let (from, (across, _)) = (anchor.try_update(Option::take)?, spot.get_untracked()?);
        let width = f64::from(plot.get_untracked()?.client_width());
        on_gesture?.run(match from.filter(|from| drags && (from - across).abs() * width >= SHORTEST_DRAG) {
            Some(from) => Gesture::Drag(from, across),
            None => Gesture::Click { across, cell: cell.get_untracked().unwrap_or_default() },
        });
        Some(())
    };
    let on_down = move |event: ev::PointerEvent| {
        if event.button() == 0 {
            anchor.set(follow(&event));
            event_target::<Element>(&event).set_pointer_capture(event.pointer_id()).unwrap_or_default();
        }
    };
    let on_up = move |event: ev::PointerEvent| {
        if anchor.get_untracked().is_some() {
            follow(&event);
            finish();
        }
    };
    let leave = move || {
        spot.set(None);
        anchor.set(None);
    };
    let on_key = move |event: &ev::KeyboardEvent| {
        let (grid, (column, row)) = (untrack(grid), cell.get_untracked().unwrap_or_default());
        let step = usize::from(spot.get_untracked().is_some());
        let stride = if drags { step * grid.columns.div_ceil(MOST_STEPS) } else { step };
        let next = match event.key().as_str() {
            _ if event.alt_key() => return None,
            "ArrowLeft" => (column.saturating_sub(stride), row),
            "ArrowRight" => (column + stride, row),
            "ArrowUp" => (column, row.saturating_sub(step)),
            "ArrowDown" => (column, row + step),
            "Home" => (0, row),
            "End" => (grid.columns, row),
            "Enter" | " " => return finish(),
            "Escape" if step > 0 => {
                leave();
                return Some(());
            }
            _ => return None,
        };
        let start = anchor.get_untracked().unwrap_or(spot.get_untracked().unwrap_or_default().0);
        anchor.set(event.shift_key().then_some(start));
        spot.set(Some(grid.middle((next.0.min(grid.columns.checked_sub(1)?), next.1.min(grid.rows - 1)))));
        Some(())
    };

    let pointed = move || {
        let (grid, (column, row)) = (grid(), cell.get()?);
        Some(place((grid.across(column as f64), grid.across(column as f64 + 1.0)), row, row + 1, grid.rows))
    };
    let dragged = move || {
        let (from, to) = (anchor.get().filter(|_| drags)?, spot.get()?.0);
        Some(place((from.min(to), from.max(to)), 0, 1, 1))
    };
    let tip = move || {
        let (cell, figure) = (cell.get()?, figure.get()?);
        Some(tip_view(figure.tip(cell), figure.grid().middle(cell).0, &plot.get()?.into()))
    };
    let [top, right, bottom, left] = MARGINS;
    view! {
        <div class="chart">
            <canvas node_ref=canvas />
            <div
                class=if on_gesture.is_some() { "plot clickable" } else { "plot" }
                prop:style=format!("inset:{top}px {right}px {bottom}px {left}px")
                node_ref=plot
                role="application"
                tabindex="0"
                aria-label=label
                on:pointerdown=on_down
                on:pointermove=move |event| { follow(&event); }
                on:pointerup=on_up
                on:pointerleave=move |_| leave()
                on:blur=move |_| leave()
                on:keydown=move |event| if on_key(&event).is_some() { event.prevent_default() }
            >
                {children.map(|children| children())}
                <div class="pointed" hidden=move || cell.read().is_none() prop:style=pointed />
                <div class="marked" hidden=move || dragged().is_none() prop:style=dragged />
            </div>
            <div role="status">{tip}</div>
        </div>
    }
    .into_any()
}

/// CSS for a box over the plot, between two places across and two of `rows` rows.
pub fn place((left, right): (f64, f64), from_row: usize, to_row: usize, rows: usize) -> String {
    let [top, bottom] = [from_row, to_row].map(|row| row as f64 / rows as f64);
    let [left, width, top, height] = [left, right - left, top, bottom - top].map(|part| part * 100.0);
    format!("left:{left:.3}%;width:{width:.3}%;top:{top:.3}%;height:{height:.3}%")
}

/// Draws in a task of its own, since the one that brings a figure also builds its legend or table.
fn drawn_canvas(figure: Memo<Option<Arc<dyn Figure>>>) -> NodeRef<html::Canvas> {
    let (app, canvas, resized) = (use_app(), NodeRef::<html::Canvas>::new(), Trigger::new());
    let on_resize = Closure::<dyn Fn()>::new(move || resized.notify());
    let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
    let watch = StoredValue::new_local((observer, on_resize));
    canvas.on_load(move |canvas| watch.read_value().0.observe(&canvas));
    on_cleanup(move || watch.read_value().0.disconnect());
    let drawing = StoredValue::new_local(None);
    Effect::new(move || {
        resized.track();
        app.is_dark.track();
        if let (Some(figure), Some(canvas)) = (figure.get(), canvas.get()) {
            let hold = app.hold();
            drawing.set_value(Some(Timeout::new(0, move || {
                Sheet::new(canvas).inspect(|sheet| figure.draw(sheet));
                drop(hold);
            })));
        }
    });
    canvas
}

/// Outside the plot, on the side where the window has more room.
fn tip_view(Tip { title, lines }: Tip, across: f64, plot: &Element) -> impl IntoView + use<> {
    let (plot, page) = (plot.get_bounding_client_rect(), gloo::utils::body().get_bounding_client_rect());
    let x = plot.left() + across * plot.width();
    let side = if x < page.width() / 2.0 { ("left", x) } else { ("right", page.width() - x) };
    let level = match plot.top() < page.height() / 2.0 {
        true => ("top", plot.bottom() + MARGINS[2]),
        false => ("bottom", page.height() - plot.top() + MARGINS[0]),
    };
    let line = |(colour, label, value): (Option<Rgb>, String, String)| {
        view! {
            <div class="row">
                {colour.map(|colour| view! { <span class="swatch" prop:style=format!("background:{colour}") /> })}
                <span class="grow clipped">{label}</span>
                " "
                {value}
            </div>
        }
    };
    view! {
        <div class="chart-tip" prop:style=format!("{}:{:.0}px;{}:{:.0}px", side.0, side.1, level.0, level.1)>
            <strong>{title}</strong>
            {lines.into_iter().map(line).collect::<Vec<_>>()}
        </div>
    }
}
