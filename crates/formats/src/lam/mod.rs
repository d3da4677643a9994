//! LAM/MPI's `.lamtr`, as `lamtrace -mpi` dumps it.
//!
//! A call can only be understood with its process's segments, communicators and datatypes, and the names and frees of
//! communicators are mixed in among the calls, out of order. So the file is streamed twice: first for a [survey], and
//! then for the [calls].

mod awaited;
mod calls;
mod communicators;
mod datatype;
mod details;
mod function;
mod marks;
mod messages;
mod phases;
mod process;
mod record;
mod survey;
#[cfg(test)]
mod tests;
mod world;

use crate::format::{Claim, Format};
use crate::{File, Listener, Result};
use async_trait::async_trait;
use rankline_trace::Builder;
use survey::Survey;
use world::World;

pub(crate) struct Lam;

#[async_trait(?Send)]
impl Format for Lam {
    fn id(&self) -> &'static str {
        "lam"
    }

    fn name(&self) -> &'static str {
        "LAM/MPI"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        if head.starts_with(world::MAGIC) {
            return Some(Claim::Read);
        }
        let advice = "is a LAM/MPI dump made without -mpi; dump the run with `lamtrace -mpi`";
        record::starts_with_init(head).then(|| Claim::Refuse(advice.into()))
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        let file = &files[0];
        builder.about.variant = "dump by lamtrace -mpi".into();
        let world = World::read(file).await?;
        let survey = Survey::read(file, &world, builder).await?;
        world.describe(builder);
        calls::read(file, &world, &survey, builder).await
    }
}
