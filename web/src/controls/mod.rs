//! Small parts that several places use.

mod choice;
mod dialog;
mod download;
mod later;
mod menu;
mod shortcut;
mod splitter;

pub use choice::choice;
pub use dialog::Dialog;
pub use download::download;
pub use later::later;
pub use menu::Menu;
pub use shortcut::on_shortcut;
pub use splitter::{Edge, Splitter};
