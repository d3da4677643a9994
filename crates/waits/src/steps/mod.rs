//! The program's iterations: where each begins, and what is remarkable about their durations.

mod list;
mod marker;
mod patterns;

pub(crate) use list::{Steps, main_thread};
pub(crate) use marker::repeated_procedures;
pub(crate) use patterns::median;
