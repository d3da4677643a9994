//! The call trees of all runs as one tree, joined by the names along each path.

use crate::comparison::{Comparison, Presence};
use crate::tables::{presence_cell, presence_column};
use rankline_protocol::names;
use rankline_protocol::table::{Arrangement, Branch, Column, Row, Table, Unit};
use rankline_trace::{Cell, Nanos, Rgb};
use std::collections::{BTreeMap, HashMap};

/// A branch is open at first if it takes this much of some run's time, and lies no deeper than this.
const OPEN_SHARE: f64 = 0.05;
const OPEN_DEPTH: u32 = 12;
/// The node above the outermost calls.
const ROOT: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfolding {
    /// The branches that the user has opened are open, and so are the costly ones that the user has not closed.
    AsChosen,
    Whole,
}

struct Node<'a> {
    name: &'a str,
    parent: usize,
    children: Vec<usize>,
    /// For each run, its figures on this path if it has the path.
    sums: Vec<Option<Sum>>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    calls: u64,
    inclusive: Nanos,
}

/// Parents come before their children.
struct Tree<'a> {
    nodes: Vec<Node<'a>>,
}

impl Comparison {
    /// The rows of the open branches, sorted among their siblings. A filter keeps what matches, and its callers.
    pub fn call_tree(&self, arrangement: &Arrangement, unfolding: Unfolding, colours: &BTreeMap<String, Rgb>) -> Table {
        let columns = self.tree_columns();
        if !self.shares_procedures(self.last()) {
            return Table { columns, rows: Vec::new() };
        }
        let tree = Tree::of(self);
        let filter = arrangement.filter.trim().to_lowercase();
        let is_kept = tree.kept_by(&filter);
        let chosen: HashMap<u32, bool> = arrangement.branches.iter().copied().collect();
        let children = |node: usize| {
            let mut kept: Vec<usize> = tree.nodes[node].children.iter().copied().filter(|&it| is_kept[it]).collect();
            tree.sort(&mut kept, &columns, arrangement);
            kept
        };

        let mut rows = Vec::new();
        let mut pending: Vec<(usize, Option<Branch>)> = children(ROOT).into_iter().rev().map(|it| (it, None)).collect();
        while let Some((place, parent)) = pending.pop() {
            let node = &tree.nodes[place];
            let key = Branch::key(parent.map_or(0, |parent| parent.key), node.name);
            let depth = parent.map_or(0, |parent| parent.depth + 1);
            let below = children(place);
            let is_open_at_first = !filter.is_empty() || (depth < OPEN_DEPTH && tree.is_costly(node));
            let is_open = unfolding == Unfolding::Whole || chosen.get(&key).copied().unwrap_or(is_open_at_first);
            let branch = Branch { key, depth, is_open: (!below.is_empty()).then_some(is_open) };
            if is_open {
                pending.extend(below.into_iter().rev().map(|child| (child, Some(branch))));
            }
            rows.push(Row {
                branch: Some(branch),
                colour: colours.get(node.name).copied(),
                remark: node.presence().mark().map(String::from),
                ..node.cells(depth).into()
            });
        }
        Table { columns, rows }
    }

    fn tree_columns(&self) -> Vec<Column> {
        let depth = Column { only_in_csv: true, ..Column::new("depth", "Depth", Unit::Count) };
        let mut columns = vec![Column::new("procedure", "Procedure", Unit::Text), depth, presence_column()];
        columns.extend(self.columns("inclusive", "Incl.", Unit::Duration, "Inclusive time, summed over tracks"));
        columns.push(self.difference_column("inclusive", "inclusive time"));
        columns.extend(self.columns("calls", "Calls", Unit::Count, "Calls, summed over tracks"));
        columns
    }
}

