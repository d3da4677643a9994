//! A [`Presentation`] as links store it.

use rankline_protocol::{Colouring, Presentation};
use rankline_trace::{Clocks, Nanos};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stored {
    aspect: Option<String>,
    clock_offsets: BTreeMap<u32, Nanos>,
    colouring: Colouring,
}

pub fn serialize<S: Serializer>(presentation: &Presentation, out: S) -> Result<S::Ok, S::Error> {
    let Presentation { aspect, clocks, colouring } = presentation.clone();
    let clock_offsets = clocks.0.into_iter().map(|(process, clock)| (process, clock.offset)).collect();
    Stored { aspect, clock_offsets, colouring }.serialize(out)
}

pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<Presentation, D::Error> {
    let Stored { aspect, clock_offsets, colouring } = Stored::deserialize(input)?;
    Ok(Presentation { aspect, clocks: Clocks::from_offsets(clock_offsets), colouring })
}
