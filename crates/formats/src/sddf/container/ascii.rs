//! The items of the ASCII form:
//!
//! ```text
//! /* * "key" "value" */ ;;                      attributes
//! #12: "Name" { int "Node"; char "Text"[]; };;  a descriptor, with `//` notes before its name and its fields
//! "Name" { 3, [2] { "ab" } };;                  a record
//! ```
//!
//! Texts may hold `;;`, so that ends an item only where the grammar expects it.

use super::cursor::{Cursor, ends_line};
use super::descriptor::{Attributes, Descriptor, Descriptors, Field, Type, text};
use super::item::{Parsed, Step, Window};
use super::values::{Datum, Values};

/// Whether a text without the magic is SDDF. It must start with a descriptor, or with a comment before one.
pub(super) fn starts_with_items(text: &[u8]) -> bool {
    const MOST_TRIES: usize = 64;
    let opens_descriptor = |at: usize| descriptor_head(&mut Cursor { rest: &text[at..] }).is_some();
    let tags = (0..text.len()).filter(|&at| text[at] == b'#' && text.get(at + 1).is_some_and(u8::is_ascii_digit));
    opens_descriptor(0) || (text.starts_with(b"/*") && tags.take(MOST_TRIES).any(opens_descriptor))
}

/// Parses the item at the start of a window. A record's values are left in `values`. The bytes that were searched
/// for the end of a damaged item are added to `searched_in_vain`.
pub(super) fn parse(window: Window<'_>, values: &mut Values, searched_in_vain: &mut u64) -> Step {
    let mut cursor = Cursor { rest: window.bytes };
    let read = |cursor: &Cursor<'_>| (window.bytes.len() - cursor.rest.len()) as u64;
    match item(&mut cursor, window.descriptors, values) {
        Ok(parsed) => {
            cursor.take_while(|byte| byte == b';' || byte.is_ascii_whitespace());
            Step { parsed, length: read(&cursor) }
        }
        Err(what) => {
            *searched_in_vain += read(&cursor);
            skip(what, window)
        }
    }
}

/// An error says what could not be read.
fn item(cursor: &mut Cursor<'_>, descriptors: &Descriptors, values: &mut Values) -> Result<Parsed, &'static str> {
    const DAMAGED_RECORD: &str = "a damaged record";
    match cursor.rest {
        [b';' | b' ' | b'\t' | b'\r' | b'\n', ..] => Ok(Parsed::Nothing),
        [b'/', b'/', ..] => {
            note(cursor);
            Ok(Parsed::Nothing)
        }
        [b'/', b'*', ..] => attributes(cursor).map(Parsed::Attributes).ok_or("a damaged comment"),
        [b'#', ..] => descriptor(cursor).map(Box::new).map(Parsed::Descriptor).ok_or("a damaged descriptor"),
        [b'"', ..] => {
            let name = cursor.record_name().ok_or(DAMAGED_RECORD)?;
            let kind = descriptors.spelled(name).ok_or("a record with no descriptor")?;
            record(cursor, &descriptors.all[kind], values).ok_or(DAMAGED_RECORD)?;
            Ok(Parsed::Record(kind))
        }
        _ => Err("a command or damage"),
    }
}

/// Goes on after the next line that ends in `;;`.
fn skip(what: &'static str, window: Window<'_>) -> Step {
    let mut length = 0;
    for line in window.bytes.split_inclusive(ends_line) {
        length += line.len() as u64;
        if line.trim_ascii_end().ends_with(b";;") {
            return Step { parsed: Parsed::Skipped(what), length };
        }
    }
    if length == window.left_in_file {
        Step::fatal("cut short")
    } else {
        Step { parsed: Parsed::Skipped(what), length }
    }
}

fn attributes(cursor: &mut Cursor<'_>) -> Option<Attributes> {
    let after_opening = std::mem::take(&mut cursor.rest).strip_prefix(b"/*")?;
    let length = after_opening.windows(2).position(|pair| pair == b"*/")?;
    cursor.rest = &after_opening[length + b"*/".len()..];
    let mut attributes = Vec::new();
    for line in after_opening[..length].split(ends_line) {
        let mut line = Cursor { rest: line };
        while let Some(attribute) = attribute(&mut line) {
            attributes.push(attribute);
        }
    }
    Some(attributes)
}

fn attribute(line: &mut Cursor<'_>) -> Option<(String, String)> {
    line.eat(b'*')?;
    Some((text(line.string()?), text(line.string()?)))
}

/// Returns the value of a line `// "key" "value"`, or all of any other line that starts with `//`.
fn note(cursor: &mut Cursor<'_>) -> Option<String> {
    cursor.skip_blanks();
    cursor.rest = cursor.rest.strip_prefix(b"//")?;
    let line = cursor.take_while(|byte| !ends_line(&byte));
    let mut strings = Cursor { rest: line };
    let key = strings.string();
    let value = strings.string();
    Some(text(value.or(key).unwrap_or(line)))
}

/// Takes any notes, and returns the first.
fn description(cursor: &mut Cursor<'_>) -> String {
    let first = note(cursor);
    while note(cursor).is_some() {}
    first.unwrap_or_default()
}

struct DescriptorHead<'a> {
    tag: i64,
    description: String,
    name: &'a [u8],
}

