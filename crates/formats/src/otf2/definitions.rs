//! The global definitions, as the file has them. They come in any order, and their ids may be sparse.

use super::chunks::{self, RecordTaker};
use super::clock::ClockDefinition;
use super::encoding::{Encoding, UNDEFINED_ID, defined, defined_id};
use super::numbers::{definition, paradigm};
use crate::fields::Fields;
use crate::{File, Result};
use rustc_hash::FxHashMap;
use std::fmt::Display;

/// One string may name any number of things, so each takes only this many characters of it.
const LONGEST_LABEL: usize = 256;

type ById<T> = FxHashMap<u32, T>;
pub(super) type StringId = u32;

#[derive(Default)]
pub(super) struct Definitions {
    pub clock: ClockDefinition,
    strings: ById<String>,
    pub attribute_names: ById<StringId>,
    pub parameter_names: ById<StringId>,
    pub system_nodes: ById<SystemNode>,
    pub location_groups: ById<LocationGroup>,
    pub locations: FxHashMap<u64, Location>,
    pub regions: ById<Region>,
    pub contexts: ById<CallingContext>,
    /// The locations of each paradigm, by rank. EZTrace gives this group the id of another, so it is kept apart.
    pub ranks: FxHashMap<u8, Vec<u64>>,
    pub groups: ById<Group>,
    pub communicators: ById<Communicator>,
    /// The communicator of each window for one-sided communication.
    pub windows: ById<u32>,
    /// The communicator of each file handle that has one.
    pub file_handles: ById<u32>,
    pub metric_members: ById<MetricMember>,
    pub metrics: ById<Metric>,
    /// What is wrong with the file.
    pub problems: Vec<String>,
    /// Some definitions could not be read, so what is not defined may still belong to the run.
    pub is_incomplete: bool,
    damaged_records: u64,
}

/// A machine, or a part of one, or a cluster of them.
pub(super) struct SystemNode {
    pub name: StringId,
    pub class: StringId,
    pub parent: u32,
}

/// A process, or a context on an accelerator.
pub(super) struct LocationGroup {
    pub name: StringId,
    pub system_node: u32,
    /// The process that an accelerator's context belongs to.
    pub creator: Option<u32>,
}

pub(super) struct Location {
    pub name: StringId,
    pub kind: u8,
    pub event_count: u64,
    pub group: u32,
}

pub(super) struct Region {
    pub name: StringId,
    pub file: StringId,
    pub first_line: u32,
    pub role: u8,
    pub paradigm: u8,
}

/// A region together with its callers.
pub(super) struct CallingContext {
    pub region: u32,
    pub parent: u32,
}

pub(super) enum Group {
    Ranks {
        paradigm: u8,
        /// Each member's rank among all the locations of the paradigm.
        members: Vec<u64>,
        /// Events give such a rank too, and not a place among the members.
        has_global_ranks: bool,
    },
    /// Stands for whichever process uses it.
    OnlySelf,
}

pub(super) struct Communicator {
    pub name: StringId,
    pub group: u32,
    /// The second group of an intercommunicator.
    pub other_group: Option<u32>,
}

pub(super) struct MetricMember {
    pub name: StringId,
    pub mode: u8,
    pub scale: f64,
    pub unit: StringId,
}

pub(super) enum Metric {
    Class { members: Vec<u32> },
    Instance { class: u32, recorder: u64, scope_kind: u8, scope: u64 },
}

impl Definitions {
    pub async fn read(file: &File, chunk_size: usize) -> Result<Self> {
        let mut definitions = Self::default();
        let mut problems = chunks::read(file, chunk_size, &mut definitions).await?;
        if definitions.damaged_records > 0 {
            problems.push(format!("definitions that are damaged, skipped: {}", definitions.damaged_records));
        }
        definitions.is_incomplete = !problems.is_empty();
        if definitions.clock.ticks_per_second == 0 {
            definitions.clock.ticks_per_second = 1_000_000_000;
            let guess = "gives no clock rate, so a tick is taken to be a nanosecond; all times may be out of scale";
            problems.push(guess.into());
        }
        definitions.problems = problems;
        Ok(definitions)
    }

