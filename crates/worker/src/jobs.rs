//! Runs each question as a job of its own. Long jobs pause, so that pictures are answered in between.

use crate::answers::{self, Context};
use crate::load::Loaded;
use crate::page;
use futures::future::{AbortHandle, abortable};
use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Promise};
use rankline_protocol::messages::Reply;
use rankline_protocol::questions::picture::Viewport;
use rankline_protocol::{Presentation, Question};
use rankline_trace::{Nanos, Pace};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::MessageChannel;

const SLICE_MS: f64 = 3.0;
const REPORT_EVERY_MS: f64 = 150.0;
/// While pictures are asked for, jobs that began earlier rest this long after each slice. That leaves the worker to
/// the picture and its table, and the processor to the page.
const REST_MS: u32 = 30;
const NAVIGATING_MS: f64 = 120.0;

type Offsets = BTreeMap<u32, Nanos>;

thread_local! {
    /// With the clock offsets that it has at present.
    static HELD: RefCell<Option<(Rc<Loaded>, Offsets)>> = const { RefCell::new(None) };
    static PICTURE_ASKED_AT: Cell<f64> = const { Cell::new(0.0) };
    static RUNNING: RefCell<BTreeMap<u32, AbortHandle>> = const { RefCell::new(BTreeMap::new()) };
}

pub fn hold(loaded: Loaded) {
    HELD.set(Some((Rc::new(loaded), Offsets::new())));
}

pub fn start(ticket: u32, topic: String, presentation: Presentation, question: Vec<u8>, attachment: JsValue) {
    if topic == Viewport::TOPIC {
        PICTURE_ASKED_AT.set(Date::now());
    }
    let (job, handle) = abortable(async move {
        // The first turn lets through any message that has withdrawn the question already.
        let loaded = loop {
            next_turn().await;
            if let Some(loaded) = with_offsets(&presentation.clock_offsets) {
                break loaded;
            }
        };
        let trace = loaded.trace.aspect(presentation.aspect.as_deref());
        let context = Context {
            loaded: &loaded,
            trace,
            presentation: &presentation,
            pace: &pace(ticket),
            attachment: attachment.into(),
        };
        let answer = answers::answer(&topic, &question, &context).await;
        RUNNING.with_borrow_mut(|running| running.remove(&ticket));
        page::tell_with(&Reply::Answer { ticket, answer }, &context.attachment.take());
    });
    RUNNING.with_borrow_mut(|running| running.insert(ticket, handle));
    spawn_local(async { job.await.unwrap_or_default() });
}

pub fn withdraw(ticket: u32) {
    RUNNING.with_borrow_mut(|running| running.remove(&ticket)).iter().for_each(AbortHandle::abort);
}

/// `None` while other jobs use the trace with other offsets.
fn with_offsets(wanted: &Offsets) -> Option<Rc<Loaded>> {
    HELD.with_borrow_mut(|held| {
        let (loaded, offsets) = held.as_mut().expect("the page asks only once a trace is open");
        if offsets != wanted {
            Rc::get_mut(loaded)?.trace.set_clock_offsets(|process| wanted.get(&process).copied().unwrap_or(0));
            offsets.clone_from(wanted);
        }
        Some(loaded.clone())
    })
}

fn pace(ticket: u32) -> Pace {
    let began = Date::now();
    let (resumed_at, reported_at) = (Rc::new(Cell::new(began)), Cell::new(began));
    Pace::new(move |done| {
        let (now, resumed_at) = (Date::now(), resumed_at.clone());
        if now - reported_at.get() >= REPORT_EVERY_MS {
            reported_at.set(now);
            page::tell(&Reply::Working { ticket, done });
        }
        Box::pin(async move {
            if now - resumed_at.get() >= SLICE_MS {
                next_turn().await;
                if PICTURE_ASKED_AT.get() > (began + f64::from(REST_MS)).max(now - NAVIGATING_MS) {
                    TimeoutFuture::new(REST_MS).await;
                }
                resumed_at.set(Date::now());
            }
        })
    })
}

/// Lets waiting messages through. A timer would do, but browsers hold repeated ones back by 4 ms.
async fn next_turn() {
    let channel = MessageChannel::new().unwrap_throw();
    let heard = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    channel.port2().post_message(&JsValue::NULL).unwrap_throw();
    let _ = JsFuture::from(heard).await;
    channel.port1().close();
}
