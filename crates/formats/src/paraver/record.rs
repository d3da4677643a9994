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
        let mut number: i64 = 0;
        let mut count = 0;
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
