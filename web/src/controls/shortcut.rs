use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

/// Keys that are pressed in these are theirs. A drop-down list is not among them, since it keeps the focus after use.
const TYPED_IN: &str = "input:not([type=checkbox], [type=radio], [type=range], [type=color]), textarea, dialog";

/// Acts on a key, as `KeyboardEvent.key` spells it but in either letter case, unless the user is typing or in a dialog.
pub fn on_shortcut(key: &'static str, action: impl Fn() + 'static) {
    on_letter(key, move |_| action());
}

/// Works as [`on_shortcut`] does, and tells `action` whether the letter is a capital other than through Caps Lock.
pub fn on_letter(key: &'static str, action: impl Fn(bool) + 'static) {
    let keys = window_event_listener(ev::keydown, move |event| {
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key() || event.default_prevented());
        if is_plain && event.key().eq_ignore_ascii_case(key) && !is_typing(&event) {
            event.prevent_default();
            action(event.shift_key() || (event.key() != key && !event.get_modifier_state("CapsLock")));
        }
    });
    on_cleanup(|| keys.remove());
}

fn is_typing(event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.closest(TYPED_IN).is_ok_and(|field| field.is_some()))
}
