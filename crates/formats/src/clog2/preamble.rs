//! The text at the start of a file: titles and values, each ended by NUL.

use crate::mpe::{Fallback, states};
use std::ops::Range;

pub(super) const MAGIC: &[u8] = b"CLOG-02.";
pub(super) const BYTES: usize = 1024;
const VERSION: &str = "CLOG-02.44";
/// A block has room for a record that says something, and for the one that ends it.
const SMALLEST_BLOCK: u64 = 56;

// The instants that MPE itself logs, and the first number that it gives to a program's.
const COMM_INIT: i32 = -10;
const COMM_FINALIZE: i32 = -9;
const FIRST_INSTANT: i32 = 5000;

#[derive(Clone, Copy)]
pub(super) struct Preamble {
    pub big_endian: bool,
    /// If the file is not merged, it is the temporary file of one process.
    pub merged: bool,
    pub block_bytes: u64,
    pub ranks: u32,
    /// The events below this number come in pairs.
    state_events: u64,
    /// Where the blocks end and the table of communicators starts; 0 if there is none.
    table: u64,
}

/// The titles and values, in their order.
struct Words<'a>(Vec<&'a str>);

impl Words<'_> {
    /// The value at this place after a title, counted from 0. Only one title has several.
    fn value(&self, title: &str, place: usize) -> Option<&str> {
        let title_place = self.0.iter().position(|&word| word == title)?;
        self.0.get(title_place + 1 + place).copied()
    }

    fn number(&self, title: &str, place: usize) -> Option<u64> {
        self.value(title, place)?.parse::<u32>().ok().map(u64::from)
    }

    fn flag(&self, title: &str) -> Option<bool> {
        self.value(title, 0)?.to_ascii_lowercase().parse().ok()
    }
}

impl Preamble {
    /// An error is the cause for which the file is refused.
    pub fn parse(head: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(&head[..head.len().min(BYTES)]);
        let words: Vec<&str> = text.split('\0').map(str::trim).collect();
        if words[0] != VERSION {
            let version: String = words[0].chars().take(VERSION.len()).collect();
            return Err(format!("is of version {version}; Rankline reads {VERSION}"));
        }
        Self::from_words(&Words(words)).ok_or_else(|| "is a CLOG2 file whose preamble is damaged or cut short".into())
    }

    fn from_words(words: &Words<'_>) -> Option<Self> {
        // The offset is written as a count of units, the unit, and a remainder.
        let table = |place| words.number("commtable_fptr=", place);
        Some(Self {
            big_endian: words.flag("is_big_endian=")?,
            merged: words.flag("is_finalzed=")?,
            block_bytes: words.number("block_size=", 0).filter(|&bytes| bytes >= SMALLEST_BLOCK)?,
            ranks: words.number("max_comm_world_size=", 0)? as u32,
            state_events: words.number("user_eventID_start=", 0)? + 2 * words.number("user_stateID_count=", 0)?,
            table: table(0)? * table(1)? + table(2)?,
        })
    }

    /// Where the blocks lie in a file of this size, whose bytes from `content_end` on are padding.
    pub fn blocks(&self, size: u64, content_end: u64) -> Range<u64> {
        let start = BYTES as u64;
        // The table lies right after a whole block, so an offset elsewhere is damaged.
        let has_table = self.table > start && (self.table - start).is_multiple_of(self.block_bytes);
        let last_block_end = start + content_end.saturating_sub(start).next_multiple_of(self.block_bytes);
        let end = if has_table { self.table } else { last_block_end };
        start..end.min(size).max(start)
    }

    /// The first and the last of some blocks, about so many bytes of each.
    pub fn both_ends(&self, blocks: Range<u64>, bytes: u64) -> Vec<Range<u64>> {
        let Range { start, end } = blocks;
        let head_end = (start + bytes.next_multiple_of(self.block_bytes)).min(end);
        let blocks_before_tail = (end - start).saturating_sub(bytes) / self.block_bytes;
        let tail_start = (start + blocks_before_tail * self.block_bytes).max(head_end);
        // What a crashed process would have defined at its end is lost.
        let tail = self.merged.then_some(tail_start..end);
        std::iter::once(start..head_end).chain(tail).filter(|range| !range.is_empty()).collect()
    }

    /// State k starts with event 2k and ends with the next.
    pub fn undefined_event(&self, event: i32) -> Option<Fallback> {
        match event {
            COMM_INIT => Some(Fallback::Instant("MPE_Comm_init".into())),
            COMM_FINALIZE => Some(Fallback::Instant("MPE_Comm_finalize".into())),
            0..FIRST_INSTANT if (event as u64) < self.state_events => {
                let state = event as usize / 2;
                let name = states::state_name(state).unwrap_or_else(|| format!("state {state}"));
                Some(if event % 2 == 0 { Fallback::Start(name) } else { Fallback::End(name) })
            }
            _ => None,
        }
    }
}
