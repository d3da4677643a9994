//! The walk through the nodes. They are found by the directory or, if that is lost, each from the one before.

use super::header::{self, Header, Pointer, counted};
use crate::damage::Damage;
use crate::fields::Fields;
use crate::reader::Reader;
use crate::{File, Result};
use rankline_trace::Builder;

/// Its times, its id, and the pointer to itself.
const NODE_HEAD: usize = 34;
const VERTEX_BYTES: usize = 12;

pub(super) struct Primitive<'a> {
    pub category: i32,
    pub info: &'a [u8],
    vertices: &'a [u8],
    /// The category and the info of the composite that holds it.
    pub composite: Option<(i32, &'a [u8])>,
}

impl Primitive<'_> {
    /// Seconds and lines.
    pub fn vertices(&self) -> impl Iterator<Item = (f64, i32)> {
        let mut fields = Fields::big_endian(self.vertices);
        std::iter::from_fn(move || fields.f64().zip(fields.i32()))
    }
}

pub(super) struct Nodes {
    /// By rising offset.
    directory: Option<Vec<Pointer>>,
    /// The tables follow the nodes.
    end: u64,
}

impl Nodes {
    pub async fn read(file: &File, header: &Header) -> Result<Self> {
        let (mut nodes, is_whole) = header.directory.table(file, own_pointer).await?;
        nodes.sort_by_key(|node| node.offset);
        let end = Some(header.categories.offset).filter(|&offset| offset > 0).unwrap_or(u64::MAX);
        Ok(Self { directory: (is_whole && !nodes.is_empty()).then_some(nodes), end: end.min(file.size()) })
    }

    /// Gives each primitive, members of composites included, and returns the nodes that were damaged.
    pub async fn for_each_primitive(
        &self,
        file: &File,
        builder: &mut Builder,
        mut take: impl FnMut(&Primitive<'_>, &mut Builder),
    ) -> Result<Damage> {
        let (mut reader, mut damage) = (file.reader(header::BYTES as u64..u64::MAX), Damage::default());
        let mut listed = self.directory.as_ref().map(|nodes| nodes.iter().copied());
        loop {
            let node = match &mut listed {
                Some(listed) => listed.next(),
                None if reader.offset() >= self.end => None,
                None => {
                    reader.fill(NODE_HEAD).await?;
                    let own = own_pointer(&mut Fields::big_endian(reader.bytes()));
                    let own = own.filter(|own| own.offset == reader.offset() && own.size as usize > NODE_HEAD);
                    if own.is_none() {
                        damage.note(reader.offset());
                    }
                    own
                }
            };
            let Some(node) = node else { return Ok(damage) };
            let is_sound = node.offset >= reader.offset()
                && read_node(&mut reader, node, &mut |primitive| take(primitive, builder)).await?;
            if !is_sound {
                damage.note(node.offset);
            }
            if listed.is_none() {
                reader.skip((node.offset + u64::from(node.size)).saturating_sub(reader.offset())).await?;
            }
            builder.check().map_err(|limit| file.error(limit))?;
        }
    }
}

/// A node's head and an entry of the directory both end with it.
fn own_pointer(fields: &mut Fields<'_>) -> Option<Pointer> {
    fields.bytes(NODE_HEAD - 12)?;
    Pointer::parse(fields)
}

/// False if the node's two lists of drawables do not fit it.
async fn read_node(reader: &mut Reader, node: Pointer, take: &mut impl FnMut(&Primitive<'_>)) -> Result<bool> {
    if node.offset - reader.offset() >= reader.remaining() {
        return Ok(false);
    }
    reader.skip(node.offset - reader.offset() + NODE_HEAD as u64).await?;
    let (end, mut lists) = (node.offset + u64::from(node.size), Lists { lists: 2, ..Lists::default() });
    while !lists.is_done() {
        let in_node = end.saturating_sub(reader.offset());
        let window = &reader.bytes()[..in_node.min(reader.bytes().len() as u64) as usize];
        let (mut fields, held) = (Fields::big_endian(window), window.len());
        let mut used = 0;
        while !lists.is_done() && lists.step(&mut fields, take).is_some() {
            used = held - fields.rest.len();
        }
        reader.consume(used);
        let hopeless = lists.is_damaged || held as u64 == in_node;
        if !lists.is_done() && (hopeless || !reader.fill(held - used + 1).await?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// What is still to come in a node, so that reading can pause wherever a chunk ends.
#[derive(Default)]
struct Lists {
    lists: u8,
    drawables: u32,
    members: u16,
    composite: (i32, Vec<u8>),
    is_damaged: bool,
}

impl Lists {
    fn is_done(&self) -> bool {
        (self.lists, self.drawables, self.members) == (0, 0, 0)
    }

    /// Reads one count, primitive or head of a composite; `None`, with nothing changed, if it is not whole.
    fn step(&mut self, fields: &mut Fields<'_>, take: &mut impl FnMut(&Primitive<'_>)) -> Option<()> {
        if self.members > 0 {
            let (category, info, vertices) = (fields.i32()?, counted(fields, 1)?, counted(fields, VERTEX_BYTES)?);
            take(&Primitive { category, info, vertices, composite: Some((self.composite.0, &self.composite.1)) });
            self.members -= 1;
        } else if self.drawables > 0 {
            let kind = fields.u8()?;
            self.is_damaged = kind > 1;
            let (category, info) = (fields.i32().filter(|_| !self.is_damaged)?, counted(fields, 1)?);
            if kind == 0 {
                take(&Primitive { category, info, vertices: counted(fields, VERTEX_BYTES)?, composite: None });
            } else {
                (self.members, self.composite) = (fields.u16()?, (category, info.to_vec()));
            }
            self.drawables -= 1;
        } else {
            self.drawables = fields.u32()?;
            self.lists -= 1;
        }
        Some(())
    }
}
