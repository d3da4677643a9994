//! Bounds on one drop. `docs/opening.md` states them.

/// Files in one drop, with the members that are taken from its archives. OTF2 has two files for each track.
pub const MAX_FILES: usize = 500_000;
/// Archives within archives. A `.tar.gz` is two.
pub(crate) const MAX_LAYERS: usize = 6;
/// Bytes that are put into temporary storage.
pub const MAX_STORED_BYTES: u64 = 32 << 30;
/// Bytes in one line of Paraver or Paje. Paraver's first line takes about ten for each rank.
pub(crate) const MAX_LINE_BYTES: usize = 8 << 20;
