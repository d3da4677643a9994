//! One line of a log: `kind process task data cycle microseconds comment`.

use crate::padding::is_padding;
use std::ops::RangeInclusive;

pub(super) const LINE_ENDS: [char; 2] = ['\n', '\r'];
const BYTE_ORDER_MARK: char = '\u{feff}';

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
    pub fn parse(mut rest: &'a str) -> Option<Self> {
        let mut number = || take_word(&mut rest).parse::<i64>().ok();
        Some(Self {
            kind: number()?.try_into().ok()?,
            process: number()?,
            task: number()?,
            data: number()?,
            stamp: Stamp { cycle: number()?, microseconds: number()? },
            comment: rest,
        })
    }

    pub fn is_of_header(&self) -> bool {
        HEADER.contains(&self.kind)
    }
}

/// A line without the blanks around it; `None` if it is empty or starts with `#`.
pub(super) fn content(line: &str) -> Option<&str> {
    let is_filler = |letter: char| letter.is_whitespace() || u8::try_from(letter).is_ok_and(is_padding);
    let content = line.trim_start_matches(BYTE_ORDER_MARK).trim_start().trim_end_matches(is_filler);
    (!content.is_empty() && !content.starts_with('#')).then_some(content)
}

/// Takes the first word, and the blanks after it, off the front of a text.
pub(super) fn take_word<'a>(rest: &mut &'a str) -> &'a str {
    let text = *rest;
    // Nearly always, one plain blank lies between plain words. That case is much quicker to find.
    if let Some(end) = text.bytes().position(|byte| !byte.is_ascii_graphic())
        && let [b' ', b'!'..=b'~', ..] = text.as_bytes()[end..]
    {
        *rest = &text[end + 1..];
        return &text[..end];
    }
    let (word, after) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    *rest = after.trim_start();
    word
}
