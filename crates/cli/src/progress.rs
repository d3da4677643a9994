//! A bar on standard error for work that takes long. There is none unless that is a terminal.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rankline_formats::File;
use rankline_trace::Pace;
use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Quicker work shows no bar.
const DELAY: Duration = Duration::from_millis(500);
/// The length of the bar of a job, which tells only what fraction it has done.
const JOB_STEPS: u64 = 1000;

/// The bar that counts the bytes which any thread streams from disk.
static READING: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Does work that goes through files.
pub fn reading<T>(what: &'static str, bytes: u64, work: impl FnOnce() -> T) -> T {
    let bar = hidden_bar(what, bytes);
    *bar_of_reading() = Some(bar.clone());
    let outcome = work();
    *bar_of_reading() = None;
    bar.finish_and_clear();
    outcome
}

pub fn bytes_of(files: &[File]) -> u64 {
    files.iter().map(File::size).fold(0, u64::saturating_add)
}

/// Counts towards the work of [`reading`], if any is under way.
pub fn note_read(bytes: u64) {
    if let Some(bar) = &*bar_of_reading() {
        move_to(bar, bar.position() + bytes);
    }
}

/// Does a job of the engine.
pub fn working<T>(job: impl FnOnce(&Pace) -> T) -> T {
    let bar = hidden_bar("Working", JOB_STEPS);
    let moving = bar.clone();
    let outcome = job(&Pace::new(move |done| {
        move_to(&moving, (done * JOB_STEPS as f32) as u64);
        Box::pin(async {})
    }));
    bar.finish_and_clear();
    outcome
}

fn bar_of_reading() -> MutexGuard<'static, Option<ProgressBar>> {
    READING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hidden_bar(what: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent:>3}% {elapsed}").expect("it is a template");
    let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::hidden());
    bar.with_style(style.progress_chars("=> ")).with_message(what)
}

fn move_to(bar: &ProgressBar, position: u64) {
    if bar.is_hidden() && bar.elapsed() >= DELAY && io::stderr().is_terminal() {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
    bar.set_position(position);
}
