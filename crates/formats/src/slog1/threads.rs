//! The thread table. Records name a node and a thread of that node, and only this table tells their MPI rank.

use super::header::Header;
use super::record::Task;
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ThreadOfNode {
    node: u16,
    thread: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Thread {
    pub rank: u32,
    /// The operating system's; 0 if the writer did not know it.
    pub process_id: u32,
}

#[derive(Default)]
pub(super) struct Threads {
    listed: FxHashMap<ThreadOfNode, Thread>,
    /// The threads of unknown rank on one node count as one process. Those processes are numbered from here.
    after_ranks: u32,
}

impl Threads {
    pub async fn read(file: &File, header: &Header, builder: &mut Builder) -> Result<Self> {
        let mut threads = Self::default();
        // A thread that is lost from a damaged table is reported when a record names it.
        header.table(file, header.threads, |fields| threads.add(fields)).await?;
        if threads.are_ambiguous() {
            builder.warn(format!("{}: the thread table puts one rank on several nodes, and is ignored", file.path()));
            return Ok(Self::default());
        }
        Ok(threads)
    }

    pub fn get(&self, task: Task) -> Option<Thread> {
        self.listed.get(&ThreadOfNode { node: task.node, thread: task.thread }).copied()
    }

    pub fn process(&self, task: Task) -> u32 {
        self.get(task).map_or(self.after_ranks + u32::from(task.node), |thread| thread.rank)
    }

    fn add(&mut self, fields: &mut Fields<'_>) -> Option<()> {
        let key = ThreadOfNode { node: fields.u16()?, thread: fields.u32()? };
        let process_id = fields.u32()?;
        let _thread_id = fields.u32()?;
        if let Ok(rank) = fields.i32()?.try_into() {
            let kept = self.listed.entry(key).or_insert(Thread { rank, process_id });
            self.after_ranks = self.after_ranks.max(kept.rank + 1);
        }
        Some(())
    }

    /// Whether two threads would share a track.
    fn are_ambiguous(&self) -> bool {
        let tracks: FxHashSet<(u32, u32)> = self.listed.iter().map(|(key, thread)| (thread.rank, key.thread)).collect();
        tracks.len() < self.listed.len()
    }
}