fn descriptor_head<'a>(cursor: &mut Cursor<'a>) -> Option<DescriptorHead<'a>> {
    cursor.eat(b'#')?;
    let tag = cursor.integer()?;
    cursor.eat(b':')?;
    let description = description(cursor);
    let name = cursor.record_name().filter(|name| !name.iter().any(ends_line))?;
    Some(DescriptorHead { tag, description, name })
}

fn descriptor(cursor: &mut Cursor<'_>) -> Option<Descriptor> {
    let head = descriptor_head(cursor)?;
    let mut fields = Vec::new();
    loop {
        let field_description = description(cursor);
        if cursor.eat(b'}').is_some() {
            return Some(Descriptor::new(head.tag, head.name, head.description, fields));
        }
        fields.push(field(cursor, field_description)?);
    }
}

fn field(cursor: &mut Cursor<'_>, description: String) -> Option<Field> {
    let type_words = std::iter::from_fn(|| Some(cursor.word()).filter(|word| !word.is_empty()));
    let kind = match type_words.last()? {
        b"char" => Type::Char,
        b"int" => Type::Int,
        b"float" => Type::Float,
        b"double" => Type::Double,
        _ => Type::Wide,
    };
    // TAU's names of fields may hold quotes, so a name ends only where the field does.
    let is_bracket_or_blank = |byte: u8| matches!(byte, b'[' | b']') || byte.is_ascii_whitespace();
    let ends_field = |after: &[u8]| after.iter().find(|&&byte| !is_bracket_or_blank(byte)) == Some(&b';');
    let name = text(cursor.quoted(|_, after| ends_field(after))?);
    let dimensions = cursor.take_while(is_bracket_or_blank).iter().filter(|&&byte| byte == b'[').count();
    cursor.eat(b';')?;
    Some(Field { name, description, kind, dimensions })
}

/// Reads the values that follow a record's name.
fn record(cursor: &mut Cursor<'_>, descriptor: &Descriptor, values: &mut Values) -> Option<()> {
    values.clear();
    while cursor.eat(b'}').is_none() {
        if !values.fields.is_empty() {
            cursor.eat(b',')?;
        }
        let is_char = descriptor.fields.get(values.fields.len()).is_some_and(|field| field.kind == Type::Char);
        let datum = if cursor.peek()? == b'[' { array(cursor, values)? } else { scalar(cursor, is_char, values)? };
        values.fields.push(datum);
    }
    (values.fields.len() >= descriptor.fields.len()).then_some(())
}

fn scalar(cursor: &mut Cursor<'_>, is_char: bool, values: &mut Values) -> Option<Datum> {
    let ends_value = |rest: &[u8]| matches!(rest.trim_ascii_start().first(), Some(b',' | b'}'));
    cursor.skip_blanks();
    let (letter, rest) = match cursor.rest {
        [b'"', ..] => return Some(values.add_text(cursor.string()?)),
        [b'\'', b'\\', letter, b'\'', rest @ ..] | [b'\'', letter, b'\'', rest @ ..] => (*letter, rest),
        // PVM writes a character without quotes.
        [letter, rest @ ..] if is_char && ends_value(rest) => (*letter, rest),
        _ => return cursor.number(),
    };
    cursor.rest = rest;
    Some(values.add_text(&[letter]))
}

fn array(cursor: &mut Cursor<'_>, values: &mut Values) -> Option<Datum> {
    let mut dimensions = 0;
    let mut last_extent = 0;
    while cursor.eat(b'[').is_some() {
        dimensions += 1;
        last_extent = usize::try_from(cursor.integer()?).ok()?;
        cursor.eat(b']')?;
    }
    cursor.eat(b'{')?;
    if dimensions == 1 && cursor.peek() == Some(b'"') {
        let text = cursor.text_of_extent(last_extent)?;
        cursor.eat(b'}')?;
        return Some(values.add_text(text));
    }
    let first_cell = values.cells.len();
    while cursor.eat(b'}').is_none() {
        if values.cells.len() > first_cell {
            cursor.eat(b',')?;
        }
        let cell = scalar(cursor, false, values)?;
        values.cells.push(cell);
    }
    Some(Datum::Array(first_cell..values.cells.len()))
}
