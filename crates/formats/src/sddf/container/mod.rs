//! Descriptors and records, whichever form they are written in.

mod ascii;
mod binary;
mod cursor;
mod descriptor;
mod form;
mod item;
mod layout;
mod values;
mod walk;

pub(super) use descriptor::{Descriptor, Field, Place, Type, shorten};
pub(super) use form::Form;
pub(super) use item::{Item, Record};
pub(super) use values::Datum;
pub(super) use walk::Container;
