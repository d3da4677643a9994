//! Puts any bytes through all that Rankline does with a file, a link or a request. Nothing may panic, hang or exhaust
//! memory.

mod comparing;
mod input;
pub mod link;
pub mod server;
mod viewing;

pub use comparing::compare;
pub use input::{pack, samples, unpack};
pub use viewing::look_at;

use pollster::block_on;
use rankline_engine::{BlockingHost, Contents, Engine};
use rankline_formats::{File, MemoryStore, Unheard};
use std::path::Path;
use std::rc::Rc;

/// Looking at a trace takes far longer than reading it, so a fuzzer does that for one input in so many.
const LOOKED_AT: u32 = 32;

/// Opens the runs among [packed](pack) files, or those of one format.
pub fn read(input: &[u8], format: Option<&str>) -> Vec<Engine> {
    let files = unpack(input).into_iter().map(|(path, bytes)| File::in_memory(&path, bytes)).collect();
    let host = Rc::new(BlockingHost(MemoryStore));
    let Ok(contents) = block_on(Contents::of_files(files, None, host.as_ref())) else { return Vec::new() };
    let runs = contents.survey().runs.iter().enumerate();
    let wanted = runs.filter(|(_, run)| format.is_none_or(|format| run.format == format));
    wanted.filter_map(|(place, _)| block_on(contents.open(place, host.clone(), &Unheard)).ok()).collect()
}

/// Opens one of the recordings in `tests/traces`.
pub fn recording(name: &str) -> Engine {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../traces").join(name);
    let packed = input::pack_folder(&folder).expect("the recording is in the checkout");
    read(&packed, None).pop().expect("a recording is a run")
}

/// What a fuzz target does with each input.
pub fn open(input: &[u8], format: Option<&str>) {
    let engines = read(input, format);
    if crc32fast::hash(input).is_multiple_of(LOOKED_AT) {
        for engine in &engines {
            look_at(engine);
            compare(engine);
        }
    }
}
