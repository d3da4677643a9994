//! `rankline completions`.

use crate::failure::Failure;
use clap_complete::{Shell, generate};
use std::io::Write;

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut grammar: clap::Command, out: &mut impl Write) -> Result<(), Failure> {
        // The generator panics if it cannot write, as into a closed pipe.
        let mut script = Vec::new();
        generate(self.shell, &mut grammar, "rankline", &mut script);
        Ok(out.write_all(&script)?)
    }
}
