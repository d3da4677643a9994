//! Whom a call that never returned was waiting for.
//!
//! Only a call that handles several requests leaves a record before it returns, and that record does not name the
//! requests. They are told from the ones that the rank has started and not completed.

use super::communicators::Communicators;
use super::function::{self, Function};
use super::messages::{Ends, OpenRequest};
use rankline_trace::Nanos;
use std::collections::BTreeSet;

pub(super) struct HungCall {
    pub rank: u32,
    pub function: Function,
    pub began: Nanos,
    /// When the rank's latest `MPI_Waitall` before this call returned.
    pub last_waitall: Nanos,
}

impl HungCall {
    /// The world ranks that the call needs, in rising order.
    pub fn awaited(&self, ends: &Ends, communicators: &Communicators) -> Vec<u32> {
        // `None` stands for any source, or for a process that is not in the file.
        let peer =
            |request: OpenRequest| communicators.at(self.rank, request.cid, request.posted)?.world_rank(request.peer);
        let sources_since = |time: Nanos| -> BTreeSet<Option<u32>> {
            ends.open_receives().filter(|receive| receive.posted >= time).map(peer).collect()
        };
        // If all open requests have one peer, it does not matter which of them the call was given.
        let only_peer = || {
            let peers: BTreeSet<Option<u32>> = ends.open_receives().chain(ends.open_sends()).map(peer).collect();
            if peers.len() == 1 { peers } else { BTreeSet::new() }
        };
        let peers = match self.function {
            function::SENDRECV | function::SENDRECV_REPLACE => sources_since(self.began),
            // A receive that has outlasted an earlier MPI_Waitall is probably not meant for this one either.
            function::WAITALL => {
                Some(sources_since(self.last_waitall)).filter(|sources| !sources.is_empty()).unwrap_or_else(only_peer)
            }
            function::WAITSOME => only_peer(),
            _ => BTreeSet::new(),
        };
        peers.into_iter().flatten().collect()
    }
}
