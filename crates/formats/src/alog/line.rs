//! One line of a log: `kind process task data cycle microseconds comment`.

use crate::digits::leading_integer;
use std::ops::RangeInclusive;

/// The kinds of the header's lines. Any other kind is the number of an event.
const HEADER: RangeInclusive<i32> = -100..=-1;
pub(super) const CREATOR: i32 = -1;
pub(super) const EVENT_COUNT: i32 = -2;
pub(super) const PROCESS_COUNT: i32 = -3;
pub(super) const END_TIME: i32 = -7;
pub(super) const INSTANT_NAME: i32 = -9;
pub(super) const ROLLOVER: i32 = -11;
pub(super) const STATE: i32 = -13;
pub(super) const PROCESS_NAME: i32 = -15;

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub kind: i32,
    pub process: i64,
    pub task: i64,
    pub data: i64,
    pub stamp: Stamp,
    pub comment: &'a str,
}

/// A reading of a timer that may roll over.
#[derive(Clone, Copy)]
pub(super) struct Stamp {
    pub cycle: i64,
    pub microseconds: i64,
}

impl<'a> Line<'a> {
    #[inline]
    pub fn parse(mut rest: &'a str) -> Option<Self> {
        let mut numbers = [0; 6];
        for number in &mut numbers {
            *number = take_number(&mut rest)?;
        }
        let [kind, process, task, data, cycle, microseconds] = numbers;
        let stamp = Stamp { cycle, microseconds };
        Some(Self { kind: kind.try_into().ok()?, process, task, data, stamp, comment: rest })
    }

    pub fn is_of_header(&self) -> bool {
        HEADER.contains(&self.kind)
    }
}

/// A line without the blanks around it; `None` if it is empty or starts with `#`.
#[inline]
pub(super) fn content(line: &str) -> Option<&str> {
    let content = line.trim();
    (!content.is_empty() && !content.starts_with('#')).then_some(content)
}

/// Takes the first word, and the blanks after it, off the front of a text.
pub(super) fn take_word<'a>(rest: &mut &'a str) -> &'a str {
    let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    *rest = after.trim_start();
    word
}

/// The same for a word that is a number. Nearly always it is plain digits, and one blank or nothing follows.
#[inline(always)]
fn take_number(rest: &mut &str) -> Option<i64> {
    match leading_integer(rest.as_bytes()) {
        Some((number, after @ ([] | [b' ', b'!'..=b'~', ..]))) => {
            *rest = &rest[rest.len() - after.len().saturating_sub(1)..];
            Some(number)
        }
        _ => take_word(rest).parse().ok(),
    }
}
