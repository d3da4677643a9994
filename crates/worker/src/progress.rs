//! Tells the page how far a load has come, and stops one that would exhaust the tab.
//!
//! A worker loads one thing at a time, and all its streams of bytes count towards that.

use crate::{memory, page};
use js_sys::Date;
use rankline_protocol::messages::{Progress, Reply};
use std::cell::{Cell, RefCell};

const REPORT_EVERY_MS: f64 = 100.0;

thread_local! {
    static PROGRESS: RefCell<Progress> = RefCell::default();
    static REPORTED_AT: Cell<f64> = const { Cell::new(0.0) };
}

/// `total` is 0 if it is not known.
pub fn begin(activity: &str, total: u64) {
    PROGRESS.set(Progress { activity: activity.into(), bytes: 0, total });
    report();
}

pub fn advance(bytes: u64) {
    PROGRESS.with_borrow_mut(|progress| progress.bytes += bytes);
    memory::keep_headroom();
    if memory::spare() == 0 {
        report();
        page::tell(&Reply::OutOfMemory);
    } else if Date::now() - REPORTED_AT.get() >= REPORT_EVERY_MS {
        report();
    }
}

fn report() {
    REPORTED_AT.set(Date::now());
    page::tell(&Reply::Progress(PROGRESS.with_borrow(Clone::clone)));
}
