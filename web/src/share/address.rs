//! Keeps the address and the page in step, in both directions. That is all there is to reload, back and forward.

use crate::app::{App, Stage};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use rankline_view::link::{Link, LinkError};
use std::cell::{Cell, RefCell};
use wasm_bindgen::prelude::*;
use web_sys::PointerEvent;

/// Changes with no longer a pause between them are one gesture, and so one entry of the history.
const SETTLING_MS: u32 = 400;

thread_local! {
    static SETTLING: RefCell<Option<Timeout>> = const { RefCell::new(None) };
    static IS_PRESSED: Cell<bool> = const { Cell::new(false) };
}

pub fn keep_address(app: App) {
    // A drag is one gesture however long it pauses. Moves count too, because a native menu swallows the release.
    for name in ["pointerdown", "pointermove", "pointerup", "pointercancel"] {
        EventListener::new_with_options(&window(), name, EventListenerOptions::run_in_capture_phase(), |event| {
            IS_PRESSED.set(event.dyn_ref::<PointerEvent>().is_some_and(|event| event.buttons() != 0));
        })
        .forget();
    }
    EventListener::new(&window(), "popstate", move |_| read_address(app)).forget();
    read_address(app);

    Effect::new(move || {
        // Without a source, a failure is that of the link in the address, which stays there to be looked at.
        let has_failed_link = matches!(*app.stage.read(), Stage::Failed(_)) && app.source.read_untracked().is_none();
        match *app.stage.read() {
            Stage::Loading | Stage::Awaiting(_) => {}
            Stage::Failed(_) | Stage::Choosing(_) if has_failed_link || app.unmet.read_untracked().is_some() => {}
            _ => write_address(app, Entry::SameForSamePlace),
        }
    });
    Effect::watch(move || app.view.track(), move |_, _, _| write_when_settled(app), false);
}

/// The link to what is on the page.
pub(super) fn present_link(app: App) -> Option<Link> {
    Some(Link { place: app.place.get_untracked()?, run: app.chosen_run(), view: app.view.get_untracked() })
}

/// The page's own address, without a fragment.
pub(super) fn site() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split('#').next().unwrap_or_default().into()
}

fn addressed() -> Result<Option<Link>, LinkError> {
    Link::read(&window().location().hash().unwrap_or_default())
}

fn read_address(app: App) {
    SETTLING.take();
    match addressed() {
        Ok(Some(link)) => app.follow(link),
        Ok(None) => app.close(),
        Err(error) => app.refuse_link(error.to_string()),
    }
}

fn write_when_settled(app: App) {
    SETTLING.set(Some(Timeout::new(SETTLING_MS, move || {
        if IS_PRESSED.get() {
            write_when_settled(app);
        } else if app.stage.get_untracked() == Stage::Open {
            write_address(app, Entry::New);
        }
    })));
}

/// Goes to the previous view, even if the present one has not settled yet, and never away from the trace.
pub fn go_back(app: App) {
    write_address(app, Entry::New);
    let has_earlier = |history: &web_sys::History| history.state().is_ok_and(|state| state.is_truthy());
    window().history().ok().filter(has_earlier).map(|history| history.back());
}

#[derive(PartialEq)]
pub(super) enum Entry {
    New,
    /// What a link has opened takes that link's entry, or going back would lead forward again.
    SameForSamePlace,
}

pub(super) fn write_address(app: App, entry: Entry) {
    let (link, Ok(history)) = (present_link(app), window().history()) else { return };
    let addressed = addressed();
    if addressed.as_ref() == Ok(&link) {
        return;
    }
    let is_same_place = matches!((&addressed, &link), (Ok(Some(old)), Some(new)) if old.place == new.place);
    let address = site() + &link.map(|link| link.spell()).unwrap_or_default();
    // A browser refuses if this comes too often, and then the next change catches up.
    let _ = if entry == Entry::SameForSamePlace && is_same_place {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&address))
    } else {
        // The state says whether the entry before is an earlier view of the same trace.
        history.push_state_with_url(&is_same_place.into(), "", Some(&address))
    };
}
