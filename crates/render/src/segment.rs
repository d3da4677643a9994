//! Straight lines in the picture, in CSS pixels.

pub type Point = (f32, f32);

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

    pub fn distance(&self, (x, y): Point) -> f32 {
        let dot_product = (x - self.from.0) * (self.to.0 - self.from.0) + (y - self.from.1) * (self.to.1 - self.from.1);
        let nearest = self.point((dot_product / self.length().powi(2).max(0.01)).clamp(0.0, 1.0));
        (x - nearest.0).hypot(y - nearest.1)
    }
}
