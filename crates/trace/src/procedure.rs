use crate::Role;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Anything that a track can be in for a while: a function, an MPI call, a named state. Its name is unique.
#[derive(Clone, Debug, PartialEq)]
pub struct Procedure {
    pub name: String,
    /// The file's own grouping, such as `MPI` or `TAU_USER`; may be empty.
    pub group: String,
    /// Where it is in the program, as `file:line`; may be empty.
    pub source: String,
    pub file_colour: Option<Rgb>,
    /// The program chose the file's colour, which is all that the procedure means.
    pub is_painted: bool,
    pub role: Role,
    /// Its place by exclusive time, from 0, among the procedures that communicate or among those that do not.
    pub prominence: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Rgb(pub u8, pub u8, pub u8);

impl Rgb {
    /// From `0xRRGGBB`.
    pub const fn hex(value: u32) -> Self {
        Self((value >> 16) as u8, (value >> 8) as u8, value as u8)
    }
}

/// As CSS spells it: `#rrggbb`.
impl fmt::Display for Rgb {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
