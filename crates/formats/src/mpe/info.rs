//! The typed values that a program attaches to an event: CLOG2's cargo, which becomes SLOG-2's info.
//!
//! They are packed and always big-endian. `step=%d dt=%E` gives two labelled values; a format that reads like a
//! sentence gives that sentence, filled in.

use crate::fields::Fields;
use rankline_trace::{Builder, DetailsId, Value};
use std::fmt::Write;

const TYPES: &str = "hdlxXeEs";
/// Every event repeats its template, so a huge one would multiply the size of a file.
const LONGEST_SENTENCE: usize = 1024;
const MOST_VALUES: usize = 127;

#[derive(Debug, Default)]
pub(crate) struct Template {
    /// The text before each value, and after the last.
    pieces: Vec<String>,
    types: Vec<u8>,
    /// One for each value; `None` for a sentence.
    labels: Option<Vec<String>>,
}

impl Template {
    pub fn new(mut pieces: Vec<String>, mut types: Vec<u8>) -> Self {
        types.truncate(MOST_VALUES);
        pieces.resize(types.len() + 1, String::new());
        pieces.shrink_to_fit();
        let share = LONGEST_SENTENCE / pieces.len();
        pieces.iter_mut().for_each(|piece| *piece = piece.chars().take(share).collect());
        let label = |piece: &String| {
            let words = piece.trim_end().strip_suffix(['=', ':'])?;
            Some(words.trim_start_matches([',', ';', '(']).trim().to_owned()).filter(|label| !label.is_empty())
        };
        let ends_with_words = pieces[types.len()].contains(char::is_alphanumeric);
        let labels = pieces[..types.len()].iter().map(label).collect::<Option<_>>().filter(|_| !ends_with_words);
        Self { pieces, types, labels }
    }

    /// From text with `%` codes.
    pub fn parse(format: &str) -> Self {
        let (mut pieces, mut types, mut start) = (Vec::new(), Vec::new(), 0);
        for (at, _) in format.match_indices('%').filter(|&(at, _)| format[at + 1..].starts_with(|c| TYPES.contains(c)))
        {
            pieces.push(format[start..at].to_owned());
            types.push(format.as_bytes()[at + 1]);
            start = at + 2;
        }
        pieces.push(format[start..].to_owned());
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
        let values: Vec<_> = self.values(bytes).collect();
        let values = values.iter().map(Value::borrowed);
        builder.details(labels.iter().map(String::as_str).zip(values).chain(more))
    }

    /// The format with as many values as the bytes hold.
    pub fn sentence(&self, bytes: &[u8]) -> String {
        let (mut sentence, mut filled) = (String::new(), 0);
        for (value, piece) in self.values(bytes).zip(&self.pieces) {
            filled += 1;
            // Writing to a string cannot fail.
            _ = match value {
                Value::Integer(number) => write!(sentence, "{piece}{number}"),
                Value::Real(number) => write!(sentence, "{piece}{number:?}"),
                Value::Text(text) => write!(sentence, "{piece}{text}"),
                Value::Bytes(_) | Value::Duration(_) => Ok(()),
            };
        }
        if filled == self.types.len() {
            sentence.push_str(&self.pieces[filled]);
        }
        sentence.trim().to_owned()
    }

    fn values(&self, bytes: &[u8]) -> impl Iterator<Item = Value<String>> {
        let mut fields = Fields::big_endian(bytes);
        self.types.iter().map_while(move |letter| match letter {
            b'h' => Some(Value::Integer(fields.i16()?.into())),
            b'd' => Some(Value::Integer(fields.i32()?.into())),
            b'l' => Some(Value::Integer(fields.i64()?)),
            b'x' => Some(Value::Text(format!("{:#x}", fields.u32()?))),
            b'X' => Some(Value::Text(format!("{:#x}", fields.u64()?))),
            b'e' => Some(Value::Real(fields.f32()?.into())),
            b'E' => Some(Value::Real(fields.f64()?)),
            b's' => {
                let length = fields.u16()?;
                Some(Value::Text(fields.text(length.into())?))
            }
            _ => None,
        })
    }
}
