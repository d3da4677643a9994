use super::{Drawable, Shape, drawables};
use crate::{Create, PROCEDURES, Script};
use std::io::{self, Write};

const HEADER_BYTES: u64 = 108;
const MESSAGE: i32 = 0;

/// An offset and a size.
type Pointer = (u64, u32);

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    let drawables = u64::from(script.ranks) * u64::from(script.steps) * u64::from(Script::INTERVALS_A_STEP + 1);
    write_as(script, (drawables / 30_000).max(2000) as usize, create("run.slog2")?)
}

/// A root over leaves of about so many drawables.
pub fn write_as(script: &Script, a_leaf: usize, out: impl Write) -> io::Result<()> {
    let mut categories =
        vec![Category { name: "message", shape: 2, pieces: &["msg_tag=", ", msg_size=", ""], types: "dd", count: 0 }];
    categories.extend(PROCEDURES.map(|name| Category { name, shape: 1, ..Category::default() }));
    drawables(script).for_each(|drawable| categories[category(&drawable) as usize].count += 1);
    let rows = (0..script.ranks as i32).map(|rank| vec![rank, rank]).collect();
    let maps = [LineMap { title: "Process View", columns: &["world_rank"], rows }];
    write_nodes(out, || tree(script, a_leaf), &categories, &maps)
}

fn category(drawable: &Drawable) -> i32 {
    if let Shape::State(procedure) = drawable.shape { procedure as i32 + 1 } else { MESSAGE }
}

/// The leaves, and then the root with what starts before its leaf and with a shadow of each leaf.
fn tree(script: &Script, a_leaf: usize) -> impl Iterator<Item = Node> + use<> {
    let (mut drawables, mut root) = (drawables(script).peekable(), Some(Node { depth: 1, ..Node::default() }));
    std::iter::from_fn(move || {
        let Some(parent) = root.as_mut().filter(|_| drawables.peek().is_some()) else { return root.take() };
        let mut leaf = Node { times: (parent.times.1, parent.times.1), ..Node::default() };
        for drawable in drawables.by_ref().take(a_leaf) {
            let (list, info) = match drawable.shape {
                Shape::State(_) => (1, Vec::new()),
                Shape::Arrow { tag, bytes } => (0, packed!(i32::from(tag), i32::from(bytes))),
            };
            let ends = drawable.ends.map(|(seconds, rank)| (seconds, rank as i32));
            (leaf.times.1, parent.times.1) = (ends[1].0, ends[1].0);
            let home = if ends[0].0 < leaf.times.0 { &mut *parent } else { &mut leaf };
            home.lists[list].push((ends[0].0, [vec![0], primitive(category(&drawable), &info, &ends)].concat()));
        }
        parent.children.push((leaf.times, leaf.lists[1].len()));
        Some(leaf)
    })
}

/// Without the byte that precedes it in a list. A vertex is seconds and a line.
pub fn primitive(category: i32, info: &[u8], vertices: &[(f64, i32)]) -> Vec<u8> {
    let mut bytes = [&packed!(category, info.len() as u16), info, &packed!(vertices.len() as u16)].concat();
    bytes.extend(vertices.iter().flat_map(|&(seconds, line)| packed!(seconds, line)));
    bytes
}

#[derive(Clone, Default)]
pub struct Node {
    pub depth: u16,
    pub times: (f64, f64),
    /// Arrows and instants, and states and composites: each with its start.
    pub lists: [Vec<(f64, Vec<u8>)>; 2],
    /// Their times and numbers of states.
    pub children: Vec<((f64, f64), usize)>,
}

/// Its index is its place in the table.
#[derive(Default)]
pub struct Category {
    pub name: &'static str,
    pub shape: i32,
    pub pieces: &'static [&'static str],
    pub types: &'static str,
    pub count: i64,
}

pub struct LineMap {
    pub title: &'static str,
    pub columns: &'static [&'static str],
    /// A line, and its path.
    pub rows: Vec<Vec<i32>>,
}

/// The root comes last. The nodes are gone through twice.
pub fn write_nodes<I: Iterator<Item = Node>>(
    mut out: impl Write,
    nodes: impl Fn() -> I,
    categories: &[Category],
    maps: &[LineMap],
) -> io::Result<()> {
    let (mut heads, mut offset, mut root, mut largest) = (Vec::new(), HEADER_BYTES, (0, (0, 0)), 0);
    for (place, node) in nodes().enumerate() {
        let Node { depth, times, .. } = node;
        let pointer: Pointer = (offset, 34 + node.body().len() as u32);
        let position = if depth == 0 { place as u32 } else { 0 };
        heads.push(packed!(times.0, times.1, depth, position, pointer.0, pointer.1));
        (offset, root, largest) = (offset + u64::from(pointer.1), (depth, pointer), largest.max(pointer.1));
    }
    let directory = heads.last().into_iter().chain(&heads[..heads.len() - 1]).cloned();
    let categories = categories.iter().enumerate().map(|(index, category)| category.bytes(index as i32));
    let tables = [list(categories), list(maps.iter().map(LineMap::bytes)), list(directory)];
    let [categories, maps, directory] = tables.each_ref().map(|table| {
        offset += table.len() as u64;
        (offset - table.len() as u64, table.len() as u32)
    });
    out.write_all(&[string("SLOG 2.0.6"), packed!(heads.len().max(3) as u16 - 1, 65536, root.0, largest)].concat())?;
    for (offset, size) in [categories, (0, 0), maps, root.1, directory, (0, 0), (0, 0)] {
        out.write_all(&packed!(offset, size))?;
    }
    nodes().zip(heads).try_for_each(|(node, head)| out.write_all(&[head, node.body()].concat()))?;
    out.write_all(&tables.concat())?;
    out.flush()
}

impl Node {
    fn body(mut self) -> Vec<u8> {
        self.lists.iter_mut().for_each(|list| list.sort_by(|one, other| one.0.total_cmp(&other.0)));
        let [flat, nested] = self.lists.map(|drawables| list(drawables.into_iter().map(|(_, bytes)| bytes)));
        let shadows = self.children.iter().zip(0_u32..).map(|(&((start, end), states), position)| {
            let shadow = [primitive(-3, &[], &[(start, 0), (end, 0)]), packed!(start, end, states as u64, 0)].concat();
            [packed!(start, end, 0_u16, position, 0_u64, 0, 0, 1), shadow].concat()
        });
        [flat, nested, list(shadows)].concat()
    }
}

impl Category {
    fn bytes(&self, index: i32) -> Vec<u8> {
        let colour = 0xff00_0000_u32 | 0x20_4060_u32.wrapping_mul(index as u32 + 1);
        let mut bytes =
            [packed!(index), string(self.name), packed!(self.shape, colour, 0_u8, 1_u8, self.pieces.len() as u16)]
                .concat();
        bytes.extend(self.pieces.iter().flat_map(|piece| string(piece)));
        [bytes, string(self.types), packed!(0_u16, 0_f32, 0_f32, self.count)].concat()
    }
}

impl LineMap {
    fn bytes(&self) -> Vec<u8> {
        let rows = self.rows.iter().map(|row| row.iter().flat_map(|number| number.to_be_bytes()).collect());
        [string(self.title), list(self.columns.iter().map(|column| string(column))), list(rows), packed!(0_u16)]
            .concat()
    }
}

fn string(text: &str) -> Vec<u8> {
    [&packed!(text.len() as u16), text.as_bytes()].concat()
}

fn list(items: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let items: Vec<Vec<u8>> = items.collect();
    [packed!(items.len() as u32), items.concat()].concat()
}
