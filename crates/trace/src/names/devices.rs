//! The host's calls of CUDA, HIP and OpenCL that hand work to a device or wait for it.

use super::look_up;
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

pub(super) fn role(function: &str) -> Option<Role> {
    // What follows an underscore is a version or a kind of stream, as in `cuMemcpyHtoD_v2`.
    let call = function.split('_').next()?;
    let operation = match ["cuda", "hip", "cu"].iter().find_map(|prefix| call.strip_prefix(prefix)) {
        Some(unprefixed) => look_up(CUDA_CALLS, unprefixed),
        None => look_up(OPENCL_CALLS, call),
    };
    operation.map(|operation| Role::new(Paradigm::Device, operation))
}
