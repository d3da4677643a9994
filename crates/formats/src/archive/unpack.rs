//! Takes one layer off some archives.

use super::budget::Budget;
use super::codec::Codec;
use super::collector::{Collector, Entry};
use super::contents::Contents;
use super::kind::Archive;
use super::tar_header::BLOCK_BYTES;
use super::{tar, zip};
use crate::error::Result;
use crate::kept::Kept;
use crate::limits::MAX_LAYERS;
use crate::problem::{ProblemKind, Problems};
use crate::recognition::{Recognised, recognise};
use crate::store::Store;

/// Gives the members that may be part of a trace. An archive that passes a limit, or for which there is no room, is
/// left out whole.
pub(crate) async fn unpack_all(
    mut archives: Vec<(Entry, Archive)>,
    store: &dyn Store,
    budget: &Budget,
    kept: &mut Kept,
    problems: &mut Problems,
) -> Vec<Entry> {
    // A large archive may use up the room, so the small ones go first.
    archives.sort_by_key(|(archive, _)| archive.file.size());
    let mut collector = Collector::new(store, budget, kept, problems);
    for (archive, kind) in &archives {
        let members_before = collector.member_count();
        if let Err(error) = unpack(archive, *kind, &mut collector).await {
            collector.keep_only(members_before);
            collector.problems.add(ProblemKind::Loss, error, archive.given);
        }
    }
    collector.finish().await
}

async fn unpack(archive: &Entry, kind: Archive, collector: &mut Collector<'_>) -> Result<()> {
    check_layers(archive)?;
    let file = &archive.file;
    match kind {
        Archive::Compressed(codec) => unpack_compressed(archive, codec, collector).await,
        Archive::Zip => zip::unpack(archive, collector).await,
        Archive::Tar => {
            let mut reader = file.reader(0..file.size());
            let mut contents = Contents::of_file(file, &mut reader, Codec::Stored, collector.budget());
            tar::unpack(archive, &mut contents, collector).await
        }
    }
}

/// A tar is walked while it is unpacked, so that its unrelated members take no room.
async fn unpack_compressed(archive: &Entry, codec: Codec, collector: &mut Collector<'_>) -> Result<()> {
    let file = &archive.file;
    let first_problem = collector.problems.list.len();
    let mut reader = file.reader(0..file.size());
    let mut contents = Contents::of_file(file, &mut reader, codec, collector.budget());
    let inner = Entry {
        file: file.renamed(codec.unpacked_path(file.path())),
        given: archive.given,
        layers: archive.layers + 1,
    };
    contents.fill(BLOCK_BYTES).await?;
    if matches!(recognise(&inner.file, contents.first(BLOCK_BYTES as u64)), Recognised::Archive(Archive::Tar)) {
        check_layers(&inner)?;
        tar::unpack(&inner, &mut contents, collector).await?;
    } else {
        collector.offer(archive, inner.file.path(), &mut contents, u64::MAX).await?;
    }
    if let Some(loss) = contents.loss() {
        collector.problems.insert_loss(first_problem, file.error(loss), archive.given);
    }
    Ok(())
}

fn check_layers(archive: &Entry) -> Result<()> {
    if archive.layers >= MAX_LAYERS {
        let cause = format!("lies within {MAX_LAYERS} layers of archives, which is Rankline's limit");
        return Err(archive.file.error(cause));
    }
    Ok(())
}
