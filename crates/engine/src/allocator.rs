//! Rust aborts when an allocation fails, and that looks like any other crash. A host that makes this its global
//! allocator can tell the two apart.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

/// The system's allocator, with a record of whether it has just refused.
pub struct WatchedAllocator {
    has_just_failed: AtomicBool,
    on_failure: fn(),
}

impl WatchedAllocator {
    /// `on_failure` is called at each refusal. It must neither allocate nor panic.
    pub const fn new(on_failure: fn()) -> Self {
        Self { has_just_failed: AtomicBool::new(false), on_failure }
    }

    /// Tells whether the latest allocation was refused. A refusal that the program has outlived does not count.
    pub fn has_just_failed(&self) -> bool {
        self.has_just_failed.load(Ordering::Relaxed)
    }

    #[inline]
    fn watch(&self, memory: *mut u8) -> *mut u8 {
        // A store at each allocation would pass the flag's cache line from core to core.
        if self.has_just_failed() != memory.is_null() {
            self.has_just_failed.store(memory.is_null(), Ordering::Relaxed);
        }
        if memory.is_null() {
            (self.on_failure)();
        }
        memory
    }
}

// SAFETY: every call goes to the system's allocator with the caller's own arguments, and returns its result.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for WatchedAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.watch(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.watch(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        self.watch(unsafe { System.realloc(memory, layout, new_size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
