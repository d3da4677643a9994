//! Keeps the address and the page in step, in both directions. That is all there is to reload, back and forward.

use crate::app::App;
use crate::changes::depend_on;
use crate::history::{Entry, addressed_link, write_address};
use crate::opening::follow_link;
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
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
}

pub fn keep_in_step(app: App) {
    let address = Address {
        app,
        settling: StoredValue::new_local(None),
        is_pointer_pressed: StoredValue::new(false),
        is_following: StoredValue::new(false),
    };
    address.watch_pointer();
    EventListener::new(&window(), "popstate", move |_| address.read()).forget();
    address.read();
    Effect::new(move || address.write_for_phase());
    Effect::watch(move || depend_on(app.trace.get().view), move |_, _, _| address.write_when_settled(), false);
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
        self.settling.set_value(None);
        match addressed_link() {
            Ok(Some(link)) => follow_link(self.app, link),
            Ok(None) => _ = self.app.leave_trace(),
            Err(error) => self.app.refuse_link(error.to_string()),
        }
        let phase = self.app.trace.get_untracked().phase.get_untracked();
        self.is_following.set_value(phase == Phase::Surveying);
        if phase == Phase::Open {
            self.write(Entry::Same);
        }
    }

    fn write_for_phase(self) {
        let trace = self.app.trace.get();
        let keeps_address = match trace.phase.get() {
            Phase::Surveying | Phase::Reading => true,
            // Without a source, the failure is that of the link in the address, which stays there to be looked at.
            Phase::Failed(_) if trace.source().is_none() => true,
            Phase::Empty | Phase::Choosing | Phase::Failed(_) => self.app.awaited_link.read().is_some(),
            Phase::Open => false,
        };
        if !keeps_address {
            let has_opened_link = self.is_following.get_value() && trace.phase.get() == Phase::Open;
            self.is_following.set_value(false);
            self.write(if has_opened_link { Entry::Same } else { Entry::SameForSameTrace });
        }
    }

    fn write_when_settled(self) {
        self.settling.set_value(Some(Timeout::new(SETTLING_MS, move || {
            if self.is_pointer_pressed.get_value() {
                self.write_when_settled();
            } else if self.app.trace.get_untracked().phase.get_untracked() == Phase::Open {
                self.write(Entry::New);
            }
        })));
    }

    fn write(self, entry: Entry) {
        write_address(self.app.trace.get_untracked().peek(TraceState::link), entry);
    }
}
