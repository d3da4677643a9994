//! From a trace and a scope to the figures of the panels.

mod call_tree;
mod comparing;
mod cursor;
mod details;
mod devices;
mod durations;
mod layers;
mod listing;
mod messages;
mod preview;
mod procedures;
mod profile;
mod rank_list;
mod ranks;
mod search;
mod sort_key;
mod summary;
mod tables;

pub use comparing::{call_start, earlier_calls, run_profile};
pub use details::describe;
pub use devices::device_times;
pub use durations::durations;
pub use listing::Listing;
pub use messages::matrix;
pub use preview::preview;
pub use ranks::rank_bars;
pub use search::{count_matches, next_match};
pub use summary::summary;
pub use tables::{full_listing, listing};
