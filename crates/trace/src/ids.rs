//! Positions in a trace's tables. They mean nothing outside one loaded trace, so links never hold them.

use serde::{Deserialize, Serialize};
use std::num::NonZeroU32;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(
    /// A finished trace renumbers its tracks in the order of their keys.
    TrackId,
    ProcedureId,
    /// A procedure together with the chain of its callers.
    PathId,
    /// A message, named by its send.
    MessageId,
    CounterId,
    CommunicatorId,
    TextId
);

/// A list of labelled values in [`Details`](crate::Details). An `Option` of it takes no more room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DetailsId(pub(crate) NonZeroU32);

/// See [`Trace::collective`](crate::Trace::collective). An `Option` of it takes no more room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CollectiveId(pub(crate) NonZeroU32);

pub(crate) fn counted_from_one(index: usize) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index as u32)
}
