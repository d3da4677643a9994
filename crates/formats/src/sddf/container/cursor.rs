//! The tokens of the ASCII form.
//!
//! PVM and TAU escape nothing. So a text does not end at the next quote, but at one that is followed by what must
//! follow the text.

use super::values::Datum;
use crate::digits::{leading_digits, leading_integer};

pub(super) fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Each method takes a token off the front, after any blanks, and returns `None` if there is no such token.
pub(super) struct Cursor<'a> {
    pub rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().position(|&byte| !wanted(byte)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_ascii_start();
    }

    /// The first byte of the next token, which is not taken.
    pub fn peek(&mut self) -> Option<u8> {
        self.skip_blanks();
        self.rest.first().copied()
    }

    pub fn eat(&mut self, byte: u8) -> Option<()> {
        (self.peek() == Some(byte)).then(|| self.rest = &self.rest[1..])
    }

    /// The text from a quote to the first later one that `closes` accepts. That is given the text so far, and what
    /// follows the quote and any blanks. If it accepts none, the cursor is left at the end.
    pub fn quoted(&mut self, closes: impl Fn(&[u8], &[u8]) -> bool) -> Option<&'a [u8]> {
        self.eat(b'"')?;
        let inside = std::mem::take(&mut self.rest);
        let is_closing = |&at: &usize| closes(&inside[..at], inside[at + 1..].trim_ascii_start());
        let end = memchr::memchr_iter(b'"', inside).find(is_closing)?;
        self.rest = &inside[end + 1..];
        Some(&inside[..end])
    }

    /// A quote after a backslash ends it only before a closing brace.
    pub fn string(&mut self) -> Option<&'a [u8]> {
        self.quoted(|before, after| !before.ends_with(b"\\") || after.starts_with(b"}"))
    }

    /// The name of a record, and the brace after it.
    pub fn record_name(&mut self) -> Option<&'a [u8]> {
        let name = self.quoted(|_, after| after.starts_with(b"{"))?;
        self.eat(b'{')?;
        Some(name)
    }

    /// The text of an array of characters, whose opening quote is next. PVM's extent counts a NUL, and Pablo's does
    /// not. If the text has neither length, it runs to a quote before a closing brace.
    pub fn text_of_extent(&mut self, extent: usize) -> Option<&'a [u8]> {
        self.text_of_length(extent.saturating_sub(1))
            .or_else(|| self.text_of_length(extent))
            .or_else(|| self.quoted(|_, after| after.starts_with(b"}")))
    }

    fn text_of_length(&mut self, length: usize) -> Option<&'a [u8]> {
        /// What lies at a wrong length is not consumed, so it must not be searched without bound.
        const MOST_BLANKS: usize = 256;
        let (text, after) = self.rest.strip_prefix(b"\"")?.split_at_checked(length)?;
        let rest = after.strip_prefix(b"\"")?;
        if !rest[..rest.len().min(MOST_BLANKS)].trim_ascii_start().starts_with(b"}") {
            return None;
        }
        self.rest = rest;
        Some(text)
    }

    /// Empty if there is none.
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_blanks();
        self.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-' | b'_'))
    }

    #[inline]
    pub fn number(&mut self) -> Option<Datum> {
        self.skip_blanks();
        match plain_number(self.rest) {
            Some((number, rest @ [b',' | b' ' | b'}' | b']', ..])) => {
                self.rest = rest;
                Some(number)
            }
            _ => self.any_number(),
        }
    }

    fn any_number(&mut self) -> Option<Datum> {
        let word = std::str::from_utf8(self.word()).ok()?;
        word.parse()
            .map(Datum::Integer)
            .or_else(|_| word.parse().map(Datum::Unsigned))
            .or_else(|_| word.parse().map(Datum::Real))
            .ok()
    }

    pub fn integer(&mut self) -> Option<i64> {
        self.number()?.integer()
    }
}

/// The integer, or the short positive decimal, at the start of a text, and what follows it.
#[inline(always)]
fn plain_number(text: &[u8]) -> Option<(Datum, &[u8])> {
    /// A double holds so many digits exactly, so one division rounds as a parser would.
    const EXACT_DIGITS: usize = 15;
    let (whole, after_whole) = leading_integer(text)?;
    let [b'.', decimals @ ..] = after_whole else { return Some((Datum::Integer(whole), after_whole)) };
    let (fraction, rest) = leading_digits(decimals)?;
    if text[0] == b'-' || text.len() - rest.len() > EXACT_DIGITS + 1 {
        return None;
    }
    let scale = 10_i64.pow((decimals.len() - rest.len()) as u32);
    Some((Datum::Real((whole * scale + fraction) as f64 / scale as f64), rest))
}

#[cfg(test)]
mod tests {
    use super::{Cursor, Datum};

    #[test]
    fn plain_numbers_have_the_values_that_the_general_parser_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut digits = |count: usize| (0..count).map(|_| random.digit(10)).collect::<String>();
        let value = |number: Option<Datum>| number.map(|it| (it.integer(), it.real().map(f64::to_bits)));
        for round in 0..20_000 {
            let (whole, decimals) = (digits(round % 21), digits(round % 19));
            for text in [format!("{whole},"), format!("-{whole}.{decimals} "), format!("{whole}.{decimals}}}")] {
                let [mut quick, mut general] = [(); 2].map(|()| Cursor { rest: text.as_bytes() });
                assert_eq!((value(quick.number()), quick.rest), (value(general.any_number()), general.rest), "{text}");
            }
        }
    }
}
