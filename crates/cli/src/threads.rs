//! How many threads read a run.

use crate::terminal;
use rankline_trace::cores;
use std::num::NonZeroUsize;

/// By default there is one for each core that the process may use, up to `most_by_default`.
pub fn start(wanted: Option<NonZeroUsize>, most_by_default: usize) {
    let usable = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let threads = wanted.map_or_else(|| usable().min(most_by_default), NonZeroUsize::get);
    if let Err(error) = cores::start(threads) {
        terminal::report(format_args!("note: cannot start {threads} threads, so one does all the work: {error}"));
    }
}
