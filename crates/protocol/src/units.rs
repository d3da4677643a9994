//! Figures as people read them: with a unit, and four significant digits at most.

use rankline_trace::{Nanos, limits};

/// Each unit with its size in nanoseconds.
const TIME_UNITS: [(f64, &str); 4] = [(1e9, "s"), (1e6, "ms"), (1e3, "µs"), NANOSECOND];
const NANOSECOND: (f64, &str) = (1.0, "ns");
/// At four digits, this part of a unit rounds up to the whole.
const NEARLY_ONE: f64 = 0.99995;
const BYTE_UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
/// A smaller fraction would be rounded to `0.0%`.
const LEAST_PERCENTAGE: f64 = 0.0005;

/// `1.024 s`, `31.20 ms`, `850 ns`.
pub fn duration(time: Nanos) -> String {
    match TIME_UNITS.into_iter().find(|(size, _)| time.unsigned_abs() as f64 >= size * NEARLY_ONE) {
        None => "0".into(),
        Some(unit) if unit == NANOSECOND => format!("{time} ns"),
        Some((size, unit)) => format!("{} {unit}", significant(time as f64 / size, 4)),
    }
}

/// An estimate, with two significant digits: `0.60 s`, `31 ms`.
pub fn rough_duration(time: Nanos) -> String {
    match TIME_UNITS.iter().find(|(size, _)| time.unsigned_abs() as f64 >= size / 10.0) {
        None | Some((_, "ns")) => duration(time),
        Some((size, unit)) if (time.unsigned_abs() as f64) < *size => format!("{:.2} {unit}", time as f64 / size),
        Some((size, unit)) => format!("{} {unit}", significant(time as f64 / size, 2)),
    }
}

/// A name within a sentence. A whole C++ signature would push the rest out of sight.
pub fn shortened(name: &str) -> String {
    const LONGEST: usize = 48;
    let name = crate::names::fitting(name, |form| form.chars().count() <= LONGEST);
    let Some((end, _)) = name.char_indices().nth(LONGEST) else { return name };
    let last_space = name[..end].rfind(' ').filter(|&space| space > end / 2);
    format!("{}…", &name[..last_space.unwrap_or(end)])
}

/// The first letters of a text, and `…` if it has more.
pub fn cut_off(text: &str, letters: usize) -> String {
    text.char_indices().nth(letters).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A point in time, with as many digits as tell it from one that is `resolution` away: `1.0243 s`.
pub fn instant(time: Nanos, resolution: Nanos) -> String {
    instant_beside(time, resolution, time)
}

/// The same in the unit that suits another time, so that the labels of an axis agree.
pub fn instant_beside(time: Nanos, resolution: Nanos, other: Nanos) -> String {
    let largest = other.saturating_abs().max(resolution) as f64;
    let (size, unit) = TIME_UNITS.into_iter().find(|&(size, _)| largest >= size).unwrap_or(NANOSECOND);
    let decimals = (size as Nanos).ilog10().saturating_sub(resolution.max(1).ilog10()) as usize;
    format!("{:.decimals$} {unit}", time as f64 / size)
}

/// A point in time with all its digits: `1.024345 s`.
pub fn exact_instant(time: Nanos) -> String {
    let resolution = [1_000_000, 1000].into_iter().find(|unit| time % unit == 0);
    instant(time, resolution.unwrap_or(1))
}

/// Reads `2 ms`, `0.5s`, `10us` or `1e-3 s`. Any number but 0 is ambiguous without a unit, and is refused.
pub fn parse_duration(text: &str) -> Option<Nanos> {
    let text = text.trim().to_lowercase().replace(['u', 'μ'], "µ");
    if text.parse() == Ok(0.0) {
        return Some(0);
    }
    TIME_UNITS.iter().find_map(|(size, unit)| {
        let number: f64 = text.strip_suffix(unit)?.trim_end().parse().ok()?;
        (number.is_finite() && number >= 0.0).then(|| (number * size).round() as Nanos)
    })
}

/// `512 B`, `2.00 KiB`.
pub fn bytes(size: u64) -> String {
    match size.max(1).ilog2() as usize / 10 {
        0 => format!("{size} B"),
        power => {
            let unit = BYTE_UNITS[power - 1];
            format!("{} {unit}", significant(size as f64 / (1_u64 << (10 * power)) as f64, 3))
        }
    }
}

/// `1,234,567`.
pub fn count(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A counter's value with all its digits and its unit: `1,300,000,000 Hz`.
pub fn recorded(value: f64, unit: &str) -> String {
    let is_whole = value.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&value);
    let number = if is_whole { count(value as u64) } else { format!("{value:?}") };
    format!("{number} {unit}").trim_end().into()
}

/// `1 track`, `1,000 tracks`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A process that is no rank, such as a task of PVM, has a number that means nothing to a reader.
pub fn is_rank(process: u32) -> bool {
    (process as usize) < limits::TRACKS
}

/// `rank 3`, `ranks 0–7, 12`, in the order given.
pub fn ranks(ranks: &[u32]) -> String {
    let runs: Vec<String> = runs(ranks).collect();
    format!("{} {}", if ranks.len() == 1 { "rank" } else { "ranks" }, runs.join(", "))
}

/// Each run of consecutive numbers: `0–7`, `12`.
pub fn runs(numbers: &[u32]) -> impl Iterator<Item = String> {
    numbers.chunk_by(|one, next| one.checked_add(1) == Some(*next)).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    })
}

/// `25.3%`. A share that is there never reads as nothing.
pub fn percent(fraction: f64) -> String {
    if fraction > 0.0 && fraction < LEAST_PERCENTAGE { "<0.1%".into() } else { format!("{:.1}%", fraction * 100.0) }
}

fn significant(value: f64, digits: usize) -> String {
    let whole_digits = (value.abs() as u64).max(1).ilog10() as usize + 1;
    format!("{value:.0$}", digits.saturating_sub(whole_digits))
}

#[cfg(test)]
mod tests {
    use crate::units;

    #[test]
    fn figures_are_spelled_with_units() {
        assert_eq!(
            [0, 850, 31_200_000, 999_999, -1500].map(units::duration),
            ["0", "850 ns", "31.20 ms", "1.000 ms", "-1.500 µs"]
        );
        assert_eq!([1_024_345_000, 1_000_000_001].map(units::exact_instant), ["1.024345 s", "1.000000001 s"]);
        assert_eq!([0, 2048, u64::MAX].map(units::bytes), ["0 B", "2.00 KiB", "16.0 EiB"]);
        assert_eq!((units::count(1_002_003), units::percent(1e-9)), ("1,002,003".into(), "<0.1%".into()));
        assert_eq!(units::ranks(&[0, 1, 2, 7, 5]), "ranks 0–2, 7, 5");
        assert_eq!(
            ["2 ms", "10us", "0.5S", "5", "-1 s"].map(units::parse_duration),
            [Some(2_000_000), Some(10_000), Some(500_000_000), None, None]
        );
    }
}
