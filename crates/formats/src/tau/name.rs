//! What a file's name says, however a download or another system has changed it.

use crate::File;

#[derive(Debug)]
pub struct Name {
    /// In lower case, up to `.trc` or `.edf` or else the last dot, and without `copy`.
    pub stem: String,
    /// The mark of a second download, such as `(1)`.
    pub copy: String,
    pub says_trace: bool,
    pub says_definitions: bool,
    /// As in `tautrace.N.C.T.trc`, `events.N.edf` or `program.NNNN.trc`.
    pub node: Option<u16>,
    pub context: u16,
}

impl Name {
    pub fn of(file: &File) -> Self {
        let mut name = file.name().to_lowercase();
        let brackets = name.rfind('(').and_then(|open| Some(open..=open + name[open..].find(')')?));
        let brackets = brackets.filter(|at| name[at.start() + 1..*at.end()].parse::<u32>().is_ok());
        let copy = brackets.map_or(String::new(), |brackets| name.drain(brackets).collect());
        let mut parts: Vec<&str> = name.split('.').map(str::trim).collect();
        let [says_trace, says_definitions] = ["trc", "edf"].map(|extension| parts[1..].contains(&extension));
        let number = |part: &&str| part.parse::<u16>().ok();
        match parts[1..].iter().rposition(|&part| part == "trc" || part == "edf") {
            Some(at) => parts.truncate(at + 1),
            None if parts.len() > 1 && parts.last().and_then(number).is_none() => _ = parts.pop(),
            None => {}
        }
        let after = |word: &str, place: usize| {
            parts.get(parts.iter().rposition(|part| part.ends_with(word))? + place).and_then(number)
        };
        let four_digits = parts[1..].last().filter(|part| says_trace && part.len() == 4 && part.starts_with('0'));
        let node = after("tautrace", 1).or(after("events", 1)).or(four_digits.and_then(number));
        Self {
            stem: parts.join("."),
            copy,
            says_trace,
            says_definitions,
            node,
            context: after("tautrace", 2).unwrap_or(0),
        }
    }
}
