//! CLOG2, the log of MPE2: one merged file, or the files that each process of a crashed run left behind.
//!
//! Definitions nearly always lie at the start or the very end of a log. Those two stretches are searched first, and
//! then the log is read in one pass. A second pass is needed only if a definition elsewhere changes an event that has
//! already been met.

mod communicators;
mod grouping;
mod log;
mod part;
mod preamble;
mod records;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Claimed, Format, Group};
use crate::mpe::Dictionary;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use log::Log;
use part::Part;
use preamble::Preamble;
use rankline_trace::Builder;

pub(crate) struct Clog2;

#[async_trait(?Send)]
impl Format for Clog2 {
    fn id(&self) -> &'static str {
        "clog2"
    }

    fn name(&self) -> &'static str {
        "CLOG2"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        head.starts_with(preamble::MAGIC).then(|| Preamble::parse(head).map_or_else(Claim::Refuse, |_| Claim::Read))
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        grouping::group(files).into_iter().map(Ok).collect()
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        let parts = Part::open_all(files).await?;
        let preamble = parts[0].preamble;
        let mut dictionary = Dictionary::default();
        dictionary.definitions.set_fallback(move |event| preamble.undefined_event(event));
        for part in &parts {
            part.look_for_definitions(&mut dictionary.definitions).await?;
        }
        let log = loop {
            let mut log = Log::new(&preamble);
            for part in &parts {
                log.read(part, &mut dictionary, builder).await?;
            }
            if dictionary.settle(builder) {
                break log;
            }
        };
        log.finish(&files[0], builder);
        describe(&parts[0], &dictionary, builder);
        Ok(())
    }
}

fn describe(first: &Part<'_>, dictionary: &Dictionary, builder: &mut Builder) {
    let order = if first.preamble.big_endian { "big-endian" } else { "little-endian" };
    let layout = if first.preamble.merged { "merged" } else { "per process" };
    builder.about.variant = format!("version 02.44, {order}, {layout}");
    let undefined = dictionary.undefined_states();
    if undefined > 0 {
        let what = "states that it does not define, named from MPE's fixed numbers for MPI calls or else by number";
        builder.remark(format!("{}: {what}: {undefined}", first.file.path()));
    }
}
