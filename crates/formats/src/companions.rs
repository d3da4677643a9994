//! Finds the files that the named ones cannot be read without. Each format says which those are.

use crate::archive::Preview;
use crate::archive::kind::Archive;
use crate::error::Result;
use crate::file::File;
use crate::format::HEAD_BYTES;
use crate::neighbours::{Beside, Neighbours};
use crate::recognition::{Recognised, recognise};
use crate::registry::FORMATS;
use rustc_hash::{FxHashMap, FxHashSet};

/// A named file that may need companions.
struct Claimant {
    /// Its place among the named files.
    place: usize,
    format: usize,
    /// The file itself or, if it is compressed, the start of its contents.
    contents: File,
}

/// The companions of files that the user has named one by one, without those that were named too.
pub async fn find_companions(named: &[File], host: &dyn Neighbours) -> Result<Vec<File>> {
    let mut claimants = Vec::new();
    let mut formats_with_companions = FxHashSet::default();
    for (place, file) in named.iter().enumerate() {
        // A file that cannot be read is reported when the runs are looked for.
        let Ok((contents, head)) = start_of(file).await else { continue };
        if let Recognised::Trace(format) = recognise(&contents, &head) {
            if FORMATS[format].is_chosen_companion(&head) {
                formats_with_companions.insert(format);
            } else if FORMATS[format].has_companions(&head) {
                claimants.push(Claimant { place, format, contents });
            }
        }
    }
    claimants.retain(|claimant| !formats_with_companions.contains(&claimant.format));

    let by_path: FxHashMap<&str, &File> = named.iter().map(|file| (file.path(), file)).collect();
    let mut paths: FxHashSet<String> = by_path.keys().map(|&path| path.into()).collect();
    let mut companions = Vec::new();
    for Claimant { place, format, contents } in claimants {
        let file = &named[place];
        let extension = &file.path()[contents.path().len()..];
        let beside = Beside { host, named: place, file, extension, by_path: &by_path };
        let found = FORMATS[format].companions(&contents, &beside).await?;
        companions.extend(found.into_iter().filter(|companion| paths.insert(companion.path().into())));
    }
    Ok(companions)
}

async fn start_of(file: &File) -> Result<(File, Vec<u8>)> {
    let head = file.read_at(0, HEAD_BYTES).await?;
    let Some(Archive::Compressed(codec)) = Archive::of(&head) else { return Ok((file.clone(), head)) };
    let preview = Preview::of(file.path(), &file.read_at(0, codec.start_bytes()).await?, codec).await?;
    Ok((preview.file, preview.head))
}
