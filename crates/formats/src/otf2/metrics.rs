//! Metrics as counters, one for each name of a member.

use super::chunks::Encodings;
use super::definitions::{Definitions, Metric};
use crate::fields::Fields;
use rankline_trace::{Builder, Counter, CounterId, Nanos, TrackId};
use rustc_hash::FxHashMap;

pub(super) struct Metrics<'a> {
    definitions: &'a Definitions,
    /// How many instances of a class a location records.
    instances: FxHashMap<(u32, u64), u32>,
    /// By metric and member, a counter and its scale; `None` if it is badly defined.
    counters: FxHashMap<(u32, u8), Option<(CounterId, f64)>>,
    pub skipped: u64,
}

impl<'a> Metrics<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        let mut instances = FxHashMap::default();
        for metric in definitions.metrics.values() {
            if let Metric::Instance { class, recorder, .. } = *metric {
                *instances.entry((class, recorder)).or_default() += 1;
            }
        }
        Self { definitions, instances, counters: FxHashMap::default(), skipped: 0 }
    }

    pub fn sample(&mut self, id: u32, mut body: Fields<'_>, track: TrackId, time: Nanos, builder: &mut Builder) {
        for index in 0..body.u8().unwrap_or(0) {
            let value = body.u8().zip(body.number()).and_then(|(kind, bits)| match kind {
                1..=4 => Some(bits as f64),
                5..=8 => Some(bits as i64 as f64),
                10 => Some(f64::from_bits(bits)),
                _ => None,
            });
            match value.and_then(|value| Some((self.counter(id, index, builder)?, value))) {
                Some(((counter, scale), value)) => builder.sample(track, counter, time, value * scale),
                None => self.skipped += 1,
            }
        }
    }

    fn counter(&mut self, id: u32, index: u8, builder: &mut Builder) -> Option<(CounterId, f64)> {
        self.counters.get(&(id, index)).copied().unwrap_or_else(|| {
            let counter = self.define(id, index, builder);
            self.counters.insert((id, index), counter);
            counter
        })
    }

    fn define(&self, id: u32, index: u8, builder: &mut Builder) -> Option<(CounterId, f64)> {
        let definitions = self.definitions;
        let (class, scope) = match *definitions.metrics.get(&id)? {
            Metric::Class { .. } => (id, String::new()),
            // What one location measures of several things must not run together into one curve.
            Metric::Instance { class, recorder, scope_kind, scope } if self.instances[&(class, recorder)] > 1 => {
                (class, self.scope_name(scope_kind, scope))
            }
            Metric::Instance { class, .. } => (class, String::new()),
        };
        let Metric::Class { members } = definitions.metrics.get(&class)? else { return None };
        let id = *members.get(usize::from(index))?;
        let member = definitions.metric_members.get(&id).filter(|member| member.scale.is_normal())?;
        let name = definitions.name_or(Some(member.name), "metric", id);
        let unit = Some(definitions.string(member.unit)).filter(|unit| *unit != "#" && unit.len() < 64).unwrap_or("");
        Some((builder.counter(Counter { name, scope, unit: unit.into(), accumulates: member.mode == 0 }), member.scale))
    }

    fn scope_name(&self, kind: u8, id: u64) -> String {
        let definitions = self.definitions;
        let name = match kind {
            0 => definitions.locations.get(&id).map(|location| location.name),
            1 => definitions.location_groups.get(&(id as u32)).map(|group| group.name),
            2 => definitions.system_nodes.get(&(id as u32)).copied(),
            _ => None,
        };
        definitions.name_or(name, "scope", id)
    }
}
