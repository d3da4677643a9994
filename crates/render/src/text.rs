//! Names cut to their room. The font is not known here, so widths are those of a usual sans-serif one.

use rankline_protocol::names;
use rankline_protocol::questions::picture::Shape;
use rankline_trace::Rgb;

/// The usual and the small size of text, and the height of a line, in CSS pixels.
pub const SIZE: f32 = 11.0;
pub const SMALL: f32 = 10.0;
pub const LINE: f32 = 12.0;
/// No name is shown longer, and none is cut shorter.
const MOST_LETTERS: usize = 160;
const FEWEST_LETTERS: usize = 4;

/// A letter's width as a part of the text's size.
fn advance(letter: char) -> f32 {
    match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' => 0.29,
        'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' => 0.88,
        'A'..='Z' => 0.68,
        '…' | '\u{2e80}'.. => 1.0,
        _ => 0.59,
    }
}

pub fn width(text: &str, size: f32) -> f32 {
    text.chars().map(advance).sum::<f32>() * size
}

pub fn fits(text: &str, room: f32, size: f32) -> bool {
    text.len() <= MOST_LETTERS && width(text, size) <= room
}

pub fn shortened(text: &str) -> String {
    text.char_indices().nth(MOST_LETTERS).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// As much of a text as fits, or nothing if that would say too little.
pub fn fitted(text: &str, at: (f32, f32), room: f32, size: f32, colour: Rgb) -> Option<Shape> {
    let mut used = 0.0;
    let mut cut = None;
    for (count, (index, letter)) in text.char_indices().enumerate() {
        if count >= FEWEST_LETTERS && used + advance('…') * size <= room {
            cut = Some(index);
        }
        used += advance(letter) * size;
        if used > room || count == MOST_LETTERS {
            return cut.map(|end| Shape::Text { at, text: format!("{}…", &text[..end]), size, room, colour });
        }
    }
    Some(Shape::Text { at, text: text.into(), size, room, colour })
}

/// As much of a text's end as fits.
pub fn tail(text: &str, room: f32, size: f32) -> String {
    let mut used = 2.0 * advance('…') * size;
    let dropped = text.char_indices().rev().find(|&(_, letter)| {
        used += advance(letter) * size;
        used > room
    });
    match dropped {
        Some((index, _)) if width(text, size) > room => format!("…{}", &text[index..]),
        _ => text.into(),
    }
}

/// A procedure's name for a tooltip.
pub fn procedure(name: &str) -> String {
    names::within(name, MOST_LETTERS)
}

/// The longest form of a track's label that fits.
pub fn label(label: &str, room: f32, size: f32) -> String {
    let lengths = (FEWEST_LETTERS..=label.len().min(MOST_LETTERS)).rev();
    let mut forms = lengths.map(|letters| names::label_within(label, letters));
    forms.find(|form| fits(form, room, size)).unwrap_or_else(|| label.into())
}
