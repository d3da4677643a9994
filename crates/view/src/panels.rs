//! Which panel is open, and what is chosen within the panels.

use rankline_protocol::table::{Arrangement, Sort};
use rankline_protocol::{Measure, PathList, RecordPlace, WaitList};

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panel {
    #[default]
    Procedures,
    CallTree,
    Ranks,
    Messages,
    Waits,
    Path,
    Steps,
    Devices,
    Cursor,
    Records,
    About,
}

/// Names a table. Links hold this text and the table's CSV file ends in it, so it never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableId(&'static str);

impl TableId {
    pub const PROCEDURES: Self = Self("procedures");
    pub const GROUPS: Self = Self("groups");
    pub const CALL_TREE: Self = Self("call-tree");
    pub const CALLERS: Self = Self("callers");
    pub const DURATIONS: Self = Self("durations");
    pub const TIME_BY_RANK: Self = Self("time-by-rank");
    pub const IMBALANCE: Self = Self("imbalance");
    pub const RANKS: Self = Self("ranks");
    pub const PAIRS: Self = Self("pairs");
    pub const UNMATCHED: Self = Self("unmatched");
    pub const SIZES: Self = Self("sizes");
    pub const WAIT_CAUSES: Self = Self("wait-causes");
    pub const WAITS_BY_CALL: Self = Self("waits-by-call");
    pub const WAITS_BY_KIND: Self = Self("waits-by-kind");
    pub const WAITS_BY_CALL_PATH: Self = Self("waits-by-call-path");
    pub const FINDINGS: Self = Self("findings");
    pub const PATH_PROCEDURES: Self = Self("path-procedures");
    pub const PATH_CALL_PATHS: Self = Self("path-call-paths");
    pub const PATH_RANKS: Self = Self("path-ranks");
    pub const WHAT_IF: Self = Self("what-if");
    pub const STEPS: Self = Self("steps");
    pub const DEVICES: Self = Self("devices");
    pub const IDLE_STREAMS: Self = Self("idle-streams");
    pub const WORST_WAITS: Self = Self("worst-waits");
    pub const CLOCK_OFFSETS: Self = Self("clock-offsets");
    pub const STACKS: Self = Self("stacks");
    pub const IN_FLIGHT: Self = Self("in-flight");
    pub const COMPARED_PROCEDURES: Self = Self("compared-procedures");
    pub const COMPARED_CALL_TREE: Self = Self("compared-call-tree");
    pub const COUNTERS: Self = Self("counters");
    pub const STORED: Self = Self("stored-table");

    pub fn as_str(self) -> &'static str {
        self.0
    }

    /// The table's name within a sentence, such as `call tree`.
    pub fn in_words(self) -> String {
        self.0.replace('-', " ")
    }
}

/// What is chosen within the panels and the preview.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PanelSettings {
    /// The tables that the user has arranged, by the text of their [`TableId`].
    pub tables: BTreeMap<String, Arrangement>,
    /// The procedure whose durations are shown.
    pub procedure: Option<String>,
    pub by_group: bool,
    pub bottom_up: bool,
    pub matrix: Measure,
    pub lists_unmatched: bool,
    pub waits: WaitList,
    pub path: PathList,
    /// The percentage of its speed at which a replay runs the chosen procedure; `None` for twice as fast.
    pub speed: Option<u32>,
    /// The procedure whose calls begin the steps; `None` for the one that fits best.
    pub step_marker: Option<String>,
    pub preview: PreviewSettings,
    pub records: RecordPlace,
    /// Which of the tables that the file stores is shown, counted from 0.
    pub stored_table: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PreviewSettings {
    pub as_lines: bool,
    /// The preview is computed even if the file stores one.
    pub computed: bool,
    /// The labels of the sets that are switched off.
    pub hidden: BTreeSet<String>,
}

impl PanelSettings {
    pub fn arrangement(&self, table: TableId) -> Arrangement {
        self.tables.get(table.as_str()).cloned().unwrap_or_default()
    }

    /// The table of pairs follows the matrix, so that the darkest cell is its first row.
    pub(crate) fn shade_matrix(&mut self, measure: Measure) {
        self.matrix = measure;
        let column = match measure {
            Measure::Count => None,
            Measure::Bytes => Some("size"),
            Measure::Flight => Some("in_flight"),
        };
        let sort = column.map(|column| Sort { column: column.into(), descending: true });
        self.arrange(TableId::PAIRS, |table| table.sort = sort);
    }

    /// A table that is back in its own order is forgotten, so that the link becomes as short as it was.
    pub(crate) fn arrange(&mut self, table: TableId, change: impl FnOnce(&mut Arrangement)) {
        change(self.tables.entry(table.as_str().into()).or_default());
        self.tables.retain(|_, arrangement| *arrangement != Arrangement::default());
    }
}
