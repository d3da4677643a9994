//! The exact list of MPI's calls, up to MPI 4.1.

use super::table::look_up;
use crate::{Operation, Pattern, Role};

/// Names in lower case and without `MPI_`.
const CALLS: &[(Operation, &str)] = &[
    (Operation::Send, "send rsend bsend"),
    (Operation::SynchronousSend, "ssend"),
    (Operation::StartSend, "isend issend irsend ibsend start startall isendrecv isendrecv_replace"),
    (Operation::PostReceive, "irecv imrecv"),
    (Operation::Receive, "recv mrecv"),
    (Operation::SendReceive, "sendrecv sendrecv_replace"),
    (Operation::Probe, "probe mprobe"),
    (Operation::TestProbe, "iprobe improbe"),
    (Operation::Wait, "wait waitall waitany waitsome"),
    (Operation::Test, "test testall testany testsome"),
    (Operation::Initialise, "init init_thread"),
    (Operation::Finalise, "finalize"),
    (
        Operation::Collective(Pattern::All),
        "barrier allreduce allgather alltoall reduce_scatter_block comm_split comm_split_type",
    ),
    (
        Operation::Collective(Pattern::Some),
        "allgatherv alltoallv alltoallw reduce_scatter
        neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv neighbor_alltoallw
        comm_dup comm_dup_with_info comm_create cart_create cart_sub graph_create dist_graph_create
        dist_graph_create_adjacent intercomm_create intercomm_merge
        win_create win_create_dynamic win_allocate win_allocate_shared win_free win_fence
        file_open file_close file_set_view file_set_size file_preallocate file_sync file_seek_shared
        file_read_all file_read_at_all file_read_ordered file_write_all file_write_at_all file_write_ordered
        file_read_all_begin file_read_at_all_begin file_read_ordered_begin file_write_all_begin
        file_write_at_all_begin file_write_ordered_begin file_read_all_end file_read_at_all_end
        file_read_ordered_end file_write_all_end file_write_at_all_end file_write_ordered_end",
    ),
    (Operation::Collective(Pattern::FromRoot), "bcast scatter scatterv"),
    (Operation::Collective(Pattern::ToRoot), "reduce gather gatherv"),
    (Operation::Collective(Pattern::Scan), "scan exscan"),
    (Operation::StartCollective(Pattern::All), "ibarrier iallreduce iallgather ialltoall ireduce_scatter_block"),
    (
        Operation::StartCollective(Pattern::Some),
        "iallgatherv ialltoallv ialltoallw ireduce_scatter comm_idup comm_idup_with_info
        ineighbor_allgather ineighbor_allgatherv ineighbor_alltoall ineighbor_alltoallv ineighbor_alltoallw
        file_iread_all file_iread_at_all file_iwrite_all file_iwrite_at_all",
    ),
    (Operation::StartCollective(Pattern::FromRoot), "ibcast iscatter iscatterv"),
    (Operation::StartCollective(Pattern::ToRoot), "ireduce igather igatherv"),
    (Operation::StartCollective(Pattern::Scan), "iscan iexscan"),
    (Operation::ExposeWindow, "win_post"),
    (Operation::StartAccess, "win_start"),
    (Operation::CompleteAccess, "win_complete"),
    (Operation::AwaitAccess, "win_wait"),
    (Operation::AcquireLock, "win_lock"),
    (Operation::ReleaseLock, "win_unlock"),
    (
        Operation::Other,
        "abort buffer_detach buffer_flush comm_accept comm_connect comm_create_from_group comm_create_group
        comm_disconnect comm_free comm_join comm_set_info comm_spawn comm_spawn_multiple
        intercomm_create_from_groups session_init session_finalize file_set_atomicity file_set_info
        file_read_shared file_write_shared win_flush win_flush_all win_flush_local win_flush_local_all
        win_lock_all win_unlock_all win_set_info win_test parrived lookup_name publish_name unpublish_name
        allgather_init allgatherv_init allreduce_init alltoall_init alltoallv_init alltoallw_init barrier_init
        bcast_init exscan_init gather_init gatherv_init reduce_init reduce_scatter_init reduce_scatter_block_init
        scan_init scatter_init scatterv_init neighbor_allgather_init neighbor_allgatherv_init
        neighbor_alltoall_init neighbor_alltoallv_init neighbor_alltoallw_init",
    ),
    (Operation::Local, LOCAL_CALLS),
];

