//! Pablo's Self-Defining Data Format. The [container] declares record types and holds records, in binary or ASCII,
//! and gives no field a meaning. That is left to each writer's [family] of records.

mod container;
mod family;
mod grouping;
mod listing;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Claimed, Format, Group};
use crate::{File, Listener, Records, Result};
use async_trait::async_trait;
use container::{Container, Form};
use family::Families;
use rankline_trace::Builder;
use std::ops::ControlFlow;

pub(crate) struct Sddf;

#[async_trait(?Send)]
impl Format for Sddf {
    fn id(&self) -> &'static str {
        "sddf"
    }

    fn name(&self) -> &'static str {
        "Pablo SDDF"
    }

    fn claim(&self, _: &File, head: &[u8]) -> Option<Claim> {
        Some(Form::of(head)?.map_or_else(Claim::Refuse, |_| Claim::Read))
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        grouping::group(files).into_iter().map(Ok).collect()
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _: &dyn Listener) -> Result<()> {
        let (mut families, mut forms) = (Families::default(), Vec::new());
        for file in files {
            let mut container = Container::open(file).await?;
            let take = |item: container::Item<'_>| {
                families.take(item, builder);
                if builder.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            container.read(file, 0, take).await?;
            builder.check().map_err(|limit| file.error(limit))?;
            for problem in container.problems().into_iter().chain(families.finish_file()) {
                builder.warn(format!("{}: {problem}", file.name()));
            }
            let form = container.form.to_string();
            forms.extend((!forms.contains(&form)).then_some(form));
        }
        forms.extend(families.finish(builder));
        builder.about.variant = forms.join("; ");
        Ok(())
    }

    fn records(&self, file: &File) -> Option<Box<dyn Records>> {
        Some(Box::new(listing::Listing::new(file)))
    }
}
