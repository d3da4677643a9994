//! Puts a picture's pixels on the canvas, under the ruler, and its shapes over them.

use js_sys::{Object, Reflect, Uint8ClampedArray};
use rankline_protocol::questions::picture::{Picture, Shape, Stroke};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// Sizes a canvas and gives its context, which is opaque because that is quicker to put on the screen.
pub fn prepare(canvas: &HtmlCanvasElement, width: u32, height: u32) -> CanvasRenderingContext2d {
    // Setting the size takes new memory, even if it is the same.
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let options = Object::new();
    Reflect::set(&options, &"alpha".into(), &JsValue::FALSE).unwrap_throw();
    canvas.get_context_with_context_options("2d", &options).unwrap_throw().unwrap_throw().unchecked_into()
}

pub fn draw(canvas: &HtmlCanvasElement, picture: &Picture, pixels: &JsValue) {
    let (screen, density) = (picture.screen, f64::from(picture.screen.density));
    let (pen, ruler) = (prepare(canvas, screen.width, screen.height + screen.ruler()), f64::from(screen.ruler()));
    let pixels =
        ImageData::new_with_js_u8_clamped_array_and_sh(&Uint8ClampedArray::new(pixels), screen.width, screen.height);
    pen.put_image_data(&pixels.unwrap_throw(), 0.0, ruler).unwrap_throw();
    pen.set_transform(density, 0.0, 0.0, density, 0.0, ruler).unwrap_throw();
    pen.set_text_baseline("middle");
    let mut drawing = Drawing { pen, stroke: None, text_size: 0.0 };
    drawing.choose(Stroke::solid(picture.background, 1.0));
    drawing.pen.fill_rect(0.0, 0.0, f64::from(screen.size().0) + 1.0, -ruler / density);
    picture.shapes.iter().for_each(|shape| drawing.add(shape));
}

/// Spares the canvas the settings that it has already.
struct Drawing {
    pen: CanvasRenderingContext2d,
    stroke: Option<Stroke>,
    text_size: f32,
}

impl Drawing {
    fn add(&mut self, shape: &Shape) {
        match *shape {
            Shape::Text { at: (x, y), ref text, size, room, colour } => {
                if std::mem::replace(&mut self.text_size, size) != size {
                    self.pen.set_font(&format!("{size}px system-ui, sans-serif"));
                }
                self.choose(Stroke::solid(colour, 1.0));
                self.pen.fill_text_with_max_width(text, x.into(), f64::from(y) + 0.5, room.into()).unwrap_throw();
            }
            Shape::Line { from, to, stroke, has_head } => {
                self.choose(stroke);
                self.trace(&[from, to]);
                self.pen.stroke();
                if has_head {
                    self.trace(&stroke.head(from, to));
                    self.pen.fill();
                }
            }
            Shape::Outline { from, to, stroke } => {
                self.choose(stroke);
                self.pen.stroke_rect(from.0.into(), from.1.into(), (to.0 - from.0).into(), (to.1 - from.1).into());
            }
        }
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
