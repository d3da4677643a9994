//! Makes procedures of regions, and decides their roles.
//!
//! Neither a region's paradigm nor its name is enough alone. EZTrace marks every region as the user's, TAU marks as
//! MPI's any region with "mpi" in its name or file, and a program may call its own function `mpi_test`.

use super::definitions::{Definitions, Region};
use super::encoding::UNDEFINED_ID;
use super::numbers::{location_kind, paradigm, region_role};
use rankline_trace::{Builder, Operation, Paradigm, ProcedureId, Role};
use rustc_hash::FxHashMap;

/// Every archive of EZTrace defines this region.
const EZTRACE_FINALIZE: &str = "EZTrace finalize";
/// The region that EZTrace puts around the whole life of a thread.
const EZTRACE_THREAD: &str = "Working";

/// In these constructs of OpenMP, the host waits until a device has done the work or the copy.
const OFFLOADING_CONSTRUCTS: [&str; 4] =
    ["!$omp target", "!$omp targetmap", "!$omp targetupdate", "!$omp target update"];

pub(super) struct Regions<'a> {
    definitions: &'a Definitions,
    /// By global id.
    procedures: FxHashMap<u32, ProcedureId>,
    /// By procedure.
    roles: Vec<Role>,
    /// The writer gives MPI's calls their paradigm, so a region of the user's is none of them.
    marks_mpi_calls: bool,
    is_from_eztrace: bool,
    has_streams: bool,
    /// The regions that were met and have no definition or no name.
    pub nameless: Vec<u32>,
}

impl<'a> Regions<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        let mut regions = definitions.regions.values();
        Self {
            definitions,
            procedures: FxHashMap::default(),
            roles: Vec::new(),
            marks_mpi_calls: regions.clone().any(|region| region.paradigm == paradigm::MPI),
            is_from_eztrace: regions.any(|region| definitions.string(region.name) == EZTRACE_FINALIZE),
            has_streams: definitions.locations.values().any(|location| location.kind == location_kind::STREAM),
            nameless: Vec::new(),
        }
    }

    /// The procedure of the region with this global id.
    pub fn procedure(&mut self, id: u32, builder: &mut Builder) -> ProcedureId {
        if let Some(&procedure) = self.procedures.get(&id) {
            return procedure;
        }
        let procedure = self.define(id, builder).unwrap_or_else(|| {
            self.nameless.push(id);
            builder.procedure(&format!("region {id}"), "")
        });
        self.procedures.insert(id, procedure);
        procedure
    }

    #[inline]
    pub fn role(&self, procedure: ProcedureId) -> Role {
        self.roles.get(procedure.index()).copied().unwrap_or(Role::WORK)
    }

    fn define(&mut self, id: u32, builder: &mut Builder) -> Option<ProcedureId> {
        // Any number of regions may share a name that is far too long.
        builder.check().ok()?;
        let region = self.definitions.regions.get(&id)?;
        let name = Some(self.definitions.string(region.name)).filter(|name| !name.is_empty())?;
        let role = self.decide_role(name, region);
        let procedure = builder.procedure(name, group_name(region, role));

        // Where a region of the program shares its name with a call of a library, the library's role holds.
        if self.roles.len() <= procedure.index() {
            self.roles.resize(procedure.index() + 1, Role::WORK);
        }
        if self.role(procedure) == Role::WORK {
            self.roles[procedure.index()] = role;
            builder.role(procedure, role);
        }

        // For a library's calls, Score-P gives the library in place of a file, and no line.
        let has_line = region.first_line != 0 && region.first_line != UNDEFINED_ID;
        if has_line && let Some(file) = self.definitions.label(region.file).filter(|file| !file.trim().is_empty()) {
            builder.source(procedure, format!("{file}:{}", region.first_line));
        }
        Some(procedure)
    }

    fn decide_role(&self, name: &str, region: &Region) -> Role {
        if self.is_from_eztrace && name == EZTRACE_THREAD {
            return Role::new(Paradigm::Tracer, Operation::Work);
        }
        let construct = name.split('@').next().unwrap_or(name).trim_end();
        if self.has_streams && OFFLOADING_CONSTRUCTS.contains(&construct) {
            return Role::new(Paradigm::Device, Operation::AwaitDevice);
        }
        let by_name = Role::of(name, "");
        let name_holds = match by_name.paradigm {
            Paradigm::Program => false,
            Paradigm::Tracer => true,
            _ if matches!(region.paradigm, paradigm::COMPILER | paradigm::MEASUREMENT) => false,
            Paradigm::Mpi if region.paradigm == paradigm::USER && self.marks_mpi_calls => false,
            // No writer of OTF2 leaves out MPI's prefix.
            Paradigm::Mpi => name.to_ascii_lowercase().contains("mpi"),
            _ => true,
        };
        match (name_holds, role_in_file(region)) {
            (true, Some(in_file)) if by_name.operation == Operation::Work && in_file.paradigm == by_name.paradigm => {
                in_file
            }
            (true, _) => by_name,
            (false, in_file) => in_file.unwrap_or(Role::WORK),
        }
    }
}

