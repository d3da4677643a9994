//! A picture while it is being drawn.

use crate::row_sums::RowSums;
use crate::shares::Shares;
use crate::surface::{Lane, Surface};
use rankline_protocol::questions::picture::Shape;
use rankline_trace::{Nanos, TimeRange, TrackId};
use std::ops::Range;

/// Visits the stretches of a track that touch a range, each with the time spent waiting in it.
/// Stretches that together are shorter than the given grain may come as one.
pub type Waiting<'a> = &'a dyn Fn(TrackId, TimeRange, Nanos, &mut dyn FnMut(TimeRange, Nanos));

/// What the analysis of waits adds to a picture, as far as it is known yet.
#[derive(Clone, Copy, Default)]
pub struct Overlays<'a> {
    pub waiting: Option<Waiting<'a>>,
    /// The legs of the critical path, in time order.
    pub path: &'a [(TrackId, TimeRange)],
}

/// Where a picture goes, and the working space that its rows use in turn.
pub struct Drawing<'a> {
    pub surface: &'a mut dyn Surface,
    pub shapes: Vec<Shape>,
    pub shares: Shares<'a>,
    /// A figure is drawn once, and so keeps none.
    pub sums: Option<&'a mut RowSums>,
    pub lane: Lane,
    /// For each lane of the row, the CSS pixels that its latest name covers.
    pub names: Vec<Range<f32>>,
}
