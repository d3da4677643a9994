//! Keeps the address and the page in step, in both directions. That is all there is to reload, back and forward.

use crate::app::App;
use crate::changes::{depend_on, on_change};
use crate::comparison;
use crate::history::{Entry, addressed_link, write_address};
use crate::open_trace::OpenTrace;
use crate::opening::{follow_link, open_served};
use crate::source::{is_served, take_secret_from_address};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use rankline_view::link::PageLink;
use rankline_view::{Phase, TraceState};
use wasm_bindgen::prelude::*;
use web_sys::PointerEvent;

/// Changes with no longer a pause between them are one gesture, and so one entry of the history.
const SETTLING_MS: u32 = 400;

#[derive(Clone, Copy)]
struct Address {
    app: App,
    /// Runs from the last change of the view until the address follows.
    settling: StoredValue<Option<Timeout>, LocalStorage>,
    is_pointer_pressed: StoredValue<bool>,
    /// What is being opened was named by the address.
    is_following: StoredValue<bool>,
    /// The link with which the present gesture has made its entry of the history, if it has.
    gesture_start: StoredValue<Option<PageLink>>,
    /// The last gesture whose entry was left before it had settled.
    interrupted: StoredValue<Option<Interrupted>>,
}

/// An entry that holds the start of a gesture, and stands for its end.
#[derive(Clone)]
struct Interrupted {
    written: PageLink,
    reached: PageLink,
}

pub fn keep_in_step(app: App) {
    let address = Address {
        app,
        settling: StoredValue::new_local(None),
        is_pointer_pressed: StoredValue::new(false),
        is_following: StoredValue::new(false),
        gesture_start: StoredValue::new(None),
        interrupted: StoredValue::new(None),
    };
    address.watch_pointer();
    EventListener::new(&window(), "popstate", move |_| address.read()).forget();
    address.read();
    Effect::new(move || address.write_for_phase());
    Effect::watch(move || depend_on(app.trace.get().view), move |_, _, _| address.follow_change(), false);
    on_change(app.compared.link, move || address.follow_change());
}

impl Address {
    /// A drag is one gesture however long it pauses. Moves count too, because a native menu swallows the release.
    fn watch_pointer(self) {
        for name in ["pointerdown", "pointermove", "pointerup", "pointercancel"] {
            let options = EventListenerOptions::run_in_capture_phase();
            let listener = EventListener::new_with_options(&window(), name, options, move |event| {
                let is_pressed = event.dyn_ref::<PointerEvent>().is_some_and(|event| event.buttons() != 0);
                self.is_pointer_pressed.set_value(is_pressed);
            });
            listener.forget();
        }
    }

    fn read(self) {
        // A secret that is put into the address of a page which was waiting for it does not take the view's place.
        if take_secret_from_address() && addressed_link() == Ok(None) && self.is_held_up() {
            self.write(Entry::Same);
            _ = window().location().reload();
            return;
        }
        self.settling.set_value(None);
        let unsettled = self.gesture_start.write_value().take();
        // Another trace may have been opened before the gesture settled.
        if let Some((written, reached)) = unsettled.zip(self.link())
            && reached.continues(&written)
        {
            self.interrupted.set_value(Some(Interrupted { written, reached }));
        }
        match addressed_link() {
            Ok(Some(link)) => {
                let interrupted = self.interrupted.write_value().take_if(|gesture| gesture.written == link);
                match interrupted.map_or(link, |gesture| gesture.reached) {
                    PageLink::Run(link) => follow_link(self.app, *link),
                    PageLink::Comparison(link) => comparison::follow_link(self.app, link),
                }
            }
            Ok(None) if is_served() => open_served(self.app),
            Ok(None) => _ = self.app.leave_trace(),
            Err(error) => self.app.refuse_link(error.to_string()),
        }
        let phase = self.app.trace.get_untracked().phase.get_untracked();
        let is_reading_runs = self.app.compared.is_shown.get_untracked() && !self.is_open();
        self.is_following.set_value(phase == Phase::Surveying || is_reading_runs);
        if self.is_open() {
            self.write(Entry::Same);
        }
    }

    fn write_for_phase(self) {
        let trace = self.app.trace.get();
        let compared = self.app.compared;
        let keeps_address = match trace.phase.get() {
            _ if compared.is_shown.get() => !compared.is_settled.get(),
            Phase::Surveying | Phase::Reading => true,
            // Without a source, the failure is that of the link in the address, which stays there to be looked at.
            Phase::Failed(_) if trace.source().is_none() => true,
            Phase::Empty | Phase::Choosing | Phase::Failed(_) => self.app.awaited_link.read().is_some(),
            Phase::Open => false,
        };
        if !keeps_address {
            let has_opened_link = self.is_following.get_value() && self.is_open();
            self.is_following.set_value(false);
            self.write(if has_opened_link { Entry::Same } else { Entry::SameForSameTrace });
        }
    }

    /// A gesture gets its entry at once, so that going back at any moment leads to the view before it.
    fn follow_change(self) {
        if self.is_open() && self.gesture_start.read_value().is_none() && write_address(self.link(), Entry::New) {
            self.gesture_start.set_value(self.link());
        }
        self.write_when_settled();
    }

    fn write_when_settled(self) {
        self.settling.set_value(Some(Timeout::new(SETTLING_MS, move || {
            if self.is_pointer_pressed.get_value() {
                return self.write_when_settled();
            }
            let has_entry = self.gesture_start.write_value().take().is_some();
            if self.is_open() {
                self.write(if has_entry { Entry::SameForSameTrace } else { Entry::New });
            }
        })));
    }

    /// A trace has failed, or waits for its server.
    fn is_held_up(self) -> bool {
        let is_held_up =
            |trace: &OpenTrace| trace.outage.read().is_some() || matches!(trace.phase.get(), Phase::Failed(_));
        untrack(|| self.app.shown_traces().iter().any(is_held_up))
    }

    fn is_open(self) -> bool {
        self.app.trace.get_untracked().phase.get_untracked() == Phase::Open
            || self.app.compared.is_settled.get_untracked()
    }

    fn link(self) -> Option<PageLink> {
        let of_comparison = self.app.compared.link.get_untracked().map(PageLink::Comparison);
        of_comparison.or_else(|| self.app.trace.get_untracked().peek(TraceState::link).map(PageLink::from))
    }

    fn write(self, entry: Entry) {
        write_address(self.link(), entry);
    }
}
