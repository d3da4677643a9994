//! Saves the timeline as it is on the screen, but always on white. The PNG is the SVG, drawn by the browser.

use super::drawing::prepare;
use crate::answer::Asker;
use crate::controls::download;
use crate::open_trace::OpenTrace;
use gloo::events::EventListener;
use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;
use rankline_protocol::questions::picture::{FigureQuestion, Screen, Viewport};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, HtmlImageElement};

/// The steps of the SVG's grid, and the pixels of the PNG, to a CSS pixel.
const SVG_DENSITY: f32 = 2.0;
const PNG_DENSITY: u32 = 3;

#[derive(Clone, Copy)]
pub enum FigureFormat {
    Png,
    Svg,
}

pub fn save_figure(trace: OpenTrace, asker: Asker, format: FigureFormat) {
    let Some(screen) = trace.screen.get_untracked() else { return };
    let on_grid = |pixels: u32| (pixels as f32 / screen.density * SVG_DENSITY) as u32;
    let paper =
        Screen { width: on_grid(screen.width), height: on_grid(screen.height), density: SVG_DENSITY, is_dark: false };
    let viewport = trace.peek(|state| {
        let causes = state.marked_causes();
        Viewport { causes, cursor: state.view.cursor, ..state.view.viewport(state.outline.span, paper) }
    });
    let stem = format!("{}-timeline", trace.name.get_untracked());
    asker.ask_in_background(FigureQuestion(viewport), move |svg, _| {
        let svg = Blob::new_with_options(svg.as_str(), Some("image/svg+xml"));
        match format {
            FigureFormat::Png => save_as_png(format!("{stem}.png"), svg),
            FigureFormat::Svg => download(&format!("{stem}.svg"), svg),
        }
    });
}

fn save_as_png(name: String, svg: Blob) {
    let url = ObjectUrl::from(svg);
    let image = HtmlImageElement::new().unwrap_throw();
    image.set_src(&url);
    let once_loaded = EventListener::once(&image.clone(), "load", move |_| {
        let canvas: HtmlCanvasElement = document().create_element("canvas").unwrap_throw().unchecked_into();
        let width = image.width() * PNG_DENSITY;
        let height = image.height() * PNG_DENSITY;
        prepare(&canvas, width, height)
            .draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width.into(), height.into())
            .unwrap_throw();
        let save = Closure::once_into_js(move |png: web_sys::Blob| download(&name, png));
        canvas.to_blob(save.unchecked_ref()).unwrap_throw();
        drop(url);
    });
    once_loaded.forget();
}
