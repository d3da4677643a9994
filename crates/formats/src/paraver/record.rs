//! One line of the records, which is whole numbers between colons.

use rankline_trace::{Nanos, TimeRange, limits};

// The kinds of record.
const STATE: i64 = 1;
const EVENTS: i64 = 2;
const MESSAGE: i64 = 3;
/// Only writers of about 2004 have these, beside the events of the same call.
const COLLECTIVE: i64 = 4;

/// The digits of the largest number of 64 bits.
const MOST_DIGITS: usize = 20;

/// Names a thread. Each number counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Who {
    pub application: i64,
    pub task: i64,
    pub thread: i64,
}

pub(super) enum Record<'a> {
    State {
        who: Who,
        range: TimeRange,
        state: i64,
    },
    /// Each pair is a type and a value.
    Events {
        who: Who,
        time: Nanos,
        pairs: &'a [[i64; 2]],
    },
    Message(Transfer),
    /// A state that ends before it begins. COMPSs writes these when it moves only the starts to a common clock.
    BackwardState,
    Unused,
}

pub(super) struct Transfer {
    pub from: Who,
    pub to: Who,
    /// The entry of the sending call.
    pub sent: Nanos,
    /// The entry of a blocking receive, or the exit of a non-blocking one.
    pub posted: Nanos,
    /// The exit of the call that completed the receive.
    pub received: Nanos,
    pub bytes: i64,
    pub tag: i64,
}

impl<'a> Record<'a> {
    /// `unit` is the nanoseconds in one unit of the file's time.
    #[inline]
    pub fn parse(numbers: &'a [i64], unit: Nanos) -> Option<Self> {
        let nanos = |time: i64| time.checked_mul(unit).filter(|time| (0..=limits::TIME).contains(time));
        let &[kind, _cpu, application, task, thread, time, ref rest @ ..] = numbers else { return None };
        let who = Who { application, task, thread };
        match (kind, rest) {
            (STATE, &[end, _]) if end < time => Some(Self::BackwardState),
            (STATE, &[end, state]) => {
                Some(Self::State { who, range: TimeRange::new(nanos(time)?, nanos(end)?), state })
            }
            (EVENTS, [_, ..]) => match rest.as_chunks() {
                (pairs, []) => Some(Self::Events { who, time: nanos(time)?, pairs }),
                _ => None,
            },
            (MESSAGE, &[_physical_send, _cpu, application, task, thread, posted, received, bytes, tag]) => {
                Some(Self::Message(Transfer {
                    from: who,
                    to: Who { application, task, thread },
                    sent: nanos(time)?,
                    posted: nanos(posted)?,
                    received: nanos(received)?,
                    bytes,
                    tag,
                }))
            }
            (COLLECTIVE, _) => Some(Self::Unused),
            _ => None,
        }
    }

    /// The latest time that it names.
    pub fn end(&self) -> Nanos {
        match self {
            Self::State { range, .. } => range.end,
            Self::Events { time, .. } => *time,
            Self::Message(transfer) => transfer.received.max(transfer.sent),
            Self::BackwardState | Self::Unused => 0,
        }
    }
}

/// Puts the numbers of a line into `numbers`. One that needs all 64 bits wraps to a negative one.
#[inline]
pub(super) fn split_numbers(line: &[u8], numbers: &mut Vec<i64>) -> Option<()> {
    numbers.clear();
    let mut rest = line;
    loop {
        let is_negative = rest.first() == Some(&b'-');
        let digits = &rest[usize::from(is_negative)..];
        let start = eight_digits(digits);
        let mut number = start.unwrap_or(0);
        let mut count = if start.is_some() { 8 } else { 0 };
        while let Some(digit @ b'0'..=b'9') = digits.get(count) {
            number = number.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            count += 1;
        }
        if !(1..=MOST_DIGITS).contains(&count) {
            return None;
        }
        numbers.push(if is_negative { number.wrapping_neg() } else { number });
        match &digits[count..] {
            [] => return Some(()),
            [b':', further @ ..] => rest = further,
            _ => return None,
        }
    }
}

/// Reads eight digits at once, if the text starts with so many. Most bytes of a trace are in such times and types.
#[inline]
fn eight_digits(text: &[u8]) -> Option<i64> {
    const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
    let digits = u64::from_le_bytes(*text.first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    // A byte is below 10 if both it and its sum with 6 are below 16.
    if (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0) != 0 {
        return None;
    }
    // Each step joins neighbours. The lower of two holds the earlier digits.
    let twos = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours * 10_000 + (fours >> 32)) & 0xffff_ffff) as i64)
}

#[cfg(test)]
mod tests {
    use super::split_numbers;

    #[test]
    fn numbers_of_every_length_are_read_and_any_other_byte_is_refused() {
        let mut numbers = Vec::new();
        for pattern in ["9999999999999999999", "1234567890123456789"] {
            for length in 1..pattern.len() {
                let word = &pattern[..length];
                let number: i64 = word.parse().unwrap();
                assert_eq!(split_numbers(format!("{word}:-{word}").as_bytes(), &mut numbers), Some(()));
                assert_eq!(numbers, [number, -number]);
                for wrong in (0..=u8::MAX).filter(|byte| !byte.is_ascii_digit() && *byte != b':') {
                    assert_eq!(split_numbers(&[word.as_bytes(), &[wrong], b"12345678"].concat(), &mut numbers), None);
                }
            }
        }
    }
}
