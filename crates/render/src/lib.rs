//! From a trace and a viewport to pixels, labels and arrows; what lies under a point; and the same as a figure.
//!
//! A picture costs by its pixels. Each row sums the time of its calls into [columns](shares), which become a
//! [lane](surface::Lane) of stacked colours on a [surface](surface::Surface): the screen's pixels, or an SVG document.

mod arrows;
mod axis;
mod bars;
mod behaviour;
mod calls;
mod counters;
mod drawing;
mod figure;
mod headings;
mod heights;
mod hit;
mod image;
mod layout;
mod marks;
mod order;
mod painter;
mod palette;
mod path;
mod picture;
mod pixels;
mod row_sums;
mod rows;
mod ruler;
mod scene;
mod segment;
mod shares;
mod sorting;
mod surface;
mod svg;
mod text;
mod theme;

pub use drawing::{Overlays, Waiting};
pub use painter::Painter;
pub use sorting::costliest;
