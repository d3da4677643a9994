//! Numbers in text formats. Nearly all are plain digits, which are read much more quickly than the general case.

/// So many digits always fit an `i64`.
const MOST_DIGITS: usize = 18;

/// The digits at the start of a text as a number, and what follows them. `None` if there are none or too many.
#[inline(always)]
pub(crate) fn leading_digits(text: &[u8]) -> Option<(i64, &[u8])> {
    let mut number = 0_i64;
    let mut rest = text;
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        number = number.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        rest = after;
    }
    (1..=MOST_DIGITS).contains(&(text.len() - rest.len())).then_some((number, rest))
}

/// The same, after a minus or none.
#[inline(always)]
pub(crate) fn leading_integer(text: &[u8]) -> Option<(i64, &[u8])> {
    match text {
        [b'-', digits @ ..] => leading_digits(digits).map(|(number, rest)| (-number, rest)),
        _ => leading_digits(text),
    }
}
