//! Puts a picture's pixels on the canvas, under the ruler, and its shapes over them.

use js_sys::{Float32Array, Object, Reflect, Uint8ClampedArray};
use rankline_protocol::questions::picture::{Picture, Shape, Stroke};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

/// Sizes a canvas and gives its context, which is opaque because that is quicker to put on the screen.
pub fn prepare(canvas: &HtmlCanvasElement, width: u32, height: u32) -> CanvasRenderingContext2d {
    // Setting the size takes new memory, even if it is the same.
    if canvas.width() != width || canvas.height() != height {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let options = Object::new();
    Reflect::set(&options, &"alpha".into(), &JsValue::FALSE).unwrap_throw();
    canvas.get_context_with_context_options("2d", &options).unwrap_throw().unwrap_throw().unchecked_into()
}

pub fn draw(canvas: &HtmlCanvasElement, picture: &Picture, pixels: &JsValue) {
    let screen = picture.screen;
    let density = f64::from(screen.density);
    let ruler = f64::from(screen.ruler());
    let context = prepare(canvas, screen.width, screen.height + screen.ruler());
    let pixels = Uint8ClampedArray::new(pixels);
    let image = ImageData::new_with_js_u8_clamped_array_and_sh(&pixels, screen.width, screen.height).unwrap_throw();
    context.put_image_data(&image, 0.0, ruler).unwrap_throw();

    // From here on, places are CSS pixels from the top left corner of the tracks.
    context.set_transform(density, 0.0, 0.0, density, 0.0, ruler).unwrap_throw();
    context.set_text_baseline("middle");
    let mut pen = Pen { context, stroke: None, text_size: 0.0 };
    pen.set_stroke(Stroke::solid(picture.background, 1.0));
    pen.context.fill_rect(0.0, 0.0, f64::from(screen.width) / density + 1.0, -ruler / density);
    for shape in &picture.shapes {
        pen.draw(shape);
    }
}

/// Spares the canvas the settings that it has already.
struct Pen {
    context: CanvasRenderingContext2d,
    stroke: Option<Stroke>,
    text_size: f32,
}

impl Pen {
    fn draw(&mut self, shape: &Shape) {
        match *shape {
            Shape::Text { at: (x, y), ref text, size, room, colour } => {
                self.set_text_size(size);
                self.set_stroke(Stroke::solid(colour, 1.0));
                self.context.fill_text_with_max_width(text, x.into(), f64::from(y) + 0.5, room.into()).unwrap_throw();
            }
            Shape::Line { from, to, stroke, has_head } => {
                self.set_stroke(stroke);
                self.set_path(&[from, to]);
                self.context.stroke();
                if has_head {
                    self.set_path(&stroke.head(from, to));
                    self.context.fill();
                }
            }
            Shape::Outline { from: (left, top), to: (right, bottom), stroke } => {
                self.set_stroke(stroke);
                self.context.stroke_rect(left.into(), top.into(), (right - left).into(), (bottom - top).into());
            }
        }
    }

    fn set_path(&self, points: &[(f32, f32)]) {
        self.context.begin_path();
        for &(x, y) in points {
            self.context.line_to(x.into(), y.into());
        }
    }

    fn set_text_size(&mut self, size: f32) {
        if self.text_size != size {
            self.text_size = size;
            self.context.set_font(&format!("{size}px system-ui, sans-serif"));
        }
    }

    fn set_stroke(&mut self, stroke: Stroke) {
        if self.stroke == Some(stroke) {
            return;
        }
        self.stroke = Some(stroke);
        let dashes: &[f32] = if stroke.is_dashed { &Stroke::DASHES } else { &[] };
        let colour = stroke.colour.to_string();
        self.context.set_stroke_style_str(&colour);
        self.context.set_fill_style_str(&colour);
        self.context.set_global_alpha(stroke.opacity.into());
        self.context.set_line_width(stroke.width.into());
        self.context.set_line_dash(&Float32Array::from(dashes)).unwrap_throw();
    }
}
