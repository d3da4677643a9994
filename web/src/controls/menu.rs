use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// A button that unfolds a list of controls. A click outside, Escape, or a `button.item` inside folds it again.
/// The controls are built when it is first unfolded.
#[component]
pub fn Menu(label: &'static str, children: Children) -> impl IntoView {
    let node = NodeRef::<html::Details>::new();
    let clicks = window_event_listener(ev::click, move |event| {
        let (Some(menu), target) = (node.get_untracked(), event_target::<Element>(&event)) else { return };
        let is_item = target.closest("button.item").is_ok_and(|item| item.is_some());
        // A control inside may have taken itself off the page by now.
        if is_item || !event.composed_path().includes(&menu, 0) {
            menu.set_open(false);
        }
    });
    on_cleanup(|| clicks.remove());
    let on_key = move |event: ev::KeyboardEvent| {
        if let Some(menu) = node.get_untracked().filter(|menu| menu.open() && event.key() == "Escape") {
            menu.set_open(false);
            menu.first_element_child().map(|summary| summary.unchecked_into::<HtmlElement>().focus());
            event.stop_propagation();
        }
    };
    let (unfolded, mut children) = (RwSignal::new(false), Some(children));
    let is_wanted = Memo::new(move |_| unfolded.get());
    let list = move || children.take_if(|_| is_wanted.get()).map(untrack);
    view! {
        <details class="menu" node_ref=node on:keydown=on_key>
            <summary on:click=move |_| unfolded.set(true)>{label}</summary>
            <div class="menu-list">{list}</div>
        </details>
    }
}
