//! How much memory the tab can give the worker.

use js_sys::{ArrayBuffer, Reflect, WebAssembly};
use wasm_bindgen::JsCast;

const GIB: f64 = (1 << 30) as f64;
/// Wasm's memory ends at 4 GiB.
const MOST_GIB: f64 = 3.5;
const HEADROOM_BYTES: usize = 4 << 20;

/// The bytes by which the worker's memory may still grow.
pub fn spare() -> u64 {
    let memory: WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
    let used = memory.buffer().unchecked_into::<ArrayBuffer>().byte_length();
    (limit() - f64::from(used)) as u64
}

/// The allocator would grow the heap 64 KiB at a time, which is slow. Room that is not yet touched costs nothing.
pub fn keep_headroom() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(HEADROOM_BYTES)));
}

/// On a small device the system would kill the tab long before wasm's memory ends, so half of the device's is taken.
fn limit() -> f64 {
    let navigator = Reflect::get(&js_sys::global(), &"navigator".into());
    let device_gib = navigator.and_then(|navigator| Reflect::get(&navigator, &"deviceMemory".into()));
    let gib = device_gib.ok().and_then(|gib| gib.as_f64()).map_or(MOST_GIB, |gib| (gib / 2.0).min(MOST_GIB));
    gib * GIB
}
