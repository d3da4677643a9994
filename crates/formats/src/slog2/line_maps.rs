//! A drawable names only a line. Each map gives every line a path of numbers, and the lines of one path share a row.

use super::header::{Header, skip_methods, string};
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::{Builder, TrackId, TrackKey};
use rustc_hash::{FxHashMap, FxHashSet};

/// The title of the map that gives each line a row of its own.
const IDENTITY: &str = "Identity Map";
// The columns that converters write.
pub(super) const WORLD_RANK: &str = "world_rank";
pub(super) const COMMUNICATOR: &str = "commID";
pub(super) const COMMUNICATOR_RANK: &str = "comm_rank";
const LINE: &str = "LineID";

/// The lines that a map lacks are processes, numbered from here.
const UNMAPPED: u32 = 1 << 31;
const MOST_NAMED_COLUMNS: usize = 8;
const LONGEST_COLUMN_NAME: usize = 40;
const MOST_COMPARED_MAPS: usize = 16;

pub(super) type Line = i32;

pub(super) struct LineMap {
    pub title: String,
    /// There is at least one, unless the map has no rows.
    pub columns: Vec<String>,
    rows: FxHashMap<Line, Row>,
}

struct Row {
    /// A number for each column.
    path: Box<[i32]>,
    key: TrackKey,
}

struct Entry {
    line: Line,
    path: Box<[i32]>,
}

/// Which lines a line is grouped with, whatever the numbers of its process and its row are.
#[derive(Clone, Copy, PartialEq)]
struct Neighbours {
    first_of_process: Line,
    first_of_row: Line,
}

impl LineMap {
    /// Returns at least one map. The first gives the tracks.
    pub async fn read_all(file: &File, header: &Header, builder: &mut Builder) -> Result<Vec<Self>> {
        let table = header.line_maps.table(file, Self::parse).await?;
        if !table.is_whole {
            builder.warn(format!("{}: its line maps, which tell the ranks, are lost or damaged", file.path()));
        }
        if table.entries.is_empty() {
            return Ok(vec![Self { title: IDENTITY.into(), columns: Vec::new(), rows: FxHashMap::default() }]);
        }
        Ok(table.entries)
    }

    fn parse(fields: &mut Fields<'_>) -> Option<Self> {
        let title = string(fields)?;
        let column_count = fields.u32().filter(|&count| count > 0)?;
        let columns = (0..column_count).map(|_| string(fields)).collect::<Option<_>>()?;
        let mut entries = Vec::new();
        for _ in 0..fields.u32()? {
            let line = fields.i32()?;
            let path = (0..column_count).map(|_| fields.i32()).collect::<Option<_>>()?;
            entries.push(Entry { line, path });
        }
        skip_methods(fields)?;
        Some(Self { title, columns, rows: rows(entries) })
    }

    /// Each line with its path.
    pub fn paths(&self) -> impl Iterator<Item = (Line, &[i32])> {
        self.rows.iter().map(|(&line, row)| (line, &*row.path))
    }

    /// Whether the map has rows, but none for this line.
    pub fn lacks(&self, line: Line) -> bool {
        !self.rows.is_empty() && !self.rows.contains_key(&line)
    }

    pub fn key(&self, line: Line) -> TrackKey {
        match self.rows.get(&line) {
            Some(row) => row.key,
            None if self.rows.is_empty() => TrackKey::new(line as u32, 0),
            None => TrackKey::new(line as u32 ^ UNMAPPED, 0),
        }
    }

    /// Adds a line's track. The first column names its process, and the others its thread.
    pub fn track(&self, line: Line, builder: &mut Builder) -> TrackId {
        let key = self.key(line);
        let track = builder.track(key);
        let Some(row) = self.rows.get(&line) else {
            builder.name_process(key.process, format!("line {line}"));
            return track;
        };
        let numbered = self.columns.iter().zip(&row.path).take(MOST_NAMED_COLUMNS);
        let names: Vec<String> = numbered.map(|(column, number)| format!("{} {number}", spoken(column))).collect();
        builder.name_process(key.process, &names[0]);
        if names.len() > 1 {
            builder.name_thread(track, names[1..].join(", "));
        }
        track
    }

    /// How the map groups some lines into processes and rows.
    fn arrangement(&self, lines: &[Line]) -> Vec<Neighbours> {
        let mut processes = FxHashMap::default();
        let mut rows = FxHashMap::default();
        let mut arrangement = Vec::new();
        for &line in lines {
            let key = self.key(line);
            let first_of_process = *processes.entry(key.process).or_insert(line);
            let first_of_row = *rows.entry(key).or_insert(line);
            arrangement.push(Neighbours { first_of_process, first_of_row });
        }
        // One process that holds all rows says no more than a process for each.
        if processes.len() == 1 {
            for neighbours in &mut arrangement {
                neighbours.first_of_process = neighbours.first_of_row;
            }
        }
        arrangement
    }
}

/// The first number of a path is its process, and the second its thread. A longer path has its place among all the
/// paths for a thread.
fn rows(mut entries: Vec<Entry>) -> FxHashMap<Line, Row> {
    entries.sort_by(|one, other| one.path.cmp(&other.path));
    let mut rows = FxHashMap::default();
    for (place, alike) in entries.chunk_by(|one, other| one.path == other.path).enumerate() {
        let path = &alike[0].path;
        let thread = match **path {
            [_] => 0,
            [_, thread] => thread as u32,
            _ => place as u32,
        };
        for entry in alike {
            rows.insert(entry.line, Row { path: path.clone(), key: TrackKey::new(path[0] as u32, thread) });
        }
    }
    rows
}

/// A column's name as it is shown in the label of a track.
fn spoken(column: &str) -> &str {
    match column {
        WORLD_RANK | COMMUNICATOR_RANK => "rank",
        COMMUNICATOR => "communicator",
        LINE => "line",
        _ => column.get(..LONGEST_COLUMN_NAME).unwrap_or(column),
    }
}

/// The maps after the first that put the lines in use on rows in a way of their own.
pub(super) fn telling_more<'a>(maps: &'a [LineMap], lines: &[Line]) -> Vec<&'a LineMap> {
    let mut arrangements = vec![maps[0].arrangement(lines)];
    let mut titles = FxHashSet::default();
    let mut telling = Vec::new();
    for map in maps[1..].iter().take(MOST_COMPARED_MAPS) {
        if map.title == IDENTITY || !titles.insert(&map.title) {
            continue;
        }
        let arrangement = map.arrangement(lines);
        if !arrangements.contains(&arrangement) {
            arrangements.push(arrangement);
            telling.push(map);
        }
    }
    telling
}
