//! The one record that all analyses read: *this track waited, from here to there, for that moment on that track*.
//!
//! ```text
//! rank 0  ====solve=====|send|            rank 1 has one dependency. Its range is the dotted stretch, and its
//! rank 1  ==solve==|.....|recv|           awaited moment is the start of rank 0's send.
//! ```
//!
//! A dependency that was met in time is kept too, with a range of no length, because a change to the run could turn it
//! into a wait. Nothing that reads the graph knows which paradigm a dependency came from.

mod arrivals;
mod dependencies;
mod dependency;
mod layout;
mod list;
mod order;
mod paths;
mod repeats;
mod search;
mod startup;

pub(crate) use arrivals::{ArrivalId, Arrivals};
pub(crate) use dependencies::Graph;
pub(crate) use dependency::{Dependency, Moment, Need};
pub(crate) use layout::{Layout, Process};
pub(crate) use list::DependencyList;
pub(crate) use order::causal_order;
pub(crate) use paths::{Activity, PathRoles};
pub(crate) use repeats::Repeats;
pub(crate) use search::partition_near;
pub(crate) use startup::StartupEnds;
