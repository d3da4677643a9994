//! Everything that crosses between an engine and those who ask it: the questions, their answers, and the messages
//! that carry both.

mod colouring;
mod diagnosis;
mod focus;
pub mod line;
mod link_error;
pub mod messages;
pub mod names;
mod outline;
pub mod packing;
mod path_tables;
mod presentation;
mod query;
pub mod questions;
mod scope;
mod search;
pub mod table;
mod timeline;
pub mod units;
mod wait_tables;

pub use colouring::Colouring;
pub use focus::Focus;
pub use link_error::LinkError;
pub use outline::{Outline, TrackOutline};
pub use path_tables::PathList;
pub use presentation::Presentation;
pub use query::{Answer, Query, QueryError, Question};
pub use questions::{Measure, RecordPlace};
pub use scope::{Scope, TrackFilter};
pub use search::{BadPattern, Search};
pub use timeline::{Arrows, Grouping, NARROWEST, TimelineSettings, TrackFigure};
pub use wait_tables::{OUTSIDE_PROCEDURES, WaitList};
