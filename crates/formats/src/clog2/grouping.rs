//! Divides files into runs. A merged file is a run by itself.
//!
//! The files of a crashed run belong together by the global id of `MPI_COMM_WORLD`. That id is new in every run, so
//! the files that earlier runs left in the same folder are never mixed in.

use super::communicators::{GlobalId, Joining, WORLD_ID};
use super::preamble::{self, Preamble};
use super::records::{COMMUNICATOR, Record};
use crate::File;
use crate::fields::Fields;
use crate::format::{Claimed, Group};
use std::collections::BTreeMap;

/// What the start of a file that was never merged says of its process.
struct Process {
    world: GlobalId,
    world_size: u32,
    rank: i32,
}

struct CrashedRun {
    world_size: u32,
    /// By rank. Any but the first are left out.
    files: BTreeMap<i32, Vec<File>>,
}

pub(super) fn group(files: Vec<Claimed>) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut crashed: BTreeMap<GlobalId, CrashedRun> = BTreeMap::new();
    for Claimed { file, head, .. } in files {
        match process(&head) {
            Some(Process { world, world_size, rank }) => {
                let run = crashed.entry(world).or_insert(CrashedRun { world_size, files: BTreeMap::new() });
                run.files.entry(rank).or_default().push(file);
            }
            None => groups.push(Group::of(file.path().into(), vec![file])),
        }
    }
    groups.extend(crashed.into_values().map(CrashedRun::into_group));
    groups
}

/// `None` for a merged file.
fn process(head: &[u8]) -> Option<Process> {
    let preamble = Preamble::parse(head).ok().filter(|preamble| !preamble.merged)?;
    let mut fields = Fields::new(head.get(preamble::BYTES..)?, preamble.big_endian);
    let mut records = std::iter::from_fn(|| Record::parse(&mut fields));
    let first_joining = Joining::parse(records.find(|record| record.kind == COMMUNICATOR)?.body)?;
    let Joining { id, rank, global_id, .. } = first_joining;
    (id == WORLD_ID).then_some(Process { world: global_id, world_size: preamble.ranks, rank })
}

impl CrashedRun {
    fn into_group(self) -> Group {
        let files: Vec<File> = self.files.values().map(|of_rank| of_rank[0].clone()).collect();
        let mut group = Group::of(files[0].path().into(), files);
        for of_rank in self.files.values() {
            for copy in &of_rank[1..] {
                group.warnings.push(format!(
                    "{}: left out, since {} holds the same rank",
                    copy.path(),
                    of_rank[0].path()
                ));
            }
        }
        let found = group.files.len() as u32;
        group.missing_ranks = self.world_size.saturating_sub(found);
        if group.missing_ranks > 0 {
            group
                .warnings
                .push(format!("{}: only {found} of the run's {} ranks have a file here", group.name, self.world_size));
        }
        group
    }
}
