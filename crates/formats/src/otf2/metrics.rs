//! Makes counters of metrics, one for each name of a member.
//!
//! A counter's value holds from its sample until the next, or is a running total. OTF2 also has values that belong to
//! the time since the last sample, and amounts for just one interval. Those are moved and summed up to fit.

use super::definitions::{Definitions, Metric};
use super::encoding::Encoding;
use super::numbers::value_type;
use crate::fields::Fields;
use rankline_trace::{Builder, Counter, CounterId, Nanos, TrackId};
use rustc_hash::FxHashMap;

/// A longer text is hardly a unit.
const LONGEST_UNIT: usize = 63;

/// What a value says about the time around its sample.
#[derive(Clone, Copy)]
enum Timing {
    /// It is a level that holds from here on.
    Level,
    /// It is the level that has held since the last sample.
    LevelSinceLast,
    /// It is the total since the start.
    Total,
    AmountSinceLast,
    AmountUntilNext,
}

impl Timing {
    fn of(mode: u8) -> Self {
        // The low four bits give the kind of value, and the high four its timing.
        const ACCUMULATED: u8 = 0;
        const START: u8 = 0;
        const LAST: u8 = 2;
        const NEXT: u8 = 3;
        match (mode & 0xf, mode >> 4) {
            (ACCUMULATED, START) => Self::Total,
            (ACCUMULATED, LAST) => Self::AmountSinceLast,
            (ACCUMULATED, NEXT) => Self::AmountUntilNext,
            (_, LAST) => Self::LevelSinceLast,
            _ => Self::Level,
        }
    }
}

#[derive(Clone, Copy)]
struct Member {
    counter: CounterId,
    scale: f64,
    timing: Timing,
}

/// What the location that is being read has given a counter so far.
struct History {
    last_time: Nanos,
    total: f64,
}

pub(super) struct Metrics<'a> {
    definitions: &'a Definitions,
    /// By class and location, how many instances of that class the location records.
    instance_counts: FxHashMap<(u32, u64), u32>,
    /// By metric and place in it. A member that is badly defined is `None`.
    members: FxHashMap<(u32, u8), Option<Member>>,
    histories: FxHashMap<CounterId, History>,
    /// How many values could not be read or have no sound definition.
    pub skipped: u64,
}

impl<'a> Metrics<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        let mut instance_counts = FxHashMap::default();
        for metric in definitions.metrics.values() {
            if let Metric::Instance { class, recorder, .. } = *metric {
                *instance_counts.entry((class, recorder)).or_default() += 1;
            }
        }
        Self {
            definitions,
            instance_counts,
            members: FxHashMap::default(),
            histories: FxHashMap::default(),
            skipped: 0,
        }
    }

    /// Reads the values of the metric with this global id.
    pub fn sample(&mut self, id: u32, mut body: Fields<'_>, track: TrackId, time: Nanos, builder: &mut Builder) {
        for index in 0..body.u8().unwrap_or(0) {
            if let Some(value) = read_value(&mut body)
                && let Some(member) = self.member(id, index, builder)
            {
                self.add(member, value * member.scale, track, time, builder);
            } else {
                self.skipped += 1;
            }
        }
    }

    pub fn finish_location(&mut self) {
        self.histories = FxHashMap::default();
    }

    fn add(&mut self, member: Member, value: f64, track: TrackId, time: Nanos, builder: &mut Builder) {
        let Member { counter, timing, .. } = member;
        if matches!(timing, Timing::Level | Timing::Total) {
            return builder.sample(track, counter, time, value);
        }
        // The first value reaches back to the location's first event.
        let history = self.histories.entry(counter).or_insert_with(|| {
            builder.observe(track, time);
            History { last_time: builder.extent(track).start, total: 0.0 }
        });
        match timing {
            Timing::AmountSinceLast => builder.sample(track, counter, time, history.total + value),
            Timing::AmountUntilNext => builder.sample(track, counter, time, history.total),
            _ => builder.sample(track, counter, history.last_time, value),
        }
        history.last_time = time;
        history.total += value;
    }

    fn member(&mut self, id: u32, index: u8, builder: &mut Builder) -> Option<Member> {
        if let Some(&known) = self.members.get(&(id, index)) {
            return known;
        }
        let member = self.define(id, index, builder);
        self.members.insert((id, index), member);
        member
    }

    fn define(&self, id: u32, index: u8, builder: &mut Builder) -> Option<Member> {
        let definitions = self.definitions;
        let metric = definitions.metrics.get(&id)?;
        let class = match metric {
            Metric::Class { .. } => metric,
            Metric::Instance { class, .. } => definitions.metrics.get(class)?,
        };
        let Metric::Class { members } = class else { return None };
        let member_id = *members.get(usize::from(index))?;
        let member = definitions.metric_members.get(&member_id).filter(|member| member.scale.is_normal())?;
        let timing = Timing::of(member.mode);
        let unit = definitions.string(member.unit);
        let counter = builder.counter(Counter {
            name: definitions.name_or(Some(member.name), "metric", member_id),
            scope: self.scope_name(metric).unwrap_or_default(),
            unit: if unit == "#" || unit.len() > LONGEST_UNIT { String::new() } else { unit.into() },
            accumulates: !matches!(timing, Timing::Level | Timing::LevelSinceLast),
        });
        Some(Member { counter, scale: member.scale, timing })
    }

    /// Names what was measured, if one location measures several things that must not run together into one curve.
    fn scope_name(&self, metric: &Metric) -> Option<String> {
        const LOCATION: u8 = 0;
        const LOCATION_GROUP: u8 = 1;
        const SYSTEM_NODE: u8 = 2;
        let Metric::Instance { class, recorder, scope_kind, scope } = *metric else { return None };
        if self.instance_counts[&(class, recorder)] == 1 {
            return None;
        }
        let definitions = self.definitions;
        let name = match scope_kind {
            LOCATION => definitions.locations.get(&scope).map(|location| location.name),
            LOCATION_GROUP => definitions.location_groups.get(&(scope as u32)).map(|group| group.name),
            SYSTEM_NODE => definitions.system_nodes.get(&(scope as u32)).map(|node| node.name),
            _ => None,
        };
        Some(definitions.name_or(name, "scope", scope))
    }
}

/// In a metric's event every value is a compressed integer, even the bits of a double.
fn read_value(body: &mut Fields<'_>) -> Option<f64> {
    let kind = body.u8()?;
    let bits = body.number()?;
    match kind {
        value_type::U8..=value_type::U64 => Some(bits as f64),
        value_type::I8..=value_type::I64 => Some(bits as i64 as f64),
        value_type::F64 => Some(f64::from_bits(bits)),
        _ => None,
    }
}
