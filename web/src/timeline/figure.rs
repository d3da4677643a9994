//! Saves the timeline as it is on the screen, but always on white. The PNG is the SVG, drawn by the browser.

use super::drawing::prepare;
use crate::app::{App, use_app};
use crate::controls::download;
use crate::worker::Ticket;
use gloo::events::EventListener;
use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;
use rankline_protocol::questions::picture::{FigureQuestion, Screen};
use std::cell::Cell;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, HtmlImageElement};

/// Of the SVG's grid, and of the PNG, to a CSS pixel.
const GRID: f32 = 2.0;
const PNG_SCALE: u32 = 3;

thread_local! {
    /// The menu lies outside the timeline, which leaves its size here.
    static SCREEN: Cell<Option<Screen>> = const { Cell::new(None) };
}

pub(super) fn remember(screen: Screen) {
    let [width, height] = <[f32; 2]>::from(screen.size()).map(|size| (size * GRID) as u32);
    SCREEN.set(Some(Screen { width, height, density: GRID, is_dark: false }));
}

#[component]
pub fn FigureItems() -> impl IntoView {
    let (app, ticket) = (use_app(), StoredValue::new_local(None));
    view! {
        <button class="item" on:click=move |_| ticket.set_value(ask(app, "png", save_png))>"Timeline as PNG"</button>
        <button class="item" on:click=move |_| ticket.set_value(ask(app, "svg", |name, svg| download(&name, svg)))>
            "Timeline as SVG"
        </button>
    }
}

fn ask(app: App, extension: &str, save: fn(String, Blob)) -> Option<Ticket> {
    let viewport = app.view.read_untracked().viewport(app.outline.read_untracked().span, SCREEN.get()?);
    let name = format!("{}-timeline.{extension}", app.title.get_untracked());
    let on_answer = move |svg: Result<String, _>, _| {
        if let Ok(svg) = svg {
            save(name, Blob::new_with_options(svg.as_str(), Some("image/svg+xml")));
        }
    };
    Some(app.ask(FigureQuestion(viewport), JsValue::UNDEFINED, on_answer))
}

fn save_png(name: String, svg: Blob) {
    let (image, url) = (HtmlImageElement::new().unwrap_throw(), ObjectUrl::from(svg));
    image.set_src(&url);
    let draw = EventListener::once(&image.clone(), "load", move |_| {
        let canvas: HtmlCanvasElement = document().create_element("canvas").unwrap_throw().unchecked_into();
        let [width, height] = [image.width(), image.height()].map(|size| size * PNG_SCALE);
        let pen = prepare(&canvas, width, height);
        pen.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width.into(), height.into())
            .unwrap_throw();
        let save = Closure::once_into_js(move |png: web_sys::Blob| download(&name, png));
        canvas.to_blob(save.unchecked_ref()).unwrap_throw();
        drop(url);
    });
    draw.forget();
}
