//! The walk through the nodes. They are found by the directory or, if that is lost, each from the one before.

use super::header::{self, Header, Pointer, counted};
use super::line_maps::Line;
use crate::damage::Damage;
use crate::fields::Fields;
use crate::reader::Reader;
use crate::{File, Result};
use rankline_trace::Builder;

/// A node starts with its times, its id, and a pointer to itself. An entry of the directory has the same.
const NODE_HEAD_BYTES: usize = 34;
/// One list holds the arrows and instants, and the other the states and composites. The shadows follow them.
const LISTS_OF_DRAWABLES: u8 = 2;
const VERTEX_BYTES: usize = 12;
// The kinds of drawable.
const PRIMITIVE: u8 = 0;
const COMPOSITE: u8 = 1;

/// A state, an arrow or an instant.
pub(super) struct Primitive<'a> {
    pub category: i32,
    pub info: &'a [u8],
    vertices: &'a [u8],
    /// The composite that holds it.
    pub composite: Option<&'a Composite>,
}

/// A drawable that only groups primitives.
#[derive(Default)]
pub(super) struct Composite {
    pub category: i32,
    pub info: Vec<u8>,
}

pub(super) struct Vertex {
    pub seconds: f64,
    pub line: Line,
}

impl<'a> Primitive<'a> {
    fn parse(fields: &mut Fields<'a>) -> Option<Self> {
        Some(Self {
            category: fields.i32()?,
            info: counted(fields, 1)?,
            vertices: counted(fields, VERTEX_BYTES)?,
            composite: None,
        })
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        let mut fields = Fields::big_endian(self.vertices);
        std::iter::from_fn(move || Some(Vertex { seconds: fields.f64()?, line: fields.i32()? }))
    }
}

pub(super) struct Nodes {
    /// By rising offset; `None` if the directory is lost or damaged.
    directory: Option<Vec<Pointer>>,
    /// Where the nodes end and the tables start.
    end: u64,
}

impl Nodes {
    pub async fn read(file: &File, header: &Header) -> Result<Self> {
        let mut table = header.directory.table(file, own_pointer).await?;
        table.entries.sort_by_key(|node| node.offset);
        let is_usable = table.is_whole && !table.entries.is_empty();
        let tables = Some(header.categories.offset).filter(|&offset| offset > 0).unwrap_or(u64::MAX);
        Ok(Self { directory: is_usable.then_some(table.entries), end: tables.min(file.size()) })
    }

    /// Gives each primitive, the members of composites included, and returns the nodes that were damaged.
    pub async fn for_each_primitive(
        &self,
        file: &File,
        builder: &mut Builder,
        take: impl FnMut(&Primitive<'_>, &mut Builder),
    ) -> Result<Damage> {
        let reader = file.reader(header::BYTES as u64..u64::MAX);
        let mut walk = Walk { file, reader, builder, take, damage: Damage::default() };
        match &self.directory {
            Some(nodes) => {
                for &node in nodes {
                    walk.visit(node).await?;
                }
            }
            None => walk.follow_heads(self.end).await?,
        }
        Ok(walk.damage)
    }
}

/// Reads a node's head, or an entry of the directory.
fn own_pointer(fields: &mut Fields<'_>) -> Option<Pointer> {
    let _times_and_id = fields.bytes(NODE_HEAD_BYTES - Pointer::BYTES)?;
    Pointer::parse(fields)
}

struct Walk<'a, Take> {
    file: &'a File,
    reader: Reader,
    builder: &'a mut Builder,
    take: Take,
    damage: Damage,
}

impl<Take: FnMut(&Primitive<'_>, &mut Builder)> Walk<'_, Take> {
    /// Visits the nodes that lie one after another before an offset, for as long as each points to itself.
    async fn follow_heads(&mut self, end: u64) -> Result<()> {
        while self.reader.offset() < end {
            let offset = self.reader.offset();
            self.reader.fill(NODE_HEAD_BYTES).await?;
            let node = own_pointer(&mut Fields::big_endian(self.reader.bytes()));
            let Some(node) = node.filter(|node| node.offset == offset && node.size as usize > NODE_HEAD_BYTES) else {
                self.damage.note(offset);
                break;
            };
            self.visit(node).await?;
            self.reader.skip(node.end().saturating_sub(self.reader.offset())).await?;
        }
        Ok(())
    }

    async fn visit(&mut self, node: Pointer) -> Result<()> {
        if !self.read_node(node).await? {
            self.damage.note(node.offset);
        }
        self.builder.check().map_err(|limit| self.file.error(limit))
    }

    /// Returns false if the node is not where it can be read, or if its lists of drawables do not fit it.
    async fn read_node(&mut self, node: Pointer) -> Result<bool> {
        let Self { reader, builder, take, .. } = self;
        let distance = node.offset.checked_sub(reader.offset());
        let Some(distance) = distance.filter(|&distance| distance < reader.remaining()) else { return Ok(false) };
        reader.skip(distance + NODE_HEAD_BYTES as u64).await?;
        let mut unread = Unread { lists: LISTS_OF_DRAWABLES, ..Unread::default() };
        loop {
            let left_in_node = node.end().saturating_sub(reader.offset());
            let held = left_in_node.min(reader.bytes().len() as u64) as usize;
            let used = unread.read(&reader.bytes()[..held], &mut |primitive| take(primitive, builder));
            reader.consume(used);
            if unread.is_empty() {
                return Ok(true);
            }
            let node_has_more = (held as u64) < left_in_node;
            if unread.is_damaged || !node_has_more || !reader.fill(held - used + 1).await? {
                return Ok(false);
            }
        }
    }
}

/// What is still to come in a node, so that reading can pause wherever a chunk ends.
#[derive(Default)]
struct Unread {
    lists: u8,
    /// The drawables of the current list.
    drawables: u32,
    /// The members of the current composite.
    members: u16,
    composite: Composite,
    is_damaged: bool,
}

impl Unread {
    fn is_empty(&self) -> bool {
        self.lists == 0 && self.drawables == 0 && self.members == 0
    }

    /// Reads all that is whole in these bytes, and returns its length.
    fn read(&mut self, bytes: &[u8], take: &mut impl FnMut(&Primitive<'_>)) -> usize {
        let mut fields = Fields::big_endian(bytes);
        let mut used = 0;
        while !self.is_empty() && self.step(&mut fields, take).is_some() {
            used = bytes.len() - fields.rest.len();
        }
        used
    }

    /// Reads one member, drawable or count of a list. If that is not whole, it returns `None` and changes no count.
    fn step(&mut self, fields: &mut Fields<'_>, take: &mut impl FnMut(&Primitive<'_>)) -> Option<()> {
        if self.members > 0 {
            take(&Primitive { composite: Some(&self.composite), ..Primitive::parse(fields)? });
            self.members -= 1;
        } else if self.drawables > 0 {
            self.read_drawable(fields, take)?;
            self.drawables -= 1;
        } else {
            self.drawables = fields.u32()?;
            self.lists -= 1;
        }
        Some(())
    }

    /// Of a composite, this reads only the head.
    fn read_drawable(&mut self, fields: &mut Fields<'_>, take: &mut impl FnMut(&Primitive<'_>)) -> Option<()> {
        match fields.u8()? {
            PRIMITIVE => take(&Primitive::parse(fields)?),
            COMPOSITE => {
                self.composite = Composite { category: fields.i32()?, info: counted(fields, 1)?.to_vec() };
                self.members = fields.u16()?;
            }
            _ => {
                self.is_damaged = true;
                return None;
            }
        }
        Some(())
    }
}
