//! Divides a line into words.

use std::ops::Range;
use std::str::FromStr;

/// Puts the places of a line's words into `words`. Double quotes enclose a word, and a word that starts with `#` begins
/// a comment. It fails if a quote is not closed.
#[inline]
pub(super) fn split(line: &[u8], words: &mut Vec<Range<usize>>) -> Option<()> {
    words.clear();
    let mut place = 0;
    while let Some(&byte) = line.get(place) {
        match byte {
            b' ' | b'\t' => place += 1,
            b'#' => break,
            b'"' => {
                let start = place + 1;
                let end = start + memchr::memchr(b'"', &line[start..])?;
                words.push(start..end);
                place = end + 1;
            }
            _ => {
                let start = place;
                while line.get(place).is_some_and(|&byte| byte != b' ' && byte != b'\t') {
                    place += 1;
                }
                words.push(start..place);
                place += 1;
            }
        }
    }
    Some(())
}

pub(super) fn text(word: &[u8]) -> String {
    String::from_utf8_lossy(word).into_owned()
}

pub(super) fn number<Number: FromStr>(word: &[u8]) -> Option<Number> {
    str::from_utf8(word).ok()?.parse().ok()
}
