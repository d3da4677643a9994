//! The thread table. Records name a node and a thread of that node; only this table tells their MPI rank.

use super::header::Header;
use super::record::Task;
use crate::{File, Result};
use rankline_trace::Builder;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Threads {
    listed: FxHashMap<(u16, u32), Thread>,
    /// Threads of unknown rank count as one process a node, numbered from here.
    after_ranks: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Thread {
    pub rank: u32,
    pub process_id: u32,
}

impl Threads {
    pub async fn read(file: &File, header: &Header, builder: &mut Builder) -> Result<Self> {
        let mut listed = FxHashMap::default();
        // A thread that is lost from a damaged table is reported when a record names it.
        let table = header.table(file, header.threads, |fields| {
            let (key, process_id, _thread_id) = ((fields.u16()?, fields.u32()?), fields.u32()?, fields.u32()?);
            if let Ok(rank) = fields.i32()?.try_into() {
                listed.entry(key).or_insert(Thread { rank, process_id });
            }
            Some(())
        });
        table.await?;
        let distinct: FxHashSet<_> = listed.iter().map(|(&(_, number), thread)| (thread.rank, number)).collect();
        if distinct.len() < listed.len() {
            builder.warn(format!("{}: the thread table puts one rank on several nodes, and is ignored", file.path()));
            listed.clear();
        }
        let after_ranks = listed.values().map(|thread| thread.rank + 1).max().unwrap_or(0);
        Ok(Self { listed, after_ranks })
    }

    pub fn get(&self, task: Task) -> Option<Thread> {
        self.listed.get(&(task.node, task.thread)).copied()
    }

    pub fn process(&self, task: Task) -> u32 {
        self.get(task).map_or(self.after_ranks + u32::from(task.node), |thread| thread.rank)
    }
}
