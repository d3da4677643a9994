//! A trace on one set of clocks, with all that has been worked out from its times.

use crate::{Error, Host};
use futures::lock::Mutex;
use lru::LruCache;
use rankline_analysis::{Listing, listing};
use rankline_protocol::Scope;
use rankline_protocol::messages::encode;
use rankline_protocol::questions::TableQuestion;
use rankline_protocol::questions::waits::WaitReport;
use rankline_trace::{Clocks, Pace, Trace};
use rankline_waits::{Waits, estimate_clocks};
use std::cell::{OnceCell, RefCell};
use std::num::NonZeroUsize;
use std::rc::Rc;

/// A panel shows this many tables at once. They are kept so that scrolling one does not compute it again.
const KEPT_TABLES: NonZeroUsize = NonZeroUsize::new(3).unwrap();
/// There is room for the sentence's report, the panel's, and the whole run's to come back to.
const KEPT_REPORTS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// Roughly what a copy of a trace takes, in bytes.
const BYTES_AN_INTERVAL: u64 = 12;
const BYTES_A_MESSAGE: u64 = 32;

pub struct ClockedTrace {
    pub trace: Trace,
    /// The corrections that the trace has, which are none for the file's own clocks.
    pub clocks: Clocks,
    /// It takes the place of a copy that had its waits. Wasm's memory never shrinks, so the room that those left
    /// free is not among the host's spare memory.
    inherits_room: bool,
    waits: OnceCell<Waits>,
    /// The corrections that its clocks need.
    estimated_clocks: OnceCell<Clocks>,
    /// The one job that is finding the waits holds this, and the others wait for its result.
    finding_waits: Mutex<()>,
    reports: RefCell<LruCache<Scope, WaitReport>>,
    /// The key is the encoding of all that a table depends on.
    tables: RefCell<LruCache<Vec<u8>, Rc<Listing>>>,
}

impl ClockedTrace {
    pub fn on_file_clocks(trace: Trace) -> Self {
        Self {
            trace,
            clocks: Clocks::default(),
            inherits_room: false,
            waits: OnceCell::new(),
            estimated_clocks: OnceCell::new(),
            finding_waits: Mutex::new(()),
            reports: RefCell::new(LruCache::new(KEPT_REPORTS)),
            tables: RefCell::new(LruCache::new(KEPT_TABLES)),
        }
    }

    /// Makes a copy on corrected clocks, in the room of an `earlier` copy if there is one.
    pub async fn corrected(
        &self,
        clocks: &Clocks,
        earlier: Option<Rc<Self>>,
        host: &dyn Host,
        pace: &Pace,
    ) -> Result<Self, Error> {
        if earlier.is_none() && host.spare_memory() < self.bytes_of_a_copy() {
            return Err(Error::NoMemoryForClocks);
        }
        let inherits_room = earlier.is_some_and(|earlier| earlier.known_waits().is_some());
        let trace = self.trace.with_clocks(clocks, pace).await;
        Ok(Self { clocks: clocks.clone(), inherits_room, ..Self::on_file_clocks(trace) })
    }

    fn bytes_of_a_copy(&self) -> u64 {
        BYTES_AN_INTERVAL * self.trace.interval_count() + BYTES_A_MESSAGE * self.trace.messages.count()
    }

    /// The waits, if some job has found them already.
    pub fn known_waits(&self) -> Option<&Waits> {
        self.waits.get()
    }

    pub async fn waits(&self, host: &dyn Host, pace: &Pace) -> Result<&Waits, Error> {
        let _turn = self.finding_waits.lock().await;
        if let Some(known) = self.waits.get() {
            return Ok(known);
        } else if self.is_excerpt() {
            return Err(Error::Excerpt);
        } else if !self.inherits_room && host.spare_memory() < Waits::likely_bytes(&self.trace) {
            return Err(Error::NoMemoryForWaits);
        }
        let found = Waits::find(&self.trace, pace).await;
        Ok(self.waits.get_or_init(|| found))
    }

    pub fn is_excerpt(&self) -> bool {
        self.trace.about.excerpt.is_some()
    }

    /// Finding the waits shows whether the clocks disagree. Most do not, and then no work was done in vain.
    pub async fn estimated_clocks(&self, host: &dyn Host, pace: &Pace) -> Result<Clocks, Error> {
        if let Some(known) = self.estimated_clocks.get() {
            return Ok(known.clone());
        }
        let may_disagree = !self.is_excerpt() && self.waits(host, pace).await?.may_need_clocks();
        let clocks = if may_disagree { estimate_clocks(&self.trace, pace).await } else { Clocks::default() };
        // Corrections are applied unasked, so none is offered that would leave the trace with no picture.
        if !clocks.is_empty() && host.spare_memory() < self.bytes_of_a_copy() + Waits::likely_bytes(&self.trace) {
            return Err(Error::NoMemoryForClocks);
        }
        Ok(self.estimated_clocks.get_or_init(|| clocks).clone())
    }

    pub async fn report(&self, scope: &Scope, host: &dyn Host, pace: &Pace) -> Result<WaitReport, Error> {
        if self.is_excerpt() {
            return Ok(WaitReport::of_excerpt());
        }
        if let Some(kept) = self.reports.borrow_mut().get(scope) {
            return Ok(kept.clone());
        }
        let report = self.waits(host, pace).await?.report(&self.trace, scope, pace).await;
        self.reports.borrow_mut().put(scope.clone(), report.clone());
        Ok(report)
    }

    /// A table of the trace, or of the aspect that is named.
    pub async fn table(&self, aspect: Option<&str>, question: &TableQuestion, pace: &Pace) -> Rc<Listing> {
        let TableQuestion { subject, arrangement, window: _ } = question;
        let key = encode(&(aspect, subject, arrangement));
        if let Some(kept) = self.tables.borrow_mut().get(&key) {
            return kept.clone();
        }
        let trace = self.trace.aspect(aspect);
        // The page asks again at each zoom and pan.
        trace.sum_across_tracks(pace).await;
        let table = Rc::new(listing(trace, subject, arrangement, pace).await);
        self.tables.borrow_mut().put(key, table.clone());
        table
    }
}
