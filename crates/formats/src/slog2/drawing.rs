//! Puts primitives on the rows of one line map.

use super::categories::{Categories, Category, Shape};
use super::communicators::Communicators;
use super::line_maps::{Line, LineMap};
use super::nodes::{Composite, Primitive, Vertex};
use crate::File;
use crate::damage::warn_of;
use crate::mpe::{Clock, State};
use rankline_trace::{Builder, DetailsId, Message, Nanos, Note, Role, TimeRange, TrackId, Value};
use rustc_hash::FxHashMap;

/// A composite's name and info are shown with each of its members, up to this size.
const COMPOSITE_TEXT_BYTES: usize = 256;
// The labels of an arrow's values.
const TAG_LABEL: &str = "msg_tag=";
const SIZE_LABEL: &str = "msg_size=";

pub(super) struct Drawing<'a> {
    categories: &'a Categories,
    map: &'a LineMap,
    communicators: Communicators,
    tracks: FxHashMap<Line, TrackId>,
    /// By the index of the category.
    met: FxHashMap<i32, MetCategory<'a>>,
    skipped: u64,
    lost_sizes: u64,
}

struct MetCategory<'a> {
    /// `None` if the table lacks it.
    category: Option<&'a Category>,
    /// Made when its first state is met.
    state: Option<State>,
    count: u64,
}

#[derive(Clone, Copy)]
struct Point {
    time: Nanos,
    line: Line,
}

#[derive(Clone, Copy)]
enum Figure {
    Instant(Point),
    State { start: Point, end: Nanos },
    Arrow { from: Point, to: Point },
}

impl Figure {
    /// Guesses the shape if it is not given. `None` if a time is no number, or if the shape needs more vertices.
    fn of(primitive: &Primitive<'_>, shape: Option<Shape>, clock: &mut Clock) -> Option<Self> {
        let mut point = |vertex: Vertex| Some(Point { time: clock.nanos(vertex.seconds)?, line: vertex.line });
        let mut vertices = primitive.vertices();
        let first = point(vertices.next()?)?;
        let Some(second) = vertices.next() else {
            return matches!(shape, None | Some(Shape::Instant)).then_some(Self::Instant(first));
        };
        let second = point(second)?;
        let guess = if second.line == first.line && second.time >= first.time { Shape::State } else { Shape::Arrow };
        Some(match shape.unwrap_or(guess) {
            Shape::Instant => Self::Instant(first),
            Shape::State => Self::State { start: first, end: second.time },
            Shape::Arrow => Self::Arrow { from: first, to: second },
        })
    }
}

impl<'a> Drawing<'a> {
    pub fn new(categories: &'a Categories, map: &'a LineMap, communicators: Communicators) -> Self {
        Self {
            categories,
            map,
            communicators,
            tracks: FxHashMap::default(),
            met: FxHashMap::default(),
            skipped: 0,
            lost_sizes: 0,
        }
    }

    pub fn add(&mut self, primitive: &Primitive<'_>, clock: &mut Clock, builder: &mut Builder) {
        self.skipped += u64::from(self.draw(primitive, clock, builder).is_none());
    }

    /// How many primitives have been drawn.
    pub fn count(&self) -> u64 {
        self.met.values().map(|met| met.count).sum()
    }

    /// The lines that have been drawn on.
    pub fn lines(&self) -> Vec<Line> {
        self.tracks.keys().copied().collect()
    }

    pub fn report(&self, file: &File, builder: &mut Builder) {
        self.report_categories(file, builder);
        let unnamed = self.met.values().filter(|met| met.category.is_none()).count() as u64;
        let unmapped = self.tracks.keys().filter(|&&line| self.map.lacks(line)).count() as u64;
        warn_of(self.skipped, "damaged states, arrows or instants, skipped", file, builder);
        warn_of(unnamed, "categories without a name, whose shapes were guessed", file, builder);
        warn_of(unmapped, "lines that the first line map lacks, shown as rows of their own", file, builder);
        warn_of(
            self.lost_sizes,
            "messages received before they were sent, whose size the converter lost",
            file,
            builder,
        );
    }

