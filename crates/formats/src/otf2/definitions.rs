//! The global definitions, as the file has them. They come in any order and their ids may be sparse.

use super::chunks::{self, Encodings, Records};
use super::clock::Ticks;
use crate::fields::Fields;
use crate::{File, Result};
use rustc_hash::FxHashMap;

pub(super) const MPI: u8 = 4;
/// One string may name any number of things, so each takes only this many characters of it.
const LONGEST_LABEL: usize = 256;

type ById<T> = FxHashMap<u32, T>;

/// Names are ids of strings.
#[derive(Default)]
pub(super) struct Definitions {
    pub clock: Ticks,
    strings: ById<String>,
    pub attributes: ById<u32>,
    pub parameters: ById<u32>,
    pub system_nodes: ById<u32>,
    pub location_groups: ById<LocationGroup>,
    pub locations: FxHashMap<u64, Location>,
    pub regions: ById<Region>,
    /// Each calling context's region.
    pub contexts: ById<u32>,
    /// The locations of each paradigm, by rank. EZTrace gives this group the id of another, so it is kept apart.
    pub ranks: FxHashMap<u8, Vec<u64>>,
    pub groups: ById<Group>,
    pub communicators: ById<Communicator>,
    pub metric_members: ById<MetricMember>,
    pub metrics: ById<Metric>,
    pub problems: Vec<String>,
    damaged: u64,
}

pub(super) struct LocationGroup {
    pub name: u32,
    pub system_node: u32,
    /// The process that an accelerator context belongs to.
    pub creator: Option<u32>,
}

pub(super) struct Location {
    pub name: u32,
    pub kind: u8,
    pub events: u64,
    pub group: u32,
}

pub(super) struct Region {
    pub name: u32,
    pub file: u32,
    pub first_line: u32,
    pub role: u8,
    pub paradigm: u8,
}

pub(super) enum Group {
    /// With `global_ranks`, events give a rank of the paradigm and not one of the group.
    Ranks {
        paradigm: u8,
        members: Vec<u64>,
        global_ranks: bool,
    },
    OnlySelf,
}

pub(super) struct Communicator {
    pub name: u32,
    pub group: u32,
    /// Of an intercommunicator.
    pub other_group: Option<u32>,
}

pub(super) struct MetricMember {
    pub name: u32,
    pub mode: u8,
    pub scale: f64,
    pub unit: u32,
}

pub(super) enum Metric {
    Class { members: Vec<u32> },
    Instance { class: u32, recorder: u64, scope_kind: u8, scope: u64 },
}

impl Definitions {
    pub async fn read(file: &File, chunk_size: usize) -> Result<Self> {
        let mut definitions = Self::default();
        let mut problems = chunks::read(file, chunk_size, &mut definitions).await?;
        if definitions.damaged > 0 {
            problems.push(format!("definitions that are damaged, skipped: {}", definitions.damaged));
        }
        if definitions.clock.per_second == 0 {
            definitions.clock.per_second = 1_000_000_000;
            problems.push(
                "gives no clock rate, so a tick is taken to be a nanosecond; all times may be out of scale".into(),
            );
        }
        Ok(Self { problems, ..definitions })
    }

    /// Empty if it is not defined.
    pub fn string(&self, id: u32) -> &str {
        self.strings.get(&id).map_or("", String::as_str)
    }

    /// A definition's name, or else its kind and id.
    pub fn name_or(&self, name: Option<u32>, kind: &str, id: impl std::fmt::Display) -> String {
        let name = name.map(|name| self.string(name)).filter(|name| !name.is_empty());
        name.map_or_else(|| format!("{kind} {id}"), |name| name.chars().take(LONGEST_LABEL).collect())
    }