impl<'a> Tree<'a> {
    fn of(comparison: &'a Comparison) -> Self {
        let runs = comparison.runs();
        let node = |name, parent| Node { name, parent, children: Vec::new(), sums: vec![None; runs.len()] };
        let mut nodes = vec![node("", ROOT)];
        let mut by_parent_and_name: HashMap<(usize, &str), usize> = HashMap::new();
        for (run, figures) in runs.iter().enumerate() {
            let mut node_of_path: Vec<usize> = Vec::new();
            for path in &figures.paths {
                let parent = path.caller.map_or(ROOT, |caller| node_of_path[caller as usize]);
                let name = figures.path_names[path.procedure as usize].as_str();
                let place = *by_parent_and_name.entry((parent, name)).or_insert(nodes.len());
                if place == nodes.len() {
                    nodes.push(node(name, parent));
                    nodes[parent].children.push(place);
                }
                node_of_path.push(place);
                nodes[place].add(run, path.calls, path.inclusive);
                if parent == ROOT {
                    nodes[ROOT].add(run, path.calls, path.inclusive);
                }
            }
        }
        Self { nodes }
    }

    /// For each node, whether it or something below it has the filter in its name.
    fn kept_by(&self, filter: &str) -> Vec<bool> {
        let matches = |node: &Node| filter.is_empty() || names::contains(node.name, filter);
        let mut is_kept: Vec<bool> = self.nodes.iter().map(matches).collect();
        for (place, node) in self.nodes.iter().enumerate().rev() {
            is_kept[node.parent] |= is_kept[place];
        }
        is_kept
    }

    fn is_costly(&self, node: &Node) -> bool {
        let is_costly_in = |run| node.inclusive(run) as f64 > OPEN_SHARE * self.nodes[ROOT].inclusive(run) as f64;
        (0..node.sums.len()).any(is_costly_in)
    }

    /// Unless the user has chosen a column, the largest changes come first.
    fn sort(&self, siblings: &mut [usize], columns: &[Column], arrangement: &Arrangement) {
        let chosen = arrangement.sort.as_ref().and_then(|sort| {
            let column = columns.iter().position(|column| column.id == sort.column)?;
            Some((column, sort.descending))
        });
        siblings.sort_by_cached_key(|&place| {
            let node = &self.nodes[place];
            let figure = match chosen.map(|(column, _)| node.cells(0).swap_remove(column)) {
                None => i128::from(node.difference().unsigned_abs()),
                Some(Cell::Duration(time)) => time.into(),
                Some(Cell::Count(count)) => count.into(),
                Some(_) => 0,
            };
            (figure, node.name.to_lowercase())
        });
        if chosen.is_none_or(|(_, descending)| descending) {
            siblings.reverse();
        }
    }
}

impl Node<'_> {
    fn add(&mut self, run: usize, calls: u64, inclusive: Nanos) {
        let sum = self.sums[run].get_or_insert_default();
        sum.calls = sum.calls.saturating_add(calls);
        sum.inclusive = sum.inclusive.saturating_add(inclusive);
    }

    fn inclusive(&self, run: usize) -> Nanos {
        self.sums[run].map_or(0, |sum| sum.inclusive)
    }

    fn difference(&self) -> Nanos {
        self.inclusive(self.sums.len() - 1).saturating_sub(self.inclusive(0))
    }

    fn presence(&self) -> Presence {
        Presence::of(self.sums[0].is_some(), self.sums[self.sums.len() - 1].is_some())
    }

    fn cells(&self, depth: u32) -> Vec<Cell> {
        let presence = presence_cell(self.presence());
        let mut cells = vec![Cell::Text(self.name.into()), Cell::Count(depth.into()), presence];
        cells.extend(self.sums.iter().map(|sum| sum.map_or(Cell::Empty, |sum| Cell::Duration(sum.inclusive))));
        cells.push(Cell::Duration(self.difference()));
        cells.extend(self.sums.iter().map(|sum| sum.map_or(Cell::Empty, |sum| Cell::Count(sum.calls))));
        cells
    }
}
