use rankline_protocol::table::Arrangement;
use rankline_protocol::{Measure, RecordPlace, WaitList};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Panel {
    #[default]
    Procedures,
    CallTree,
    Ranks,
    Messages,
    Waits,
    Cursor,
    Records,
    About,
}

/// What is chosen within the panels and the preview.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PanelSettings {
    /// By the table's name.
    pub tables: BTreeMap<String, Arrangement>,
    /// The procedure whose durations are shown.
    pub procedure: Option<String>,
    pub by_group: bool,
    pub bottom_up: bool,
    pub matrix: Measure,
    pub lists_unmatched: bool,
    pub waits: WaitList,
    pub preview: PreviewSettings,
    pub records: RecordPlace,
    /// The place of the one that is shown among the tables that the file stores.
    pub stored_table: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PreviewSettings {
    pub as_lines: bool,
    /// Compute it even if the file stores one.
    pub computed: bool,
    /// Labels of the sets that are switched off.
    pub hidden: BTreeSet<String>,
}

/// Takes a name out of a set, or else puts it in.
pub fn toggle(names: &mut BTreeSet<String>, name: &str) {
    if !names.remove(name) {
        names.insert(name.into());
    }
}
