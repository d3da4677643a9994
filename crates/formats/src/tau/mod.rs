//! Event traces of TAU and of its ancestor pC++.
//!
//! A trace file (`.trc`) is a bare array of records, and a text file (`.edf`) defines their ids. A run leaves one trace
//! file for each thread and one file of definitions for each *node*, which is TAU's word for a rank. A merger makes one
//! of each from them.

mod choice;
mod companions;
mod copies;
mod decoder;
mod definitions;
mod events;
mod grouping;
mod ids;
mod layout;
mod left_over;
mod long_events;
mod meanings;
pub(crate) mod message;
pub(crate) mod metadata;
mod name;
mod pairing;
mod parts;
#[cfg(not(target_family = "wasm"))]
mod ranks;
mod records;
pub(crate) mod roles;
#[cfg(test)]
mod tests;
mod threads;
pub(crate) mod triples;
mod usage;

use crate::format::{Claim, Claimed, Format, Group};
use crate::neighbours::Beside;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use definitions::Dialect;
use layout::Layout;
use name::{MERGED_STEM, Name};
use rankline_trace::Builder;

pub(crate) struct Tau;

#[async_trait(?Send)]
impl Format for Tau {
    fn id(&self) -> &'static str {
        "tau"
    }

    fn name(&self) -> &'static str {
        "TAU"
    }

    fn claim(&self, file: &File, head: &[u8]) -> Option<Claim> {
        let name = Name::of(file);
        // An array of small numbers passes for records, so a first id that says nothing needs support.
        let is_trace = Layout::of(head).is_some_and(|(layout, first)| {
            first.has_tracer_ids() || name.says_trace || layout.shows_merging(head, &first) || layout.shows_a_call(head)
        });
        if is_trace || Dialect::of(head).is_some() {
            return Some(Claim::Read);
        }
        let is_named_by_tau = name.node.is_some() || name.stem == MERGED_STEM;
        let cause = match head {
            [] if name.says_trace => "is empty: it holds no events",
            _ if is_named_by_tau && name.says_trace => "is named like a TAU trace, but does not start like one",
            _ if is_named_by_tau && name.says_definitions => {
                "is named like TAU's definitions, but does not start with their count in plain text"
            }
            _ => return None,
        };
        Some(Claim::Refuse(cause.into()))
    }

    fn has_companions(&self, head: &[u8]) -> bool {
        Dialect::of(head).is_none()
    }

    fn is_chosen_companion(&self, head: &[u8]) -> bool {
        Dialect::of(head).is_some()
    }

    async fn companions(&self, file: &File, beside: &Beside<'_>) -> Result<Vec<File>> {
        companions::definitions_of(file, beside).await
    }

    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        grouping::group(&files)
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _: &dyn Listener) -> Result<()> {
        decoder::decode(files, builder).await
    }

    #[cfg(not(target_family = "wasm"))]
    async fn stream(&self, files: &[File], stream: &mut crate::Stream) -> Result<(), crate::Halt> {
        ranks::stream(files, stream).await
    }
}
