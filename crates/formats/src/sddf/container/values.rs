//! One record's values, in buffers that serve for every record.

use super::descriptor::Place;
use std::borrow::Cow;
use std::ops::Range;

pub(crate) enum Datum {
    Integer(i64),
    /// An integer that is too large for an `i64`.
    Unsigned(u64),
    Real(f64),
    /// A range of [`Values::letters`].
    Text(Range<usize>),
    /// A range of [`Values::cells`], whatever the array's dimensions are.
    Array(Range<usize>),
}

#[derive(Default)]
pub(crate) struct Values {
    /// There are at least as many as the descriptor has.
    pub fields: Vec<Datum>,
    pub(super) cells: Vec<Datum>,
    letters: Vec<u8>,
}

impl Datum {
    /// TAU's packed values need all 64 bits, so an unsigned one wraps.
    pub fn integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(value) => Some(value),
            Self::Unsigned(value) => Some(value as i64),
            Self::Real(value) if value.fract() == 0.0 => Some(value as i64),
            _ => None,
        }
    }

    pub fn real(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Unsigned(value) => Some(value as f64),
            Self::Real(value) => Some(value),
            _ => None,
        }
    }
}

impl Values {
    pub(super) fn clear(&mut self) {
        self.fields.clear();
        self.cells.clear();
        self.letters.clear();
    }

    /// Keeps the text up to its first NUL.
    pub(super) fn add_text(&mut self, text: &[u8]) -> Datum {
        let start = self.letters.len();
        self.letters.extend(text.iter().take_while(|&&letter| letter != 0));
        Datum::Text(start..self.letters.len())
    }

    pub fn integer(&self, field: Place) -> Option<i64> {
        self.fields.get(field)?.integer()
    }

    pub fn real(&self, field: Place) -> Option<f64> {
        self.fields.get(field)?.real()
    }

    /// Empty unless the field is text.
    pub fn text(&self, field: Place) -> Cow<'_, str> {
        match self.fields.get(field) {
            Some(Datum::Text(range)) => String::from_utf8_lossy(&self.letters[range.clone()]),
            _ => Cow::Borrowed(""),
        }
    }

    /// Empty unless the field is an array.
    pub fn array(&self, field: Place) -> &[Datum] {
        match self.fields.get(field) {
            Some(Datum::Array(range)) => &self.cells[range.clone()],
            _ => &[],
        }
    }

    /// Spells a value for people, and cuts it if it is very long.
    pub fn spell(&self, datum: &Datum) -> String {
        const MOST_CELLS: usize = 100;
        const MOST_LETTERS: usize = 1000;
        match datum {
            Datum::Integer(value) => value.to_string(),
            Datum::Unsigned(value) => value.to_string(),
            Datum::Real(value) => format!("{value:?}"),
            Datum::Text(range) => {
                let shown =
                    String::from_utf8_lossy(&self.letters[range.start..range.end.min(range.start + MOST_LETTERS)]);
                format!("{shown}{}", if range.len() > MOST_LETTERS { "…" } else { "" })
            }
            Datum::Array(range) => {
                let shown = self.cells[range.clone()].iter().take(MOST_CELLS).map(|cell| self.spell(cell));
                let more = (range.len() > MOST_CELLS).then(|| format!("and {} more", range.len() - MOST_CELLS));
                format!("[{}]", shown.chain(more).collect::<Vec<String>>().join(", "))
            }
        }
    }
}
