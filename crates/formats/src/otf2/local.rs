//! One location's own definitions: what its ids are called globally, and how far its clock is off.

use super::chunks::{self, Encodings, Records};
use crate::fields::Fields;
use crate::{File, Result};
use rankline_trace::Builder;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Id {
    String = 0,
    Attribute = 1,
    Region = 3,
    Metric = 5,
    Communicator = 6,
    Parameter = 7,
    Context = 10,
}

#[derive(Default)]
pub(super) struct Local {
    maps: [FxHashMap<u32, u32>; Id::Context as usize + 1],
    /// Ticks, and what is to be added then.
    offsets: Vec<(u64, i64)>,
}

impl Local {
    pub async fn read(file: &File, chunk_size: usize, builder: &mut Builder) -> Result<Self> {
        let mut local = Self::default();
        for problem in chunks::read(file, chunk_size, &mut local).await? {
            builder.warn(format!(
                "{}: {problem}, so this location's calls may have the wrong names and times",
                file.name()
            ));
        }
        Ok(local)
    }

    pub fn is_empty(&self) -> bool {
        self.offsets.len() < 2 && self.maps.iter().all(FxHashMap::is_empty)
    }

    #[inline]
    pub fn global(&self, kind: Id, id: u32) -> u32 {
        self.maps[kind as usize].get(&id).copied().unwrap_or(id)
    }

    /// Interpolates between the offsets and extrapolates beyond them, exactly as OTF2's own reader does.
    #[inline]
    pub fn corrected(&self, ticks: u64) -> u64 {
        let [_, inner @ .., _] = &self.offsets[..] else { return ticks };
        let first = inner.partition_point(|&(at, _)| at < ticks);
        let ((from, offset), (to, next)) = (self.offsets[first], self.offsets[first + 1]);
        let slope = next.wrapping_sub(offset) as f64 / to.wrapping_sub(from) as i64 as f64;
        let drift = (slope * ticks.wrapping_sub(from) as i64 as f64).round_ties_even();
        ticks.saturating_add_signed(offset.saturating_add(if drift.is_finite() { drift as i64 } else { 0 }))
    }
}

impl Records for Local {
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        let mut body = fields.body()?;
        match kind {
            5 => {
                let (what, count, sparse) = (body.u8()?, body.number()?, body.u8()? == 1);
                let Some(map) = self.maps.get_mut(usize::from(what)) else { return Some(()) };
                for index in 0..count {
                    map.insert(if sparse { body.id()? } else { index as u32 }, body.id()?);
                }
            }
            6 => self.offsets.push((body.u64()?, body.number()? as i64)),
            _ => {}
        }
        Some(())
    }
}
