//! Paraver traces, which Extrae, COMPSs, ovni, Nanos6 and nsys2prv write.
//!
//! A run is three text files with one stem: `.prv` has the records, `.pcf` the labels of their numbers, and `.row` the
//! names of threads and nodes. An event is only a type and a value, so which events are calls is decided in `meanings`.

mod catalogue;
mod decoder;
mod events;
mod grouping;
mod header;
mod labels;
mod meanings;
mod mpi;
mod part;
mod record;
mod rows;
mod states;
mod teams;
#[cfg(test)]
mod tests;
mod threads;

use crate::format::{Claim, Claimed, Format, Group};
use crate::neighbours::Beside;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use part::Part;
use rankline_trace::Builder;

pub(crate) struct Paraver;

#[async_trait(?Send)]
impl Format for Paraver {
    fn id(&self) -> &'static str {
        "paraver"
    }

    fn name(&self) -> &'static str {
        "Paraver"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        Part::of(head).map(|_| Claim::Read)
    }

    fn has_companions(&self, head: &[u8]) -> bool {
        Part::of(head) == Some(Part::Records)
    }

    async fn companions(&self, file: &File, beside: &Beside<'_>) -> Result<Vec<File>> {
        let mut companions = Vec::new();
        for extension in ["pcf", "row"] {
            companions.extend(beside.open(&format!("{}.{extension}", grouping::stem(file))).await?);
        }
        Ok(companions)
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        grouping::group(&files)
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        decoder::decode(files, builder).await
    }
}
