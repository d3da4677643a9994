//! CLOG2, the log of MPE2: one merged file, or the files that each process of a crashed run left behind.
//!
//! Definitions nearly always lie at the start or the very end of a log. Those two stretches are searched first, and
//! then the log is read in one pass. Only a definition elsewhere that changes an event already met costs a second.

mod communicators;
mod grouping;
mod log;
mod preamble;
mod records;
#[cfg(test)]
mod tests;

use crate::damage::warn_of;
use crate::format::{Claim, Claimed, Format, Group};
use crate::mpe::Dictionary;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use log::Log;
use preamble::Preamble;
use rankline_trace::Builder;
use records::scan;

/// How much of each end of a file is searched for definitions beforehand.
const END_BYTES: u64 = 256 << 10;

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
        // Each file with its preamble, and the place of its start in the run as a whole.
        let (mut parts, mut place) = (Vec::new(), 0);
        for file in files {
            let preamble =
                Preamble::parse(&file.read_at(0, preamble::BYTES).await?).map_err(|cause| file.error(cause))?;
            parts.push((file, preamble, place));
            place += file.size();
        }
        let first = parts[0].1;
        let mut dictionary = Dictionary::new(move |event| first.undefined_event(event));
        for &(file, ref preamble, place) in &parts {
            for range in preamble.both_ends(file, END_BYTES) {
                scan(file, preamble, range, |offset, record| _ = record.define(place + offset, &mut dictionary))
                    .await?;
            }
        }
        loop {
            let mut log = Log::new(&first);
            for (file, preamble, place) in &parts {
                log.read(file, preamble, *place, &mut dictionary, builder).await?;
            }
            if dictionary.settle(builder) {
                log.finish(&files[0], builder);
                break;
            }
        }
        let what = "states that it does not define, named from MPE's fixed numbers for MPI calls or else by number";
        warn_of(dictionary.undefined_states(), what, &files[0], builder);
        let order = if first.big_endian { "big-endian" } else { "little-endian" };
        builder.about.variant =
            format!("version 02.44, {order}, {}", if first.merged { "merged" } else { "per process" });
        Ok(())
    }
}
