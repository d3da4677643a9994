//! SLOG-2, which Jumpshot-4 shows: finished states, arrows and instants in a tree over time.
//!
//! Every drawable lies in exactly one node, so the nodes are read in the order of the file and the tree is never
//! descended. Their shadows, which sum up the nodes below for drawing, are skipped.

mod categories;
mod communicators;
mod drawing;
mod header;
mod line_maps;
mod nodes;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Format};
use crate::mpe::Clock;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use categories::Categories;
use communicators::Communicators;
use drawing::Drawing;
use header::Header;
use line_maps::LineMap;
use nodes::{Nodes, Primitive};
use rankline_trace::Builder;

/// Each aspect holds all drawables once more, so only so many are made, and only of a file of moderate size.
const MOST_ASPECTS: usize = 3;
const MOST_DRAWABLES_FOR_ASPECTS: u64 = 2_000_000;

pub(crate) struct Slog2;

#[async_trait(?Send)]
impl Format for Slog2 {
    fn id(&self) -> &'static str {
        "slog2"
    }

    fn name(&self) -> &'static str {
        "SLOG-2"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        head.starts_with(header::MAGIC).then(|| Header::parse(head).map_or_else(Claim::Refuse, |_| Claim::Read))
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        let file = &files[0];
        let header = Header::parse(&file.read_at(0, header::BYTES).await?).map_err(|cause| file.error(cause))?;
        builder.about.variant = format!("version 2.0.6, tree of depth {}", header.depth);
        let categories = Categories::read(file, &header, builder).await?;
        let maps = LineMap::read_all(file, &header, builder).await?;
        let nodes = Nodes::read(file, &header).await?;

        let mut clock = Clock::default();
        let mut drawing = Drawing::new(&categories, &maps[0], Communicators::among(&maps));
        let draw = |primitive: &Primitive<'_>, builder: &mut Builder| drawing.add(primitive, &mut clock, builder);
        let damage = nodes.for_each_primitive(file, builder, draw).await?;
        damage.warn("nodes that are damaged or cut short, whose rest is lost", "at byte", file, builder);
        builder.about.origin.seconds = clock.origin();
        drawing.report(file, builder);
        if drawing.count() == 0 && !categories.is_whole {
            return Err(file.error("is cut short or damaged before its first state"));
        }

        let mut further_maps = line_maps::telling_more(&maps, &drawing.lines());
        further_maps.truncate(MOST_ASPECTS);
        if !further_maps.is_empty() && drawing.count() <= MOST_DRAWABLES_FOR_ASPECTS {
            read_aspects(file, &nodes, &categories, &further_maps, clock, builder).await?;
        }
        Ok(())
    }
}

/// Reads the nodes again, and draws them by each of the maps in an aspect of the map's title.
async fn read_aspects(
    file: &File,
    nodes: &Nodes,
    categories: &Categories,
    maps: &[&LineMap],
    mut clock: Clock,
    builder: &mut Builder,
) -> Result<()> {
    let mut drawings: Vec<Drawing<'_>> =
        maps.iter().map(|map| Drawing::new(categories, map, Communicators::default())).collect();
    let draw = |primitive: &Primitive<'_>, builder: &mut Builder| {
        for (drawing, map) in drawings.iter_mut().zip(maps) {
            drawing.add(primitive, &mut clock, builder.aspect(&map.title));
        }
    };
    nodes.for_each_primitive(file, builder, draw).await?;
    Ok(())
}
