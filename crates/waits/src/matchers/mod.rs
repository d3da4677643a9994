//! One matcher for each way in which tracks wait. Each turns calls and records into [needs](crate::graph::Need).

mod barriers;
mod between;
mod calls;
mod collectives;
mod devices;
mod find;
mod found;
mod handovers;
mod locks;
mod messages;
mod pairing;
mod regions;
mod requests;
mod series;
mod signals;
mod survey;
mod teams;
mod threads;
mod unrecorded;

pub(crate) use find::match_all;
pub(crate) use found::Unclassified;
pub(crate) use series::{Member, Pairing, Series};
pub(crate) use survey::Survey;
