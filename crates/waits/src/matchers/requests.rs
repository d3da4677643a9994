//! The open requests of one track, for formats that do not tie a request to its completion.
//!
//! A request that is never seen to complete stays open, and from then on less is inferred rather than more.

use super::calls::{Call, completes_requests};
use crate::graph::Moment;
use rankline_trace::{Nanos, Operation};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// When a send's receive was posted, if the trace shows that.
pub type Posting = Option<Moment>;

#[derive(Default)]
pub struct Requests {
    open_receives: usize,
    /// No open receive was posted before this.
    first_posting: Nanos,
    /// Something was started that is not known to be a send or a single receive.
    has_unknown: bool,
    /// Sends whose time of completion is not given.
    open_sends: usize,
    latest_send: Posting,
    /// Sends whose time of completion is given.
    completions: BinaryHeap<Reverse<(Nanos, Posting)>>,
}

impl Requests {
    /// Follows a call, and returns the earliest time at which the receives that it completes can have been posted.
    pub fn count_receives(&mut self, call: &Call<'_>) -> Option<Nanos> {
        match call.operation {
            Operation::StartSend | Operation::StartCollective(_) => self.has_unknown |= call.sends.is_empty(),
            Operation::PostReceive => {
                if self.open_receives == 0 {
                    self.first_posting = call.range.start;
                }
                self.open_receives += 1;
            }
            operation if completes_requests(operation) => {
                self.has_unknown |= call.receives.len() > self.open_receives;
                self.open_receives = self.open_receives.saturating_sub(call.receives.len());
                return (!self.has_unknown).then_some(self.first_posting);
            }
            _ => {}
        }
        None
    }

    pub fn start_send(&mut self, completed: Option<Nanos>, posting: Posting) {
        match completed {
            Some(time) => self.completions.push(Reverse((time, posting))),
            None => {
                self.open_sends += 1;
                self.latest_send = posting;
            }
        }
    }

    /// Visits the sends that a wait or test completes. Without a record, that is known only of a lone request.
    pub fn complete_sends(&mut self, call: &Call<'_>, mut visit: impl FnMut(Posting)) {
        while let Some(&Reverse((completed, posting))) = self.completions.peek()
            && completed <= call.range.end
        {
            self.completions.pop();
            if completed >= call.range.start {
                visit(posting);
            }
        }
        if self.open_sends > 0 && call.receives.is_empty() {
            if self.open_sends == 1 && self.open_receives == 0 && !self.has_unknown {
                visit(self.latest_send);
            }
            self.open_sends -= 1;
            self.latest_send = None;
        }
    }
}
