//! Pablo's Self-Defining Data Format.
//!
//! The [container] declares types of record and holds records, in binary or ASCII, and gives no field a meaning. That
//! is left to each writer's [family] of records.

mod container;
mod decoding;
mod family;
mod grouping;
mod leftovers;
mod listing;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Claimed, Format, Group};
use crate::{File, Listener, Records, Result};
use async_trait::async_trait;
use container::Form;
use rankline_trace::Builder;

pub(crate) struct Sddf;

#[async_trait(?Send)]
impl Format for Sddf {
    fn id(&self) -> &'static str {
        "sddf"
    }

    fn name(&self) -> &'static str {
        "Pablo SDDF"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        Some(Form::of(head)?.map_or_else(Claim::Refuse, |_| Claim::Read))
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        grouping::group(files).into_iter().map(Ok).collect()
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        decoding::read_run(files, builder).await
    }

    fn records(&self, file: &File) -> Option<Box<dyn Records>> {
        Some(Box::new(listing::Listing::new(file)))
    }
}
