//! Small archives, made record by record.

use crate::testing::{Files, open};
use rankline_trace::{SyncEvent, Trace};
use rankline_writers::otf2::Field::{self, Byte, Number, Text};
use rankline_writers::otf2::{COMPILER_PARADIGM, Layout, MPI_PARADIGM, Records, definition, event, string};
use std::collections::BTreeMap;

pub const FUNCTION: u8 = 1;
pub const THREAD: u8 = 1;
pub const STREAM: u8 = 2;
pub const METRICS: u8 = 3;
pub const WORLD: u64 = 0;
/// A type of event that no version of OTF2 has. It gives a location a time, and nothing else.
pub const UNKNOWN_EVENT: u8 = 200;
/// The id of the first string and region that a test defines.
const FIRST_ID: u64 = 100;

/// Two ranks, which are the locations 0 and 1, and a clock of microseconds that claims 1000 of them.
pub struct Made {
    definitions: Records<Vec<u8>>,
    locations: BTreeMap<u64, Records<Vec<u8>>>,
    /// The location that events go to.
    location: u64,
    strings: Vec<String>,
    regions: BTreeMap<String, u64>,
}

impl Made {
    pub fn new() -> Self {
        let mut definitions = Records::new(Vec::new(), Layout::USUAL);
        definitions.define_run(2, 1000).unwrap();
        Self { definitions, locations: BTreeMap::new(), location: 0, strings: Vec::new(), regions: BTreeMap::new() }
    }

    pub fn define(&mut self, kind: u8, fields: &[Field<'_>]) {
        self.definitions.definition(kind, fields).unwrap();
    }

    /// Defines a string, and returns its id.
    pub fn string(&mut self, text: &str) -> u64 {
        let id = FIRST_ID + self.strings.len() as u64;
        self.strings.push(text.into());
        self.define(definition::STRING, &[Number(id), Text(text)]);
        id
    }

    pub fn define_region(&mut self, name: &str, paradigm: u8, role: u8) -> u64 {
        let id = self.string(name);
        self.definitions.define_region(id, paradigm, role, 0).unwrap();
        self.regions.insert(name.into(), id);
        id
    }

    /// The region of this name. If there is none yet, it is defined as MPI's or as a function of the program.
    pub fn region(&mut self, name: &str) -> u64 {
        let paradigm = if name.starts_with("MPI_") { MPI_PARADIGM } else { COMPILER_PARADIGM };
        self.regions.get(name).copied().unwrap_or_else(|| self.define_region(name, paradigm, FUNCTION))
    }

    pub fn define_group(&mut self, id: u64, kind: u8, members: &[u64]) {
        self.definitions.define_group(id, kind, members).unwrap();
    }

    /// Defines a location that has no name, unless it is a thread.
    pub fn define_location(&mut self, id: u64, kind: u8, group: u64) {
        let name = if kind == THREAD { string::THREAD } else { u64::MAX };
        self.define(definition::LOCATION, &[Number(id), Number(name), Byte(kind), Number(1), Number(group)]);
    }

    /// Lets further events go to this location.
    pub fn on(&mut self, location: u64) -> &mut Self {
        self.location = location;
        self
    }

    pub fn event(&mut self, microseconds: u64, kind: u8, fields: &[Field<'_>]) -> &mut Self {
        let records = self.locations.entry(self.location).or_insert_with(|| Records::new(Vec::new(), Layout::USUAL));
        records.event(microseconds, kind, fields).unwrap();
        self
    }

    /// An event whose fields are all numbers.
    pub fn numbers(&mut self, microseconds: u64, kind: u8, numbers: &[u64]) -> &mut Self {
        self.event(microseconds, kind, &numbers.iter().copied().map(Number).collect::<Vec<_>>())
    }

    pub fn enter(&mut self, microseconds: u64, name: &str) -> &mut Self {
        let region = self.region(name);
        self.numbers(microseconds, event::ENTER, &[region])
    }

    pub fn leave(&mut self, microseconds: u64, name: &str) -> &mut Self {
        let region = self.region(name);
        self.numbers(microseconds, event::LEAVE, &[region])
    }

    pub fn call(&mut self, start: u64, end: u64, name: &str) -> &mut Self {
        self.enter(start, name).leave(end, name)
    }

    pub fn files(self) -> Files {
        let mut files =
            vec![("t.otf2".into(), Layout::USUAL.anchor(2, 0)), ("t.def".into(), self.definitions.finish().unwrap())];
        for (location, records) in self.locations {
            files.push((format!("t/{location}.evt"), records.finish().unwrap()));
        }
        files
    }

    /// A rank that was given no events gets an empty file.
    pub fn open(mut self) -> Trace {
        for rank in 0..2 {
            self.locations.entry(rank).or_insert_with(|| Records::new(Vec::new(), Layout::USUAL));
        }
        open(&self.files()).unwrap()
    }
}

/// A track's records of synchronisation, with their times in microseconds.
pub fn synchronisation(trace: &Trace, track: usize) -> Vec<(i64, SyncEvent)> {
    trace.tracks[track].synchronisation.iter().map(|record| (record.time / 1000, record.event)).collect()
}

#[track_caller]
pub fn assert_only_remarks(trace: &Trace, words: &str) {
    assert_eq!(trace.about.warnings, [""; 0]);
    let remarks = &trace.about.remarks;
    assert!(remarks.iter().any(|remark| remark.contains(words)), "no {words:?} in {remarks:?}");
}
