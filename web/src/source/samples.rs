//! The traces in `public/samples`, all recorded from the project's own programs.

use leptos::prelude::document;
use web_sys::Url;

pub struct Sample {
    pub file: &'static str,
}

/// Links hold these names, so a file keeps its name and its content for ever, also once no card offers it.
pub const SAMPLES: &[Sample] = &[
    Sample { file: "after.tar.gz" },
    Sample { file: "before.tar.gz" },
    Sample { file: "deadlock.lamtr" },
    Sample { file: "lammps.tar.gz" },
    Sample { file: "otf2-split.tar.gz" },
    Sample { file: "pvm-ring.trace" },
    Sample { file: "pytorch-ddp.tar.gz" },
    Sample { file: "ring.clog2" },
    Sample { file: "ring.slog" },
    Sample { file: "slow-step.tar.gz" },
    Sample { file: "slow-thread.tar.gz" },
    Sample { file: "stencil-16.lamtr" },
    Sample { file: "tau-ring.tar.gz" },
    Sample { file: "tau-threads.tar.gz" },
];

impl Sample {
    pub fn url(&self) -> String {
        let base = document().base_uri().ok().flatten().unwrap_or_default();
        Url::new_with_base(&format!("samples/{}", self.file), &base).map(|url| url.href()).unwrap_or_default()
    }
}
