//! Puts any bytes through all that Rankline does with a file or a link. Nothing may panic, hang or exhaust memory.

mod input;
pub mod link;
mod viewing;

pub use input::{pack, samples, unpack};

use pollster::block_on;
use rankline_formats::{File, MemoryStore, Unheard, find_runs};
use rankline_view::View;

/// Opens [packed](pack) files and looks at each run, or each of one format. Returns how many could be read.
pub fn open(input: &[u8], format: Option<&str>) -> usize {
    let files = unpack(input).into_iter().map(|(path, bytes)| File::in_memory(&path, bytes)).collect();
    let runs = block_on(find_runs(files, &MemoryStore)).unwrap_or_default();
    let wanted = runs.iter().filter(|run| format.is_none_or(|format| run.format_name() == format));
    let traces = wanted.filter_map(|run| block_on(run.read(&Unheard)).ok());
    traces.map(|trace| viewing::look_at(trace, &View::default())).count()
}
