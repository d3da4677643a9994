use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Unlike `navigator.clipboard`, this exists on plain http.
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str) -> bool;
}

#[derive(Clone)]
struct CopyAttempt {
    link: String,
    has_worked: bool,
}

/// A link with a button that copies it.
#[component]
pub fn LinkField(id: &'static str, label: &'static str, link: Memo<String>) -> impl IntoView {
    let field = NodeRef::<html::Input>::new();
    let last_attempt = RwSignal::new(None::<CopyAttempt>);
    let select = move || {
        if let Some(field) = field.get_untracked() {
            field.select();
        }
    };
    let copy = move |_| {
        let Some(field) = field.get_untracked() else { return };
        field.focus().unwrap_or_default();
        field.select();
        last_attempt.set(Some(CopyAttempt { link: link.get_untracked(), has_worked: exec_command("copy") }));
    };
    let caption = move || match last_attempt.get().filter(|attempt| link.with(|link| *link == attempt.link)) {
        None => "Copy",
        Some(attempt) if attempt.has_worked => "Copied",
        Some(_) => "Press Ctrl+C",
    };
    view! {
        <div class="row">
            <input
                node_ref=field
                class="grow"
                readonly
                data-testid=id
                aria-label=label
                prop:value=link
                on:focus=move |_| select()
            />
            <button class="primary copy" disabled=move || link.read().is_empty() on:click=copy>{caption}</button>
        </div>
    }
}
