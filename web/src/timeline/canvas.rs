//! The canvas and its size. While a newer picture is awaited, the browser shifts and stretches the last one to the
//! new range, which costs no drawing.

use super::pictures::keep_painted;
use super::state::TimelineState;
use crate::changes::depend_on;
use crate::colour_scheme::use_is_dark;
use crate::controls::on_resize;
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_protocol::questions::picture::{Picture, RULER_HEIGHT, Screen};
use rankline_trace::TimeRange;

/// A picture that is stretched or moved further than this many widths says nothing.
const FURTHEST: f64 = 100.0;

#[component]
pub fn TimelineCanvas(state: TimelineState) -> impl IntoView {
    let node = NodeRef::<html::Canvas>::new();
    keep_painted(state, node);
    follow_size(state);
    let style = move || placement(&*state.picture.get()?, state.trace.visible.get(), state.trace.screen.get()?);
    view! { <canvas node_ref=node prop:style=move || style().unwrap_or("visibility:hidden".into()) /> }
}

/// The CSS that puts a picture where it belongs within the visible range.
fn placement(picture: &Picture, visible: TimeRange, screen: Screen) -> Option<String> {
    let length = visible.length().max(1) as f64;
    let shift = (picture.range.start - visible.start) as f64 / length;
    let stretch = picture.range.length().max(1) as f64 / length;
    let width = screen.width as f32 / screen.density;
    let height = (picture.screen.height + picture.screen.ruler()) as f32 / picture.screen.density;
    (shift.abs().max(stretch) < FURTHEST)
        .then(|| format!("width:{width}px;height:{height}px;translate:{}%;scale:{stretch} 1", shift * 100.0))
}

fn follow_size(state: TimelineState) {
    let is_dark = use_is_dark();
    let measure = move || {
        let Some(plot) = state.plot.try_get_untracked().flatten() else { return };
        let room = plot.get_bounding_client_rect();
        let density = window().device_pixel_ratio();
        let in_device_pixels = |length: f64| ((length * density) as u32).max(1);
        let screen = Screen {
            width: in_device_pixels(room.width()),
            height: in_device_pixels(room.height() - f64::from(RULER_HEIGHT)),
            density: density as f32,
            is_dark: is_dark.get_untracked(),
        };
        if state.trace.screen.get_untracked() != Some(screen) {
            state.trace.screen.set(Some(screen));
        }
    };
    on_resize(move || state.plot.get().map(Into::into), measure);
    // A window that moves to a screen of another density keeps its size in CSS pixels.
    let window_resizes = window_event_listener(ev::resize, move |_| measure());
    on_cleanup(move || window_resizes.remove());
    // The details or a filter's button may take room. The observer tells only at the next frame,
    // by when the page may have passed for settled.
    let surroundings =
        Memo::new(move |_| state.picture.get().map(|picture| (picture.focus.is_some(), picture.extent.tracks)));
    Effect::new(move || {
        is_dark.track();
        state.plot.track();
        depend_on(surroundings);
        measure();
    });
}
