//! A merged file is a run. The files of a crashed run belong together by the global id of `MPI_COMM_WORLD`.

use super::communicators::{GlobalId, Joining};
use super::preamble::{self, Preamble};
use super::records::{COMMUNICATOR, Record};
use crate::File;
use crate::fields::Fields;
use crate::format::{Claimed, Group};
use std::collections::BTreeMap;

pub(super) fn group(files: Vec<Claimed>) -> Vec<Group> {
    let mut groups = Vec::new();
    let mut crashed: BTreeMap<GlobalId, (u32, Vec<(i32, File)>)> = BTreeMap::new();
    for Claimed { file, head, .. } in files {
        let preamble = Preamble::parse(&head).ok().filter(|preamble| !preamble.merged);
        match preamble.and_then(|preamble| Some((preamble.ranks, world(&head, &preamble)?))) {
            Some((ranks, world)) => {
                crashed.entry(world.global_id).or_insert((ranks, Vec::new())).1.push((world.rank, file))
            }
            None => groups.push(Group::of(file.path().into(), vec![file])),
        }
    }
    groups.extend(crashed.into_values().map(|(ranks, files)| crashed_run(ranks, files)));
    groups
}

fn world(head: &[u8], preamble: &Preamble) -> Option<Joining> {
    let mut fields = Fields::new(head.get(preamble::BYTES..)?, preamble.big_endian);
    let mut records = std::iter::from_fn(|| Record::parse(&mut fields));
    Joining::parse(records.find(|record| record.kind == COMMUNICATOR)?.body).filter(|joining| joining.id == 0)
}

fn crashed_run(ranks: u32, mut files: Vec<(i32, File)>) -> Group {
    files.sort_by_key(|&(rank, _)| rank);
    let (name, mut warnings) = (files[0].1.path().to_owned(), Vec::new());
    files.dedup_by(|(rank, copy), (kept_rank, kept)| {
        if rank == kept_rank {
            warnings.push(format!("{}: left out, since {} holds the same rank", copy.path(), kept.path()));
        }
        rank == kept_rank
    });
    if files.len() < ranks as usize {
        warnings.push(format!("{name}: only {} of the run's {ranks} ranks have a file here", files.len()));
    }
    Group { name, files: files.into_iter().map(|(_, file)| file).collect(), warnings }
}
