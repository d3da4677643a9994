//! The calls of one track that might have waited, but for which the trace does not show for whom.
//!
//! A program that polls makes millions of them, so each takes one bit, and pages of them keep their sums.

use super::sweep::{Call, CallKinds};
use super::{ShortOfMemory, try_push};
use rankline_trace::{Calls, Interval, Nanos, TimeRange};

/// Interval indices in a page.
const PAGE: u32 = 1024;

#[derive(Debug)]
struct Page {
    first: u32,
    range: TimeRange,
    flags: [u64; PAGE as usize / 64],
    /// By [`CallKinds::number`].
    sums: Vec<(u32, Nanos)>,
}

#[derive(Debug, Default)]
pub struct Unclassified {
    pages: Vec<Page>,
}

impl Unclassified {
    pub fn add(&mut self, call: &Call<'_>, number: u32) -> Result<(), ShortOfMemory> {
        if self.pages.last().is_none_or(|page| call.index - page.first >= PAGE) {
            let page = Page { first: call.index, range: call.range, flags: Default::default(), sums: Vec::new() };
            try_push(&mut self.pages, page)?;
        }
        let last = self.pages.len() - 1;
        let page = &mut self.pages[last];
        let place = (call.index - page.first) as usize;
        page.flags[place / 64] |= 1 << (place % 64);
        page.range = page.range.union(call.range);
        match page.sums.iter_mut().find(|(known, _)| *known == number) {
            Some((_, sum)) => *sum = sum.saturating_add(call.range.length()),
            None => try_push(&mut page.sums, (number, call.range.length()))?,
        }
        Ok(())
    }

    /// Gives their time within a range, in parts, each with the number of its procedure.
    pub fn times(&self, calls: &Calls, kinds: &CallKinds, range: TimeRange, mut add: impl FnMut(u32, Nanos)) {
        for page in self.pages.iter().filter(|page| range.touches(page.range)) {
            if range.encloses(page.range) {
                page.sums.iter().for_each(|&(number, time)| add(number, time));
                continue;
            }
            let is_flagged = |call: &Interval| {
                let place = (call.index - page.first) as usize;
                page.flags[place / 64] >> (place % 64) & 1 == 1
            };
            for call in calls.intervals(range).with_indices(page.first..page.first + PAGE).filter(is_flagged) {
                add(kinds.number(call.path), range.clip(call.range).length());
            }
        }
    }
}
