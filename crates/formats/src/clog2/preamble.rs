//! The text at the start of a file: titles and values, each ended by NUL.

use crate::File;
use crate::mpe::{Part, calls};
use std::ops::Range;

pub(super) const MAGIC: &[u8] = b"CLOG-02.";
pub(super) const BYTES: usize = 1024;
const VERSION: &str = "CLOG-02.44";
/// Room for a record that says something, and for the one that ends the block.
const SMALLEST_BLOCK: u64 = 56;

#[derive(Clone, Copy)]
pub(super) struct Preamble {
    pub big_endian: bool,
    /// Otherwise it is the temporary file of one process.
    pub merged: bool,
    pub block_bytes: u64,
    pub ranks: u32,
    /// Events below this come in pairs.
    state_events: u64,
    /// Where the blocks end and the communicator table starts; 0 if there is none.
    table: u64,
}

impl Preamble {
    pub fn parse(head: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(&head[..head.len().min(BYTES)]);
        let words: Vec<&str> = text.split('\0').map(str::trim).collect();
        if words[0] != VERSION {
            let version: String = words[0].chars().take(VERSION.len()).collect();
            return Err(format!("is of version {version}; Rankline reads {VERSION}"));
        }
        Self::from_words(&words).ok_or_else(|| "is a CLOG2 file whose preamble is damaged or cut short".into())
    }

    fn from_words(words: &[&str]) -> Option<Self> {
        let value = |title: &str, place: usize| words.iter().skip_while(|&&word| word != title).nth(place).copied();
        let number = |title: &str, place: usize| value(title, place)?.parse::<u32>().ok().map(u64::from);
        let flag = |title: &str| value(title, 1)?.to_ascii_lowercase().parse().ok();
        let table = |place| number("commtable_fptr=", place);
        Some(Self {
            big_endian: flag("is_big_endian=")?,
            merged: flag("is_finalzed=")?,
            block_bytes: number("block_size=", 1).filter(|&bytes| bytes >= SMALLEST_BLOCK)?,
            ranks: number("max_comm_world_size=", 1)? as u32,
            state_events: number("user_eventID_start=", 1)? + 2 * number("user_stateID_count=", 1)?,
            table: table(1)? * table(2)? + table(3)?,
        })
    }

    pub fn blocks(&self, file: &File) -> Range<u64> {
        let start = BYTES as u64;
        // The table lies right after a whole block; an offset elsewhere is damaged.
        let is_sound = self.table > start && (self.table - start).is_multiple_of(self.block_bytes);
        start..if is_sound { self.table.min(file.size()) } else { file.size() }.max(start)
    }

    /// The first and the last blocks, about so many bytes of each.
    pub fn both_ends(&self, file: &File, bytes: u64) -> impl Iterator<Item = Range<u64>> + use<> {
        let Range { start, end } = self.blocks(file);
        let head_end = (start + bytes.next_multiple_of(self.block_bytes)).min(end);
        let tail_start = start + (end - start).saturating_sub(bytes) / self.block_bytes * self.block_bytes;
        // What a crashed process would have defined at its end is lost.
        let tail = self.merged.then_some(tail_start.max(head_end)..end);
        std::iter::once(start..head_end).chain(tail).filter(|range| !range.is_empty())
    }

    /// State k starts with event 2k.
    pub fn undefined_event(&self, event: i32) -> Option<(Part, String)> {
        match event {
            -10 => Some((Part::Instant, "MPE_Comm_init".into())),
            -9 => Some((Part::Instant, "MPE_Comm_finalize".into())),
            0..5000 if (event as u64) < self.state_events => {
                let (state, part) = (event as usize / 2, if event % 2 == 0 { Part::Start } else { Part::End });
                Some((part, calls::state_name(state).unwrap_or_else(|| format!("state {state}"))))
            }
            _ => None,
        }
    }
}
