//! A file's own record types and its records, a page at a time.

use crate::answer::use_answer;
use crate::app::use_app;
use leptos::prelude::*;
use rankline_trace::{RawRecord, RecordType};
use rankline_view::questions::{RecordPageQuestion, RecordTypesQuestion};
use rankline_view::units;

/// Of a list's entries and a table's columns.
const MOST_SHOWN: usize = 5000;

#[derive(Clone, Default)]
struct Place {
    file: usize,
    only: Option<u32>,
    /// For each page turned, its offset and the number of records before it.
    turned: Vec<(u64, u64)>,
}

#[component]
pub fn Records() -> impl IntoView {
    let (outline, place) = (use_app().outline, RwSignal::new(Place::default()));
    let start = move || place.read().turned.last().copied().unwrap_or_default();
    let all_types = use_answer(move || Some(RecordTypesQuestion { file: place.read().file }));
    let answer = use_answer(move || {
        let Place { file, only, .. } = *place.read();
        Some(RecordPageQuestion { file, from: start().0, only })
    });
    let types = Memo::new(move |_| all_types.get().and_then(|types| (*types).clone().ok()).unwrap_or_default());
    // An answer for the place before would be labelled wrongly.
    let is_current = move || answer.progress.get().is_none() && all_types.progress.get().is_none();
    let page = move || answer.get().filter(|_| is_current()).and_then(|page| (*page).clone().ok());
    let chosen = move || types.read().get(place.read().only? as usize).cloned();
    let total = move || types.read().iter().map(|kind| kind.count).sum::<u64>();

    let files = move || {
        let outline = outline.read();
        let names = outline.about.files.iter().map(|(path, _)| path.rsplit('/').next().unwrap_or(path).to_owned());
        options(names.collect())
    };
    let type_names = move || {
        options(types.read().iter().map(|kind| format!("{} × {}", units::count(kind.count), kind.name)).collect())
    };
    let position = move || match (answer.get().as_deref(), page().map(|page| page.records.len() as u64)) {
        (Some(Err(cause)), _) => cause.clone(),
        (_, None) => "Reading…".into(),
        (_, Some(0)) => "No records".into(),
        (_, Some(shown)) => {
            let [first, last, all] =
                [start().1 + 1, start().1 + shown, chosen().map_or_else(total, |kind| kind.count)].map(units::count);
            format!("Records {first} to {last} of {all}")
        }
    };
    let next = move || page().and_then(|page| Some((page.next?, start().1 + page.records.len() as u64)));
    let is_first = move || place.read().turned.is_empty();
    let on_file =
        move |event| place.set(Place { file: event_target_value(&event).parse().unwrap_or(0), ..Place::default() });
    let on_type = move |event| {
        place.update(|place| {
            *place = Place { file: place.file, only: event_target_value(&event).parse().ok(), turned: Vec::new() }
        })
    };
    let on_next = move |_| next().into_iter().for_each(|next| place.write().turned.push(next));
    view! {
        <div class="panes records" data-testid="records">
            <div class="pane types">
                <select aria-label="File" on:change=on_file>{files}</select>
                <select aria-label="Record type" size="2" on:change=on_type
                    prop:value=move || place.read().only.map(|only| only.to_string()).unwrap_or_default()>
                    <option value="" selected>{move || format!("All records ({})", units::count(total()))}</option>
                    {type_names}
                </select>
            </div>
            <div class="table">
                <div class="toolbar">
                    <button aria-disabled=move || is_first().to_string() on:click=move |_| place.write().turned.clear()>"First"</button>
                    <button aria-disabled=move || is_first().to_string() on:click=move |_| _ = place.write().turned.pop()>"Previous"</button>
                    <button aria-disabled=move || next().is_none().to_string() on:click=on_next>"Next"</button>
                    <span class="faint clipped" role="status">{position}</span>
                </div>
                {move || page().map(|page| rows(page.records, &types.read(), chosen().as_ref()))}
            </div>
            {move || chosen().map(descriptor)}
        </div>
    }
}

fn options(labels: Vec<String>) -> impl IntoView {
    let more = labels.len().checked_sub(MOST_SHOWN).filter(|&more| more > 0);
    let option =
        |(index, label): (usize, String)| view! { <option value=index title=label.clone()>{label.clone()}</option> };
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
