//! The libraries through which the ranks of a training run communicate: NCCL, AMD's RCCL, and gloo.

use crate::{Operation, Paradigm, Pattern, Role};

const KERNEL_STARTS: &[&str] = &["ncclKernel", "ncclDevKernel", "rccl_main_kernel", "hcclKernel"];

pub(super) fn role(name: &str) -> Option<Role> {
    let operation = match name.strip_prefix("gloo:") {
        Some(call) => gloo_operation(call)?,
        None => Operation::Collective(kernel_pattern(name.strip_prefix("void ").unwrap_or(name))?),
    };
    Some(Role::new(Paradigm::Messages, operation))
}

/// An all-to-all runs in the kernel `SendRecv`.
fn kernel_pattern(name: &str) -> Option<Pattern> {
    let rest = KERNEL_STARTS.iter().find_map(|start| name.strip_prefix(start))?;
    Some(match rest.split('_').nth(1) {
        Some("Broadcast") => Pattern::FromRoot,
        Some("Reduce") => Pattern::ToRoot,
        _ => Pattern::All,
    })
}

fn gloo_operation(call: &str) -> Option<Operation> {
    Some(match call {
        "send" => Operation::Send,
        "recv" | "recvAnySource" => Operation::Receive,
        "broadcast" | "scatter" => Operation::Collective(Pattern::FromRoot),
        "reduce" | "gather" => Operation::Collective(Pattern::ToRoot),
        "barrier" | "sparse_all_reduce" => Operation::Collective(Pattern::All),
        _ if call.starts_with("all_") => Operation::Collective(Pattern::All),
        _ => return None,
    })
}
