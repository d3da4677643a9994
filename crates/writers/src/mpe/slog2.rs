//! SLOG-2. A script becomes a tree of two levels: the header, the leaves, their root, and the tables.

use super::bytes::packed;
use super::translation::{Drawable, Point, Shape, drawables};
use crate::Create;
use crate::script::{PROCEDURES, Script};
use std::io::{self, Write};

const HEADER_BYTES: u64 = 108;
const NODE_HEAD_BYTES: u32 = 34;
const LEAF_BYTES: i32 = 65536;
/// The header counts a node's children in 16 bits, so a large run gets larger leaves.
const MOST_LEAVES: u64 = 30_000;
const SMALLEST_LEAF: u64 = 2000;

// The shapes of categories.
pub const STATE: i32 = 1;
pub const ARROW: i32 = 2;

/// The category of a script's messages. Those of its procedures follow.
const MESSAGE: i32 = 0;
const STATE_SHADOW: i32 = -3;

// The kinds of drawable.
const PRIMITIVE: u8 = 0;
const COMPOSITE: u8 = 1;

/// An empty list of the methods that the viewer offers.
const NO_METHODS: u16 = 0;

/// Where a part of the file lies.
#[derive(Clone, Copy, Default)]
struct Pointer {
    offset: u64,
    size: u32,
}

/// Seconds, and a line.
pub type Vertex = (f64, i32);

#[derive(Clone, Default)]
pub struct Node {
    /// 0 for a leaf.
    depth: u16,
    start_s: f64,
    end_s: f64,
    arrows: Vec<Listed>,
    states: Vec<Listed>,
    children: Vec<Child>,
}

/// A drawable's bytes, with the time by which it is sorted.
#[derive(Clone)]
struct Listed {
    start_s: f64,
    bytes: Vec<u8>,
}

/// What a node's shadow of a child says.
#[derive(Clone)]
struct Child {
    start_s: f64,
    end_s: f64,
    states: usize,
}

/// Its index is its place in the table.
#[derive(Default)]
pub struct Category {
    pub name: &'static str,
    pub shape: i32,
    /// The text around its values.
    pub pieces: &'static [&'static str],
    /// A letter for each value.
    pub types: &'static str,
    pub count: i64,
}

pub struct LineMap {
    pub title: &'static str,
    pub columns: &'static [&'static str],
    /// Each is a line, and then its path.
    pub rows: Vec<Vec<i32>>,
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    // Each step of a rank has one message.
    let drawables = u64::from(script.ranks) * u64::from(script.steps) * u64::from(Script::INTERVALS_A_STEP + 1);
    write_as(script, (drawables / MOST_LEAVES).max(SMALLEST_LEAF) as usize, create("run.slog2")?)
}

/// Writes a root over leaves that each have up to so many drawables.
pub fn write_as(script: &Script, leaf_size: usize, out: impl Write) -> io::Result<()> {
    let message =
        Category { name: "message", shape: ARROW, pieces: &["msg_tag=", ", msg_size=", ""], types: "dd", count: 0 };
    let mut categories = vec![message];
    categories.extend(PROCEDURES.map(|name| Category { name, shape: STATE, ..Category::default() }));
    for drawable in drawables(script) {
        categories[category(&drawable) as usize].count += 1;
    }
    let rows = (0..script.ranks as i32).map(|rank| vec![rank, rank]).collect();
    let maps = [LineMap { title: "Process View", columns: &["world_rank"], rows }];
    write_nodes(out, || tree(script, leaf_size), &categories, &maps)
}

fn category(drawable: &Drawable) -> i32 {
    match drawable.shape {
        Shape::Arrow { .. } => MESSAGE,
        Shape::State(procedure) => MESSAGE + 1 + procedure as i32,
    }
}

