//! One file of a run, ready to be read.

use super::preamble::{self, Preamble};
use super::records::{Record, scan};
use crate::mpe::Definitions;
use crate::{File, Result, padding};
use std::ops::Range;

/// This much of each end of a file is searched for definitions beforehand.
const END_BYTES: u64 = 256 << 10;

pub(super) struct Part<'a> {
    pub file: &'a File,
    pub preamble: Preamble,
    pub blocks: Range<u64>,
    /// The size of the files before it, so that definitions have an order throughout the run.
    pub position: u64,
}

impl<'a> Part<'a> {
    pub async fn open_all(files: &'a [File]) -> Result<Vec<Self>> {
        let mut parts = Vec::new();
        let mut position = 0;
        for file in files {
            let head = file.read_at(0, preamble::BYTES).await?;
            let preamble = Preamble::parse(&head).map_err(|cause| file.error(cause))?;
            let blocks = preamble.blocks(file.size(), padding::start(file).await?);
            parts.push(Self { file, preamble, blocks, position });
            position += file.size();
        }
        Ok(parts)
    }

    /// Finds the definitions near the two ends of the file, where nearly all of them lie.
    pub async fn look_for_definitions(&self, definitions: &mut Definitions) -> Result<()> {
        for blocks in self.preamble.both_ends(self.blocks.clone(), END_BYTES) {
            let define = |offset: u64, record: Record<'_>| {
                record.define(self.position + offset, definitions);
            };
            scan(self.file, &self.preamble, blocks, define).await?;
        }
        Ok(())
    }
}
