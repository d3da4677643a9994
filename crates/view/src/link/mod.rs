//! The fragment of an address, which says where the trace is and how it is viewed.
//!
//! ```text
//! #v=2&sample=ring&view=q1YqSsxLT1Wyqg&sum=0c41d7e2
//! ```
//!
//! Links are stored data, described in `docs/links.md`: whatever a release has written must open for ever. A view
//! therefore goes through types that belong to links alone, and an older link through a chain of upgraders.
//!
//! ```text
//! View <-> stored::StoredView <-> JSON <- upgrade <- JSON of an older version
//!                                  ^-> compact <-> packed text
//! ```

mod compact;
mod comparison;
mod fields;
mod fragment;
mod page;
mod place;
mod stored;
mod upgrade;

pub use comparison::ComparisonLink;
pub use fragment::Link;
pub use page::PageLink;
pub use place::{LocalFiles, Place};
pub use rankline_protocol::LinkError;
pub use rankline_protocol::packing::{UNPACKED_BYTES, pack, unpack};
pub use stored::view_as_json;
