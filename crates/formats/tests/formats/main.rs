//! One test program for all formats, because each further one would be linked anew.

mod archives;
mod bringing;
mod fingerprint;
mod limits;
mod neighbours;

#[allow(dead_code, reason = "the tests beside the decoders use the rest")]
#[path = "../../src/testing/opening.rs"]
mod opening;
#[path = "../../src/testing/packing.rs"]
mod packing;

use rankline_formats::*;
