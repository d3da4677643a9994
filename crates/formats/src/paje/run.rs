//! What each kind of record does.

use super::containers::{Containers, Creation};
use super::details::DetailLists;
use super::dialect::Dialect;
use super::layout::{Field, Kind, Record};
use super::links::{Half, Key, Links};
use super::types::Types;
use super::variables::{Change, Step};
use super::{time, words};
use rankline_trace::{Builder, DetailsId, Nanos, Operation, TimeRange};

/// An event whose container has had no track so far.
pub(super) struct HeldEvent {
    pub container: usize,
    pub kind: usize,
    pub time: Nanos,
    pub details: Option<DetailsId>,
}

/// What a record of a state, a variable, an event or a link is about.
#[derive(Clone, Copy)]
struct Subject {
    container: usize,
    kind: usize,
    time: Nanos,
}

pub(super) struct Run<'a> {
    pub builder: &'a mut Builder,
    pub dialect: Dialect,
    /// The first time in the file, from which the others count.
    pub origin: Option<Nanos>,
    pub extent: TimeRange,
    pub types: Types,
    pub containers: Containers,
    pub links: Links,
    details: DetailLists,
    pub held_events: Vec<HeldEvent>,
    pub stray_pops: u64,
}

impl<'a> Run<'a> {
    pub fn new(builder: &'a mut Builder) -> Self {
        Self {
            builder,
            dialect: Dialect::Unknown,
            origin: None,
            extent: TimeRange::NOTHING,
            types: Types::new(),
            containers: Containers::new(),
            links: Links::default(),
            details: DetailLists::default(),
            held_events: Vec::new(),
            stray_pops: 0,
        }
    }

    /// The unit of time cannot change once a time has been read.
    pub fn learn_dialect(&mut self, dialect: Option<Dialect>) {
        let keeps_unit = |dialect: &Dialect| self.origin.is_none() || dialect.decimals() == self.dialect.decimals();
        if self.dialect == Dialect::Unknown {
            self.dialect = dialect.filter(keeps_unit).unwrap_or_default();
        }
    }

    #[inline]
    pub fn take(&mut self, record: Record<'_>) -> Option<()> {
        match record.kind() {
            Kind::DefineType => self.define_type(record),
            Kind::DefineValue => self.define_value(record),
            Kind::CreateContainer => self.create_container(record),
            Kind::DestroyContainer => self.destroy_container(record),
            Kind::SetState | Kind::PushState => self.begin_state(record),
            Kind::PopState | Kind::ResetState => self.end_state(record),
            Kind::Variable(change) => self.change_variable(record, change),
            Kind::Event => self.add_event(record),
            Kind::StartLink | Kind::EndLink => self.add_half_link(record),
            Kind::Unknown => Some(()),
        }
    }

    /// Reads a record's time, and counts it as a part of the run. So this comes after all else that may fail.
    #[inline]
    fn time(&mut self, record: Record<'_>) -> Option<Nanos> {
        let on_file_clock = time::nanos(record.get(Field::Time)?, self.dialect.decimals())?;
        let time = on_file_clock.checked_sub(*self.origin.get_or_insert(on_file_clock))?;
        self.extent = self.extent.union(TimeRange::new(time, time));
        Some(time)
    }

    #[inline]
    fn subject(&mut self, record: Record<'_>) -> Option<Subject> {
        let container = self.containers.find(record.get(Field::Container)?)?;
        let kind = self.types.find(record.get(Field::Type)?)?;
        Some(Subject { container, kind, time: self.time(record)? })
    }

    fn define_type(&mut self, record: Record<'_>) -> Option<()> {
        let alias = record.alias()?;
        let name = record.get(Field::Name)?;
        self.learn_dialect(Dialect::of_type(alias, name));
        self.types.define(alias, name);
        Some(())
    }

    fn define_value(&mut self, record: Record<'_>) -> Option<()> {
        let kind = self.types.find(record.get(Field::Type)?)?;
        self.types.define_value(kind, record.alias()?, record.get(Field::Name)?, record.get(Field::Colour));
        Some(())
    }

