//! The states that MPE's own wrappers log, and how they are told from a program's own.
//!
//! Their numbers are fixed, which names them in a log that does not. The first MPE spells their names in capitals
//! and without `MPI_`, so there it takes more than a name such as `TEST` to know one.

use rankline_trace::{Builder, Operation, Paradigm, ProcedureId, Role};

/// The calls by their state numbers, without `MPI_`. A dash stands for a number that is unused.
const MPI_CALLS: &str = "
    Allgather Allgatherv Allreduce Alltoall Alltoallv Barrier Bcast Gather Gatherv Op_create Op_free
    Reduce_scatter Reduce Scan Scatter Scatterv Attr_delete Attr_get Attr_put Comm_compare Comm_create Comm_dup
    Comm_free Comm_group Comm_rank Comm_remote_group Comm_remote_size Comm_size Comm_split Comm_test_inter
    Group_compare Group_difference Group_excl Group_free Group_incl Group_intersection Group_rank
    Group_range_excl Group_range_incl Group_size Group_translate_ranks Group_union Intercomm_create
    Intercomm_merge Keyval_create Keyval_free Abort Error_class Errhandler_create Errhandler_free Errhandler_get
    Error_string Errhandler_set Get_processor_name Initialized Wtick Wtime Address Bsend Bsend_init
    Buffer_attach Buffer_detach Cancel Request_free Recv_init Send_init Get_elements Get_count Ibsend Iprobe
    Irecv Irsend Isend Issend Pack Pack_size Probe Recv Rsend Rsend_init Send Sendrecv Sendrecv_replace Ssend
    Ssend_init Start Startall Test Testall Testany Test_cancelled Testsome Type_commit Type_contiguous
    Type_extent Type_free Type_hindexed Type_hvector Type_indexed Type_lb Type_size Type_struct Type_ub
    Type_vector Unpack Wait Waitall Waitany Waitsome Cart_coords Cart_create Cart_get Cart_map Cart_shift
    Cartdim_get Dims_create Graph_create Graph_get Graph_map Graph_neighbors Graph_neighbors_count Graphdims_get
    Topo_test Recv_idle Cart_rank Cart_sub - - File_open File_close File_delete File_set_size File_preallocate
    File_get_size File_get_group File_get_amode File_set_info File_get_info File_set_view File_get_view
    File_read_at File_read_at_all File_write_at File_write_at_all File_iread_at File_iwrite_at File_read
    File_read_all File_write File_write_all File_iread File_iwrite File_seek File_get_position
    File_get_byte_offset File_read_shared File_write_shared File_iread_shared File_iwrite_shared
    File_read_ordered File_write_ordered File_seek_shared File_get_position_shared File_read_at_all_begin
    File_read_at_all_end File_write_at_all_begin File_write_at_all_end File_read_all_begin File_read_all_end
    File_write_all_begin File_write_all_end File_read_ordered_begin File_read_ordered_end
    File_write_ordered_begin File_write_ordered_end File_get_type_extent Register_datarep File_set_atomicity
    File_get_atomicity File_sync - Accumulate Alloc_mem Free_mem Get Put Win_complete Win_create Win_fence
    Win_free Win_get_group Win_get_name Win_lock Win_post Win_set_name Win_start Win_test Win_unlock Win_wait -
    - Comm_spawn Comm_spawn_multiple Comm_get_parent Comm_accept Comm_connect Comm_disconnect Comm_join
    Comm_set_name Comm_get_name Open_port Close_port Lookup_name Publish_name Unpublish_name
    Dist_graph_neighbors_count Dist_graph_create - Dist_graph_neighbors Mprobe Mrecv Improbe Imrecv
    Comm_create_group - Comm_idup Comm_dup_with_info Comm_set_info Comm_get_info";

/// The first MPE has fixed numbers for so many calls. Those of MPI-2 follow them.
pub(crate) const MPI_1_CALLS: usize = 126;
/// The first MPE keeps this much of a name.
const OLD_NAME_BYTES: usize = 15;
/// The state in which MPE2 writes its buffer to disk.
const FLUSH: &str = "CLOG_Buffer_write2disk";
const CANCEL: &str = "MPI_Cancel";

/// What a file says of a state, apart from its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    /// MPI's wrappers log it.
    Wrapper,
    /// It is the program's own.
    Program,
    None,
}

#[derive(Clone, Copy)]
pub(crate) struct State {
    pub procedure: ProcedureId,
    pub role: Role,
    /// It is `MPI_Cancel`.
    pub cancels: bool,
}

