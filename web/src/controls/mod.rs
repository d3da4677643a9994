//! Small parts that several places use.

mod choice;
mod dialog;
mod download;
mod labels;
mod later;
mod menu;
mod resize;
mod shortcut;
mod splitter;

pub use choice::{checkbox, choice, drop_down};
pub use dialog::Dialog;
pub use download::download;
pub use labels::{pairs, swatch};
pub use later::later;
pub use menu::Menu;
pub use resize::on_resize;
pub use shortcut::{on_letter, on_shortcut};
pub use splitter::{Edge, Splitter};