    /// Compares the stored counts with what was read, and tells the true names of MPE's undefined states.
    fn report_categories(&self, file: &File, builder: &mut Builder) {
        let path = file.path();
        let mut true_names = Vec::new();
        for (index, category) in self.categories.by_index.range(0..) {
            let Category { name, stored_count, .. } = category;
            let read = self.met.get(index).map_or(0, |met| met.count);
            if u64::try_from(*stored_count) != Ok(read) {
                builder.warn(format!("{path}: it counts {stored_count} of {name}, but {read} could be read"));
            }
            if let Some(call) = category.undefined_call().filter(|_| read > 0) {
                true_names.push(format!("{name} is {call}"));
            }
        }
        if !true_names.is_empty() {
            builder
                .remark(format!("{path}: some states have no name; by MPE's fixed numbers {}", true_names.join(", ")));
        }
    }

    /// `None` if the primitive is damaged.
    fn draw(&mut self, primitive: &Primitive<'_>, clock: &mut Clock, builder: &mut Builder) -> Option<()> {
        // Only shadows have negative categories.
        let index = Some(primitive.category).filter(|&index| index >= 0)?;
        let categories = self.categories;
        let fresh = || MetCategory { category: categories.by_index.get(&index), state: None, count: 0 };
        let met = self.met.entry(index).or_insert_with(fresh);
        let category = met.category;
        let figure = Figure::of(primitive, category.map(|category| category.shape), clock)?;
        met.count += 1;
        match figure {
            Figure::State { start, end } => {
                let state = *met.state.get_or_insert_with(|| match category {
                    Some(category) => categories.state(category, builder),
                    None => State::with_role(&name_by_number(index), "", Role::WORK, builder),
                });
                let details = self.details(primitive, category, builder);
                self.add_state(state, start, end, details, builder);
            }
            Figure::Arrow { from, to } => self.add_arrow(primitive.info, category, from, to, builder),
            Figure::Instant(point) => {
                let track = self.track(point.line, builder);
                let details = self.details(primitive, category, builder);
                match category {
                    Some(category) => builder.instant(track, point.time, &category.name, details),
                    None => builder.instant(track, point.time, &name_by_number(index), details),
                }
            }
        }
        Some(())
    }

    fn add_state(&mut self, state: State, start: Point, end: Nanos, details: Option<DetailsId>, builder: &mut Builder) {
        let mut note = Note { details, ..Note::default() };
        if state.role.is_collective() {
            note.collective = self.communicators.collective(start.line, builder);
        }
        let track = self.track(start.line, builder);
        builder.interval(track, state.procedure, TimeRange::new(start.time, end), note);
    }

    fn add_arrow(&mut self, info: &[u8], category: Option<&Category>, from: Point, to: Point, builder: &mut Builder) {
        let value = |label| category?.template.integer(label, info);
        let mut message = Message {
            from: self.track(from.line, builder),
            to: self.track(to.line, builder),
            sent: from.time,
            received: to.time,
            tag: value(TAG_LABEL).and_then(|tag| tag.try_into().ok()),
            bytes: value(SIZE_LABEL).and_then(|size| size.try_into().ok()),
            posted: None,
            send_completed: None,
        };
        // MPE's converter writes a size of 0 when it meets the receive first.
        if message.bytes == Some(0)
            && to.time < from.time
            && category.is_some_and(|category| category.is_from_mpes_converter)
        {
            message.bytes = None;
            self.lost_sizes += 1;
        }
        builder.message(message);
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
        let composite = primitive.composite.and_then(|composite| self.spell(composite));
        let part_of = composite.as_deref().map(|composite| ("Part of", Value::Text(composite.trim_end())));
        category?.template.details(primitive.info, part_of.as_slice(), builder)
    }

    fn spell(&self, composite: &Composite) -> Option<String> {
        let Category { name, template, .. } = self.categories.by_index.get(&composite.category)?;
        let info = template.sentence(&composite.info[..composite.info.len().min(COMPOSITE_TEXT_BYTES)]);
        Some(format!("{name:.COMPOSITE_TEXT_BYTES$} {info}"))
    }

    fn track(&mut self, line: Line, builder: &mut Builder) -> TrackId {
        *self.tracks.entry(line).or_insert_with(|| self.map.track(line, builder))
    }
}

fn name_by_number(category: i32) -> String {
    format!("category {category}")
}
