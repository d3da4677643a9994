//! A region as a procedure, with its paradigm for a group.

use super::definitions::{Definitions, MPI};
use rankline_trace::{Builder, Operation, Paradigm, ProcedureId, Role};

/// `None` if the region is not defined.
pub(super) fn procedure(definitions: &Definitions, id: u32, builder: &mut Builder) -> Option<ProcedureId> {
    // Any number of regions may share a name that is far too long.
    builder.check().ok()?;
    let region = definitions.regions.get(&id)?;
    let name = Some(definitions.string(region.name)).filter(|name| !name.is_empty())?;
    // EZTrace marks MPI's calls as the user's.
    let paradigm = if name.starts_with("MPI_") { MPI } else { region.paradigm };
    let procedure = builder.procedure(name, paradigm_name(paradigm));
    // Barriers, collectives and transfers between threads or outside MPI wait too, but not on MPI's messages.
    if !Role::of(name, paradigm_name(paradigm)).communicates() && matches!(region.role, 15 | 16 | 23..=26 | 28) {
        builder.role(procedure, Role::new(Paradigm::Messages, Operation::Other));
    }
    // For a library's calls, Score-P gives the library in place of a file, and no line.
    let file = definitions.name_or(Some(region.file), "", "");
    if region.first_line != 0 && region.first_line != u32::MAX && !file.trim().is_empty() {
        builder.source(procedure, format!("{file}:{}", region.first_line));
    }
    Some(procedure)
}

fn paradigm_name(paradigm: u8) -> &'static str {
    match paradigm {
        1 => "User",
        2 => "Compiler",
        3 => "OpenMP",
        MPI => "MPI",
        5 => "CUDA",
        6 => "Measurement",
        7 => "Pthread",
        13 => "SHMEM",
        18 => "OpenACC",
        19 => "OpenCL",
        23 => "HIP",
        24 => "Kokkos",
        _ => "",
    }
}
