use crate::packing::UNPACKED_BYTES;
use crate::units;

/// Why a link, or the excerpt in it, cannot be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error(
        "This link is cut short, as happens to long links in chat and mail programs. Ask for it again as a text file \
         or in a code block. A whole link ends in “&sum=” and eight characters."
    )]
    Cut,
    #[error("This link is damaged: it is not as Rankline wrote it. Ask for it again, and copy it whole and unchanged.")]
    Damaged,
    #[error(
        "This link was made by a newer version of Rankline. Reload the page; if that does not help, open the link \
         where it was made, or ask for this site to be updated."
    )]
    Newer,
    #[error(
        "This link unpacks to more than {}, which is Rankline's limit. Ask for a link to a narrower view.",
        units::bytes(UNPACKED_BYTES as u64)
    )]
    TooLarge,
}