    fn define(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        match kind {
            5 => {
                let (per_second, start, length) = (body.number()?, body.number()?, body.number()?);
                let wall_time = body.number().filter(|&nanos| nanos != u64::MAX && nanos != 0);
                self.clock = Ticks { per_second, start, length, wall_time };
            }
            10 => drop(self.strings.insert(body.id()?, body.string()?)),
            11 => drop(self.attributes.insert(body.id()?, body.id()?)),
            12 => drop(self.system_nodes.insert(body.id()?, body.id()?)),
            13 => {
                let (id, name, kind, system_node) = (body.id()?, body.id()?, body.u8()?, body.id()?);
                self.location_groups
                    .insert(id, LocationGroup { name, system_node, creator: body.id().filter(|_| kind == 2) });
            }
            14 => {
                let id = body.number()?;
                self.locations.insert(
                    id,
                    Location { name: body.id()?, kind: body.u8()?, events: body.number()?, group: body.id()? },
                );
            }
            15 => {
                let (id, name, _description, _old_kind) = (body.id()?, body.id()?, body.id()?, body.u8()?);
                let (file, first_line, _last_line, _canonical_name) = (body.id()?, body.id()?, body.id()?, body.id());
                let (role, paradigm) = (body.u8().unwrap_or(0), body.u8().unwrap_or(0));
                self.regions.insert(id, Region { name, file, first_line, role, paradigm });
            }
            18 => self.define_group(body)?,
            19 => {
                let (id, name, _description, _source, mode) =
                    (body.id()?, body.id()?, body.id()?, body.u8()?, body.u8()?);
                let (_value_type, base, exponent) = (body.u8()?, body.u8()?, body.number()? as i64);
                let scale = if base == 0 { 2f64 } else { 10f64 }.powi(exponent.clamp(-9999, 9999) as i32);
                self.metric_members.insert(id, MetricMember { name, mode, scale, unit: body.id()? });
            }
            20 => {
                let (id, count) = (body.id()?, body.u8()?);
                self.metrics
                    .insert(id, Metric::Class { members: (0..count).map(|_| body.id()).collect::<Option<_>>()? });
            }
            21 => {
                let (id, class, recorder) = (body.id()?, body.id()?, body.number()?);
                self.metrics
                    .insert(id, Metric::Instance { class, recorder, scope_kind: body.u8()?, scope: body.number()? });
            }
            22 | 43 => {
                let (id, name, group) = (body.id()?, body.id()?, body.id()?);
                self.communicators
                    .insert(id, Communicator { name, group, other_group: body.id().filter(|_| kind == 43) });
            }
            23 => drop(self.parameters.insert(body.id()?, body.id()?)),
            34 => drop(self.contexts.insert(body.id()?, body.id()?)),
            _ => {}
        }
        Some(())
    }

    fn define_group(&mut self, mut body: Fields<'_>) -> Option<()> {
        const LOCATIONS: u8 = 4;
        const RANKS: u8 = 5;
        const ONLY_SELF: u8 = 6;
        let (id, _name, old_kind, count) = (body.id()?, body.id()?, body.u8()?, body.id()?);
        let members = (0..count).map(|_| body.number()).collect::<Option<Vec<u64>>>()?;
        let (kind, paradigm) = body.u8().zip(body.u8()).unwrap_or(match old_kind {
            6 => (LOCATIONS, MPI),
            4 => (RANKS, MPI),
            5 => (ONLY_SELF, MPI),
            _ => (0, 0),
        });
        let global_ranks = body.id().is_some_and(|flags| flags & 1 == 1);
        match kind {
            LOCATIONS => drop(self.ranks.insert(paradigm, members)),
            RANKS => drop(self.groups.insert(id, Group::Ranks { paradigm, members, global_ranks })),
            ONLY_SELF => drop(self.groups.insert(id, Group::OnlySelf)),
            _ => {}
        }
        Some(())
    }
}

impl Records for Definitions {
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        let damaged = self.define(kind, fields.body()?).is_none();
        self.damaged += u64::from(damaged);
        Some(())
    }
}
