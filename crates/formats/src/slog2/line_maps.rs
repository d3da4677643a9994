//! A drawable names only a line. Each map gives every line a path of numbers, and lines of one path share a row.

use super::header::{Header, counted, string};
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::{Builder, Communicator, TrackId, TrackKey};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const IDENTITY: &str = "Identity Map";
/// Lines that a map lacks are processes numbered from here.
const UNMAPPED: u32 = 1 << 31;

pub(super) struct LineMap {
    pub title: String,
    columns: Vec<String>,
    rows: FxHashMap<i32, Row>,
}

struct Row {
    path: Box<[i32]>,
    key: TrackKey,
}

impl LineMap {
    /// At least one map. The first gives the tracks.
    pub async fn read_all(file: &File, header: &Header, builder: &mut Builder) -> Result<Vec<Self>> {
        let (mut maps, is_whole) = header.line_maps.table(file, Self::parse).await?;
        if !is_whole {
            builder.warn(format!("{}: its line maps, which tell the ranks, are lost or damaged", file.path()));
        }
        if maps.is_empty() {
            maps.push(Self { title: IDENTITY.into(), columns: Vec::new(), rows: FxHashMap::default() });
        }
        Ok(maps)
    }

    fn parse(fields: &mut Fields<'_>) -> Option<Self> {
        let title = string(fields)?;
        let columns: Vec<String> =
            (0..fields.u32().filter(|&count| count > 0)?).map(|_| string(fields)).collect::<Option<_>>()?;
        let row = |fields: &mut Fields<'_>| {
            Some((fields.i32()?, columns.iter().map(|_| fields.i32()).collect::<Option<_>>()?))
        };
        let mut paths: Vec<(i32, Box<[i32]>)> = (0..fields.u32()?).map(|_| row(fields)).collect::<Option<_>>()?;
        counted(fields, 4)?;
        // A path of more than two numbers is its process and its place among the paths.
        paths.sort_by(|(_, one), (_, other)| one.cmp(other));
        let alike = paths.chunk_by(|(_, one), (_, other)| one == other).enumerate();
        let rows = alike.flat_map(|(place, lines)| {
            lines.iter().map(move |(line, path)| {
                let thread = if path.len() > 2 { place as u32 } else { path.get(1).map_or(0, |&thread| thread as u32) };
                (*line, Row { path: path.clone(), key: TrackKey::new(path[0] as u32, thread) })
            })
        });
        Some(Self { title, rows: rows.collect(), columns })
    }

    /// Whether the map has rows, but none for this line.
    pub fn lacks(&self, line: i32) -> bool {
        !self.rows.is_empty() && !self.rows.contains_key(&line)
    }

    pub fn track(&self, line: i32, builder: &mut Builder) -> TrackId {
        let key = self.key(line);
        let track = builder.track(key);
        let Some(Row { path, .. }) = self.rows.get(&line) else {
            builder.name_process(key.process, format!("line {line}"));
            return track;
        };
        let mut names =
            self.columns.iter().zip(path).take(8).map(|(column, number)| format!("{} {number}", spoken(column)));
        names.next().into_iter().for_each(|name| builder.name_process(key.process, name));
        if path.len() > 1 {
            builder.name_thread(track, names.collect::<Vec<_>>().join(", "));
        }
        track
    }

    fn key(&self, line: i32) -> TrackKey {
        let unmapped = || TrackKey::new(line as u32 ^ if self.rows.is_empty() { 0 } else { UNMAPPED }, 0);
        self.rows.get(&line).map_or_else(unmapped, |row| row.key)
    }
}

fn spoken(column: &str) -> &str {
    match column {
        "world_rank" | "comm_rank" => "rank",
        "commID" => "communicator",
        "LineID" => "line",
        _ => column.get(..40).unwrap_or(column),
    }
}

/// The maps after the first that put the lines in use on rows in a way of their own.
pub(super) fn telling_more<'a>(maps: &'a [LineMap], lines: &[i32]) -> impl Iterator<Item = &'a LineMap> {
    // For each line, the first line of its process and the first of its row.
    let arrangement = |map: &LineMap| -> Vec<(i32, i32)> {
        let (mut processes, mut rows) = (FxHashMap::default(), FxHashMap::default());
        let firsts = lines.iter().map(|&line| {
            let key = map.key(line);
            (*processes.entry(key.process).or_insert(line), *rows.entry(key).or_insert(line))
        });
        let firsts: Vec<_> = firsts.collect();
        // One process that holds all rows says no more than a process for each.
        if processes.len() == 1 { firsts.iter().map(|&(_, row)| (row, row)).collect() } else { firsts }
    };
    let (mut seen, mut titles) = (vec![arrangement(&maps[0])], FxHashSet::default());
    let others = maps[1..].iter().take(16).filter(move |map| map.title != IDENTITY && titles.insert(&map.title));
    others.filter(move |map| {
        let new = Some(arrangement(map)).filter(|arrangement| !seen.contains(arrangement));
        new.map(|arrangement| seen.push(arrangement)).is_some()
    })
}

/// What a converted CLOG2 file still says of its communicators: each line is a rank in one of them.
#[derive(Default)]
pub(super) struct Communicators {
    pub of_line: FxHashMap<i32, i32>,
    pub by_number: FxHashMap<i32, Communicator>,
}

impl Communicators {
    pub fn among(maps: &[LineMap]) -> Self {
        let found = maps.iter().find(|map| map.columns.starts_with(&["commID".into(), "comm_rank".into()]));
        let Some(map) = found.filter(|_| maps[0].columns[0] == "world_rank") else { return Self::default() };
        let mut members: FxHashMap<i32, BTreeMap<i32, u32>> = FxHashMap::default();
        for (&line, Row { path, .. }) in &map.rows {
            members.entry(path[0]).or_default().insert(path[1], maps[0].key(line).process);
        }
        let communicator = |(number, ranks): (i32, BTreeMap<i32, u32>)| {
            let name = if number == 0 { "MPI_COMM_WORLD".into() } else { format!("communicator {number}") };
            (number, Communicator::new(name, ranks.into_values().collect()))
        };
        let of_line = map.rows.iter().map(|(&line, row)| (line, row.path[0])).collect();
        Self { of_line, by_number: members.into_iter().map(communicator).collect() }
    }
}
