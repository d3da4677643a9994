//! What the PyTorch profiler writes beside the events.
//!
//! The keys are found by searching, so that either end of a file can be read by itself and damage elsewhere costs none.

use super::event::Raw;
use memchr::memmem;
use rankline_trace::Nanos;
use serde::{Deserialize, Deserializer};

#[derive(Default)]
pub(super) struct Header {
    /// The file holds one process with its devices, whatever its pids are.
    pub is_pytorch: bool,
    /// What to add to the times of the events.
    pub base_time: Option<Nanos>,
    pub host: Option<String>,
    pub distributed: Distributed,
    /// The file is of a distributed run, but its rank cannot be read.
    pub has_damaged_rank: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Distributed {
    #[serde(deserialize_with = "number")]
    pub rank: Option<u32>,
    #[serde(deserialize_with = "number")]
    pub world_size: Option<u32>,
    pub backend: Option<String>,
    /// The groups of which this rank is a member, in the order in which they were made.
    #[serde(rename = "pg_config")]
    pub groups: Vec<ProcessGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ProcessGroup {
    #[serde(rename = "pg_name")]
    pub name: String,
    /// Such as `cpu:gloo,cuda:nccl`.
    #[serde(rename = "backend_config")]
    pub backends: String,
    #[serde(deserialize_with = "numbers")]
    pub ranks: Vec<u32>,
}

/// What is left of [`Distributed`] if its groups have a form that is not known.
#[derive(Deserialize)]
struct RankAlone {
    rank: u32,
    world_size: Option<u32>,
}

impl Header {
    pub fn of_ends(ends: &[Vec<u8>]) -> Self {
        let mut header = Self::default();
        for text in ends {
            header.learn_from(text);
        }
        header
    }

    /// Takes the keys that a part of the file holds.
    pub fn learn_from(&mut self, text: &[u8]) {
        self.base_time = self.base_time.or_else(|| value_of::<Raw<'_>>(text, "baseTimeNanoseconds")?.number());
        self.host = self.host.take().or_else(|| value_of(text, "host_name"));
        if let Some(distributed) = value_of(text, "distributedInfo") {
            self.distributed = distributed;
        } else if let Some(RankAlone { rank, world_size }) = value_of(text, "distributedInfo") {
            self.distributed = Distributed { rank: Some(rank), world_size, ..Distributed::default() };
        }
        self.has_damaged_rank |= self.distributed.rank.is_none() && values_of(text, "distributedInfo").next().is_some();
        self.is_pytorch |= self.distributed.rank.is_some() || values_of(text, "schemaVersion").next().is_some();
    }
}

/// For each place where a key occurs, all the text from its value on.
pub(super) fn values_of<'a>(text: &'a [u8], key: &str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let quoted = format!("\"{key}\"");
    let length = quoted.len();
    let places = memmem::find_iter(text, &quoted).into_owned();
    places.filter_map(move |at| Some(text[at + length..].trim_ascii_start().strip_prefix(b":")?.trim_ascii_start()))
}

fn value_of<'a, T: Deserialize<'a>>(text: &'a [u8], key: &str) -> Option<T> {
    serde_json::Deserializer::from_slice(values_of(text, key).next()?).into_iter().next()?.ok()
}

fn number<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    Ok(Raw::deserialize(input)?.number())
}

fn numbers<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u32>, D::Error> {
    Ok(Vec::<Raw<'de>>::deserialize(input)?.into_iter().filter_map(Raw::number).collect())
}
