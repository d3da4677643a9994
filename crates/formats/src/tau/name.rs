//! What a file's name says, however a download or another system has changed it.

use crate::File;

const TRACE_EXTENSION: &str = "trc";
const DEFINITIONS_EXTENSION: &str = "edf";
/// The stem of a merged file and its definitions, unless the user chose another.
pub const MERGED_STEM: &str = "tau";

#[derive(Debug)]
pub struct Name {
    /// In lower case, without the extension and without the mark of a copy.
    pub stem: String,
    /// The mark of a second download, such as `(1)`, or else empty.
    pub copy: String,
    pub says_trace: bool,
    pub says_definitions: bool,
    /// The N in `tautrace.N.C.T.trc`, `events.N.edf` or `program.NNNN.trc`.
    pub node: Option<u16>,
    /// The C in `tautrace.N.C.T.trc`.
    pub context: u16,
}

impl Name {
    pub fn of(file: &File) -> Self {
        let mut name = file.name().to_lowercase();
        let copy = remove_copy_mark(&mut name).unwrap_or_default();
        let parts: Vec<&str> = name.split('.').map(str::trim).collect();
        let says_trace = parts[1..].contains(&TRACE_EXTENSION);
        let stem = without_extension(&parts);
        let named_node = number_after(stem, "tautrace", 1).or(number_after(stem, "events", 1));
        Self {
            stem: stem.join("."),
            copy,
            says_trace,
            says_definitions: parts[1..].contains(&DEFINITIONS_EXTENSION),
            node: named_node.or(four_digit_node(stem).filter(|_| says_trace)),
            context: number_after(stem, "tautrace", 2).unwrap_or(0),
        }
    }
}

/// Removes the last number in brackets, and returns it with its brackets.
fn remove_copy_mark(name: &mut String) -> Option<String> {
    let open = name.rfind('(')?;
    let close = open + name[open..].find(')')?;
    name[open + 1..close].parse::<u32>().ok()?;
    Some(name.drain(open..=close).collect())
}

/// The parts before `.trc` or `.edf`, or else those before the last dot unless a number follows it.
fn without_extension<'a>(parts: &'a [&'a str]) -> &'a [&'a str] {
    let is_known = |part: &&str| [TRACE_EXTENSION, DEFINITIONS_EXTENSION].contains(part);
    match (parts[1..].iter().rposition(is_known), parts) {
        (Some(index), _) => &parts[..=index],
        (None, [stem @ .., last]) if !stem.is_empty() && last.parse::<u16>().is_err() => stem,
        (None, _) => parts,
    }
}

/// The number that stands this many parts after the one that ends with a word.
fn number_after(parts: &[&str], word: &str, distance: usize) -> Option<u16> {
    let index = parts.iter().rposition(|part| part.ends_with(word))?;
    parts.get(index + distance)?.parse().ok()
}

fn four_digit_node(parts: &[&str]) -> Option<u16> {
    parts[1..].last().filter(|part| part.len() == 4 && part.starts_with('0'))?.parse().ok()
}
