use crate::answer::{Failed, Working, use_asker};
use crate::controls::download;
use crate::open_trace::use_trace;
use gloo::file::Blob;
use leptos::prelude::*;
use rankline_protocol::questions::{CsvQuestion, Subject};
use rankline_view::TableId;

/// Saves a whole table as `RUN-ID.csv`, in the order and with the filter that the user has given it.
#[component]
pub fn CsvButton(#[prop(into)] id: Signal<TableId>, subject: Signal<Subject>) -> impl IntoView {
    let trace = use_trace();
    let asker = use_asker();
    let save = move |_| {
        let id = id.get_untracked();
        let file = format!("{}-{}.csv", trace.name.get_untracked(), id.as_str());
        let arrangement = trace.view.read_untracked().panels.arrangement(id);
        asker.ask(CsvQuestion { subject: subject.get_untracked(), arrangement }, move |text, _| {
            download(&file, Blob::new_with_options(text.as_str(), Some("text/csv")));
        });
    };
    let label = move || format!("Save {} as CSV", id.get().in_words());
    view! {
        <Working progress=asker.progress />
        <Failed failure=asker.failure />
        <button class="link" title=label aria-label=label on:click=save>"CSV"</button>
    }
    .into_any()
}
