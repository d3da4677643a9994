//! Messages as arrows. They must never bury the calls, so they are thinned twice: to an even sample whose lines
//! cover little of the picture, and then by leaving out those that would mostly run over others.

use crate::scene::Scene;
use rankline_protocol::questions::picture::{ArrowCount, Shape, Stroke};
use rankline_protocol::{Arrows, Focus};
use rankline_trace::{Message, Nanos, Side, TimeRange, TrackId};

/// So few are all drawn, however they lie.
const ALL_DRAWN: u64 = 100;
/// Thinning leaves about this many at least.
const FEW: usize = 48;
const MOST: u64 = 256;
/// How many messages are looked at to find those that a filter lets through.
const MOST_SIFTED: u64 = 32_768;
/// The part of the picture that lines may cover. Each counts as this much longer, for its head.
const COVER: f32 = 0.022;
const HEAD: f32 = 20.0;
/// The side of the squares, in CSS pixels, by which overlap is judged.
const SQUARE: f32 = 4.0;

type Point = (f32, f32);

#[derive(Debug)]
pub struct Arrow {
    pub message: Message,
    pub from: Point,
    pub to: Point,
    has_head: bool,
}

impl Arrow {
    fn length(&self) -> f32 {
        (self.to.0 - self.from.0).hypot(self.to.1 - self.from.1)
    }

    fn point(&self, along: f32) -> Point {
        (self.from.0 + (self.to.0 - self.from.0) * along, self.from.1 + (self.to.1 - self.from.1) * along)
    }

    pub fn distance(&self, (x, y): Point) -> f32 {
        let reach = (x - self.from.0) * (self.to.0 - self.from.0) + (y - self.from.1) * (self.to.1 - self.from.1);
        let nearest = self.point((reach / self.length().powi(2).max(0.01)).clamp(0.0, 1.0));
        (x - nearest.0).hypot(y - nearest.1)
    }
}

/// The messages that are candidates for an arrow.
enum Source {
    Flights { senders: Vec<TrackId>, range: TimeRange },
    Call { track: TrackId, range: TimeRange },
}

impl Scene<'_> {
    pub fn arrows(&self) -> (Vec<Arrow>, ArrowCount) {
        let Some(source) = self.source() else { return Default::default() };
        let (messages, layout) = (&self.trace.messages, &self.layout);
        let candidates = match source {
            Source::Flights { ref senders, range } => {
                senders.iter().map(|&from| messages.count_sent_by(from, range)).sum()
            }
            Source::Call { track, range } => {
                [Side::Send, Side::Receive].map(|side| messages.ends(track, side, range).len() as u64).iter().sum()
            }
        };
        let is_sifted = self.viewport.settings.arrows_between.is_some()
            || layout.order.len() < self.trace.tracks.len()
            || layout.extent.most_scroll > 0.0
            || matches!(source, Source::Call { .. });
        let stride_for = |count: u64, most: u64| count.div_ceil(most).next_power_of_two().min(1 << 31);
        let mut stride = stride_for(candidates, if is_sifted { MOST_SIFTED } else { MOST });
        let mut sample = self.sample(&source, stride);
        let wanted = if is_sifted { sample.len() as u64 * stride } else { candidates };
        let is_estimate = is_sifted && stride > 1;
        if sample.len() as u64 > MOST {
            stride *= stride_for(sample.len() as u64, MOST);
            sample = self.sample(&source, stride);
        }

        let mut arrows = self.placed(sample);
        if wanted > ALL_DRAWN {
            let height = self.viewport.screen.size().1;
            let covered = arrows.iter().map(|arrow| arrow.length() + HEAD).sum::<f32>() / (self.width() * height);
            let further =
                stride_for((covered / COVER).ceil() as u64, 1).min(stride_for(arrows.len() as u64, FEW as u64));
            if further > 1 {
                arrows = self.placed(self.sample(&source, stride * further));
            }
            drop_overlapping(&mut arrows, self.width(), height);
        }
        let count = ArrowCount { drawn: arrows.len() as u64, wanted, is_estimate };
        (arrows, count)
    }

    fn source(&self) -> Option<Source> {
        let (viewport, settings) = (self.viewport, &self.viewport.settings);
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
        let (messages, stride) = (&self.trace.messages, stride.min(1 << 31) as u32);
        let is_wanted = |message: &Message| {
            let rows = self.layout.row_of(message.from).zip(self.layout.row_of(message.to));
            let between = self.viewport.settings.arrows_between;
            rows.is_some_and(|(from, to)| self.layout.is_in_sight(from) || self.layout.is_in_sight(to))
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
            let (from, to, has_head) =
                self.line_between([(message.from, message.sent), (message.to, message.received)])?;
            Some(Arrow { message, from, to, has_head })
        };
        messages.into_iter().filter_map(place).collect()
    }

    /// What is in sight of the line between two events, and whether that includes its end.
    pub fn line_between(&self, ends: [(TrackId, Nanos); 2]) -> Option<(Point, Point, bool)> {
        let [from, to] = ends.map(|(track, time)| {
            let row = self.layout.row_of(track)?;
            let innermost =
                row.is_nested().then(|| self.trace.track(track).calls.intervals(TimeRange::new(time - 1, time + 1)));
            let lane = innermost.and_then(|calls| {
                calls.filter(|call| call.range.contains(time)).map(|call| self.lane_of(call.path)).take(8).max()
            });
            let (y, window) = (self.middle(&row.lane(lane.unwrap_or(0))), self.layout.window(row));
            // A row that has scrolled under the pinned ones is met where they end.
            let is_covered = window.start > 0 && y < self.css(window.start);
            Some(([self.axis.x(time), f64::from(if is_covered { self.css(window.start) } else { y })], is_covered))
        });
        let ((from, _), (to, is_covered)) = (from?, to?);
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for (axis, size) in [self.width(), self.viewport.screen.size().1].into_iter().enumerate() {
            let (low, high, change) = (-1.0 - from[axis], f64::from(size) + 1.0 - from[axis], to[axis] - from[axis]);
            if change != 0.0 {
                first = first.max((low / change).min(high / change));
                last = last.min((low / change).max(high / change));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        let point = |along: f64| [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * along) as f32).into();
        (first <= last).then(|| (point(first), point(last), last == 1.0 && !is_covered))
    }

    pub fn arrow_shape(&self, arrow: &Arrow, count: ArrowCount) -> Shape {
        let is_dashed = arrow.message.received < arrow.message.sent;
        let colour = if is_dashed { self.theme.backward } else { self.theme.text };
        let opacity = if count.wanted > FEW as u64 { 0.5 } else { 0.8 };
        let stroke = Stroke { colour, opacity, width: 1.0, is_dashed };
        Shape::Line { from: arrow.from, to: arrow.to, stroke, has_head: arrow.has_head }
    }
}

fn drop_overlapping(arrows: &mut Vec<Arrow>, width: f32, height: f32) {
    let [across, down] = [width, height].map(|size| (size / SQUARE) as usize + 1);
    let mut is_taken = vec![false; across * down];
    arrows.retain(|arrow| {
        let steps = (arrow.length() / SQUARE) as usize + 1;
        let squares = (0..steps).map(|step| {
            let (x, y) = arrow.point((step as f32 + 0.5) / steps as f32);
            ((y / SQUARE) as usize).min(down - 1) * across + ((x / SQUARE) as usize).min(across - 1)
        });
        let is_clear = squares.clone().filter(|&square| is_taken[square]).count() * 2 <= steps;
        if is_clear {
            squares.for_each(|square| is_taken[square] = true);
        }
        is_clear
    });
}
