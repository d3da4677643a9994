//! Puts the latest picture on the screen. While a newer one is awaited, it is shifted and stretched to the new range.

use super::{State, figure, pictures};
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_trace::TimeRange;
use rankline_view::questions::picture::{Picture, RULER_HEIGHT, Screen, Shape, Stroke};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement, ResizeObserver};

/// Stretched further than this, a picture says nothing, and canvases lose their precision.
const MOST_STRETCH: f64 = 1000.0;

#[component]
pub fn TimelineCanvas(state: State) -> impl IntoView {
    let (node, store) = (NodeRef::<html::Canvas>::new(), pictures::follow(state));
    follow_size(state);
    Effect::new(move || {
        if let (Some(canvas), Some(screen), Some(picture)) = (node.get(), state.screen.get(), state.picture.get()) {
            compose(&canvas, screen, state.app.visible.get(), &picture, &store);
        }
    });
    view! { <canvas node_ref=node /> }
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
    // The observer tells only at the next frame, by when the page may have passed for settled.
    Effect::watch(move || state.picture.track(), move |_, _, _| measure(), false);
    on_cleanup(move || {
        watching.try_with_value(|(observer, _)| observer.disconnect());
        resizes.remove();
    });
}

fn compose(
    canvas: &HtmlCanvasElement,
    screen: Screen,
    visible: TimeRange,
    picture: &Picture,
    pixels: &HtmlCanvasElement,
) {
    let (density, ruler) = (f64::from(screen.density), (RULER_HEIGHT * screen.density).round() as u32);
    pictures::resize(canvas, screen.width, screen.height + ruler);
    let [width, height] = [canvas.width(), canvas.height()].map(|size| f64::from(size) / density);
    HtmlElement::style(canvas).set_css_text(&format!("width:{width}px;height:{height}px"));
    let pen = pictures::context_of(canvas);
    pen.set_transform(density, 0.0, 0.0, density, 0.0, ruler.into()).unwrap_throw();
    pen.clear_rect(0.0, -height, width, 2.0 * height);

    let (old_width, old_height) = picture.screen.size();
    let x_of = |time| (time - visible.start) as f64 / visible.length().max(1) as f64 * width;
    let (left, right) =
        if picture.range == visible { (0.0, width) } else { (x_of(picture.range.start), x_of(picture.range.end)) };
    let stretch = (right - left) / f64::from(old_width);
    if stretch > MOST_STRETCH {
        return;
    }
    pen.set_global_alpha(1.0);
    pen.set_image_smoothing_enabled(stretch < 0.99);
    let _ = pen.draw_image_with_html_canvas_element_and_dw_and_dh(pixels, left, 0.0, right - left, old_height.into());
    let mut drawing = Drawing { pen, left, stretch, stroke: None, text_size: 0.0 };
    drawing.pen.set_text_baseline("middle");
    picture.shapes.iter().for_each(|shape| drawing.add(shape));
}

/// Draws shapes, and spares the canvas the settings that it has already.
struct Drawing {
    pen: CanvasRenderingContext2d,
    left: f64,
    stretch: f64,
    stroke: Option<Stroke>,
    text_size: f32,
}

impl Drawing {
    fn add(&mut self, shape: &Shape) {
        match *shape {
            Shape::Text { at, ref text, size, room, colour } => {
                if std::mem::replace(&mut self.text_size, size) != size {
                    self.pen.set_font(&format!("{size}px system-ui, sans-serif"));
                }
                self.choose(Stroke::solid(colour, 1.0));
                let ((x, y), room) = (self.moved(at), f64::from(room) * self.stretch.max(1.0));
                // Names in bars that have shrunk would run into each other.
                if self.stretch > 0.7 {
                    let _ = self.pen.fill_text_with_max_width(text, x.into(), f64::from(y) + 0.5, room);
                }
            }
            Shape::Line { from, to, stroke, has_head } => {
                let (from, to) = (self.moved(from), self.moved(to));
                self.choose(stroke);
                self.trace(&[from, to]);
                self.pen.stroke();
                if has_head {
                    self.trace(&stroke.head(from, to));
                    self.pen.fill();
                }
            }
            Shape::Outline { from, to, stroke } => {
                let (from, to) = (self.moved(from), self.moved(to));
                self.choose(stroke);
                self.pen.stroke_rect(from.0.into(), from.1.into(), (to.0 - from.0).into(), (to.1 - from.1).into());
            }
        }
    }

    fn moved(&self, (x, y): (f32, f32)) -> (f32, f32) {
        ((self.left + f64::from(x) * self.stretch) as f32, y)
    }

    fn trace(&self, points: &[(f32, f32)]) {
        self.pen.begin_path();
        points.iter().for_each(|&(x, y)| self.pen.line_to(x.into(), y.into()));
    }

    fn choose(&mut self, stroke: Stroke) {
        if self.stroke.replace(stroke) != Some(stroke) {
            let dashes: &[f32] = if stroke.is_dashed { &Stroke::DASHES } else { &[] };
            let colour = stroke.colour.to_string();
            self.pen.set_stroke_style_str(&colour);
            self.pen.set_fill_style_str(&colour);
            self.pen.set_global_alpha(stroke.opacity.into());
            self.pen.set_line_width(stroke.width.into());
            self.pen.set_line_dash(&js_sys::Float32Array::from(dashes)).unwrap_throw();
        }
    }
}
