//! What can still be paired when a file keeps cancelled sends, and does not say which they are.
//!
//! On a channel with as many receives as sends, none was cancelled. On one with a surplus, any send may have been, which
//! shifts all later pairs. Only a receive that ends before the sender first cancels anything is certain there.

use super::ends::Ends;
use super::message::Channel;
use crate::Nanos;
use rustc_hash::FxHashMap;

/// No send has this context, so a receive with it stays unmatched.
const IN_DOUBT: u64 = u64::MAX - 1;

/// Counts the ends on the channels from processes that cancel.
pub(crate) struct Surpluses<'a> {
    /// By process.
    first_cancels: &'a FxHashMap<u32, Nanos>,
    /// Sends less receives.
    by_channel: FxHashMap<Channel, i64>,
}

impl<'a> Surpluses<'a> {
    pub fn new(first_cancels: &'a FxHashMap<u32, Nanos>) -> Self {
        Self { first_cancels, by_channel: FxHashMap::default() }
    }

    pub fn count(&mut self, sends: &Ends, receives: &Ends) {
        for (ends, step) in [(sends, 1), (receives, -1)] {
            let channels = (0..ends.len()).map(|index| ends.channel(index));
            for channel in channels.filter(|channel| self.first_cancels.contains_key(&channel.from)) {
                *self.by_channel.entry(channel).or_default() += step;
            }
        }
    }

    /// Keeps the receives whose send is in doubt from being paired, and returns how many they are.
    pub fn set_apart(&self, receives: &mut Ends) -> u64 {
        let mut count = 0;
        let all = std::mem::take(receives);
        for index in 0..all.len() {
            let (time, mut channel) = (all.time(index), all.channel(index));
            let has_surplus = self.by_channel.get(&channel).is_some_and(|&surplus| surplus > 0);
            if has_surplus && time >= self.first_cancels[&channel.from] {
                channel.context = IN_DOUBT;
                count += 1;
            }
            receives.add(time, channel, all.bytes(index), all.partner(index));
            if let Some(posted) = all.request_time(index) {
                receives.set_request_time(index, posted);
            }
        }
        count
    }
}