    /// A container whose type or parent is not known is still made, so that its records are not lost.
    fn create_container(&mut self, record: Record<'_>) -> Option<()> {
        let alias = record.alias()?;
        let name = record.get(Field::Name)?;
        let kind = self.types.find(record.get(Field::Type)?).unwrap_or_default();
        let parent = self.containers.find(record.get(Field::Container)?).unwrap_or_default();
        let time = self.time(record)?;
        let creation = Creation { alias, name, kind: self.types.get(kind), parent, time };
        self.containers.create(&creation, self.dialect, self.builder);
        Some(())
    }

    fn destroy_container(&mut self, record: Record<'_>) -> Option<()> {
        let container = self.containers.find(record.get(Field::Name).or(record.get(Field::Container))?)?;
        let time = self.time(record)?;
        for place in self.containers.destroy(container) {
            let is_stuck = self.is_stuck(place);
            let container = &mut self.containers.list[place];
            container.is_stuck = is_stuck;
            for stack in &mut container.stacks {
                self.builder.observe(stack.track, time);
                match is_stuck {
                    true => stack.abandon(time, self.builder),
                    false => stack.reset(time, self.builder),
                }
            }
        }
        Some(())
    }

    /// When SimGrid finds a deadlock, it destroys the ranks within their calls.
    fn is_stuck(&self, place: usize) -> bool {
        let container = &self.containers.list[place];
        let call = container.track.filter(|_| container.is_rank).and_then(|track| self.builder.innermost(track));
        let role = call.map(|procedure| self.types.roles[&procedure]);
        self.dialect == Dialect::SimGrid
            && role.is_some_and(|role| role.is_between_processes() && role.operation != Operation::Finalise)
    }

    #[inline]
    fn begin_state(&mut self, record: Record<'_>) -> Option<()> {
        let value = record.get(Field::Value)?;
        let Subject { container, kind, time } = self.subject(record)?;
        let procedure = self.types.procedure(kind, value, self.dialect, self.builder);
        let details = if record.has_extras() { self.details.of(record, None, self.builder) } else { None };
        let stack = self.containers.stack(container, kind, self.builder);
        match record.kind() {
            Kind::SetState => stack.set(procedure, time, details, self.builder),
            _ => stack.push(procedure, time, details, self.builder),
        }
        Some(())
    }

    #[inline]
    fn end_state(&mut self, record: Record<'_>) -> Option<()> {
        let Subject { container, kind, time } = self.subject(record)?;
        match (self.containers.find_stack(container, kind), record.kind()) {
            (Some(stack), Kind::ResetState) => stack.reset(time, self.builder),
            (None, Kind::ResetState) => {}
            (stack, _) => self.stray_pops += u64::from(!stack.is_some_and(|stack| stack.pop(time, self.builder))),
        }
        Some(())
    }

    fn change_variable(&mut self, record: Record<'_>, change: Change) -> Option<()> {
        let amount = words::number(record.get(Field::Value)?)?;
        let Subject { container, kind, time } = self.subject(record)?;
        let counter = self.types.counter(kind, self.builder);
        self.containers.list[container].steps.push(Step { counter, time, change, amount });
        Some(())
    }

    fn add_event(&mut self, record: Record<'_>) -> Option<()> {
        let value = record.get(Field::Value)?;
        let Subject { container, kind, time } = self.subject(record)?;
        let details = self.details.of(record, Some(&self.types.value_name(kind, value)), self.builder);
        match self.containers.list[container].track {
            Some(track) => self.builder.instant(track, time, &self.types.get(kind).name, details),
            None => self.held_events.push(HeldEvent { container, kind, time, details }),
        }
        Some(())
    }

    fn add_half_link(&mut self, record: Record<'_>) -> Option<()> {
        let word = record.get(Field::Key)?.into();
        let endpoint = self.containers.find(record.get(Field::Endpoint)?)?;
        let Subject { container, kind, time } = self.subject(record)?;
        let half = match record.kind() {
            Kind::StartLink => Half::start(record, endpoint, time, self.dialect),
            _ => Half::end(endpoint, time),
        };
        self.links.add(Key { kind, container, word }, half, &self.containers, self.builder);
        Some(())
    }
}
