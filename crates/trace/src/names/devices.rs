//! The host's calls of CUDA, HIP and OpenCL that hand work to a device or wait for it, and the device's copies.

use super::table::look_up;
use crate::{Operation, Paradigm, Role};

/// Names without the prefix of CUDA's runtime (`cuda`), of its driver (`cu`) or of HIP (`hip`).
const CUDA_CALLS: &[(Operation, &str)] = &[
    (
        Operation::Launch,
        "Launch LaunchKernel LaunchKernelEx LaunchKernelExC LaunchCooperativeKernel ModuleLaunchKernel GraphLaunch
        MemcpyAsync Memcpy2DAsync Memcpy3DAsync MemcpyPeerAsync MemcpyToSymbolAsync MemcpyFromSymbolAsync
        MemcpyHtoDAsync MemcpyDtoHAsync MemcpyDtoDAsync MemsetAsync MemsetD8Async MemsetD32Async",
    ),
    (
        Operation::AwaitDevice,
        "DeviceSynchronize ThreadSynchronize CtxSynchronize StreamSynchronize EventSynchronize
        Memcpy Memcpy2D Memcpy3D MemcpyPeer MemcpyToSymbol MemcpyFromSymbol MemcpyHtoD MemcpyDtoH MemcpyDtoD",
    ),
];

const OPENCL_CALLS: &[(Operation, &str)] = &[
    (Operation::Launch, "clEnqueueNDRangeKernel clEnqueueTask clEnqueueCopyBuffer"),
    (Operation::AwaitDevice, "clFinish clWaitForEvents clEnqueueReadBuffer clEnqueueWriteBuffer"),
];

/// How the names that TAU and ROCm's tools give to the work of a copy engine begin.
const COPIES: &[&str] = &["Memory copy", "MEMORY_COPY_", "CopyHostToDevice", "CopyDeviceToHost", "CopyDeviceToDevice"];

/// TAU repeats the host's waits on the stream, where they are no work.
const WAITS_ON_A_STREAM: &[&str] = &["Context Synchronize", "Stream Synchronize", "Event Synchronize", "Stream Wait"];

pub(super) fn role(name: &str, function: &str) -> Option<Role> {
    if COPIES.iter().any(|start| name.starts_with(start)) {
        return Some(Role::new(Paradigm::Device, Operation::Copy));
    }
    if WAITS_ON_A_STREAM.contains(&name) {
        return Some(Role::new(Paradigm::Device, Operation::Local));
    }
    // What follows an underscore is a version or a kind of stream, as in `cuMemcpyHtoD_v2`.
    let call = function.split('_').next()?;
    let operation = match ["cuda", "hip", "cu"].iter().find_map(|prefix| call.strip_prefix(prefix)) {
        Some(unprefixed) => look_up(CUDA_CALLS, unprefixed),
        None => look_up(OPENCL_CALLS, call),
    };
    operation.map(|operation| Role::new(Paradigm::Device, operation))
}
