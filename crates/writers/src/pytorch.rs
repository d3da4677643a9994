//! A training run as the PyTorch profiler writes it: a file for each rank, with a thread and two streams.
//!
//! In each step a rank loads a batch, launches two kernels and an all-reduce, and waits for its GPU. Of the script,
//! only the numbers of ranks and steps count. Times are microseconds.

use crate::{Create, Script};
use std::io::{self, Write};
use std::ops::Range;

const STEP_OVERHEAD: u64 = 100;
const LOAD: u64 = 2000;
const KERNEL: u64 = 1500;
const TRANSFER: u64 = 300;
const FIRST_TIME: u64 = 7_000_000_000_000;
const BASE_NANOSECONDS: u64 = 1_790_857_026_000_000_000;

/// What differs from rank to rank.
#[derive(Clone, Copy, Default)]
pub struct Training {
    pub slow_rank: u32,
    /// How much longer the slow rank takes for its batch.
    pub extra_load: u64,
    /// How much longer it takes for its second kernel.
    pub extra_kernel: u64,
    /// The next rank is the slow one in each step.
    pub moves: bool,
    /// How far the clocks of the upper half of the ranks, which are on a second node, are ahead.
    pub clock_lead: u64,
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_as(script, Training { slow_rank: script.ranks / 2, extra_load: LOAD, ..Training::default() }, create)
}

pub fn write_as(script: &Script, training: Training, create: Create<'_>) -> io::Result<()> {
    for rank in 0..script.ranks {
        let node = 2 * rank / script.ranks;
        let ranks: Vec<u32> = (0..script.ranks).collect();
        let mut out = create(&format!("rank{rank}.pt.trace.json"))?;
        write!(
            out,
            r#"{{"schemaVersion": 1, "host_name": "node{node}",
"distributedInfo": {{"backend": "nccl", "rank": {rank}, "world_size": {}, "pg_config": [{{"pg_name": "0", "ranks": {ranks:?}}}]}},
"traceEvents": [
  {{"ph": "M", "name": "process_name", "pid": 4000, "tid": 0, "args": {{"name": "python"}}}}"#,
            script.ranks
        )?;
        let mut file = RankFile { out, training, is_slow: false, next_id: 1 };
        let mut now = FIRST_TIME + u64::from(node) * training.clock_lead;
        for step in 0..script.steps {
            file.is_slow = rank == (training.slow_rank + if training.moves { step } else { 0 }) % script.ranks;
            now = file.step(step, now)?;
        }
        writeln!(file.out, "\n], \"baseTimeNanoseconds\": {BASE_NANOSECONDS}}}")?;
        file.out.flush()?;
    }
    Ok(())
}

struct RankFile {
    out: Box<dyn Write>,
    training: Training,
    is_slow: bool,
    next_id: u64,
}

/// A pid and a tid.
type Thread = (u32, u32);
const HOST: Thread = (4000, 4000);
const COMPUTE_STREAM: Thread = (0, 7);
const NCCL_STREAM: Thread = (0, 20);

impl RankFile {
    /// Returns when the next step starts.
    fn step(&mut self, number: u32, start: u64) -> io::Result<u64> {
        let Training { extra_load, extra_kernel, .. } = self.training;
        let loaded = start + LOAD + if self.is_slow { extra_load } else { 0 };
        let first_ends = loaded + STEP_OVERHEAD + KERNEL;
        let second_ends = first_ends + KERNEL + if self.is_slow { extra_kernel } else { 0 };
        let reduced = start + LOAD + extra_load + STEP_OVERHEAD + 2 * KERNEL + extra_kernel + TRANSFER;
        let end = reduced + STEP_OVERHEAD;

        self.call(HOST, "user_annotation", &format!("ProfilerStep#{number}"), start..end, "")?;
        self.call(HOST, "user_annotation", "load_batch", start..loaded, "")?;
        let shapes = r#", "Input Dims": [[512, 1024], [1024, 1024]], "Input type": ["float", "float"]"#;
        self.call(HOST, "cpu_op", "aten::mm", loaded..loaded + 25, shapes)?;
        self.launch(loaded + 5, COMPUTE_STREAM, "gemm_kernel", loaded + STEP_OVERHEAD..first_ends, "")?;
        self.launch(loaded + 30, COMPUTE_STREAM, "attention_kernel", first_ends..second_ends, "")?;
        let group = r#", "Collective name": "allreduce", "Process Group Name": "0""#;
        let all_reduce = "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)";
        self.launch(loaded + 50, NCCL_STREAM, all_reduce, second_ends..reduced, group)?;
        self.call(HOST, "cuda_runtime", "cudaDeviceSynchronize", loaded + 70..reduced + 5, "")?;
        Ok(end)
    }

    fn launch(&mut self, at: u64, stream: Thread, kernel: &str, runs: Range<u64>, args: &str) -> io::Result<()> {
        let correlation = format!(r#", "correlation": {}"#, self.next_id);
        self.call(HOST, "cuda_runtime", "cudaLaunchKernel", at..at + 10, &correlation)?;
        let shape = r#""registers per thread": 96, "blocks per SM": 1.259259, "grid": [8, 1, 1], "block": [256, 1, 1]"#;
        self.call(stream, "kernel", kernel, runs, &format!("{correlation}, {shape}{args}"))
    }

    fn call(&mut self, thread: Thread, category: &str, name: &str, runs: Range<u64>, args: &str) -> io::Result<()> {
        let (pid, tid) = thread;
        self.next_id += 1;
        write!(
            self.out,
            r#",
  {{
    "ph": "X", "cat": "{category}", "name": "{name}", "pid": {pid}, "tid": {tid},
    "ts": {}.250, "dur": {}.000,
    "args": {{"External id": {}{args}}}
  }}"#,
            runs.start,
            runs.end - runs.start,
            self.next_id
        )
    }
}
