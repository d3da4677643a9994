//! The types of containers, states, events, variables and links, which share one name space, and their values.

use super::dialect::Dialect;
use super::names::Names;
use super::roles;
use super::words::text;
use rankline_trace::{Builder, Counter, CounterId, Paradigm, ProcedureId, Rgb, Role};
use rustc_hash::FxHashMap;

/// The alias of the root container and of its type, which are never defined.
pub(super) const ROOT: &[u8] = b"0";

pub(super) struct Type {
    pub alias: String,
    pub name: String,
    /// Places in [`Types::values`].
    values: Names,
    counter: Option<CounterId>,
}

struct Value {
    alias: String,
    name: String,
    colour: Option<Rgb>,
    /// It is made when a state first has the value.
    procedure: Option<ProcedureId>,
}

pub(super) struct Types {
    list: Vec<Type>,
    names: Names,
    values: Vec<Value>,
    pub roles: FxHashMap<ProcedureId, Role>,
}

impl Types {
    pub fn new() -> Self {
        let mut types =
            Self { list: Vec::new(), names: Names::default(), values: Vec::new(), roles: FxHashMap::default() };
        types.define(ROOT, ROOT);
        types
    }

    pub fn define(&mut self, alias: &[u8], name: &[u8]) {
        self.names.add(alias, name, self.list.len());
        self.list.push(Type { alias: text(alias), name: text(name), values: Names::default(), counter: None });
    }

    #[inline]
    pub fn find(&self, word: &[u8]) -> Option<usize> {
        self.names.find(word)
    }

    pub fn get(&self, kind: usize) -> &Type {
        &self.list[kind]
    }

    /// Returns the value's place.
    pub fn define_value(&mut self, kind: usize, alias: &[u8], name: &[u8], colour: Option<&[u8]>) -> usize {
        let place = self.values.len();
        self.list[kind].values.add(alias, name, place);
        let colour = colour.and_then(read_colour);
        self.values.push(Value { alias: text(alias), name: text(name), colour, procedure: None });
        place
    }

    /// A value that was never defined is its own name.
    pub fn value_name(&self, kind: usize, word: &[u8]) -> String {
        self.list[kind].values.find(word).map_or_else(|| text(word), |place| self.values[place].name.clone())
    }

    #[inline]
    pub fn procedure(&mut self, kind: usize, word: &[u8], dialect: Dialect, builder: &mut Builder) -> ProcedureId {
        let place = self.list[kind].values.find(word).unwrap_or_else(|| self.define_value(kind, word, word, None));
        self.values[place].procedure.unwrap_or_else(|| self.make_procedure(kind, place, dialect, builder))
    }

    pub fn counter(&mut self, kind: usize, builder: &mut Builder) -> CounterId {
        let Type { name, counter, .. } = &mut self.list[kind];
        *counter.get_or_insert_with(|| {
            builder.counter(Counter {
                name: name.clone(),
                scope: String::new(),
                unit: String::new(),
                accumulates: false,
            })
        })
    }

    #[cold]
    fn make_procedure(&mut self, kind: usize, place: usize, dialect: Dialect, builder: &mut Builder) -> ProcedureId {
        let type_name = &self.list[kind].name;
        let value = &mut self.values[place];
        let name = roles::procedure_name(&value.alias, &value.name);
        let role = roles::role(dialect, &value.alias, name, type_name);
        let procedure = builder.procedure(name, if role.paradigm == Paradigm::Mpi { "MPI" } else { type_name });
        builder.role(procedure, *self.roles.entry(procedure).or_insert(role));
        if value.colour.is_some() {
            builder.colour(procedure, value.colour);
        }
        *value.procedure.insert(procedure)
    }
}

/// A colour is three numbers from 0 to 1.
fn read_colour(word: &[u8]) -> Option<Rgb> {
    let parts = str::from_utf8(word).ok()?.split([' ', '\t', ',']).filter(|part| !part.is_empty());
    let mut levels = parts.map(|part| part.parse().ok().map(|share: f64| (share * 255.0).round() as u8));
    Some(Rgb(levels.next()??, levels.next()??, levels.next()??))
}
