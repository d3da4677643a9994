//! A view as links store it. The names of these types' fields and variants *are* the format: never rename one without
//! an upgrader. Each type stands beside its two conversions, which the compiler holds to the types of the page.
//!
//! To add a setting, add a field whose default means what links meant before, and a link that sets it to
//! `tests/links/views-2.json`. A new table or column needs nothing here, since those are named by their ids.

mod json;
mod marks;
mod panels;
mod timeline;
mod view;

pub use json::{changes_as_json, view_as_json, view_from_json};
