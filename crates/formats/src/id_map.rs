//! From a number in a file to an id, which is looked up for every event. Real files count from 0, so the low numbers
//! index a plain list; any other costs a hash, but no more memory.

use rustc_hash::FxHashMap;

const LISTED: u32 = 8192;

#[derive(Default)]
pub(crate) struct IdMap {
    low: Vec<Option<u32>>,
    high: FxHashMap<u32, u32>,
}

impl IdMap {
    #[inline(always)]
    pub fn get(&self, number: u32) -> Option<u32> {
        match self.low.get(number as usize) {
            Some(&id) => id,
            None => self.high.get(&number).copied(),
        }
    }

    pub fn insert(&mut self, number: u32, id: u32) {
        if number < LISTED {
            self.low.resize(self.low.len().max(number as usize + 1), None);
            self.low[number as usize] = Some(id);
        } else {
            self.high.insert(number, id);
        }
    }
}
