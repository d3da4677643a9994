//! Reads times as decimals, so that none loses digits to floating point.

use super::words::number;
use rankline_trace::{Nanos, nanos_from_seconds};

/// The decimal places of a second that make a nanosecond.
const SECOND_DECIMALS: u32 = 9;
const POWERS_OF_TEN: [Nanos; 10] =
    [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];

/// `decimals` is how many decimal places of the unit make a nanosecond.
#[inline]
pub(super) fn nanos(word: &[u8], decimals: u32) -> Option<Nanos> {
    plain_decimal(word, decimals as usize).or_else(|| {
        let units_a_second = POWERS_OF_TEN[(SECOND_DECIMALS - decimals) as usize] as f64;
        nanos_from_seconds(number::<f64>(word)? / units_a_second)
            .filter(|&time| time != Nanos::MAX && time != Nanos::MIN)
    })
}

/// Reads digits with at most a point among them, and rounds to the nearest nanosecond.
#[inline]
fn plain_decimal(word: &[u8], decimals: usize) -> Option<Nanos> {
    let point = word.iter().position(|&byte| byte == b'.').filter(|&point| point > 0)?;
    let fraction = &word[point + 1..];
    let (kept, dropped) = fraction.split_at(fraction.len().min(decimals));
    if !dropped.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let rounding = Nanos::from(dropped.first().is_some_and(|&digit| digit >= b'5'));
    let part = digits(kept)? * POWERS_OF_TEN[decimals - kept.len()] + rounding;
    digits(&word[..point])?.checked_mul(POWERS_OF_TEN[decimals])?.checked_add(part)
}

#[inline]
fn digits(word: &[u8]) -> Option<Nanos> {
    const MOST_DIGITS: usize = 18;
    if word.len() > MOST_DIGITS {
        return None;
    }
    let mut value = 0;
    for &byte in word {
        if !byte.is_ascii_digit() {
            return None;
        }
        value = value * 10 + Nanos::from(byte - b'0');
    }
    Some(value)
}