    /// The text is empty if the string is not defined.
    pub fn string(&self, id: StringId) -> &str {
        self.strings.get(&id).map_or("", String::as_str)
    }

    /// The start of a string, unless it is empty.
    pub fn label(&self, id: StringId) -> Option<String> {
        let text = self.string(id);
        (!text.is_empty()).then(|| text.chars().take(LONGEST_LABEL).collect())
    }

    /// A definition's name, or else its kind and number, as in `thread 3`.
    pub fn name_or(&self, name: Option<StringId>, kind: &str, number: impl Display) -> String {
        name.and_then(|name| self.label(name)).unwrap_or_else(|| format!("{kind} {number}"))
    }

    pub fn communicator_name(&self, id: u32) -> String {
        self.name_or(self.communicators.get(&id).map(|communicator| communicator.name), "communicator", id)
    }
}

impl RecordTaker for Definitions {
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        if self.define(kind, fields.body()?).is_none() {
            self.damaged_records += 1;
        }
        Some(())
    }
}

/// Each of these gives `None` for a damaged record. Older files lack the last fields of some records.
impl Definitions {
    fn define(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        match kind {
            definition::CLOCK => self.clock = read_clock(body)?,
            definition::STRING => _ = self.strings.insert(body.id()?, body.string()?),
            definition::ATTRIBUTE => _ = self.attribute_names.insert(body.id()?, body.id()?),
            definition::PARAMETER => _ = self.parameter_names.insert(body.id()?, body.id()?),
            definition::SYSTEM_NODE => _ = self.system_nodes.insert(body.id()?, read_system_node(body)?),
            definition::LOCATION_GROUP => _ = self.location_groups.insert(body.id()?, read_location_group(body)?),
            definition::LOCATION => _ = self.locations.insert(body.number()?, read_location(body)?),
            definition::REGION => _ = self.regions.insert(body.id()?, read_region(body)?),
            definition::CALLING_CONTEXT => _ = self.contexts.insert(body.id()?, read_context(body)?),
            definition::METRIC_MEMBER => _ = self.metric_members.insert(body.id()?, read_metric_member(body)?),
            definition::METRIC_CLASS => _ = self.metrics.insert(body.id()?, read_metric_class(body)?),
            definition::METRIC_INSTANCE => _ = self.metrics.insert(body.id()?, read_metric_instance(body)?),
            definition::GROUP => self.define_group(body)?,
            definition::COMMUNICATOR | definition::INTERCOMMUNICATOR => self.define_communicator(kind, body)?,
            definition::WINDOW => self.define_window(body)?,
            definition::FILE_HANDLE => self.define_file_handle(body)?,
            _ => {}
        }
        Some(())
    }

    fn define_group(&mut self, mut body: Fields<'_>) -> Option<()> {
        const LOCATIONS: u8 = 4;
        const RANKS: u8 = 5;
        const ONLY_SELF: u8 = 6;
        // Before OTF2 1.2, groups were numbered in another way and were all MPI's.
        const OLD_LOCATIONS: u8 = 6;
        const OLD_RANKS: u8 = 4;
        const OLD_ONLY_SELF: u8 = 5;
        const GLOBAL_RANKS: u32 = 1;

        let id = body.id()?;
        let _name = body.id()?;
        let old_kind = body.u8()?;
        let count = body.id()?;
        let members = (0..count).map(|_| body.number()).collect::<Option<Vec<u64>>>()?;
        let kind = match (body.u8(), old_kind) {
            (Some(kind), _) => kind,
            (None, OLD_LOCATIONS) => LOCATIONS,
            (None, OLD_RANKS) => RANKS,
            (None, OLD_ONLY_SELF) => ONLY_SELF,
            (None, _) => return Some(()),
        };
        let paradigm = body.u8().unwrap_or(paradigm::MPI);
        let has_global_ranks = body.id().is_some_and(|flags| flags & GLOBAL_RANKS != 0);
        match kind {
            LOCATIONS => _ = self.ranks.insert(paradigm, members),
            RANKS => _ = self.groups.insert(id, Group::Ranks { paradigm, members, has_global_ranks }),
            ONLY_SELF => _ = self.groups.insert(id, Group::OnlySelf),
            _ => {}
        }
        Some(())
    }

