//! A file's own record types and its records, a page at a time.

use crate::answer::{Answer, Failed, Working, use_answer, use_asker};
use crate::controls::{download, pairs};
use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::questions::{NumberedPage, RecordTypesQuestion, RecordsCsvQuestion};
use rankline_protocol::{RecordPlace, units};
use rankline_trace::{RawRecord, RecordType};
use rankline_view::Action;
use std::sync::Arc;
use wasm_bindgen::JsCast;

/// The most entries of a list, and the most columns of a table.
const MOST_SHOWN: usize = 5000;

/// What the panel's parts share.
#[derive(Clone, Copy)]
struct Listing {
    place: Memo<RecordPlace>,
    types: Answer<Vec<RecordType>>,
    page: Answer<NumberedPage>,
}

impl Listing {
    fn types(self) -> Arc<Vec<RecordType>> {
        self.types.get().unwrap_or_default()
    }

    /// An answer for the place before would be labelled wrongly, so there is no page until both have come.
    fn page(self) -> Option<Arc<NumberedPage>> {
        self.types.current().and(self.page.current())
    }

    fn chosen_type(self) -> Option<RecordType> {
        self.types().get(self.place.read().only? as usize).cloned()
    }

    fn total(self) -> u64 {
        self.types().iter().map(|kind| kind.count).sum()
    }

    fn position(self) -> String {
        match self.page() {
            None if self.types.has_failed() || self.page.has_failed() => String::new(),
            None => "Reading…".into(),
            Some(page) if page.records.is_empty() => "No records".into(),
            Some(page) => format!(
                "Records {} to {} of {}",
                units::count(page.before + 1),
                units::count(page.before + page.records.len() as u64),
                units::count(self.chosen_type().map_or_else(|| self.total(), |kind| kind.count)),
            ),
        }
    }
}

#[component]
pub fn Records() -> impl IntoView {
    let trace = use_trace();
    let place = trace.watch(|view| view.panels.records);
    let listing = Listing {
        place,
        types: use_answer(move || Some(RecordTypesQuestion { file: place.get().file })),
        page: use_answer(move || Some(place.get())),
    };
    let table = move || Some(records_table(&listing.page()?.records, &listing.types(), listing.chosen_type().as_ref()));
    let failure = move || {
        let failure = if listing.types.has_failed() { listing.types.failure } else { listing.page.failure };
        view! { <Failed failure /> }
    };
    view! {
        <div class="panes records" data-testid="records">
            <Choosers listing />
            <div class="table">
                <div class="toolbar">
                    {page_button(listing, "First", |page| (page.number > 0).then_some(0))}
                    {page_button(listing, "Previous", |page| page.number.checked_sub(1))}
                    {page_button(listing, "Next", |page| (!page.is_last).then_some(page.number + 1))}
                    <span class="faint grow clipped" role="status">{move || listing.position()}</span>
                    <SaveRecords place />
                </div>
                {table}
                {failure}
            </div>
            {move || listing.chosen_type().map(descriptor)}
        </div>
    }
}

/// Saves all records that are listed, not only this page of them.
#[component]
fn SaveRecords(place: Memo<RecordPlace>) -> impl IntoView {
    const LABEL: &str = "Save records as CSV";
    let trace = use_trace();
    let asker = use_asker();
    let save = move |_| {
        let RecordPlace { file, only, .. } = place.get_untracked();
        let name = format!("{}-records.csv", trace.name.get_untracked());
        asker.ask_in_background(RecordsCsvQuestion { file, only }, move |(), csv| {
            download(&name, csv.unchecked_into::<web_sys::Blob>());
        });
    };
    view! {
        <Working progress=asker.progress />
        <Failed failure=asker.failure />
        <button class="link" title=LABEL aria-label=LABEL on:click=save>"CSV"</button>
    }
}

