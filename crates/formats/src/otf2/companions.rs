//! The archive that lies beside an anchor `NAME.otf2`: the file `NAME.def` and the folder `NAME`.

use super::anchor::{self, Anchor};
use super::definitions::Definitions;
use crate::error::Result;
use crate::file::File;
use crate::neighbours::Beside;
use futures::future::try_join_all;

/// How many locations are asked for at once.
const BATCH: usize = 16;
/// If the folder is not there, this many locations in a row show it, and the rest are not asked for.
const MOST_MISSING: usize = 256;

pub(super) async fn archive_of(anchor: &File, beside: &Beside<'_>) -> Result<Vec<File>> {
    let name = anchor.name().rsplit_once('.').map_or(anchor.name(), |(name, _)| name);
    let global = beside.open(&format!("{name}.def")).await?;
    let mut files = match (beside.list(name), &global) {
        (Some(listed), _) => listed,
        (None, Some(global)) => location_files(name, &locations(anchor, global).await, beside).await?,
        (None, None) => Vec::new(),
    };
    files.extend(global);
    Ok(files)
}

/// Files that cannot be read give no locations here. They are reported when the run is read.
async fn locations(anchor: &File, global: &File) -> Vec<u64> {
    let read = async {
        let chunk_size = Anchor::parse(anchor, &anchor.read_at(0, anchor::LONGEST).await?)?.definition_chunk;
        Definitions::read(global, chunk_size).await
    };
    let mut locations: Vec<u64> = read.await.map(|read| read.locations.into_keys().collect()).unwrap_or_default();
    locations.sort_unstable();
    locations
}

async fn location_files(folder: &str, locations: &[u64], beside: &Beside<'_>) -> Result<Vec<File>> {
    let mut files = Vec::new();
    let mut missing = 0;
    for batch in locations.chunks(BATCH) {
        let paths_of = |location| [format!("{folder}/{location}.evt"), format!("{folder}/{location}.def")];
        let paths: Vec<String> = batch.iter().flat_map(paths_of).collect();
        let found = try_join_all(paths.iter().map(|path| beside.open(path))).await?;
        missing = if found.iter().all(Option::is_none) { missing + batch.len() } else { 0 };
        if missing >= MOST_MISSING {
            break;
        }
        files.extend(found.into_iter().flatten());
    }
    Ok(files)
}
