use crate::answer::Working;
use crate::app::use_app;
use crate::controls::download;
use gloo::file::Blob;
use leptos::prelude::*;
use rankline_protocol::questions::{CsvQuestion, Subject};
use rankline_protocol::table::Arrangement;
use wasm_bindgen::JsValue;

/// Saves a whole table as `RUN-NAME.csv`.
#[component]
pub fn CsvButton(
    #[prop(into)] name: Signal<&'static str>,
    subject: Signal<Subject>,
    #[prop(optional, into)] arrangement: Signal<Arrangement>,
) -> impl IntoView {
    let (app, ticket, progress) = (use_app(), StoredValue::new_local(None), RwSignal::new(None));
    let save = move |_| {
        let question = CsvQuestion { subject: subject.get_untracked(), arrangement: arrangement.get_untracked() };
        let (hold, file) = (app.hold(), format!("{}-{}.csv", app.title.read_untracked(), name.get_untracked()));
        let on_answer = move |text: Result<String, _>, _| {
            if let Ok(text) = text {
                download(&file, Blob::new_with_options(text.as_str(), Some("text/csv")));
            }
            progress.set(None);
            drop(hold);
        };
        ticket.set_value(Some(app.ask(question, JsValue::UNDEFINED, on_answer).reporting_to(progress)));
    };
    let label = move || format!("Save {} as CSV", name.get().replace('-', " "));
    view! {
        <Working progress />
        <button class="link" title=label aria-label=label on:click=save>"CSV"</button>
    }
    .into_any()
}