/// What a region's paradigm and role say by themselves.
fn role_in_file(region: &Region) -> Option<Role> {
    let (paradigm, operation) = match (region.paradigm, region.role) {
        (paradigm::MEASUREMENT, region_role::FLUSH) => (Paradigm::Tracer, Operation::Local),
        // Score-P puts a region around the whole run. Before 2019 it had MPI's paradigm.
        (paradigm::MEASUREMENT, _) | (paradigm::MPI, region_role::ARTIFICIAL) => (Paradigm::Tracer, Operation::Work),
        (paradigm::OPENMP, role) => (Paradigm::OpenMp, thread_operation(role)?),
        (paradigm::PTHREAD, role) => (Paradigm::Pthread, thread_operation(role)?),
        (paradigm::CUDA | paradigm::HIP | paradigm::OPENCL | paradigm::OPENACC, role) => {
            (Paradigm::Device, device_operation(role))
        }
        (paradigm::MPI, role) if may_wait_for_processes(role) => (Paradigm::Mpi, Operation::Other),
        (_, role) if may_wait_for_processes(role) => (Paradigm::Messages, Operation::Other),
        _ => return None,
    };
    Some(Role::new(paradigm, operation))
}

fn thread_operation(role: u8) -> Option<Operation> {
    Some(match role {
        region_role::PARALLEL => Operation::Parallel,
        region_role::BARRIER | region_role::IMPLICIT_BARRIER => Operation::ThreadBarrier,
        region_role::CRITICAL => Operation::Critical,
        region_role::CRITICAL_BODY => Operation::CriticalBody,
        region_role::TASK | region_role::UNTIED_TASK => Operation::Task,
        region_role::TASK_WAIT => Operation::AwaitTasks,
        region_role::THREAD_CREATE => Operation::CreateThread,
        region_role::THREAD_WAIT => Operation::JoinThread,
        region_role::WRAPPER | region_role::ARTIFICIAL => Operation::Local,
        _ => return None,
    })
}

fn device_operation(role: u8) -> Operation {
    match role {
        region_role::BARRIER | region_role::IMPLICIT_BARRIER => Operation::AwaitDevice,
        region_role::DATA_TRANSFER => Operation::Copy,
        region_role::WRAPPER | region_role::ALLOCATE | region_role::DEALLOCATE | region_role::ARTIFICIAL => {
            Operation::Local
        }
        _ => Operation::Work,
    }
}

fn may_wait_for_processes(role: u8) -> bool {
    use region_role::{ALL_TO_ALL, ALL_TO_ONE, BARRIER, IMPLICIT_BARRIER, ONE_TO_ALL, OTHER_COLLECTIVE};
    let is_collective = matches!(role, BARRIER | IMPLICIT_BARRIER | ONE_TO_ALL | ALL_TO_ONE | ALL_TO_ALL);
    is_collective || matches!(role, OTHER_COLLECTIVE | region_role::POINT_TO_POINT)
}

/// A procedure's group is its paradigm, except that `MPI` holds just the calls that are MPI's.
fn group_name(region: &Region, role: Role) -> &'static str {
    match region.paradigm {
        _ if role.paradigm == Paradigm::Mpi => "MPI",
        paradigm::USER => "User",
        paradigm::COMPILER => "Compiler",
        paradigm::OPENMP => "OpenMP",
        paradigm::CUDA => "CUDA",
        paradigm::MEASUREMENT => "Measurement",
        paradigm::PTHREAD => "Pthread",
        paradigm::SHMEM => "SHMEM",
        paradigm::OPENACC => "OpenACC",
        paradigm::OPENCL => "OpenCL",
        paradigm::HIP => "HIP",
        paradigm::KOKKOS => "Kokkos",
        _ => "",
    }
}