/// The leaves, and then the root. That holds the drawables that start before their leaf, and a shadow of each leaf.
fn tree(script: &Script, leaf_size: usize) -> impl Iterator<Item = Node> + use<> {
    let mut drawables = drawables(script).peekable();
    let mut root = Some(Node { depth: 1, ..Node::default() });
    std::iter::from_fn(move || {
        if drawables.peek().is_none() {
            return root.take();
        }
        Some(root.as_mut()?.grow_leaf(drawables.by_ref().take(leaf_size)))
    })
}

/// A primitive as a member of a composite, or as a shadow.
pub fn member(category: i32, info: &[u8], vertices: &[Vertex]) -> Vec<u8> {
    let mut bytes = [&packed!(category, info.len() as u16), info, &packed!(vertices.len() as u16)].concat();
    bytes.extend(vertices.iter().flat_map(|&(seconds, line)| packed!(seconds, line)));
    bytes
}

/// A primitive as an item of a node's list.
pub fn primitive(category: i32, info: &[u8], vertices: &[Vertex]) -> Vec<u8> {
    [vec![PRIMITIVE], member(category, info, vertices)].concat()
}

pub fn composite(category: i32, info: &[u8], members: &[Vec<u8>]) -> Vec<u8> {
    [&packed!(COMPOSITE, category, info.len() as u16), info, &packed!(members.len() as u16), &members.concat()].concat()
}

/// The root must come last. The nodes are gone through twice.
pub fn write_nodes<I: Iterator<Item = Node>>(
    mut out: impl Write,
    nodes: impl Fn() -> I,
    categories: &[Category],
    maps: &[LineMap],
) -> io::Result<()> {
    let plan = Plan::of(nodes());
    let category_table = list(categories.iter().zip(0..).map(|(category, index)| category.bytes(index)));
    let map_table = list(maps.iter().map(LineMap::bytes));
    // The directory lists the root first.
    let mut directory = plan.heads.clone();
    directory.rotate_right(1);
    let tables = [category_table, map_table, list(directory.into_iter())];
    out.write_all(&plan.header(&tables))?;
    for (node, head) in nodes().zip(plan.heads) {
        out.write_all(&[head, node.body()].concat())?;
    }
    out.write_all(&tables.concat())?;
    out.flush()
}

/// Where the nodes will lie.
#[derive(Default)]
struct Plan {
    heads: Vec<Vec<u8>>,
    root: Pointer,
    root_depth: u16,
    largest_node: u32,
}

impl Plan {
    fn of(nodes: impl Iterator<Item = Node>) -> Self {
        let mut plan = Self::default();
        let mut offset = HEADER_BYTES;
        for (node, place) in nodes.zip(0_u32..) {
            let Node { depth, start_s, end_s, .. } = node;
            let size = NODE_HEAD_BYTES + node.body().len() as u32;
            let place_in_level = if depth == 0 { place } else { 0 };
            plan.heads.push(packed!(start_s, end_s, depth, place_in_level, offset, size));
            plan.root = Pointer { offset, size };
            plan.root_depth = depth;
            plan.largest_node = plan.largest_node.max(size);
            offset += u64::from(size);
        }
        plan
    }

    /// The categories, the line maps and the directory follow the root, in that order.
    fn header(&self, tables: &[Vec<u8>; 3]) -> Vec<u8> {
        let mut previous = self.root;
        let [categories, maps, directory] = tables.each_ref().map(|table| {
            previous = Pointer { offset: previous.offset + u64::from(previous.size), size: table.len() as u32 };
            previous
        });
        let children_of_a_node = (self.heads.len() as u16 - 1).max(2);
        let absent = Pointer::default();
        let mut header = string("SLOG 2.0.6");
        header.extend(packed!(children_of_a_node, LEAF_BYTES, self.root_depth, self.largest_node));
        for Pointer { offset, size } in [categories, absent, maps, self.root, directory, absent, absent] {
            header.extend(packed!(offset, size));
        }
        header
    }
}

impl Node {
    /// A leaf with these drawables, in this order.
    pub fn holding(drawables: Vec<Vec<u8>>) -> Self {
        Self { states: drawables.into_iter().map(|bytes| Listed { start_s: 0.0, bytes }).collect(), ..Self::default() }
    }

