//! OTF2, as Score-P, EZTrace and APEX write it.
//!
//! An archive has an anchor, global definitions, and two files for each *location*, which is a thread, a device stream
//! or a source of metrics. One holds its events, and the other its id maps and clock offsets.

mod anchor;
mod archive;
mod call_stack;
mod chunks;
mod clock;
mod communicators;
mod companions;
mod contexts;
mod definitions;
mod encoding;
mod events;
mod facts;
mod local;
mod locations;
mod metrics;
mod numbers;
mod places;
#[cfg(not(target_family = "wasm"))]
mod ranks;
mod regions;
mod requests;
mod run;
mod stray_leaves;
mod tasks;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Claimed, Format, Group};
use crate::neighbours::Beside;
use crate::{File, Listener, Result};
use anchor::Anchor;
use async_trait::async_trait;
use definitions::Definitions;
use rankline_trace::{Builder, limits};

pub(crate) struct Otf2;

#[async_trait(?Send)]
impl Format for Otf2 {
    fn id(&self) -> &'static str {
        "otf2"
    }

    fn name(&self) -> &'static str {
        "OTF2"
    }

    fn claim(&self, file: &File, head: &[u8]) -> Option<Claim> {
        encoding::is_big_endian(head)?;
        (anchor::is_anchor(head) || archive::Kind::of(file).is_some()).then_some(Claim::Read)
    }

    fn has_companions(&self, head: &[u8]) -> bool {
        anchor::is_anchor(head)
    }

    async fn companions(&self, file: &File, beside: &Beside<'_>) -> Result<Vec<File>> {
        companions::archive_of(file, beside).await
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        archive::group(files)
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _: &dyn Listener) -> Result<()> {
        let (anchor, definitions) = read_definitions(files).await?;
        let mut sane_ticks = None;
        loop {
            anchor.describe(builder);
            warn_of_definitions(&definitions, &files[1], builder);
            let found = locations::read(&anchor, &definitions, &files[2..], sane_ticks.clone(), builder).await?;
            if found.is_none() || sane_ticks.is_some() {
                builder.about.missing_ranks = archive::missing_ranks(&definitions, &files[2..]);
                return Ok(());
            }
            // Which times are wild shows only once all are known. That is rare enough to read the events a second time.
            sane_ticks = found;
            *builder = Builder::new();
        }
    }

    #[cfg(not(target_family = "wasm"))]
    async fn stream(&self, files: &[File], stream: &mut crate::Stream) -> Result<(), crate::Halt> {
        ranks::stream(files, stream).await
    }
}

/// A group begins with the anchor and the global definitions. The locations' files follow.
async fn read_definitions(files: &[File]) -> Result<(Anchor, Definitions)> {
    let anchor = Anchor::parse(&files[0], &files[0].read_at(0, anchor::LONGEST).await?)?;
    let definitions = Definitions::read(&files[1], anchor.definition_chunk).await?;
    if definitions.locations.len() > limits::TRACKS {
        return Err(files[1].error(limits::Exceeded::Tracks));
    }
    Ok((anchor, definitions))
}

fn warn_of_definitions(definitions: &Definitions, file: &File, builder: &mut Builder) {
    for problem in &definitions.problems {
        builder.warn(format!("{}: {problem}", file.name()));
    }
}
