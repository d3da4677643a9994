//! Lets long jobs take turns on one thread, so that pictures are answered in between.

use crate::Host;
use futures::future::{AbortHandle, abortable};
use rankline_trace::Pace;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

/// A job runs for this long before it lets the others through.
const SLICE: Duration = Duration::from_millis(3);
const REPORT_EVERY: Duration = Duration::from_millis(150);
/// The user counts as navigating for this long after a picture was asked for.
const NAVIGATING: Duration = Duration::from_millis(120);
/// While the user navigates, older jobs rest for this long after each slice. That leaves the engine to the picture and
/// its table, and the processor to the page.
const REST: Duration = Duration::from_millis(30);

pub struct Jobs {
    host: Rc<dyn Host>,
    /// The means to end each job, by its ticket.
    running: RefCell<BTreeMap<u32, AbortHandle>>,
    picture_asked_at: Rc<Cell<Duration>>,
}

impl Jobs {
    pub fn new(host: Rc<dyn Host>) -> Self {
        Self { host, running: RefCell::default(), picture_asked_at: Rc::default() }
    }

    pub fn note_picture(&self) {
        self.picture_asked_at.set(self.host.now());
    }

    /// Does the work, unless it is withdrawn first.
    pub async fn run<T>(&self, ticket: u32, work: impl Future<Output = T>) -> Option<T> {
        let (job, handle) = abortable(async {
            // A message that withdraws the job may be waiting already.
            self.host.yield_for(Duration::ZERO).await;
            work.await
        });
        self.running.borrow_mut().insert(ticket, handle);
        let outcome = job.await.ok();
        self.running.borrow_mut().remove(&ticket);
        outcome
    }

    pub fn withdraw(&self, ticket: u32) {
        if let Some(job) = self.running.borrow().get(&ticket) {
            job.abort();
        }
    }

    /// The pace of a job that begins now.
    pub fn pace(&self, on_progress: impl Fn(f32) + 'static) -> Pace {
        let began_at = self.host.now();
        let timing = Rc::new(JobTiming {
            host: self.host.clone(),
            picture_asked_at: self.picture_asked_at.clone(),
            on_progress: Box::new(on_progress),
            began_at,
            resumed_at: Cell::new(began_at),
            reported_at: Cell::new(began_at),
        });
        Pace::new(move |done| Box::pin(timing.clone().pause(done)))
    }
}

struct JobTiming {
    host: Rc<dyn Host>,
    picture_asked_at: Rc<Cell<Duration>>,
    on_progress: Box<dyn Fn(f32)>,
    began_at: Duration,
    resumed_at: Cell<Duration>,
    reported_at: Cell<Duration>,
}

impl JobTiming {
    async fn pause(self: Rc<Self>, done: f32) {
        let now = self.host.now();
        if now >= self.reported_at.get() + REPORT_EVERY {
            self.reported_at.set(now);
            (self.on_progress)(done);
        }
        if now >= self.resumed_at.get() + SLICE {
            self.host.yield_for(Duration::ZERO).await;
            if self.must_rest(now) {
                self.host.yield_for(REST).await;
            }
            self.resumed_at.set(self.host.now());
        }
    }

    /// A job that began together with the latest picture belongs to it, and does not rest.
    fn must_rest(&self, now: Duration) -> bool {
        let asked_at = self.picture_asked_at.get();
        asked_at > self.began_at + REST && asked_at + NAVIGATING > now
    }
}
