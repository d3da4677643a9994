//! Keeps the trace's waits, which take a while to find, and the latest reports on them.

use crate::answers::Context;
use crate::progress::spare_memory;
use futures::lock::Mutex;
use rankline_analysis::waits::{ShortOfMemory, Waits};
use rankline_protocol::questions::waits::{WaitInstance, WaitReport};
use rankline_protocol::{Focus, Scope};
use rankline_trace::Nanos;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

/// The sentence's, the panel's, and the whole run's to come back to.
const KEPT_REPORTS: usize = 4;

struct Found {
    clock_offsets: BTreeMap<u32, Nanos>,
    waits: Result<Rc<Waits>, ShortOfMemory>,
    reports: VecDeque<(Scope, WaitReport)>,
}

thread_local! {
    static FOUND: RefCell<Option<Found>> = const { RefCell::new(None) };
    /// Held by the one job that is finding the waits.
    static SEARCH: Rc<Mutex<()>> = Rc::default();
}

fn known(context: &Context<'_>) -> Option<Result<Rc<Waits>, ShortOfMemory>> {
    FOUND.with_borrow(|found| {
        found
            .as_ref()
            .filter(|found| found.clock_offsets == context.presentation.clock_offsets)
            .map(|found| found.waits.clone())
    })
}

/// What a picture may draw without waiting. An aspect has other tracks, so it gets none.
pub fn for_picture(context: &Context<'_>) -> Option<Rc<Waits>> {
    known(context)?.ok().filter(|_| std::ptr::eq(context.trace, &context.loaded.trace))
}

pub async fn find(context: &Context<'_>) -> Result<Rc<Waits>, ShortOfMemory> {
    search_for_waits(context).await
}

async fn search_for_waits(context: &Context<'_>) -> Result<Rc<Waits>, ShortOfMemory> {
    let search = SEARCH.with(Rc::clone);
    let _turn = search.lock().await;
    if let Some(waits) = known(context) {
        return waits;
    }
    // Wasm's memory never shrinks, so what the old waits leave free is not among the spare.
    let (trace, had_room) = (&context.loaded.trace, FOUND.take().is_some_and(|old| old.waits.is_ok()));
    let waits = match had_room || spare_memory() >= Waits::likely_bytes(trace) {
        true => Waits::find(trace, context.pace).await.map(Rc::new),
        false => Err(ShortOfMemory),
    };
    let clock_offsets = context.presentation.clock_offsets.clone();
    FOUND.set(Some(Found { clock_offsets, waits: waits.clone(), reports: VecDeque::new() }));
    waits
}

pub async fn of_call(call: &Focus, context: &Context<'_>) -> Vec<WaitInstance> {
    find(context).await.map(|waits| waits.of_call(&context.loaded.trace, call)).unwrap_or_default()
}

pub async fn report(scope: Scope, context: &Context<'_>) -> Result<WaitReport, String> {
    let waits = find(context).await.map_err(|short| short.to_string())?;
    let kept = FOUND.with_borrow_mut(|found| {
        let reports = &mut found.as_mut()?.reports;
        reports.remove(reports.iter().position(|(other, _)| *other == scope)?)
    });
    let report = match kept {
        Some((_, report)) => report,
        None => waits.report(&context.loaded.trace, &scope, context.pace).await,
    };
    FOUND.with_borrow_mut(|found| {
        let Some(Found { reports, .. }) = found else { return };
        reports.push_front((scope, report.clone()));
        reports.truncate(KEPT_REPORTS);
    });
    Ok(report)
}
