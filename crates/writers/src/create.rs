use crate::script::Script;
use std::io::{self, Write};

/// Opens a file of the run by its path.
pub type Create<'a> = &'a mut dyn FnMut(&str) -> io::Result<Box<dyn Write>>;

/// Writes a script's files without holding them in memory.
pub type Writer = fn(&Script, Create<'_>) -> io::Result<()>;
