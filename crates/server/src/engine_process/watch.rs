//! A thread that tells the page how far a load has come, and ends the process before it exhausts the machine.

use super::output;
use crate::{memory, pipe};
use rankline_protocol::messages::{Progress, Reply};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, process, thread};

const EVERY: Duration = Duration::from_millis(100);
/// Only a process that has grown by this much gives up. One that merely holds its run is not the cause of a shortage.
const GROWTH_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Watch {
    activity: Arc<Mutex<Option<Activity>>>,
    bytes_read: fn() -> u64,
}

struct Activity {
    name: &'static str,
    total: u64,
    read_before: u64,
}

impl Watch {
    pub fn start(bytes_read: fn() -> u64) -> io::Result<Self> {
        let watch = Self { activity: Arc::default(), bytes_read };
        let watching = watch.clone();
        thread::Builder::new().spawn(move || watching.keep())?;
        Ok(watch)
    }

    /// `total` is 0 if it is not known.
    pub fn begin(&self, name: &'static str, total: u64) {
        *self.activity() = Some(Activity { name, total, read_before: (self.bytes_read)() });
        self.report();
    }

    pub fn end(&self) {
        *self.activity() = None;
    }

    fn keep(&self) {
        let mut size_at_last_check = memory::resident();
        loop {
            thread::sleep(EVERY);
            self.report();
            if must_give_up(&mut size_at_last_check, memory::resident(), memory::room) {
                process::exit(pipe::OUT_OF_MEMORY);
            }
        }
    }

    fn report(&self) {
        if let Some(Activity { name, total, read_before }) = *self.activity() {
            let bytes = (self.bytes_read)() - read_before;
            output::tell(&Reply::Progress(Progress { activity: name.into(), bytes, total }));
        }
    }

    fn activity(&self) -> MutexGuard<'_, Option<Activity>> {
        self.activity.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn must_give_up(size_at_last_check: &mut u64, size: u64, room: fn() -> u64) -> bool {
    if size.abs_diff(*size_at_last_check) < GROWTH_BYTES {
        return false;
    }
    let has_grown = size > *size_at_last_check;
    *size_at_last_check = size;
    has_grown && room() == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_process_that_grows_without_room_gives_up() {
        let verdicts = |room: fn() -> u64| {
            let mut checked = 100_u64 << 20;
            [100_u64, 110, 50, 60, 70].map(|megabytes| must_give_up(&mut checked, megabytes << 20, room))
        };
        assert_eq!(verdicts(|| 0), [false, false, false, false, true]);
        assert_eq!(verdicts(|| 1), [false; 5]);
    }
}
