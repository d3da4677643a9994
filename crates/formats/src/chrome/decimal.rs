//! Times as exact decimals. Since 1970 a double has steps of 250 ns, which would let calls cross their callers.

use rankline_trace::Nanos;

/// A nanosecond is this many decimal places below a microsecond.
const PLACES: i64 = 3;

/// Reads microseconds, and rounds them to the nearest nanosecond. `None` if they are no number, or too large.
pub(super) fn nanoseconds(text: &str) -> Option<Nanos> {
    if let Ok(whole) = text.parse::<Nanos>() {
        return whole.checked_mul(1000);
    }
    let (mantissa, exponent) = match text.bytes().position(|byte| matches!(byte, b'e' | b'E')) {
        Some(at) => (&text[..at], text[at + 1..].parse::<i16>().ok()?),
        None => (text, 0),
    };
    let unsigned = mantissa.strip_prefix('-').unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let mut digits = whole.bytes().chain(fraction.bytes());
    if whole.len() + fraction.len() == 0 || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return None;
    }

    let kept_digits = whole.len() as i64 + i64::from(exponent) + PLACES;
    let mut time: Nanos = 0;
    for _ in 0..kept_digits {
        time = time.checked_mul(10)?.checked_add(Nanos::from(digits.next().unwrap_or(b'0') - b'0'))?;
    }
    let rounds_up = kept_digits >= 0 && digits.next().is_some_and(|digit| digit >= b'5');
    let time = time.checked_add(Nanos::from(rounds_up))?;
    Some(if mantissa.starts_with('-') { -time } else { time })
}
