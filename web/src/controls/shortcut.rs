use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

/// Acts on a key, as `KeyboardEvent.key` spells it, unless the user is typing or in a dialog.
pub fn on_shortcut(key: &'static str, action: impl Fn() + 'static) {
    let keys = window_event_listener(ev::keydown, move |event| {
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key() || event.default_prevented());
        let is_typing = || {
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            let fields = "input:not([type=checkbox], [type=radio]), textarea, select, dialog";
            target.is_some_and(|target| target.closest(fields).is_ok_and(|field| field.is_some()))
        };
        if is_plain && event.key() == key && !is_typing() {
            event.prevent_default();
            action();
        }
    });
    on_cleanup(|| keys.remove());
}
