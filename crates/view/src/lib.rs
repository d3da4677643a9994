//! The page's state and logic, as far as they need no browser.
//!
//! A [`TraceState`] holds all that is known of one open trace, and [`update`] is the only way to change it. Its
//! [`View`] is what the user is looking at, and a [link] spells that. [`DroppedFiles`] keeps what the user has brought.

mod action;
mod comparison_view;
mod confine;
mod dropped_files;
mod excerpt;
mod frame;
pub mod link;
mod panels;
mod rows;
mod run_choice;
mod state;
mod steps;
mod typed_urls;
mod update;
mod view;

pub use action::{Action, Direction};
pub use comparison_view::{Alignment, ComparisonPanel, ComparisonView, MOST_COMPARED};
pub use dropped_files::{DroppedFile, DroppedFiles};
pub use frame::Frame;
pub use panels::{Panel, PanelSettings, PreviewSettings, TableId};
pub use run_choice::{Decision, decide};
pub use state::{EarlyPreview, Phase, TraceState, Trouble};
pub use typed_urls::typed_urls;
pub use update::update;
pub use view::{ClockChoice, View};
