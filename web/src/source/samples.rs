//! The traces in `public/samples`, all recorded from the project's own programs.

use leptos::prelude::document;
use web_sys::Url;

pub struct Sample {
    /// Links hold this, so a file keeps its name and its content for ever.
    pub file: &'static str,
    pub format: &'static str,
    pub about: &'static str,
}

pub const SAMPLES: &[Sample] = &[
    Sample { file: "stencil-16.lamtr", format: "LAM/MPI", about: "A halo exchange on 16 ranks, one of them slow" },
    Sample { file: "ring.slog", format: "SLOG-1", about: "A ring of 4 ranks, with the file's own preview" },
    Sample { file: "tau-ring.tar.gz", format: "TAU", about: "Per-node files with nested calls and counters" },
    Sample { file: "pvm-ring.trace", format: "Pablo SDDF", about: "A PVM master and four tasks" },
    Sample { file: "otf2-split.tar.gz", format: "OTF2", about: "Split communicators, recorded by EZTrace" },
    Sample { file: "ring.clog2", format: "CLOG2", about: "MPE's log of a ring, with no conversion" },
    Sample {
        file: "pytorch-ddp.tar.gz",
        format: "Chrome JSON",
        about: "PyTorch on 4 ranks, one with a slow data loader",
    },
];

impl Sample {
    pub fn url(&self) -> String {
        let base = document().base_uri().ok().flatten().unwrap_or_default();
        Url::new_with_base(&format!("samples/{}", self.file), &base).map(|url| url.href()).unwrap_or_default()
    }
}
