//! Charts. The canvas is drawn only when its figure, size or colours change; what follows the pointer lies over it.

mod axis;
mod bars;
mod figure;
mod matrix;
mod plot;
mod pointing;
mod sheet;
mod tip;

pub use axis::{Axis, BarName, part_of};
pub use bars::{Bars, Quantity};
pub use figure::{Patch, shared};
pub use matrix::Heatmap;
pub use plot::Chart;
pub use pointing::Gesture;
pub use sheet::parse_colour;