    fn define_communicator(&mut self, kind: u8, mut body: Fields<'_>) -> Option<()> {
        let id = body.id()?;
        let name = body.id()?;
        let group = body.id()?;
        let other_group = if kind == definition::INTERCOMMUNICATOR { body.id() } else { None };
        self.communicators.insert(id, Communicator { name, group, other_group });
        Some(())
    }

    fn define_window(&mut self, mut body: Fields<'_>) -> Option<()> {
        let id = body.id()?;
        let _name = body.id()?;
        self.windows.insert(id, body.id()?);
        Some(())
    }

    fn define_file_handle(&mut self, mut body: Fields<'_>) -> Option<()> {
        let id = body.id()?;
        let _name = body.id()?;
        let _file = body.id()?;
        let _paradigm = body.u8()?;
        let _flags = body.id()?;
        if let Some(communicator) = defined_id(body.id()?) {
            self.file_handles.insert(id, communicator);
        }
        Some(())
    }
}

fn read_clock(mut body: Fields<'_>) -> Option<ClockDefinition> {
    Some(ClockDefinition {
        ticks_per_second: body.number()?,
        start: body.number()?,
        length: body.number()?,
        wall_time: body.number().and_then(defined).filter(|&nanos| nanos != 0),
    })
}

fn read_system_node(mut body: Fields<'_>) -> Option<SystemNode> {
    Some(SystemNode { name: body.id()?, class: body.id()?, parent: body.id()? })
}

fn read_location_group(mut body: Fields<'_>) -> Option<LocationGroup> {
    const ACCELERATOR: u8 = 2;
    let name = body.id()?;
    let kind = body.u8()?;
    let system_node = body.id()?;
    let creator = if kind == ACCELERATOR { body.id() } else { None };
    Some(LocationGroup { name, system_node, creator })
}

fn read_location(mut body: Fields<'_>) -> Option<Location> {
    Some(Location { name: body.id()?, kind: body.u8()?, event_count: body.number()?, group: body.id()? })
}

fn read_region(mut body: Fields<'_>) -> Option<Region> {
    let name = body.id()?;
    let _description = body.id()?;
    let _old_kind = body.u8()?;
    let file = body.id()?;
    let first_line = body.id()?;
    let _last_line = body.id()?;
    let _canonical_name = body.id();
    Some(Region { name, file, first_line, role: body.u8().unwrap_or(0), paradigm: body.u8().unwrap_or(0) })
}

fn read_context(mut body: Fields<'_>) -> Option<CallingContext> {
    let region = body.id()?;
    let _source_location = body.id();
    Some(CallingContext { region, parent: body.id().unwrap_or(UNDEFINED_ID) })
}

fn read_metric_member(mut body: Fields<'_>) -> Option<MetricMember> {
    const BINARY: u8 = 0;
    let name = body.id()?;
    let _description = body.id()?;
    let _source = body.u8()?;
    let mode = body.u8()?;
    let _value_type = body.u8()?;
    let base: f64 = if body.u8()? == BINARY { 2.0 } else { 10.0 };
    let exponent = (body.number()? as i64).clamp(i32::MIN.into(), i32::MAX.into());
    Some(MetricMember { name, mode, scale: base.powi(exponent as i32), unit: body.id()? })
}

fn read_metric_class(mut body: Fields<'_>) -> Option<Metric> {
    let count = body.u8()?;
    Some(Metric::Class { members: (0..count).map(|_| body.id()).collect::<Option<_>>()? })
}

fn read_metric_instance(mut body: Fields<'_>) -> Option<Metric> {
    Some(Metric::Instance {
        class: body.id()?,
        recorder: body.number()?,
        scope_kind: body.u8()?,
        scope: body.number()?,
    })
}
