//! What records mean. Each writer has a family of them.

mod clock;
mod families;
mod fields;
mod guess;
mod guessed;
mod hdf;
mod pvm;
mod summary;
mod tau;

pub(super) use families::Families;
pub(super) use fields::PROCESSOR;
