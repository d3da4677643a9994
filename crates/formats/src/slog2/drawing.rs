//! Puts primitives on the rows of one line map.

use super::categories::{Categories, Category, Shape};
use super::line_maps::{Communicators, LineMap};
use super::nodes::Primitive;
use crate::File;
use crate::damage::warn_of;
use crate::mpe::Clock;
use rankline_trace::{
    Builder, Collective, CollectiveId, DetailsId, Message, Nanos, Note, ProcedureId, Role, TimeRange, TrackId, Value,
};
use rustc_hash::FxHashMap;

/// A composite's info is shown with each of its members, up to this size.
const COMPOSITE_INFO_BYTES: usize = 256;

pub(super) struct Drawing<'a> {
    categories: &'a Categories,
    map: &'a LineMap,
    communicators: Communicators,
    collectives: FxHashMap<i32, CollectiveId>,
    tracks: FxHashMap<i32, TrackId>,
    met: FxHashMap<i32, Met<'a>>,
    skipped: u64,
    lost_sizes: u64,
}

struct Met<'a> {
    category: Option<&'a Category>,
    procedure: Option<(ProcedureId, Role)>,
    count: u64,
}

impl<'a> Drawing<'a> {
    /// The communicators are taken from `all_maps`, whose first must be `map`.
    pub fn new(categories: &'a Categories, map: &'a LineMap, all_maps: &[LineMap]) -> Self {
        let (communicators, (collectives, tracks, met)) = (Communicators::among(all_maps), Default::default());
        Self { categories, map, communicators, collectives, tracks, met, skipped: 0, lost_sizes: 0 }
    }

    pub fn add(&mut self, primitive: &Primitive<'_>, clock: &mut Clock, builder: &mut Builder) {
        self.skipped += u64::from(self.draw(primitive, clock, builder).is_none());
    }

    pub fn count(&self) -> u64 {
        self.met.values().map(|met| met.count).sum()
    }

    pub fn lines(&self) -> Vec<i32> {
        self.tracks.keys().copied().collect()
    }

    pub fn report(&self, file: &File, builder: &mut Builder) {
        let path = file.path();
        let mut calls = Vec::new();
        for (index, category) in self.categories.by_index.range(0..) {
            let (name, stored, read) =
                (&category.name, category.stored_count, self.met.get(index).map_or(0, |met| met.count));
            if u64::try_from(stored) != Ok(read) {
                builder.warn(format!("{path}: it counts {stored} of {name}, but {read} could be read"));
            }
            calls.extend(category.undefined_call().filter(|_| read > 0).map(|call| format!("{name} is {call}")));
        }
        if !calls.is_empty() {
            builder.warn(format!("{path}: some states have no name; by MPE's fixed numbers {}", calls.join(", ")));
        }
        let unnamed = self.met.values().filter(|met| met.category.is_none()).count();
        let unmapped = self.tracks.keys().filter(|&&line| self.map.lacks(line)).count();
        let counts = [
            (self.skipped, "damaged states, arrows or instants, skipped"),
            (unnamed as u64, "categories without a name, whose shapes were guessed"),
            (unmapped as u64, "lines that the first line map lacks, shown as rows of their own"),
            (self.lost_sizes, "messages received before they were sent, whose size the converter lost"),
        ];
        counts.into_iter().for_each(|(count, what)| warn_of(count, what, file, builder));
    }

    fn draw(&mut self, primitive: &Primitive<'_>, clock: &mut Clock, builder: &mut Builder) -> Option<()> {
        let index = Some(primitive.category).filter(|&index| index >= 0)?;
        let mut vertices = primitive.vertices().map(|(seconds, line)| Some((clock.nanos(seconds)?, line)));
        let (first, second) = (vertices.next()??, vertices.next().map_or(Some(None), |vertex| vertex.map(Some))?);
        let fresh = || Met { category: self.categories.by_index.get(&index), procedure: None, count: 0 };
        let met = self.met.entry(index).or_insert_with(fresh);
        let (category, is_span) = (met.category, second.is_some_and(|(end, line)| line == first.1 && end >= first.0));
        let guess = second.map_or(Shape::Instant, |_| if is_span { Shape::State } else { Shape::Arrow });
        let unnamed = || format!("category {index}");
        match (category.map_or(guess, |category| category.shape), second) {
            (Shape::State, Some((end, _))) => {
                met.count += 1;
                let (procedure, role) = *met.procedure.get_or_insert_with(|| match category {
                    Some(category) => category.procedure(builder),
                    None => (builder.procedure(&unnamed(), ""), Role::WORK),
                });
                let collective = role.is_collective().then(|| self.collective(first.1, builder)).flatten();
                let note = Note { details: self.details(primitive, category, builder), collective, unfinished: false };
                let track = self.track(first.1, builder);
                builder.interval(track, procedure, TimeRange::new(first.0, end), note);
            }
            (Shape::Arrow, Some(second)) => {
                met.count += 1;
                self.add_arrow(primitive.info, category, [first, second], builder);
            }
            (Shape::Instant, _) => {
                met.count += 1;
                let (track, details) = (self.track(first.1, builder), self.details(primitive, category, builder));
                match category {
                    Some(category) => builder.instant(track, first.0, &category.name, details),
                    None => builder.instant(track, first.0, &unnamed(), details),
                }
            }
            (_, None) => return None,
        }
        Some(())
    }

    fn add_arrow(&mut self, info: &[u8], category: Option<&Category>, ends: [(Nanos, i32); 2], builder: &mut Builder) {
        let [(sent, from), (received, to)] = ends.map(|(time, line)| (time, self.track(line, builder)));
        let value = |after| category?.template.integer(after, info);
        let tag = value("msg_tag=").and_then(|tag| tag.try_into().ok());
        let bytes = value("msg_size=").and_then(|size| size.try_into().ok());
        // MPE's converter writes 0 when it meets the receive first.
        let is_lost =
            bytes == Some(0) && received < sent && category.is_some_and(|category| category.name == "message");
        self.lost_sizes += u64::from(is_lost);
        let bytes = bytes.filter(|_| !is_lost);
        builder.message(Message { from, to, sent, received, tag, bytes, posted: None, send_completed: None });
    }

    fn details(
        &self,
        primitive: &Primitive<'_>,
        category: Option<&Category>,
        builder: &mut Builder,
    ) -> Option<DetailsId> {
        if primitive.info.is_empty() && primitive.composite.is_none() {
            return None;
        }
        let whole = primitive.composite.and_then(|(index, info)| {
            let Category { name, template, .. } = self.categories.by_index.get(&index)?;
            let info = template.sentence(&info[..info.len().min(COMPOSITE_INFO_BYTES)]);
            Some(format!("{name:.COMPOSITE_INFO_BYTES$} {info}"))
        });
        let part_of = whole.as_deref().map(|whole| ("Part of", Value::Text(whole.trim_end())));
        category?.template.details(primitive.info, part_of.as_slice(), builder)
    }

    fn track(&mut self, line: i32, builder: &mut Builder) -> TrackId {
        *self.tracks.entry(line).or_insert_with(|| self.map.track(line, builder))
    }

    fn collective(&mut self, line: i32, builder: &mut Builder) -> Option<CollectiveId> {
        let number = *self.communicators.of_line.get(&line)?;
        if let Some(communicator) = self.communicators.by_number.remove(&number) {
            let communicator = builder.communicator(communicator);
            self.collectives.insert(number, builder.collective(Collective { communicator, root: None }));
        }
        self.collectives.get(&number).copied()
    }
}
