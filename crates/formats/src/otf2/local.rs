//! A location's own definitions say what its ids are called globally, and how far its clock is off.

use super::chunks::{self, RecordTaker};
use super::encoding::Encoding;
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;
use rustc_hash::FxHashMap;

const ID_MAP: u8 = 5;
const CLOCK_OFFSET: u8 = 6;

/// The kinds of id that are translated, by the numbers of their maps.
#[derive(Clone, Copy)]
pub(super) enum Id {
    String = 0,
    Attribute = 1,
    Region = 3,
    Group = 4,
    Metric = 5,
    Communicator = 6,
    Parameter = 7,
    Window = 8,
    Context = 10,
    FileHandle = 13,
}

#[derive(Default)]
pub(super) struct Local {
    maps: [FxHashMap<u32, u32>; Id::FileHandle as usize + 1],
    offsets: Vec<ClockOffset>,
}

/// What is to be added to the clock at one of its readings. Both are in ticks.
#[derive(Clone, Copy)]
struct ClockOffset {
    at: u64,
    offset: i64,
}

impl Local {
    pub async fn read(file: &File, chunk_size: usize, builder: &mut Builder) -> Result<Self> {
        let mut local = Self::default();
        for loss in chunks::read(file, chunk_size, &mut local).await? {
            let effect = "so this location's calls may have the wrong names and times";
            builder.warn(format!("{}: {loss}, {effect}", file.name()));
        }
        Ok(local)
    }

    /// Whether it changes no id and no time.
    pub fn is_empty(&self) -> bool {
        self.offsets.len() < 2 && self.maps.iter().all(FxHashMap::is_empty)
    }

    #[inline]
    pub fn global(&self, kind: Id, id: u32) -> u32 {
        self.maps[kind as usize].get(&id).copied().unwrap_or(id)
    }

    /// Reads an id of this location, and gives the global one.
    #[inline]
    pub fn read_id(&self, kind: Id, body: &mut Fields<'_>) -> Option<u32> {
        Some(self.global(kind, body.id()?))
    }

    /// Interpolates between the offsets and extrapolates beyond them, exactly as OTF2's own reader does.
    /// Like that reader, it ignores a lone offset.
    #[inline]
    pub fn corrected(&self, ticks: u64) -> u64 {
        let [_, inner @ .., _] = &self.offsets[..] else { return ticks };
        let index = inner.partition_point(|offset| offset.at < ticks);
        let before = self.offsets[index];
        let after = self.offsets[index + 1];
        let slope = after.offset.wrapping_sub(before.offset) as f64 / after.at.wrapping_sub(before.at) as i64 as f64;
        let drift = (slope * ticks.wrapping_sub(before.at) as i64 as f64).round_ties_even();
        let drift = if drift.is_finite() { drift as i64 } else { 0 };
        ticks.saturating_add_signed(before.offset.saturating_add(drift))
    }

    fn read_map(&mut self, mut body: Fields<'_>) -> Option<()> {
        const SPARSE: u8 = 1;
        let kind = body.u8()?;
        let count = body.number()?;
        let is_sparse = body.u8()? == SPARSE;
        let Some(map) = self.maps.get_mut(usize::from(kind)) else { return Some(()) };
        for index in 0..count {
            let local_id = if is_sparse { body.id()? } else { index as u32 };
            map.insert(local_id, body.id()?);
        }
        Some(())
    }
}

impl RecordTaker for Local {
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        let mut body = fields.body()?;
        match kind {
            ID_MAP => self.read_map(body)?,
            CLOCK_OFFSET => self.offsets.push(ClockOffset { at: body.u64()?, offset: body.number()? as i64 }),
            _ => {}
        }
        Some(())
    }
}
