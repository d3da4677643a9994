//! Chooses among several files of definitions that a trace file may go by, from what the trace file holds.
//!
//! People add the definitions of another run by mistake. Those would give wrong names, often with no other sign.

use super::definitions::{COUNTER, Definitions, Dialect, STATE};
use super::layout::NARROW;
use super::metadata;
use super::records::TraceFile;
use super::usage::{self, Usage, Usages};
use crate::{File, Result};
use rankline_trace::Builder;

/// As much of a trace file is compared with the definitions.
const SURVEYED_BYTES: u64 = 8 << 20;
/// TAU notes its starting time within this many microseconds of its first record.
const START_TOLERANCE: u64 = 1_000_000;

/// What speaks against a file of definitions. The less is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Objections {
    /// How many ids it lacks, or defines as another kind of event than their records are.
    misfits: usize,
    has_another_start: bool,
}

/// `candidates` are in the order in which their names suit the trace file, which decides where nothing else does.
pub async fn choose<'a>(
    candidates: &[&'a File],
    trace: TraceFile<'_>,
    builder: &mut Builder,
) -> Result<(&'a File, Definitions)> {
    let usages = usage::survey(trace, SURVEYED_BYTES).await?;
    let mut judged = Vec::new();
    for &file in candidates {
        let definitions = Definitions::read(file, file.reader(0..file.size())).await?;
        judged.push((objections(&definitions, trace, &usages), file, definitions));
    }
    judged.sort_by_key(|&(objections, ..)| objections);
    let (least_objections, chosen_file, chosen) = judged.remove(0);
    for (objections, file, definitions) in judged {
        let outcome = format!("{}: not used; {} goes by {}", file.path(), trace.file.path(), chosen_file.path());
        if objections > least_objections {
            builder.remark(format!("{outcome}, which fits its records better"));
        } else if !name_alike(&chosen, &definitions, &usages) {
            builder.warn(format!("{outcome}. Both fit its records, but they give different names, which may be wrong"));
        }
    }
    Ok((chosen_file, chosen))
}

fn objections(definitions: &Definitions, trace: TraceFile<'_>, usages: &Usages) -> Objections {
    let misfits = match definitions.fit_first_record(&trace.first) {
        true => usages.iter().filter(|&(&id, &usage)| !fits(definitions, id, usage)).count(),
        false => usize::MAX,
    };
    let starts: Vec<u64> = definitions.metadata(metadata::START).filter_map(|value| value.parse().ok()).collect();
    let is_near = |start: &u64| start.abs_diff(trace.first.microseconds) <= START_TOLERANCE;
    let can_compare = trace.layout.size != NARROW && !starts.is_empty();
    Objections { misfits, has_another_start: can_compare && !starts.iter().any(is_near) }
}

fn fits(definitions: &Definitions, id: u64, usage: Usage) -> bool {
    let Some(definition) = definitions.get(id) else { return false };
    match definition.last_word {
        _ if definitions.dialect == Dialect::Static => true,
        STATE => usage.could_be_a_state(),
        _ => !usage.is_a_state(),
    }
}

/// Whether two files of definitions give the same names to all the ids that are used, apart from the metadata.
fn name_alike(one: &Definitions, other: &Definitions, usages: &Usages) -> bool {
    let name = |definitions: &Definitions, id: u64| {
        let definition = definitions.get(id)?;
        let is_metadata = definition.last_word == COUNTER && metadata::split(definition.name).is_some();
        (!is_metadata).then(|| definition.name.trim().to_owned())
    };
    usages.keys().all(|&id| name(one, id) == name(other, id))
}
