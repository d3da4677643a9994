//! The regions that tracing tools add to a program's own.

use crate::{Operation, Paradigm, Role};

/// With `TAU_CALLSITE=1`, TAU wraps each call in a region whose name starts like this and holds the name of the call.
const CALL_SITE: &str = "[CALLSITE]";

pub(super) fn role(name: &str) -> Option<Role> {
    let operation = match name {
        ".TAU application" | "EZTrace finalize" => Operation::Work,
        "TRACE BUFFER FLUSH" | "MEASUREMENT OFF" => Operation::Local,
        _ if name.starts_with(CALL_SITE) => Operation::Work,
        _ => return None,
    };
    Some(Role::new(Paradigm::Tracer, operation))
}

/// TAU ends the names of the program's own functions with their place in the source, as in `f [{a.c} {12,0}]`.
pub(super) fn has_source_position(name: &str) -> bool {
    name.contains("[{")
}
