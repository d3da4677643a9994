//! The typed values that a program attaches to an event: CLOG2's cargo, which becomes SLOG-2's info.
//!
//! They are packed, and always big-endian. The format `step=%d dt=%E` gives two labelled values. A format that reads
//! like a sentence gives that sentence, filled in.

use crate::fields::Fields;
use rankline_trace::{Builder, DetailsId, Value};

/// The letters that may follow a `%`.
const TYPES: &str = "hdlxXeEs";
/// Every event repeats its template, so a huge one would multiply the size of a file.
const LONGEST_SENTENCE: usize = 1024;
const MOST_VALUES: usize = 127;

#[derive(Debug, Default)]
pub(crate) struct Template {
    /// The text before each value, and the text after the last.
    pieces: Vec<String>,
    /// The letter of each value's type.
    types: Vec<u8>,
    /// The label of each value; `None` if the format is a sentence.
    labels: Option<Vec<String>>,
}

impl Template {
    pub fn new(mut pieces: Vec<String>, mut types: Vec<u8>) -> Self {
        types.truncate(MOST_VALUES);
        pieces.resize(types.len() + 1, String::new());
        let longest_piece = LONGEST_SENTENCE / pieces.len();
        let pieces: Vec<String> = pieces.iter().map(|piece| piece.chars().take(longest_piece).collect()).collect();
        Self { labels: labels(&pieces), pieces, types }
    }

    /// Reads a text with `%` codes.
    pub fn parse(format: &str) -> Self {
        let mut pieces = Vec::new();
        let mut types = Vec::new();
        let mut piece_start = 0;
        for (percent, _) in format.match_indices('%') {
            if let Some(&letter) = format.as_bytes().get(percent + 1).filter(|letter| TYPES.as_bytes().contains(letter))
            {
                pieces.push(format[piece_start..percent].to_owned());
                types.push(letter);
                piece_start = percent + "%d".len();
            }
        }
        pieces.push(format[piece_start..].to_owned());
        Self::new(pieces, types)
    }

    /// The whole number that follows a text such as `msg_size=`.
    pub fn integer(&self, after: &str, bytes: &[u8]) -> Option<i64> {
        match self.values(bytes).zip(&self.pieces).find(|(_, piece)| piece.ends_with(after))? {
            (Value::Integer(value), _) => Some(value),
            _ => None,
        }
    }

    /// Lists the values, and then whatever else is given.
    pub fn details(&self, bytes: &[u8], more: &[(&str, Value<&str>)], builder: &mut Builder) -> Option<DetailsId> {
        let more = more.iter().copied();
        let Some(labels) = &self.labels else {
            let sentence = self.sentence(bytes);
            let info = (!sentence.is_empty()).then_some(("Info", Value::Text(sentence.as_str())));
            return builder.details(info.into_iter().chain(more));
        };
        let values: Vec<Value<String>> = self.values(bytes).collect();
        let labelled = labels.iter().map(String::as_str).zip(values.iter().map(Value::borrowed));
        builder.details(labelled.chain(more))
    }

    /// The format, filled in with as many values as the bytes hold.
    pub fn sentence(&self, bytes: &[u8]) -> String {
        let mut sentence = String::new();
        let mut filled = 0;
        for (value, piece) in self.values(bytes).zip(&self.pieces) {
            sentence += piece;
            match value {
                Value::Integer(number) => sentence += &number.to_string(),
                Value::Real(number) => sentence += &format!("{number:?}"),
                Value::Text(text) => sentence += &text,
                Value::Bytes(_) | Value::Duration(_) => {}
            }
            filled += 1;
        }
        if filled == self.types.len() {
            sentence += &self.pieces[filled];
        }
        sentence.trim().to_owned()
    }

    fn values(&self, bytes: &[u8]) -> impl Iterator<Item = Value<String>> {
        let mut fields = Fields::big_endian(bytes);
        self.types.iter().map_while(move |&letter| value(letter, &mut fields))
    }
}

/// `None` unless every value follows a label and no words follow the last.
fn labels(pieces: &[String]) -> Option<Vec<String>> {
    let (after_values, before_values) = pieces.split_last()?;
    if after_values.contains(char::is_alphanumeric) {
        return None;
    }
    before_values.iter().map(|piece| label(piece)).collect()
}

/// Finds `dt` in `, dt=`.
fn label(piece: &str) -> Option<String> {
    let label = piece.trim_end().strip_suffix(['=', ':'])?.trim_start_matches([',', ';', '(']).trim();
    (!label.is_empty()).then(|| label.to_owned())
}

fn value(letter: u8, fields: &mut Fields<'_>) -> Option<Value<String>> {
    Some(match letter {
        b'h' => Value::Integer(fields.i16()?.into()),
        b'd' => Value::Integer(fields.i32()?.into()),
        b'l' => Value::Integer(fields.i64()?),
        b'x' => Value::Text(format!("{:#x}", fields.u32()?)),
        b'X' => Value::Text(format!("{:#x}", fields.u64()?)),
        b'e' => Value::Real(fields.f32()?.into()),
        b'E' => Value::Real(fields.f64()?),
        b's' => {
            let length = fields.u16()?;
            Value::Text(fields.text(length.into())?)
        }
        _ => return None,
    })
}
