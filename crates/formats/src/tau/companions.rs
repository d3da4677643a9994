//! The definitions that lie beside a trace file.

use super::name::Name;
use crate::error::Result;
use crate::file::File;
use crate::neighbours::Beside;

pub(super) async fn definitions_of(trace: &File, beside: &Beside<'_>) -> Result<Vec<File>> {
    for name in likely_names(trace) {
        if let Some(definitions) = beside.open(&name).await? {
            return Ok(vec![definitions]);
        }
    }
    Ok(Vec::new())
}

/// The likeliest comes first. A second download, such as `tau (1).trc`, needs the second download of its definitions.
fn likely_names(trace: &File) -> Vec<String> {
    let name = Name::of(trace);
    let stem = trace.name().rsplit_once('.').map_or(trace.name(), |(stem, _)| stem);
    let copy = if name.copy.is_empty() { String::new() } else { format!(" {}", name.copy) };
    let own = format!("{stem}.edf");
    let Some(node) = name.node else {
        let mut names = vec![own, format!("tau{copy}.edf")];
        names.dedup();
        return names;
    };
    match stem.to_ascii_lowercase().rfind("tautrace") {
        Some(start) => vec![format!("{}events.{node}{copy}.edf", &stem[..start]), own],
        // pC++ writes `program.0003.trc` for each node, and one `program.edf`.
        None => vec![own, format!("{}{copy}.edf", stem.rsplit_once('.').map_or(stem, |(program, _)| program))],
    }
}
