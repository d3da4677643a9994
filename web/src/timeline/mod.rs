//! The timeline. The worker paints it; here it is put on the screen, and the user's hand is turned into actions.

mod body;
mod canvas;
mod drawing;
mod figure;
mod focus;
mod gestures;
mod headings;
mod keys;
mod names_room;
mod overlays;
mod pictures;
mod stacked;
mod state;
mod status;
mod toolbar;
mod tooltip;

pub use body::Timeline;
pub use figure::{FigureFormat, save_figure};
pub use names_room::use_names_room;
pub use stacked::Stacked;
