//! Paje, the text format of SimGrid, StarPU and EZTrace 1.
//!
//! A file first defines its kinds of record and their fields. Records then define *types*, create a tree of
//! *containers*, and give each container states, variables, events and links to other containers.

mod containers;
mod decoder;
mod details;
mod dialect;
mod ending;
mod layout;
mod links;
mod names;
mod roles;
mod run;
mod states;
#[cfg(test)]
mod tests;
mod time;
mod types;
mod variables;
mod words;

use crate::format::{Claim, Format};
use crate::lines::first_lines;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use rankline_trace::Builder;

pub(crate) struct Paje;

#[async_trait(?Send)]
impl Format for Paje {
    fn id(&self) -> &'static str {
        "paje"
    }

    fn name(&self) -> &'static str {
        "Paje"
    }

    /// SimGrid's comments repeat its command line, and so may fill the whole head.
    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        let is_paje = match first_lines(head).find(|line| !line.starts_with(b"#")) {
            Some(line) => line.strip_prefix(b"%").is_some_and(|rest| rest.trim_ascii().starts_with(b"EventDef")),
            None => first_lines(head).next().is_some_and(dialect::is_comment_of_simgrid),
        };
        is_paje.then_some(Claim::Read)
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        decoder::decode(&files[0], builder).await
    }
}
