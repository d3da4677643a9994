//! The traces in `public/samples`, all recorded from the project's own programs.

use leptos::prelude::document;
use web_sys::Url;

/// Links hold these names, so a file keeps its name and its content for ever, also once no card offers it.
pub const SAMPLES: &[&str] = &[
    "after.tar.gz",
    "before.tar.gz",
    "deadlock.lamtr",
    "lammps.tar.gz",
    "otf2-split.tar.gz",
    "pvm-ring.trace",
    "pytorch-ddp.tar.gz",
    "ring.clog2",
    "ring.slog",
    "slow-step.tar.gz",
    "slow-thread.tar.gz",
    "stencil-16.lamtr",
    "tau-ring.tar.gz",
    "tau-threads.tar.gz",
];

pub fn url(sample: &str) -> String {
    let base = document().base_uri().ok().flatten().unwrap_or_default();
    Url::new_with_base(&format!("samples/{sample}"), &base).map(|url| url.href()).unwrap_or_default()
}
