//! Messages as arrows. They must never bury the calls, so they are thinned twice: to an even sample whose lines
//! cover little of the picture, and then by leaving out those that would mostly run over others.

use crate::scene::Scene;
use crate::segment::{Area, Segment};
use crate::text;
use rankline_protocol::questions::picture::{ArrowCount, Shape, Stroke};
use rankline_protocol::{Arrows, Focus};
use rankline_trace::{Message, Nanos, Side, TimeRange, TrackId};

/// So few are all drawn, however they lie.
const ALL_DRAWN: u64 = 100;
/// Thinning leaves about this many at least, and never more than `MOST`.
const FEW: u64 = 48;
const MOST: u64 = 256;
/// This many messages are looked at to find those that a filter lets through.
const MOST_FILTERED: u64 = 32_768;
const LONGEST_STRIDE: u64 = 1 << 31;
/// The part of the picture that lines may cover.
const COVER: f32 = 0.022;
/// Each line counts as this many CSS pixels longer, for its head.
const HEAD: f32 = 20.0;
/// The side of the squares, in CSS pixels, by which overlap is judged.
const SQUARE: f32 = 4.0;
/// An arrow meets the innermost of this many calls that hold its end.
const CALLS_AT_AN_END: usize = 8;
const OPACITY_OF_FEW: f32 = 0.8;
const OPACITY_OF_MANY: f32 = 0.5;

#[derive(Debug)]
pub struct Arrow {
    pub message: Message,
    pub line: Segment,
}

/// Where a line meets a track, in CSS pixels.
struct LineEnd {
    at: [f64; 2],
    /// The row has scrolled under the pinned ones, so it is met where they end.
    is_covered: bool,
}

/// The power of two by which `count` things are thinned to `most` or fewer.
fn stride_for(count: u64, most: u64) -> u64 {
    count.div_ceil(most).next_power_of_two().min(LONGEST_STRIDE)
}

/// The messages that are candidates for an arrow.
enum Source {
    Flights { senders: Vec<TrackId>, range: TimeRange },
    Call { track: TrackId, range: TimeRange },
}

