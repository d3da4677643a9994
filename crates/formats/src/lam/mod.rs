//! LAM/MPI's `.lamtr`, as `lamtrace -mpi` dumps it.
//!
//! A call can only be understood with its process's segments, communicators and datatypes, and names and free marks
//! are mixed in among the calls, out of order. So the file is streamed twice: a [survey], then the [calls].

mod calls;
mod communicators;
mod datatype;
mod details;
mod function;
mod marks;
mod messages;
mod phases;
mod record;
mod survey;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Format};
use crate::{File, Listener, Result};
use async_trait::async_trait;
use calls::Calls;
use rankline_trace::{Builder, Origin};
use record::{Record, World};
use survey::Survey;

pub(crate) struct Lam;

#[async_trait(?Send)]
impl Format for Lam {
    fn id(&self) -> &'static str {
        "lam"
    }

    fn name(&self) -> &'static str {
        "LAM/MPI"
    }

    fn claim(&self, _: &File, head: &[u8]) -> Option<Claim> {
        if head.starts_with(record::MAGIC) {
            return Some(Claim::Read);
        }
        let advice = "is a LAM/MPI dump made without -mpi; dump the run with `lamtrace -mpi`";
        record::starts_with_init(head).then(|| Claim::Refuse(advice.into()))
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _: &dyn Listener) -> Result<()> {
        let file = &files[0];
        let world = World::read(file).await?;
        let mut survey = Survey::new(world.size());
        let mut problems = world.each_record(file, |rank, record| survey.take(rank, record)).await?;
        problems.extend(survey.finish(builder));
        builder.about.variant = "dump by lamtrace -mpi".into();
        builder.about.origin = Origin { seconds: survey.origin_seconds(), since_1970: true };
        world.describe(builder);

        let mut calls = Calls::new(&survey, builder);
        world
            .each_record(file, |rank, record| {
                if let Record::Timed { in_run: true, microseconds, event } = record {
                    calls.take(rank, microseconds, event);
                }
            })
            .await?;
        problems.extend(calls.finish());
        for problem in problems {
            builder.warn(format!("{}: {problem}", file.name()));
        }
        Ok(())
    }
}
