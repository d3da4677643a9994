//! Ends the program with a message and status 1 when memory runs out. Rust by itself would abort.

use crate::terminal::printable;
use rankline_engine::WatchedAllocator;
use std::io::{self, Write};
use std::sync::OnceLock;

#[global_allocator]
static ALLOCATOR: WatchedAllocator = WatchedAllocator::new(give_up);

/// The message is made ahead, since there will be no memory to make it when it is needed.
static MESSAGE: OnceLock<String> = OnceLock::new();

/// Names the input that the program is about to read.
pub fn name_input(input: &str) {
    MESSAGE.get_or_init(|| {
        format!(
            "rankline: {}: out of memory. Raise the limit (ulimit -v, or the job's memory), use a machine with more, \
             or open fewer ranks' files or a shorter run\n",
            printable(input)
        )
    });
}

fn give_up() {
    let message = MESSAGE.get().map_or("rankline: out of memory\n", String::as_str);
    let _ = io::stderr().write_all(message.as_bytes());
    std::process::exit(1);
}
