use leptos::html;
use leptos::prelude::*;

/// A modal dialog. Its content exists only while it is open.
#[component]
pub fn Dialog(title: &'static str, is_open: RwSignal<bool>, children: ChildrenFn) -> impl IntoView {
    let node = NodeRef::<html::Dialog>::new();
    Effect::new(move || match node.get() {
        Some(dialog) if is_open.get() => dialog.show_modal().unwrap_or_default(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    view! {
        <dialog node_ref=node aria-label=title on:close=move |_| is_open.set(false)>
            <div class="row">
                <h2 class="grow">{title}</h2>
                <button on:click=move |_| is_open.set(false)>"Close"</button>
            </div>
            {move || is_open.get().then(|| children())}
        </dialog>
    }
}
