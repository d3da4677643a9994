//! Reads a share of a run's ranks one at a time, and passes their events on as rows. No trace is made.

use crate::error::Error;
use rankline_trace::{Builder, Nanos, Outlet, Rows, limits};
use std::io;
use std::str::FromStr;
use std::sync::{Arc, Mutex};

/// One of several shares of a run's ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    index: u32,
    count: u32,
}

impl Share {
    pub const ALL: Self = Self { index: 0, count: 1 };

    /// `None` unless the index, which counts from 0, is less than the count.
    pub fn new(index: u32, count: u32) -> Option<Self> {
        (index < count).then_some(Self { index, count })
    }

    pub fn index(self) -> u32 {
        self.index
    }

    pub fn count(self) -> u32 {
        self.count
    }

    /// The shares follow each other, and differ in length by no more than one.
    pub fn of<T>(self, ranks: &[T]) -> &[T] {
        let edge = |index: u32| (ranks.len() as u64 * u64::from(index)).div_ceil(self.count.into()) as usize;
        &ranks[edge(self.index)..edge(self.index + 1)]
    }
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed =
            text.split_once('/').and_then(|(index, count)| Self::new(index.parse().ok()?, count.parse().ok()?));
        parsed.ok_or("not I/N with I from 0 to N-1, such as 0/4")
    }
}

/// Why a share has not been streamed to its end.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    /// No row has been given. This is the same for all shares of a run.
    #[error("{0}")]
    Indivisible(&'static str),
    /// The rows so far are of no use. This cannot happen if nothing is passed on before a rank's end.
    #[error("the later events of rank {0} change its earlier ones")]
    Spoiled(u32),
    #[error(transparent)]
    Unread(#[from] Error),
    #[error(transparent)]
    Unwritten(#[from] io::Error),
}

pub struct Stream {
    pub(crate) share: Share,
    rows: Arc<Mutex<dyn Rows>>,
    /// How many events of a rank are held before they are passed on.
    most_held: usize,
    /// How many ranks have been read.
    pub ranks: usize,
    /// Times may count from a moment before the run's first event, where only all files together show that event.
    pub may_start_early: bool,
    pub notes: Vec<String>,
    warnings: Vec<String>,
    unlisted_warnings: usize,
}

impl Stream {
    pub fn new(share: Share, rows: Arc<Mutex<dyn Rows>>, most_held: usize) -> Self {
        Self {
            share,
            rows,
            most_held,
            ranks: 0,
            may_start_early: true,
            notes: Vec::new(),
            warnings: Vec::new(),
            unlisted_warnings: 0,
        }
    }

    pub fn into_warnings(mut self) -> Vec<String> {
        if self.unlisted_warnings > 0 {
            self.warnings.push(format!("Further warnings, not listed: {}", self.unlisted_warnings));
        }
        self.warnings
    }

    /// The builder for the next rank. `zero` is the decoder's time at which the run begins.
    pub(crate) fn begin_rank(&self, zero: Nanos) -> Builder {
        Builder::with_outlet(Outlet::new(self.rows.clone(), zero, self.most_held))
    }

    pub(crate) fn finish_rank(&mut self, rank: u32, builder: Builder) -> Result<(), Halt> {
        let about = builder.finish_rows().map_err(|limit| Error::new(format!("rank {rank}"), limit))?;
        let about = about.ok_or(Halt::Spoiled(rank))?;
        self.rows.lock().expect("a panic ends the program").finish_rank()?;
        self.ranks += 1;
        self.warn(about.warnings.into_iter().map(|warning| format!("rank {rank}: {warning}")));
        Ok(())
    }

    pub(crate) fn warn(&mut self, warnings: impl IntoIterator<Item = String>) {
        for warning in warnings {
            match self.warnings.len() {
                ..limits::WARNINGS => self.warnings.push(warning),
                _ => self.unlisted_warnings += 1,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Share;

    #[test]
    fn the_shares_hold_each_rank_once() {
        for (ranks, count) in [(0, 3), (2, 5), (7, 3), (8, 4)] {
            let all: Vec<u32> = (0..ranks).collect();
            let shares: Vec<&[u32]> = (0..count).map(|index| Share::new(index, count).unwrap().of(&all)).collect();
            assert_eq!(shares.concat(), all);
            assert!(shares.iter().all(|share| share.len() <= ranks.div_ceil(count) as usize));
        }
    }

    #[test]
    fn a_share_is_spelled_with_an_index_below_the_count() {
        assert_eq!("3/4".parse(), Ok(Share { index: 3, count: 4 }));
        for wrong in ["4/4", "0/0", "-1/4", "1", "1/2/3", ""] {
            assert!(wrong.parse::<Share>().is_err(), "{wrong}");
        }
    }
}
