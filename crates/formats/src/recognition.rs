//! Tells by its first bytes what a file is.

use crate::archive::kind::Archive;
use crate::file::File;
use crate::foreign::{Foreign, is_named_like_cube};
use crate::format::Claim;
use crate::registry::FORMATS;

pub(crate) enum Recognised {
    Archive(Archive),
    /// A file of a trace, with its format's place in [`FORMATS`].
    Trace(usize),
    Refused(Refusal),
    Unrelated,
}

/// A file that is known, but not read.
pub(crate) enum Refusal {
    /// The format at this place in [`FORMATS`] gives the cause.
    ByFormat {
        format: usize,
        cause: String,
    },
    Foreign(Foreign),
}

pub(crate) fn recognise(file: &File, head: &[u8]) -> Recognised {
    if is_finder_metadata(file) {
        return Recognised::Unrelated;
    }
    if let Some(archive) = Archive::of(head).filter(|_| !is_named_like_cube(file)) {
        return Recognised::Archive(archive);
    }
    for (place, format) in FORMATS.iter().enumerate() {
        match format.claim(file, head) {
            Some(Claim::Read) => return Recognised::Trace(place),
            Some(Claim::Refuse(cause)) => return Recognised::Refused(Refusal::ByFormat { format: place, cause }),
            None => {}
        }
    }
    Foreign::of(file, head).map_or(Recognised::Unrelated, |foreign| Recognised::Refused(Refusal::Foreign(foreign)))
}

/// Whether a file with this [head](crate::HEAD_BYTES) is worth reading any further.
pub fn may_hold_trace(path: &str, head: &[u8]) -> bool {
    matches!(recognise(&File::in_memory(path, head), head), Recognised::Archive(_) | Recognised::Trace(_))
}

/// macOS puts a `._` file beside each, with the same name and none of the content.
fn is_finder_metadata(file: &File) -> bool {
    file.name().starts_with("._")
}