    /// Makes this root's next leaf of drawables that come in the order of their ends.
    fn grow_leaf(&mut self, drawables: impl Iterator<Item = Drawable>) -> Self {
        let mut leaf = Self { start_s: self.end_s, end_s: self.end_s, ..Self::default() };
        for drawable in drawables {
            leaf.end_s = drawable.end.seconds;
            let home = if drawable.start.seconds < leaf.start_s { &mut *self } else { &mut leaf };
            home.add(&drawable);
        }
        self.end_s = leaf.end_s;
        self.children.push(Child { start_s: leaf.start_s, end_s: leaf.end_s, states: leaf.states.len() });
        leaf
    }

    fn add(&mut self, drawable: &Drawable) {
        let vertices = [drawable.start, drawable.end].map(|Point { seconds, rank }| (seconds, rank as i32));
        let listed = |info: &[u8]| Listed {
            start_s: drawable.start.seconds,
            bytes: primitive(category(drawable), info, &vertices),
        };
        match drawable.shape {
            Shape::State(_) => self.states.push(listed(&[])),
            Shape::Arrow { tag, bytes } => self.arrows.push(listed(&packed!(i32::from(tag), i32::from(bytes)))),
        }
    }

    /// All that follows the node's head.
    fn body(self) -> Vec<u8> {
        let shadows = self.children.iter().zip(0..).map(|(child, place)| child.shadows(place));
        [sorted_list(self.arrows), sorted_list(self.states), list(shadows)].concat()
    }
}

impl Child {
    /// The child's head, no shadows of arrows, and one shadow of all its states.
    fn shadows(&self, place: u32) -> Vec<u8> {
        let Self { start_s, end_s, states } = *self;
        let depth = 0_u16;
        let Pointer { offset, size } = Pointer::default();
        let head = packed!(start_s, end_s, depth, place, offset, size);
        let shape = member(STATE_SHADOW, &[], &[(start_s, 0), (end_s, 0)]);
        let no_shares = list(std::iter::empty());
        let shadow = [shape, packed!(start_s, end_s, states as u64), no_shares].concat();
        [head, list(std::iter::empty()), list(std::iter::once(shadow))].concat()
    }
}

impl Category {
    fn bytes(&self, index: i32) -> Vec<u8> {
        const OPAQUE: u32 = 0xff00_0000;
        let colour = OPAQUE | 0x20_4060_u32.wrapping_mul(index as u32 + 1);
        let is_changeable = 0_u8;
        let line_width = 1_u8;
        let share_of_time = 0_f32;
        let mut bytes = [packed!(index), string(self.name)].concat();
        bytes.extend(packed!(self.shape, colour, is_changeable, line_width, self.pieces.len() as u16));
        bytes.extend(self.pieces.iter().flat_map(|piece| string(piece)));
        bytes.extend(string(self.types));
        bytes.extend(packed!(NO_METHODS, share_of_time, share_of_time, self.count));
        bytes
    }
}

impl LineMap {
    fn bytes(&self) -> Vec<u8> {
        let columns = self.columns.iter().map(|column| string(column));
        let rows = self.rows.iter().map(|row| row.iter().flat_map(|number| number.to_be_bytes()).collect());
        [string(self.title), list(columns), list(rows), packed!(NO_METHODS)].concat()
    }
}

fn string(text: &str) -> Vec<u8> {
    [&packed!(text.len() as u16), text.as_bytes()].concat()
}

fn sorted_list(mut drawables: Vec<Listed>) -> Vec<u8> {
    drawables.sort_by(|one, other| one.start_s.total_cmp(&other.start_s));
    list(drawables.into_iter().map(|listed| listed.bytes))
}

/// A count of four bytes, and the items.
fn list(items: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let items: Vec<Vec<u8>> = items.collect();
    [packed!(items.len() as u32), items.concat()].concat()
}
