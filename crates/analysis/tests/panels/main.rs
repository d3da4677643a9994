//! The panels' figures, against traces small enough to work out by hand and against slow twins on random ones.

mod call_tree;
mod cursor;
mod devices;
mod made;
mod messages;
mod procedures;
mod ranks;
mod recursion;
mod twins;