/// The lists of files and of record types.
#[component]
fn Choosers(listing: Listing) -> impl IntoView {
    let trace = use_trace();
    let place = listing.place;
    let files = move || {
        let outline = trace.outline.read();
        let names = outline.about.files.iter().map(|(path, _)| path.rsplit('/').next().unwrap_or(path).to_owned());
        options(names.collect(), Some(place.get().file))
    };
    let types = move || {
        let label = |kind: &RecordType| format!("{} × {}", units::count(kind.count), kind.name);
        options(listing.types().iter().map(label).collect(), place.get().only)
    };
    let on_file = move |event| {
        let file = event_target_value(&event).parse().unwrap_or(0);
        trace.act(Action::ShowRecords(RecordPlace { file, only: None, page: 0 }));
    };
    let on_type = move |event| {
        let only = event_target_value(&event).parse().ok();
        trace.act(Action::ShowRecords(RecordPlace { only, page: 0, ..place.get_untracked() }));
    };
    view! {
        <div class="pane types">
            <select aria-label="File" on:change=on_file>{files}</select>
            <select aria-label="Record type" size="2" on:change=on_type>
                <option value="" prop:selected=move || place.get().only.is_none()>
                    {move || format!("All records ({})", units::count(listing.total()))}
                </option>
                {types}
            </select>
        </div>
    }
}

/// `turn` gives the number of the page to go to from the present one, if there is such a page.
fn page_button(listing: Listing, label: &'static str, turn: fn(&NumberedPage) -> Option<u32>) -> impl IntoView {
    let trace = use_trace();
    let wanted = move || turn(&*listing.page()?);
    let on_click = move |_| {
        if let Some(page) = untrack(wanted) {
            trace.act(Action::ShowRecords(RecordPlace { page, ..listing.place.get_untracked() }));
        }
    };
    view! { <button aria-disabled=move || wanted().is_none().to_string() on:click=on_click>{label}</button> }
}

fn options(labels: Vec<String>, chosen: Option<u32>) -> impl IntoView {
    let unlisted = labels.len().saturating_sub(MOST_SHOWN) as u64;
    let option = |(index, label): (usize, String)| {
        let is_chosen = chosen == Some(index as u32);
        view! { <option value=index prop:selected=is_chosen title=label.clone()>{label.clone()}</option> }
    };
    view! {
        {labels.into_iter().take(MOST_SHOWN).enumerate().map(option).collect_view()}
        {(unlisted > 0).then(|| view! { <option disabled>{format!("and {} more", units::count(unlisted))}</option> })}
    }
}

/// Records of `only` one type have a column for each field.
fn records_table(records: &[RawRecord], types: &[RecordType], only: Option<&RecordType>) -> AnyView {
    let heads: Vec<String> = match only {
        Some(kind) => kind.fields.iter().map(|field| field.name.clone()).collect(),
        None => vec!["Type".into(), "Fields".into()],
    };
    let row = |record: &RawRecord| {
        let cells = match types.get(record.kind as usize) {
            Some(kind) if only.is_none() => vec![kind.name.clone(), named_values(kind, &record.values)],
            _ => record.values.clone(),
        };
        let cells = cells.into_iter().take(MOST_SHOWN).map(|cell| view! { <td>{cell}</td> }).collect_view();
        view! { <tr><td class="figure faint">{record.offset}</td>{cells}</tr> }
    };
    let heads = heads.into_iter().take(MOST_SHOWN).map(|head| view! { <th>{head}</th> }).collect_view();
    view! {
        <div class="rows" tabindex="0">
            <table aria-label="Records">
                <thead><tr><th class="figure">"Byte"</th>{heads}</tr></thead>
                <tbody>{records.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn named_values(kind: &RecordType, values: &[String]) -> String {
    let names = kind.fields.iter().map(|field| field.name.as_str()).chain(std::iter::repeat("?"));
    let named = names.zip(values).take(MOST_SHOWN).map(|(name, value)| format!("{name} = {value}"));
    named.collect::<Vec<_>>().join(";  ")
}

fn descriptor(kind: RecordType) -> impl IntoView {
    let fields = kind.fields.into_iter().take(MOST_SHOWN).map(|field| match field.description.as_str() {
        "" => (field.name, field.kind),
        description => (field.name, format!("{}: {description}", field.kind)),
    });
    view! {
        <section class="descriptor" aria-label="Descriptor" tabindex="0">
            <h3>{kind.name}</h3>
            <p class="faint">{kind.description}</p>
            {pairs(fields.collect())}
        </section>
    }
}
