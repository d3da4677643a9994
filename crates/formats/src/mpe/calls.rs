//! The states that MPE's own wrappers log. Their numbers are fixed, which names them in a log that does not.

use rankline_trace::{Builder, ProcedureId, Role};

/// By state number, without `MPI_`; a dash where a number is unused.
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

/// The first MPE kept this much of a name.
const OLD_NAME_BYTES: usize = 15;

/// As MPE2 spells it: `MPI_Allreduce`.
pub(crate) fn state_name(number: usize) -> Option<String> {
    match number {
        250 => Some("MPE_Isend_waited".into()),
        251 => Some("MPE_Irecv_waited".into()),
        252 => Some("MPE_Imrecv_waited".into()),
        280 => Some("CLOG_Buffer_write2disk".into()),
        _ => mpi_call(number).map(|call| format!("MPI_{call}")),
    }
}

/// As the first MPE spells it: `ALLREDUCE`, `SENDRECV_REPLAC`.
pub(crate) fn old_state_name(number: usize) -> Option<String> {
    mpi_call(number).map(|call| call[..call.len().min(OLD_NAME_BYTES)].to_ascii_uppercase())
}

/// The procedure for a state. An MPI call gets the group `MPI` and its role, also if its name was cut.
pub(crate) fn procedure(builder: &mut Builder, name: &str, group: &str) -> (ProcedureId, Role) {
    let call = full_name(name);
    let in_mpi = call.is_some() || name.starts_with("MPI_") || name.starts_with("MPE_I") && name.ends_with("_waited");
    let group = if in_mpi { "MPI" } else { group };
    let (procedure, role) = (builder.procedure(name, group), Role::of(call.unwrap_or(name), group));
    builder.role(procedure, role);
    (procedure, role)
}

fn mpi_call(number: usize) -> Option<&'static str> {
    MPI_CALLS.split_ascii_whitespace().nth(number).filter(|&call| call != "-")
}

fn full_name(name: &str) -> Option<&'static str> {
    let in_capitals = !name.bytes().any(|letter| letter.is_ascii_lowercase());
    let bare = name.strip_prefix("MPI_").or(in_capitals.then_some(name))?;
    let calls = MPI_CALLS.split_ascii_whitespace().filter(|&call| call != "-");
    let mut alike = calls.filter(|call| call.get(..bare.len()).is_some_and(|start| start.eq_ignore_ascii_case(bare)));
    let whole = alike.clone().find(|call| call.len() == bare.len());
    whole.or_else(|| alike.next().filter(|_| name.len() >= OLD_NAME_BYTES))
}
