//! Bounds what the archives of one drop may swell to, so that a few bytes never stand for a great deal of time or room.

use crate::limits::{MAX_FILES, MAX_STORED_BYTES};
use std::cell::Cell;

const STORED_ALLOWANCE_BYTES: u64 = 256 << 20;
/// Traces shrink to a tenth or so.
const STORED_RATIO: u64 = 100;
const UNPACKED_ALLOWANCE_BYTES: u64 = 1 << 30;
/// Unrelated files beside a trace in its archive may be all zeros, which gzip shrinks to a thousandth.
const UNPACKED_RATIO: u64 = 1100;

/// Each method that spends gives, once a limit is passed, the cause to tell the user.
pub(crate) struct Budget {
    /// The size of the archives that were given.
    packed: u64,
    /// All that was unpacked, whether it was kept or passed over.
    unpacked: Cell<u64>,
    stored: Cell<u64>,
    files: Cell<usize>,
}

impl Budget {
    pub fn new(packed: u64, files: usize) -> Self {
        Self { packed, unpacked: Cell::new(0), stored: Cell::new(0), files: Cell::new(files) }
    }

    pub fn spend_unpacked(&self, bytes: u64) -> Result<(), String> {
        self.spend(&self.unpacked, bytes, UNPACKED_ALLOWANCE_BYTES, UNPACKED_RATIO)
    }

    pub fn spend_stored(&self, bytes: u64) -> Result<(), String> {
        self.spend(&self.stored, bytes, STORED_ALLOWANCE_BYTES, STORED_RATIO)?;
        if self.stored.get() > MAX_STORED_BYTES {
            return Err(too_much(&format!("{} GiB", MAX_STORED_BYTES >> 30)));
        }
        Ok(())
    }

    pub fn spend_file(&self) -> Result<(), String> {
        if self.files.get() >= MAX_FILES {
            return Err(format!("brings the files to more than {MAX_FILES}, which is Rankline's limit"));
        }
        self.files.set(self.files.get() + 1);
        Ok(())
    }

    pub fn return_files(&self, count: usize) {
        self.files.set(self.files.get() - count);
    }

    fn spend(&self, spent: &Cell<u64>, bytes: u64, allowance: u64, ratio: u64) -> Result<(), String> {
        spent.set(spent.get().saturating_add(bytes));
        if spent.get() > self.packed.saturating_mul(ratio).saturating_add(allowance) {
            return Err(too_much(&format!("{} MiB plus {ratio} times the packed size", allowance >> 20)));
        }
        Ok(())
    }
}

fn too_much(limit: &str) -> String {
    format!("brings what is unpacked to more than {limit}, which is Rankline's limit; unpack it first")
}
