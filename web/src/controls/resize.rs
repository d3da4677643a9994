use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};

/// Calls `action` whenever an element changes its size, for as long as the calling component lives.
pub fn on_resize(element: impl Fn() -> Option<Element> + 'static, action: impl Fn() + 'static) {
    let callback = Closure::<dyn Fn()>::new(action);
    let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).unwrap_throw();
    let watch = StoredValue::new_local(Watch { observer, _callback: callback });
    Effect::new(move || {
        if let Some(element) = element() {
            watch.read_value().observer.observe(&element);
        }
    });
}

struct Watch {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
