//! Short names for the runs of a comparison.

use std::collections::HashMap;

/// The letter by which tables name the run at a place. The baseline is A, and runs past Z have numbers.
pub fn letter(place: usize) -> String {
    ('A'..='Z').nth(place).map_or_else(|| (place + 1).to_string(), String::from)
}

/// Names each run by the last part of its path in which the runs differ: `old/traces.otf2` and `new/traces.otf2`
/// become `old` and `new`. Labels that would still be equal are numbered.
pub fn labels(paths: &[&str]) -> Vec<String> {
    let split = |path: &&str| -> Vec<String> {
        path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).map(String::from).collect()
    };
    let parts_from_end: Vec<Vec<String>> = paths.iter().map(split).collect();
    let deepest = parts_from_end.iter().map(Vec::len).max().unwrap_or(0);
    let differ_at =
        |&depth: &usize| parts_from_end.iter().any(|parts| parts.get(depth) != parts_from_end[0].get(depth));
    let depth = (0..deepest).find(differ_at).unwrap_or(0);

    let mut uses: HashMap<&str, usize> = HashMap::new();
    let mut labels = Vec::new();
    for (parts, &path) in parts_from_end.iter().zip(paths) {
        let label = parts.get(depth).or(parts.first()).map_or(path, String::as_str);
        let count = uses.entry(label).or_default();
        *count += 1;
        labels.push(if *count == 1 { label.to_owned() } else { format!("{label} ({count})") });
    }
    labels
}

/// Whether a run's path says that it is the one to compare against, as `before.tar.gz` and `runs/old/traces.otf2` do.
pub fn is_named_as_baseline(path: &str) -> bool {
    let mut words = path.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| ["baseline", "before", "old"].iter().any(|name| word.eq_ignore_ascii_case(name)))
}