/// The name of a state number as MPE2 spells it, such as `MPI_Allreduce`.
pub(crate) fn state_name(number: usize) -> Option<String> {
    match number {
        250 => Some("MPE_Isend_waited".into()),
        251 => Some("MPE_Irecv_waited".into()),
        252 => Some("MPE_Imrecv_waited".into()),
        280 => Some(FLUSH.into()),
        _ => mpi_call(number).map(|call| format!("MPI_{call}")),
    }
}

/// The name of a state number as the first MPE spells it, such as `ALLREDUCE` or `SENDRECV_REPLAC`.
pub(crate) fn old_state_name(number: usize) -> Option<String> {
    mpi_call(number).map(old_spelling)
}

/// The role of a state whose name is spelled in full.
pub(crate) fn role_of(name: &str) -> Role {
    if name == FLUSH { Role::new(Paradigm::Tracer, Operation::Local) } else { Role::of(name, "") }
}

impl Evidence {
    /// The first MPE numbers its states from 1.
    pub fn of_old_number(number: i64, name: &str) -> Self {
        let fixed_name = usize::try_from(number - 1).ok().and_then(old_state_name);
        if fixed_name.as_deref() == Some(name) { Self::Wrapper } else { Self::None }
    }

    /// Some converters number the states anew. Then a name in the first MPE's spelling is taken for a wrapper's if
    /// the file has another such name that can hardly be a program's own.
    pub fn of_all_names<'a>(mut names: impl Iterator<Item = &'a str>) -> Self {
        let is_unmistakable = |name: &str| old_call(name).is_some() && Role::of(name, "").paradigm == Paradigm::Mpi;
        if names.any(is_unmistakable) { Self::Wrapper } else { Self::None }
    }
}

impl State {
    /// Adds the procedure for a state. An MPI call goes in the group `MPI`, and any other in the group given.
    pub fn new(name: &str, group: &str, evidence: Evidence, builder: &mut Builder) -> Self {
        let full_name = full_name(name, evidence);
        let full_name = full_name.as_deref().unwrap_or(name);
        let role = if evidence == Evidence::Program { Role::WORK } else { role_of(full_name) };
        Self { cancels: full_name == CANCEL, ..Self::with_role(name, group, role, builder) }
    }

    pub fn with_role(name: &str, group: &str, role: Role, builder: &mut Builder) -> Self {
        let procedure = builder.procedure(name, if role.paradigm == Paradigm::Mpi { "MPI" } else { group });
        builder.role(procedure, role);
        Self { procedure, role, cancels: false }
    }
}

fn mpi_calls() -> impl Iterator<Item = Option<&'static str>> {
    MPI_CALLS.split_ascii_whitespace().map(|call| Some(call).filter(|&call| call != "-"))
}

fn mpi_call(number: usize) -> Option<&'static str> {
    mpi_calls().nth(number)?
}

fn cut(name: &str, bytes: usize) -> &str {
    &name[..name.len().min(bytes)]
}

fn old_spelling(call: &str) -> String {
    cut(call, OLD_NAME_BYTES).to_ascii_uppercase()
}

/// The state number and the name of the call that the first MPE spells so.
fn old_call(name: &str) -> Option<(usize, &'static str)> {
    if name.bytes().any(|letter| letter.is_ascii_lowercase()) {
        return None;
    }
    let is_spelled_so = |call: &&str| cut(call, OLD_NAME_BYTES).eq_ignore_ascii_case(name);
    mpi_calls().enumerate().find_map(|(number, call)| Some((number, call.filter(is_spelled_so)?)))
}

/// MPI's own name for a state whose name is in the first MPE's spelling, or was cut by it.
fn full_name(name: &str, evidence: Evidence) -> Option<String> {
    let call = match name.strip_prefix("MPI_") {
        Some(start) if name.len() == OLD_NAME_BYTES && Role::of(name, "") == Role::WORK => {
            mpi_calls().flatten().find(|call| cut(call, start.len()).eq_ignore_ascii_case(start))?
        }
        Some(_) => return None,
        None => {
            let (number, call) = old_call(name)?;
            // Programs have states called GATHER or FILE_OPEN, but hardly COMM_RANK.
            let is_peculiar_to_mpi = number < MPI_1_CALLS && call.contains('_');
            Some(call).filter(|_| evidence == Evidence::Wrapper || is_peculiar_to_mpi)?
        }
    };
    Some(format!("MPI_{call}"))
}
