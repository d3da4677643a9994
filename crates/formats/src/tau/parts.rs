//! Divides the files of a run between its nodes.

use super::definitions::Dialect;
use super::layout::SAMPLE_BYTES;
use super::name::Name;
use crate::{File, Result, parts};
use futures::future::try_join_all;

/// Each part but the first starts with definitions that follow a trace file, and so needs none of the earlier files.
pub async fn divide(files: &[File]) -> Result<Vec<&[File]>> {
    let starts_node = |last: &File, next: &File| Name::of(next).says_definitions && Name::of(last).says_trace;
    let nodes: Vec<&[File]> = files.chunk_by(|last, next| !starts_node(last, next)).collect();
    let mut cuts = Vec::new();
    for part in parts::divide(&nodes, |node| node.iter().map(File::size).sum()) {
        cuts.push(cuts.last().unwrap_or(&0) + part.iter().map(|node| node.len()).sum::<usize>());
    }
    cuts.pop();

    // Names may lie.
    let is_sound = async |&cut: &usize| -> Result<bool> {
        Ok(holds_definitions(&files[cut]).await? && !holds_definitions(&files[cut - 1]).await?)
    };
    let verdicts = try_join_all(cuts.iter().map(is_sound)).await?;
    let sound = cuts.into_iter().zip(verdicts).filter_map(|(cut, is_sound)| is_sound.then_some(cut));
    let bounds: Vec<usize> = [0].into_iter().chain(sound).chain([files.len()]).collect();
    Ok(bounds.windows(2).map(|pair| &files[pair[0]..pair[1]]).collect())
}

async fn holds_definitions(file: &File) -> Result<bool> {
    Ok(Dialect::of(&file.read_at(0, SAMPLE_BYTES).await?).is_some())
}