impl Scene<'_> {
    pub fn arrows(&self) -> (Vec<Arrow>, ArrowCount) {
        let Some(source) = self.source() else { return Default::default() };
        let candidates = self.count_candidates(&source);
        let is_filtered = self.is_filtered(&source);
        let mut stride = stride_for(candidates, if is_filtered { MOST_FILTERED } else { MOST });
        let mut sample = self.sample(&source, stride);
        let wanted = if is_filtered { sample.len() as u64 * stride } else { candidates };
        let is_estimate = is_filtered && stride > 1;
        if sample.len() as u64 > MOST {
            stride *= stride_for(sample.len() as u64, MOST);
            sample = self.sample(&source, stride);
        }

        let mut arrows = self.placed(sample);
        if wanted > ALL_DRAWN {
            let further = self.thinning_for_cover(&arrows);
            if further > 1 {
                arrows = self.placed(self.sample(&source, stride * further));
            }
            drop_overlapping(&mut arrows, self.viewport.screen.size());
        }
        let count = ArrowCount { drawn: arrows.len() as u64, wanted, is_estimate };
        (arrows, count)
    }

    fn count_candidates(&self, source: &Source) -> u64 {
        let messages = &self.trace.messages;
        match *source {
            Source::Flights { ref senders, range } => {
                senders.iter().map(|&from| messages.count_sent_by(from, range)).sum()
            }
            Source::Call { track, range } => {
                [Side::Send, Side::Receive].map(|side| messages.ends(track, side, range).len() as u64).iter().sum()
            }
        }
    }

    /// Some candidates may get no arrow, so only a sample can tell how many would.
    fn is_filtered(&self, source: &Source) -> bool {
        self.viewport.settings.arrows_between.is_some()
            || self.layout.order.len() < self.trace.tracks.len()
            || self.layout.extent.most_scroll > 0.0
            || !self.layout.groups.is_empty()
            || matches!(source, Source::Call { .. })
    }

    /// The factor by which arrows must be thinned further to cover little enough of the picture.
    fn thinning_for_cover(&self, arrows: &[Arrow]) -> u64 {
        let (width, height) = self.viewport.screen.size();
        let covered = arrows.iter().map(|arrow| arrow.line.length() + HEAD).sum::<f32>() / (width * height);
        stride_for((covered / COVER).ceil() as u64, 1).min(stride_for(arrows.len() as u64, FEW))
    }

    fn source(&self) -> Option<Source> {
        let viewport = self.viewport;
        let settings = &viewport.settings;
        let range = match (settings.arrows, viewport.selection, &viewport.focus) {
            _ if self.trace.messages.count() == 0 => return None,
            (Arrows::All, ..) => viewport.range,
            (Arrows::Selection, Some(range), _) if range.touches(viewport.range) => viewport.range.clip(range),
            (Arrows::Selection, None, Some(Focus::Call { track, range, .. })) => {
                return Some(Source::Call { track: self.trace.find_track(*track)?, range: *range });
            }
            _ => return None,
        };
        let senders = self.layout.order.iter().copied();
        let senders = senders.filter(|&from| settings.arrows_between.is_none_or(|(of, _)| self.is_among(from, of)));
        Some(Source::Flights { senders: senders.collect(), range })
    }

    fn is_among(&self, track: TrackId, (first, last): (u32, u32)) -> bool {
        (first..=last).contains(&self.trace.track(track).key.process)
    }

    /// About one in `stride` of the messages that pass the filters and have an end on a row in sight.
    fn sample(&self, source: &Source, stride: u64) -> Vec<Message> {
        let messages = &self.trace.messages;
        let stride = stride.min(LONGEST_STRIDE) as u32;
        let is_wanted = |message: &Message| {
            let rows = self.layout.row_of(message.from).zip(self.layout.row_of(message.to));
            let between = self.viewport.settings.arrows_between;
            // A message within a band or a node would be a line along its row, which says nothing.
            rows.is_some_and(|(from, to)| from.group.is_none() || from.group != to.group)
                && rows.is_some_and(|(from, to)| self.layout.is_in_sight(from) || self.layout.is_in_sight(to))
                && between.is_none_or(|(from, to)| self.is_among(message.from, from) && self.is_among(message.to, to))
                && self.viewport.range.touches(message.flight())
        };
        let mut found = Vec::new();
        match *source {
            Source::Flights { ref senders, range } => {
                let sent = senders.iter().flat_map(|&from| messages.sample(from, range, stride));
                found.extend(sent.map(|(_, message)| message).filter(is_wanted));
            }
            Source::Call { track, range } => {
                for side in [Side::Send, Side::Receive] {
                    let ends = messages.ends(track, side, range).step_by(stride as usize);
                    // A message to itself within the call has been found by its send.
                    let is_new = |it: &Message| side == Side::Send || it.from != track || !range.contains(it.sent);
                    found.extend(ends.filter_map(|end| messages.get(end.message?)).filter(is_new).filter(is_wanted));
                }
            }
        }
        found
    }

    fn placed(&self, messages: Vec<Message>) -> Vec<Arrow> {
        let place = |message: Message| {
            let line = self.line_between((message.from, message.sent), (message.to, message.received))?;
            Some(Arrow { message, line })
        };
        messages.into_iter().filter_map(place).collect()
    }

    /// What is in sight of the line between two events, each given by its track and time.
    pub fn line_between(&self, from: (TrackId, Nanos), to: (TrackId, Nanos)) -> Option<Segment> {
        let from = self.line_end(from)?;
        let to = self.line_end(to)?;
        let line = Segment::clipped(from.at, to.at, self.viewport.screen.size())?;
        Some(Segment { has_head: line.has_head && !to.is_covered, ..line })
    }

    fn line_end(&self, (track, time): (TrackId, Nanos)) -> Option<LineEnd> {
        let row = self.layout.row_of(track)?;
        let lane = if row.is_nested() { self.innermost_lane(track, time) } else { 0 };
        let middle = self.middle(&row.lane(lane));
        let window_top = self.css(self.layout.window(row).start);
        let is_covered = window_top > 0.0 && middle < window_top;
        let y = if is_covered { window_top } else { middle };
        Some(LineEnd { at: [self.axis.x(time), y.into()], is_covered })
    }

    fn innermost_lane(&self, track: TrackId, time: Nanos) -> u16 {
        let near = self.trace.track(track).calls.intervals(TimeRange::new(time - 1, time + 1));
        let holding = near.filter(|call| call.range.contains(time)).take(CALLS_AT_AN_END);
        holding.map(|call| self.palette.lane_of(call.path)).max().unwrap_or(0)
    }

    /// The line is broken where it would strike through one of the `names`.
    pub fn arrow_shapes(&self, arrow: &Arrow, count: ArrowCount, names: &[Area]) -> Vec<Shape> {
        let is_backward = arrow.message.received < arrow.message.sent;
        let stroke = Stroke {
            colour: if is_backward { self.theme.backward } else { self.theme.text },
            opacity: if count.wanted > FEW { OPACITY_OF_MANY } else { OPACITY_OF_FEW },
            width: 1.0,
            is_dashed: is_backward,
        };
        let line = arrow.line.with_ends_outside(names);
        let mut parts = line.outside(names);
        match parts.last_mut() {
            Some(last) if arrow.line.has_head => last.has_head = true,
            _ => parts.push(line.head()),
        }
        parts.into_iter().map(|Segment { from, to, has_head }| Shape::Line { from, to, stroke, has_head }).collect()
    }
}

/// What the texts among some shapes cover.
pub fn text_areas(shapes: &[Shape]) -> Vec<Area> {
    let area = |shape: &Shape| {
        let Shape::Text { at: (x, y), ref text, size, room, .. } = *shape else { return None };
        Some(Area {
            from: (x - 1.0, y - size / 2.0),
            to: (x + text::width(text, size).min(room) + 1.0, y + size / 2.0),
        })
    };
    shapes.iter().filter_map(area).collect()
}

/// Leaves out each arrow of which over half runs through squares that earlier ones have taken.
fn drop_overlapping(arrows: &mut Vec<Arrow>, (width, height): (f32, f32)) {
    let across = (width / SQUARE) as usize + 1;
    let down = (height / SQUARE) as usize + 1;
    let mut is_taken = vec![false; across * down];
    arrows.retain(|Arrow { line, .. }| {
        let steps = (line.length() / SQUARE) as usize + 1;
        let squares = (0..steps).map(|step| {
            let (x, y) = line.point((step as f32 + 0.5) / steps as f32);
            ((y / SQUARE) as usize).min(down - 1) * across + ((x / SQUARE) as usize).min(across - 1)
        });
        let is_clear = squares.clone().filter(|&square| is_taken[square]).count() * 2 <= steps;
        if is_clear {
            for square in squares {
                is_taken[square] = true;
            }
        }
        is_clear
    });
}
