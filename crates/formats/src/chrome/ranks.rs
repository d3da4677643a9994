//! Streams a share of a PyTorch run's ranks. Of the other ranks' files, only the two ends are read.
//!
//! The run's first event may lie anywhere in any file. So times count from when the first profiler began to record.

use super::assembly::Assembly;
use super::format::collect;
use super::header::Header;
use super::{container, grouping};
use crate::{File, Halt, Stream};
use rankline_trace::{Builder, Nanos};

pub(super) async fn stream(files: &[File], stream: &mut Stream) -> Result<(), Halt> {
    if files.len() == 1 {
        return Err(Halt::Indivisible("the run is one file"));
    } else if !stream.may_start_early {
        return Err(Halt::Indivisible("a range counts from the first event, which only all files together show"));
    }
    let mut all = Assembly::default();
    let mut findings = Builder::new();
    let mut ranks = Vec::new();
    // A file that has lost the base of its times comes last.
    let mut earliest = (true, Nanos::MAX);
    for file in files {
        let ends = container::ends(file).await?;
        let header = Header::of_ends(&ends);
        let times = grouping::times_in(&ends).ok_or_else(|| file.error("changed while it was read"))?;
        earliest =
            earliest.min((header.base_time.is_none(), times.start.saturating_add(header.base_time.unwrap_or(0))));
        all.note_header(&header, &mut findings);
        ranks.push((header.distributed.rank.unwrap_or(0), file));
    }
    all.finish(&files[0], &mut findings);
    stream.warn(findings.about.warnings);
    stream
        .notes
        .push("times count from when the first profiler began to record, which is before the first event".into());

    for &(rank, file) in stream.share.of(&ranks) {
        let mut builder = stream.begin_rank(0);
        let (header, events) = collect(file, files, &mut builder).await?;
        Assembly::counting_from(earliest.1).add(file, &header, events, &mut builder);
        stream.finish_rank(rank, builder)?;
    }
    Ok(())
}
