//! The canvas and its size. While a newer picture is awaited, the browser shifts and stretches the last one to the
//! new range, which costs no drawing.

use super::{State, figure, pictures};
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_protocol::questions::picture::{RULER_HEIGHT, Screen};
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// Stretched or moved further than this many widths, a picture says nothing.
const FURTHEST: f64 = 100.0;

#[component]
pub fn TimelineCanvas(state: State) -> impl IntoView {
    let node = NodeRef::<html::Canvas>::new();
    pictures::follow(state, node);
    follow_size(state);
    let placement = move || {
        let (picture, visible, (width, _)) =
            (state.picture.get()?, state.app.visible.get(), state.screen.get()?.size());
        let length = visible.length().max(1) as f64;
        let (shift, stretch) =
            ((picture.range.start - visible.start) as f64 / length, picture.range.length().max(1) as f64 / length);
        let height = picture.screen.size().1 + picture.screen.ruler() as f32 / picture.screen.density;
        (shift.abs().max(stretch) < FURTHEST)
            .then(|| format!("width:{width}px;height:{height}px;translate:{}%;scale:{stretch} 1", shift * 100.0))
    };
    view! { <canvas node_ref=node prop:style=move || placement().unwrap_or("visibility:hidden".into()) /> }
}

fn follow_size(state: State) {
    let measure = move || {
        let Some(plot) = state.plot.try_get_untracked().flatten() else { return };
        let (room, density) = (plot.get_bounding_client_rect(), window().device_pixel_ratio());
        let [width, height] =
            [room.width(), room.height() - f64::from(RULER_HEIGHT)].map(|size| ((size * density) as u32).max(1));
        let screen = Screen { width, height, density: density as f32, is_dark: state.app.is_dark.get_untracked() };
        if state.screen.get_untracked() != Some(screen) {
            state.screen.set(Some(screen));
            figure::remember(screen);
        }
    };
    let on_resize = Closure::<dyn Fn()>::new(measure);
    let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
    let watching = StoredValue::new_local((observer, on_resize));
    // A window that moves to a screen of another density keeps its size in CSS pixels.
    let resizes = window_event_listener(ev::resize, move |_| measure());
    Effect::new(move || {
        state.app.is_dark.track();
        state.plot.get().inspect(|plot| watching.read_value().0.observe(plot));
        measure();
    });
    // The details or a filter's button may take room. The observer tells only at the next frame,
    // by when the page may have passed for settled.
    let arrangement =
        Memo::new(move |_| state.picture.get().map(|picture| (picture.focus.is_some(), picture.extent.tracks)));
    Effect::watch(move || arrangement.track(), move |_, _, _| measure(), false);
    on_cleanup(move || {
        watching.try_with_value(|(observer, _)| observer.disconnect());
        resizes.remove();
    });
}
