//! The panels and what is chosen in them, as links store them.

use crate::panels::{Panel, PanelSettings, PreviewSettings};
use rankline_protocol::table::{Arrangement, Sort};
use rankline_protocol::{Measure, PathList, RecordPlace, WaitList};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Panel")]
pub enum PanelName {
    #[serde(rename = "Procedures")]
    Procedures,
    #[serde(rename = "CallTree")]
    CallTree,
    #[serde(rename = "Ranks")]
    Ranks,
    #[serde(rename = "Messages")]
    Messages,
    #[serde(rename = "Waits")]
    Waits,
    #[serde(rename = "Path")]
    Path,
    #[serde(rename = "Steps")]
    Steps,
    #[serde(rename = "Devices")]
    Devices,
    #[serde(rename = "Cursor")]
    Cursor,
    #[serde(rename = "Records")]
    Records,
    #[serde(rename = "About")]
    About,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredPanels {
    tables: BTreeMap<String, StoredArrangement>,
    procedure: Option<String>,
    by_group: bool,
    bottom_up: bool,
    #[serde(with = "MeasureName")]
    matrix: Measure,
    lists_unmatched: bool,
    #[serde(with = "WaitListName")]
    waits: WaitList,
    #[serde(with = "PathListName")]
    path: PathList,
    speed: Option<u32>,
    step_marker: Option<String>,
    preview: StoredPreviewSettings,
    records: StoredRecordPlace,
    stored_table: u32,
}

impl From<PanelSettings> for StoredPanels {
    fn from(panels: PanelSettings) -> Self {
        Self {
            tables: panels.tables.into_iter().map(|(id, table)| (id, table.into())).collect(),
            procedure: panels.procedure,
            by_group: panels.by_group,
            bottom_up: panels.bottom_up,
            matrix: panels.matrix,
            lists_unmatched: panels.lists_unmatched,
            waits: panels.waits,
            path: panels.path,
            speed: panels.speed,
            step_marker: panels.step_marker,
            preview: panels.preview.into(),
            records: panels.records.into(),
            stored_table: panels.stored_table,
        }
    }
}

impl From<StoredPanels> for PanelSettings {
    fn from(stored: StoredPanels) -> Self {
        Self {
            tables: stored.tables.into_iter().map(|(id, table)| (id, table.into())).collect(),
            procedure: stored.procedure,
            by_group: stored.by_group,
            bottom_up: stored.bottom_up,
            matrix: stored.matrix,
            lists_unmatched: stored.lists_unmatched,
            waits: stored.waits,
            path: stored.path,
            speed: stored.speed,
            step_marker: stored.step_marker,
            preview: stored.preview.into(),
            records: stored.records.into(),
            stored_table: stored.stored_table,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Measure")]
enum MeasureName {
    #[serde(rename = "Count")]
    Count,
    #[serde(rename = "Bytes")]
    Bytes,
    #[serde(rename = "Flight")]
    Flight,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "WaitList")]
enum WaitListName {
    #[serde(rename = "Causes")]
    Causes,
    #[serde(rename = "Calls")]
    Calls,
    #[serde(rename = "CallPaths")]
    CallPaths,
    #[serde(rename = "Worst")]
    Worst,
    #[serde(rename = "Clocks")]
    Clocks,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "PathList")]
enum PathListName {
    #[serde(rename = "Procedures")]
    Procedures,
    #[serde(rename = "CallPaths")]
    CallPaths,
    #[serde(rename = "Ranks")]
    Ranks,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredArrangement {
    sort: Option<StoredSort>,
    filter: String,
    branches: Vec<(u32, bool)>,
}

impl From<Arrangement> for StoredArrangement {
    fn from(table: Arrangement) -> Self {
        Self { sort: table.sort.map(Into::into), filter: table.filter, branches: table.branches }
    }
}

impl From<StoredArrangement> for Arrangement {
    fn from(stored: StoredArrangement) -> Self {
        Self { sort: stored.sort.map(Into::into), filter: stored.filter, branches: stored.branches }
    }
}

/// The column is named by its id.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSort {
    column: String,
    descending: bool,
}

impl From<Sort> for StoredSort {
    fn from(sort: Sort) -> Self {
        Self { column: sort.column, descending: sort.descending }
    }
}

impl From<StoredSort> for Sort {
    fn from(stored: StoredSort) -> Self {
        Self { column: stored.column, descending: stored.descending }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredPreviewSettings {
    as_lines: bool,
    computed: bool,
    hidden: BTreeSet<String>,
}

impl From<PreviewSettings> for StoredPreviewSettings {
    fn from(preview: PreviewSettings) -> Self {
        Self { as_lines: preview.as_lines, computed: preview.computed, hidden: preview.hidden }
    }
}

impl From<StoredPreviewSettings> for PreviewSettings {
    fn from(stored: StoredPreviewSettings) -> Self {
        Self { as_lines: stored.as_lines, computed: stored.computed, hidden: stored.hidden }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredRecordPlace {
    file: u32,
    only: Option<u32>,
    page: u32,
}

impl From<RecordPlace> for StoredRecordPlace {
    fn from(place: RecordPlace) -> Self {
        Self { file: place.file, only: place.only, page: place.page }
    }
}

impl From<StoredRecordPlace> for RecordPlace {
    fn from(stored: StoredRecordPlace) -> Self {
        Self { file: stored.file, only: stored.only, page: stored.page }
    }
}
