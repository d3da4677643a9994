//! Streams a share of a run's nodes. Of the other nodes' files, only the first records are read.

use super::decoder::Decoder;
use super::definitions::{Definitions, Dialect};
use super::layout::SAMPLE_BYTES;
use super::left_over::LeftOver;
use super::name::Name;
use super::records::TraceFile;
use super::threads::warning_of_missing;
use crate::{File, Halt, Result, Stream};
use rankline_trace::Nanos;
use std::collections::{BTreeMap, BTreeSet};

/// What all shares must agree on.
struct Plan<'a> {
    /// The trace files of each node, each after the definitions that it may go by.
    nodes: BTreeMap<u32, Vec<&'a File>>,
    /// The decoder's times count from its first record.
    first_trace: Option<TraceFile<'a>>,
    /// The time of the earliest record.
    start: Nanos,
    /// The nodes that have definitions and no trace file.
    traceless: Vec<u32>,
}

pub async fn stream(files: &[File], stream: &mut Stream) -> Result<(), Halt> {
    let plan = Plan::of(files).await?;
    let nodes: Vec<u32> = plan.nodes.keys().copied().collect();
    let mut expected: BTreeSet<u32> = (0..nodes.last().copied().unwrap_or(0)).chain(plan.traceless).collect();
    for &node in stream.share.of(&nodes) {
        let own: Vec<File> = plan.nodes[&node].iter().copied().cloned().collect();
        let mut builder = stream.begin_rank(plan.start);
        let mut decoder = Decoder::of_one_node(plan.first_trace);
        decoder.read_files(&own, &mut builder).await?;
        expected.extend(decoder.expected_nodes());
        decoder.finish(&mut builder);
        stream.finish_rank(node, builder)?;
    }
    expected.retain(|node| !plan.nodes.contains_key(node));
    stream.warn(warning_of_missing(&expected));
    Ok(())
}

impl<'a> Plan<'a> {
    async fn of(files: &'a [File]) -> Result<Self, Halt> {
        let mut plan = Self { nodes: BTreeMap::new(), first_trace: None, start: 0, traceless: Vec::new() };
        let mut left_over = LeftOver::default();
        let mut in_force: Vec<&File> = Vec::new();
        let mut follows_trace = false;
        for file in files {
            let head = file.read_at(0, SAMPLE_BYTES).await?;
            match Dialect::of(&head) {
                // pC++ records a send on the node that it goes to.
                Some(Dialect::Static) => return Err(Halt::Indivisible("pC++ mixes the ranks' events")),
                Some(_) if std::mem::take(&mut follows_trace) => in_force = vec![file],
                Some(_) => in_force.push(file),
                None => {
                    let trace = TraceFile::of(file, &head)?;
                    if trace.is_merged {
                        return Err(Halt::Indivisible("the run is merged into one file"));
                    } else if left_over.put_aside(trace, None, &Definitions::default()).await? {
                        return Err(Halt::Indivisible("some files may be left over from an earlier run"));
                    }
                    plan.add(trace, &in_force).await?;
                    follows_trace = true;
                }
            }
        }
        if !follows_trace {
            plan.traceless.extend(in_force.into_iter().filter_map(|file| Name::of(file).node).map(u32::from));
        }
        Ok(plan)
    }

    async fn add(&mut self, trace: TraceFile<'a>, definitions: &[&'a File]) -> Result<()> {
        let own = self.nodes.entry(trace.first.node.into()).or_default();
        own.extend(definitions.iter().chain([&trace.file]));

        // A file's first record need not be its earliest, but that is among the first few.
        let origin = self.first_trace.get_or_insert(trace).first.microseconds;
        let mut records = trace.records(trace.file.reader(0..SAMPLE_BYTES as u64), origin);
        records.fill().await?;
        records.offer(|_, time| {
            self.start = self.start.min(time);
            true
        });
        Ok(())
    }
}
