//! Puts any bytes through all that Rankline does with a file or a link. Nothing may panic, hang or exhaust memory.

mod input;
pub mod link;
mod viewing;

pub use input::{pack, samples, unpack};
pub use viewing::look_at;

use pollster::block_on;
use rankline_formats::{File, MemoryStore, Unheard, find_runs};
use rankline_trace::Trace;
use rankline_view::View;

/// Looking at a trace takes far longer than reading it, so a fuzzer does that for one input in so many.
const LOOKED_AT: u32 = 32;

/// Reads the runs among [packed](pack) files, or those of one format.
pub fn read(input: &[u8], format: Option<&str>) -> Vec<Trace> {
    let files = unpack(input).into_iter().map(|(path, bytes)| File::in_memory(&path, bytes)).collect();
    let runs = block_on(find_runs(files, &MemoryStore, None)).map(|found| found.runs).unwrap_or_default();
    let wanted = runs.iter().filter(|run| format.is_none_or(|format| run.format_name() == format));
    wanted.filter_map(|run| block_on(run.read(&Unheard)).ok()).collect()
}

/// What a fuzz target does with each input.
pub fn open(input: &[u8], format: Option<&str>) {
    let traces = read(input, format);
    if crc32fast::hash(input).is_multiple_of(LOOKED_AT) {
        traces.into_iter().for_each(|trace| look_at(trace, &View::default()));
    }
}