const LOCAL_CALLS: &str = "
    accumulate compare_and_swap fetch_and_op get get_accumulate put raccumulate rget rget_accumulate rput
    add_error_class add_error_code add_error_string address aint_add aint_diff alloc_mem free_mem
    attr_delete attr_get attr_put keyval_create keyval_free buffer_attach buffer_iflush cancel
    bsend_init recv_init rsend_init send_init ssend_init precv_init psend_init pready pready_list pready_range
    cart_coords cart_get cart_map cart_rank cart_shift cartdim_get dims_create topo_test
    graph_get graph_map graph_neighbors graph_neighbors_count graphdims_get
    dist_graph_neighbors dist_graph_neighbors_count open_port close_port
    comm_c2f comm_f2c comm_call_errhandler comm_compare comm_create_errhandler comm_create_keyval
    comm_delete_attr comm_free_keyval comm_get_attr comm_get_errhandler comm_get_info comm_get_name
    comm_get_parent comm_group comm_rank comm_remote_group comm_remote_size comm_set_attr comm_set_errhandler
    comm_set_name comm_size comm_test_inter
    errhandler_c2f errhandler_f2c errhandler_create errhandler_free errhandler_get errhandler_set
    error_class error_string
    file_c2f file_f2c file_call_errhandler file_create_errhandler file_delete file_get_amode file_get_atomicity
    file_get_byte_offset file_get_errhandler file_get_group file_get_info file_get_position
    file_get_position_shared file_get_size file_get_type_extent file_get_view file_iread file_iread_at
    file_iread_shared file_iwrite file_iwrite_at file_iwrite_shared file_read file_read_at file_seek
    file_set_errhandler file_write file_write_at register_datarep
    finalized initialized is_thread_main query_thread pcontrol wtick wtime
    get_address get_count get_elements get_elements_x get_hw_resource_info get_library_version
    get_processor_name get_version grequest_complete grequest_start
    group_c2f group_f2c group_compare group_difference group_excl group_free group_from_session_pset group_incl
    group_intersection group_range_excl group_range_incl group_rank group_size group_translate_ranks group_union
    info_c2f info_f2c info_create info_create_env info_delete info_dup info_free info_get info_get_nkeys
    info_get_nthkey info_get_string info_get_valuelen info_set message_c2f message_f2c
    op_c2f op_f2c op_commutative op_create op_free reduce_local
    pack pack_external pack_external_size pack_size unpack unpack_external
    request_c2f request_f2c request_free request_get_status request_get_status_all request_get_status_any
    request_get_status_some test_cancelled
    session_call_errhandler session_create_errhandler session_get_errhandler session_get_info
    session_get_nth_pset session_get_num_psets session_get_pset_info session_set_errhandler
    sizeof status_c2f status_f2c status_set_cancelled status_set_elements status_set_elements_x
    type_c2f type_f2c type_commit type_contiguous type_create_darray type_create_f90_complex
    type_create_f90_integer type_create_f90_real type_create_hindexed type_create_hindexed_block
    type_create_hvector type_create_indexed_block type_create_keyval type_create_resized type_create_struct
    type_create_subarray type_delete_attr type_dup type_extent type_free type_free_keyval type_get_attr
    type_get_contents type_get_envelope type_get_extent type_get_extent_x type_get_name type_get_true_extent
    type_get_true_extent_x type_hindexed type_hvector type_indexed type_lb type_match_size type_set_attr
    type_set_name type_size type_size_x type_struct type_ub type_vector
    win_attach win_c2f win_f2c win_call_errhandler win_create_errhandler win_create_keyval win_delete_attr
    win_detach win_free_keyval win_get_attr win_get_errhandler win_get_group win_get_info win_get_name
    win_set_attr win_set_errhandler win_set_name win_shared_query win_sync";

/// In capitals and without `MPI_`, as the first MPE wrote them, these can hardly be a program's own names.
const UNMISTAKABLE: &str = "
    send ssend rsend bsend isend issend irsend ibsend startall irecv recv sendrecv sendrecv_replace
    wait waitall waitany waitsome testall testany testsome barrier allreduce allgather allgatherv
    alltoall alltoallv alltoallw reduce_scatter bcast scatterv reduce gatherv exscan";

/// `is_in_mpi` tells that the file puts the procedure in MPI's group, which makes looser spellings count.
pub(super) fn role(name: &str, function: &str, is_in_mpi: bool) -> Option<Role> {
    if let Some(operation) = added_by_a_tool(name) {
        return Some(Role::mpi(operation));
    }
    let lower = function.to_ascii_lowercase();
    let unprefixed = ["mpi_", "pmpi_"].iter().find_map(|prefix| lower.strip_prefix(prefix));
    let call = without_binding(unprefixed.unwrap_or(&lower));
    let is_spelled_as_mpi = match unprefixed {
        // Fortran's bindings are in lower case, but end with an underscore.
        Some(_) => function != lower || function.ends_with('_'),
        None => name == lower.to_ascii_uppercase() && UNMISTAKABLE.split_ascii_whitespace().any(|known| known == call),
    };
    (is_in_mpi || is_spelled_as_mpi).then(|| look_up(CALLS, call)).flatten().map(Role::mpi)
}

/// Removes the endings of Fortran's bindings and of the calls with large counts.
fn without_binding(call: &str) -> &str {
    let call = call.trim_end_matches('_');
    ["_c", "_f08", "_f08ts"].iter().find_map(|ending| call.strip_suffix(ending)).unwrap_or(call)
}

/// The regions that tools put inside MPI's calls.
fn added_by_a_tool(name: &str) -> Option<Operation> {
    match name.trim() {
        "MPI Collective Sync" => Some(Operation::Collective(Pattern::All)),
        "MPE_Isend_waited" | "MPE_Irecv_waited" | "MPE_Imrecv_waited" | "MPI_Recv_idle" | "RECV_IDLE" => {
            Some(Operation::Local)
        }
        _ => None,
    }
}
