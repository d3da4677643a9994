use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// A button that unfolds a list of controls. A click outside, Escape, or a `button.item` inside folds it again.
/// The controls are built when it is first unfolded.
#[component]
pub fn Menu(#[prop(into)] label: String, children: Children) -> impl IntoView {
    let node = NodeRef::<html::Details>::new();
    let clicks = window_event_listener(ev::click, move |event| {
        let Some(menu) = node.try_get_untracked().flatten() else { return };
        let is_item = event_target::<Element>(&event).closest("button.item").is_ok_and(|item| item.is_some());
        // A control inside may have taken itself off the page by now, so the event's path is asked and not the page.
        if is_item || !event.composed_path().includes(&menu, 0) {
            menu.set_open(false);
        }
    });
    on_cleanup(|| clicks.remove());
    let on_key = move |event: ev::KeyboardEvent| {
        if let Some(menu) = node.get_untracked().filter(|menu| menu.open() && event.key() == "Escape") {
            menu.set_open(false);
            if let Some(summary) = menu.first_element_child() {
                _ = summary.unchecked_into::<HtmlElement>().focus();
            }
            event.stop_propagation();
        }
    };
    let was_unfolded = RwSignal::new(false);
    // A memo changes only once, whereas the signal would wake the list at every click.
    let is_wanted = Memo::new(move |_| was_unfolded.get());
    let mut children = Some(children);
    let list = move || children.take_if(|_| is_wanted.get()).map(untrack);
    view! {
        <details class="menu" node_ref=node on:keydown=on_key>
            <summary on:click=move |_| was_unfolded.set(true)><span>{label}</span></summary>
            <div class="menu-list">{list}</div>
        </details>
    }
}
