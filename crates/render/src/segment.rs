//! Straight lines in the picture, in CSS pixels.

use std::ops::Range;

pub type Point = (f32, f32);

/// About how long the head of an arrow is.
const HEAD: f32 = 6.0;

/// An upright rectangle, from its top left corner to its bottom right one.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub from: Point,
    pub to: Point,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: Point,
    pub to: Point,
    /// `to` is the true end of the line, and not where it leaves the picture.
    pub has_head: bool,
}

impl Segment {
    /// The part of a line that lies within a pixel of a picture of this size. Its ends may lie very far outside.
    pub fn clipped(from: [f64; 2], to: [f64; 2], (width, height): (f32, f32)) -> Option<Self> {
        // These are fractions of the way from one end to the other.
        let mut enters: f64 = 0.0;
        let mut leaves: f64 = 1.0;
        for (axis, size) in [width, height].into_iter().enumerate() {
            let to_low_edge = -1.0 - from[axis];
            let to_high_edge = f64::from(size) + 1.0 - from[axis];
            let change = to[axis] - from[axis];
            if change != 0.0 {
                enters = enters.max((to_low_edge / change).min(to_high_edge / change));
                leaves = leaves.min((to_low_edge / change).max(to_high_edge / change));
            } else if to_low_edge > 0.0 || to_high_edge < 0.0 {
                return None;
            }
        }
        let point = |along: f64| [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * along) as f32).into();
        (enters <= leaves).then(|| Self { from: point(enters), to: point(leaves), has_head: leaves == 1.0 })
    }

    pub fn length(&self) -> f32 {
        (self.to.0 - self.from.0).hypot(self.to.1 - self.from.1)
    }

    /// The point at a fraction of the way from one end to the other.
    pub fn point(&self, along: f32) -> Point {
        (self.from.0 + (self.to.0 - self.from.0) * along, self.from.1 + (self.to.1 - self.from.1) * along)
    }

    /// The part of the line that carries its head: its end or, if that is out of sight, its middle.
    pub fn head(&self) -> Self {
        let tip = if self.has_head { 1.0 } else { 0.5 };
        let start = (tip - 2.5 * HEAD / self.length().max(1.0)).max(0.0);
        Self { from: self.point(start), to: self.point(tip), has_head: true }
    }

    pub fn is_at_head(&self, (x, y): Point) -> bool {
        let tip = self.head().to;
        (x - tip.0).hypot(y - tip.1) <= HEAD
    }

    /// An end that lies in an area moves up or down to its edge, towards the other end, and so keeps its time.
    pub fn with_ends_outside(self, areas: &[Area]) -> Self {
        let moved = |(x, y): Point, other: Point| {
            let holds = |area: &&Area| (area.from.0..area.to.0).contains(&x) && (area.from.1..area.to.1).contains(&y);
            (x, areas.iter().find(holds).map_or(y, |area| if other.1 < y { area.from.1 } else { area.to.1 }))
        };
        Self { from: moved(self.from, self.to), to: moved(self.to, self.from), ..self }
    }

    /// The parts of the line that lie outside all of some areas. They have no heads.
    pub fn outside(&self, areas: &[Area]) -> Vec<Self> {
        let mut covered: Vec<Range<f32>> = areas.iter().filter_map(|&area| self.within(area)).collect();
        covered.sort_by(|one, other| one.start.total_cmp(&other.start));
        let mut parts = Vec::new();
        let mut start = 0.0_f32;
        for range in covered.into_iter().chain(std::iter::once(1.0..1.0)) {
            if start < range.start {
                parts.push(Self { from: self.point(start), to: self.point(range.start), has_head: false });
            }
            start = start.max(range.end);
        }
        parts
    }

    /// The fractions of the way between which the line runs through an area.
    fn within(&self, area: Area) -> Option<Range<f32>> {
        let between = |from: f32, to: f32, low: f32, high: f32| {
            // A line along this axis divides by 0, and rightly gets all of the way or none.
            let at_low = (low - from) / (to - from);
            let at_high = (high - from) / (to - from);
            at_low.min(at_high)..at_low.max(at_high)
        };
        let across = between(self.from.0, self.to.0, area.from.0, area.to.0);
        let down = between(self.from.1, self.to.1, area.from.1, area.to.1);
        Some(across.start.max(down.start).max(0.0)..across.end.min(down.end).min(1.0)).filter(|range| !range.is_empty())
    }

    pub fn distance(&self, (x, y): Point) -> f32 {
        let dot_product = (x - self.from.0) * (self.to.0 - self.from.0) + (y - self.from.1) * (self.to.1 - self.from.1);
        let nearest = self.point((dot_product / self.length().powi(2).max(0.01)).clamp(0.0, 1.0));
        (x - nearest.0).hypot(y - nearest.1)
    }
}
