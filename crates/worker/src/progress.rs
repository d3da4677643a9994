//! Tells the page how far a load has come, and stops one that would exhaust the tab.

use crate::page;
use js_sys::{ArrayBuffer, Date, Reflect, WebAssembly};
use rankline_protocol::messages::{Progress, Reply};
use std::cell::{Cell, RefCell};
use wasm_bindgen::JsCast;

const REPORT_EVERY_MS: f64 = 100.0;
const HEADROOM: usize = 4 << 20;
const GIB: f64 = (1 << 30) as f64;

thread_local! {
    static PROGRESS: RefCell<Progress> = RefCell::default();
    static REPORTED_AT: Cell<f64> = const { Cell::new(0.0) };
    static MEMORY_LIMIT: f64 = memory_limit();
}

/// `total` is 0 if it is not known.
pub fn begin(activity: &str, total: u64) {
    PROGRESS.set(Progress { activity: activity.into(), bytes: 0, total });
    report();
}

pub fn advance(bytes: u64) {
    PROGRESS.with_borrow_mut(|progress| progress.bytes += bytes);
    // The allocator would grow the heap 64 KiB at a time, which is slow. Room that is not yet touched costs nothing.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(HEADROOM)));
    if spare_memory() == 0 {
        report();
        page::tell(&Reply::OutOfMemory);
    } else if Date::now() - REPORTED_AT.get() >= REPORT_EVERY_MS {
        report();
    }
}

/// Bytes by which the worker's memory may still grow.
pub fn spare_memory() -> u64 {
    let memory: ArrayBuffer = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer().unchecked_into();
    (MEMORY_LIMIT.with(|limit| *limit) - f64::from(memory.byte_length())) as u64
}

fn report() {
    REPORTED_AT.set(Date::now());
    page::tell(&Reply::Progress(PROGRESS.with_borrow(Clone::clone)));
}

/// Wasm ends at 4 GiB. On a small device the system would kill the tab long before that.
fn memory_limit() -> f64 {
    let navigator = Reflect::get(&js_sys::global(), &"navigator".into());
    let device_gib = navigator.and_then(|navigator| Reflect::get(&navigator, &"deviceMemory".into()));
    device_gib.ok().and_then(|gib| gib.as_f64()).map_or(3.5, |gib| (gib / 2.0).min(3.5)) * GIB
}
