//! The roles of TAU's states, and what each says about the thread that enters it.
//!
//! TAU numbers a GPU's streams as further threads of the node, and does not mark them. Only their calls tell.

use rankline_trace::{Operation, Paradigm, Role};

/// The state in which TAU writes its buffer.
pub const FLUSH: &str = "FLUSH";
/// The groups of TAU's own wrappers around MPI's calls.
const MPI_GROUPS: [&str; 2] = ["MPI", "TAU_MESSAGE"];
/// TAU wraps the start function of each POSIX thread in a state whose name starts like this.
const THREAD_START: &str = "[PTHREAD]";

pub fn role(name: &str, group: &str) -> Role {
    if name == FLUSH {
        return Role::new(Paradigm::Tracer, Operation::Local);
    }
    let role = Role::of(name, group);
    // In any other group, `MPI_TEST` and `mpi_test_` are a Fortran program's own routines.
    let is_spelled_as_in_c = name.contains("MPI") && name.chars().any(|letter| letter.is_ascii_lowercase());
    let has_prefix = name.to_ascii_lowercase().contains("mpi_");
    let is_the_programs = role.paradigm == Paradigm::Mpi && has_prefix && !is_spelled_as_in_c;
    if is_the_programs && !MPI_GROUPS.contains(&group) { Role::WORK } else { role }
}

/// What a thread's calls show it to be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Signs(u8);

impl Signs {
    pub const NONE: Self = Self(0);
    /// It calls MPI, a library for threads or a GPU's library, which only a real thread can.
    pub const HOST: Self = Self(1);
    /// It hands work to a GPU or waits for one.
    pub const USES_DEVICE: Self = Self(2);
    /// It has states that only a GPU's stream has.
    pub const STREAM: Self = Self(4);

    pub fn of(name: &str, role: Role) -> Self {
        match (role.paradigm, role.operation) {
            (Paradigm::Device, Operation::Launch | Operation::AwaitDevice) => Self(Self::HOST.0 | Self::USES_DEVICE.0),
            (Paradigm::Device, _) => Self::STREAM,
            _ if name.starts_with(THREAD_START) => Self::HOST,
            (Paradigm::Program | Paradigm::Tracer, _) => Self::NONE,
            _ => Self::HOST,
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn include(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
