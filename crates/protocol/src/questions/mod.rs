//! Every [`Question`] with its answer, one module to a part of the page.

use crate::{Outline, Question};
use serde::{Deserialize, Serialize};

mod details;
mod search;
pub use details::*;
pub use search::*;

pub mod chrome;

mod charts;
mod preview;
mod tables;
pub use charts::*;
pub use preview::*;
pub use tables::*;

pub mod picture;

mod records;
pub use records::*;

mod share;
pub use share::*;

pub mod waits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineQuestion;

impl Question for OutlineQuestion {
    const TOPIC: &'static str = "outline";
    type Answer = Outline;
}
