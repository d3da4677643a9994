//! A file's own record types and its records, a page at a time.

use crate::answer::use_answer;
use crate::app::use_app;
use leptos::prelude::*;
use rankline_protocol::questions::{NumberedPage, RecordTypesQuestion};
use rankline_protocol::{RecordPlace, units};
use rankline_trace::{RawRecord, RecordType};

/// Of a list's entries and a table's columns.
const MOST_SHOWN: usize = 5000;

#[component]
pub fn Records() -> impl IntoView {
    let app = use_app();
    let (place, go) = (app.watch(|view| view.panels.records), move |to| app.act(|view, _| view.panels.records = to));
    let all_types = use_answer(move || Some(RecordTypesQuestion { file: place.get().file }));
    let answer = use_answer(move || Some(place.get()));
    let types = Memo::new(move |_| all_types.get().as_deref().cloned().unwrap_or_default());
    // An answer for the place before would be labelled wrongly.
    let is_current = move || answer.progress.get().is_none() && all_types.progress.get().is_none();
    let page = move || answer.get().filter(|_| is_current()).as_deref().cloned();
    let chosen = move || types.read().get(place.read().only? as usize).cloned();
    let total = move || types.read().iter().map(|kind| kind.count).sum::<u64>();

    let files = move || {
        let outline = app.outline.read();
        let names = outline.about.files.iter().map(|(path, _)| path.rsplit('/').next().unwrap_or(path).to_owned());
        options(names.collect(), Some(place.get().file))
    };
    let type_names = move || {
        let names = types.read().iter().map(|kind| format!("{} × {}", units::count(kind.count), kind.name)).collect();
        options(names, place.get().only)
    };
    let position = move || match (answer.failure.get(), page().map(|it| (it.before, it.records.len() as u64))) {
        (Some(cause), _) => cause.0,
        (_, None) => "Reading…".into(),
        (_, Some((_, 0))) => "No records".into(),
        (_, Some((before, shown))) => {
            let [first, last, all] =
                [before + 1, before + shown, chosen().map_or_else(total, |kind| kind.count)].map(units::count);
            format!("Records {first} to {last} of {all}")
        }
    };
    let turn = move |label: &'static str, to: fn(NumberedPage) -> Option<u32>| {
        let on_click =
            move |_| page().and_then(to).into_iter().for_each(|page| go(RecordPlace { page, ..place.get() }));
        view! { <button aria-disabled=move || page().and_then(to).is_none().to_string() on:click=on_click>{label}</button> }
    };
    let on_file =
        move |event| go(RecordPlace { file: event_target_value(&event).parse().unwrap_or(0), only: None, page: 0 });
    let on_type =
        move |event| go(RecordPlace { only: event_target_value(&event).parse().ok(), page: 0, ..place.get() });
    view! {
        <div class="panes records" data-testid="records">
            <div class="pane types">
                <select aria-label="File" on:change=on_file>{files}</select>
                <select aria-label="Record type" size="2" on:change=on_type>
                    <option value="" prop:selected=move || place.get().only.is_none()>{move || format!("All records ({})", units::count(total()))}</option>
                    {type_names}
                </select>
            </div>
            <div class="table">
                <div class="toolbar">
                    {turn("First", |page| (page.number > 0).then_some(0))}
                    {turn("Previous", |page| page.number.checked_sub(1))}
                    {turn("Next", |page| (!page.is_last).then_some(page.number + 1))}
                    <span class="faint clipped" role="status">{position}</span>
                </div>
                {move || page().map(|page| rows(page.records, &types.read(), chosen().as_ref()))}
            </div>
            {move || chosen().map(descriptor)}
        </div>
    }
}

fn options(labels: Vec<String>, chosen: Option<u32>) -> impl IntoView {
    let more = labels.len().checked_sub(MOST_SHOWN).filter(|&more| more > 0);
    let option = |(index, label): (usize, String)| {
        view! { <option value=index prop:selected=chosen == Some(index as u32) title=label.clone()>{label.clone()}</option> }
    };
    view! {
        {labels.into_iter().take(MOST_SHOWN).enumerate().map(option).collect_view()}
        {more.map(|more| view! { <option disabled>{format!("and {} more", units::count(more as u64))}</option> })}
    }
}

/// Records of one type have a column for each field.
fn rows(records: Vec<RawRecord>, types: &[RecordType], only: Option<&RecordType>) -> AnyView {
    let heads: Vec<String> = match only {
        Some(kind) => kind.fields.iter().map(|field| field.name.clone()).collect(),
        None => vec!["Type".into(), "Fields".into()],
    };
    let row = |RawRecord { offset, kind, values }| {
        let cells = match types.get(kind as usize).filter(|_| only.is_none()) {
            Some(kind) => {
                let names = kind.fields.iter().map(|field| field.name.as_str()).chain(std::iter::repeat("?"));
                let pairs: Vec<String> =
                    names.zip(values).take(MOST_SHOWN).map(|(name, value)| format!("{name} = {value}")).collect();
                vec![kind.name.clone(), pairs.join(";  ")]
            }
            None => values,
        };
        let cells = cells.into_iter().take(MOST_SHOWN).map(|cell| view! { <td>{cell}</td> }).collect_view();
        view! { <tr><td class="figure faint">{offset}</td>{cells}</tr> }
    };
    let heads = heads.into_iter().take(MOST_SHOWN).map(|head| view! { <th>{head}</th> }).collect_view();
    view! {
        <div class="rows" tabindex="0">
            <table aria-label="Records">
                <thead><tr><th class="figure">"Byte"</th>{heads}</tr></thead>
                <tbody>{records.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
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
            {crate::details::pairs(fields.collect())}
        </section>
    }
}
