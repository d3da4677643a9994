//! What the files say of themselves, and what was noticed in reading them.

use crate::controls::pairs;
use crate::open_trace::use_trace;
use crate::table::DataTable;
use js_sys::Date;
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_protocol::table::Table;
use rankline_protocol::{Outline, units};
use rankline_trace::{Nanos, Origin, Property, StoredTable};
use rankline_view::{Action, TableId};

/// How many entries of a list are put on the page at first.
const FIRST_ENTRIES: usize = 200;

/// Labels with their values.
type Entries = Vec<(String, String)>;

#[component]
pub fn About() -> impl IntoView {
    let outline = use_trace().outline;
    let content = move || {
        let outline = outline.get();
        let about = &outline.about;
        let files = about.files.iter().map(|(name, size)| (units::bytes(*size), name.clone()));
        let communicators = outline.communicators.iter().map(|it| (it.name.clone(), units::ranks(&it.members)));
        view! {
            <div>
                {section("Trace", overview(&outline))}
                {section("Warnings", numbered(&about.warnings))}
                {section("Remarks", numbered(&about.remarks))}
                {section("Files", files.collect())}
            </div>
            <div>
                {section("Communicators", communicators.collect())}
                {section("Properties", properties(&about.properties))}
            </div>
        }
    };
    let has_tables = !outline.read_untracked().about.tables.is_empty();
    view! {
        <div class="panes" data-testid="about">
            <div class="about" tabindex="0">{content}</div>
            {has_tables.then(StoredTables)}
        </div>
    }
}

/// The tables that the file holds ready-made, one at a time.
#[component]
fn StoredTables() -> impl IntoView {
    let trace = use_trace();
    let chosen = trace.watch(|view| view.panels.stored_table as usize);
    let subject = Signal::derive(move || {
        Subject::Given(trace.outline.read().about.tables.get(chosen.get()).map(Table::from).unwrap_or_default())
    });
    let option = |(index, table): (usize, &StoredTable)| {
        view! { <option value=index prop:selected=move || chosen.get() == index>{table.title.clone()}</option> }
    };
    let options = trace.outline.read_untracked().about.tables.iter().enumerate().map(option).collect_view();
    let on_change = move |event| trace.act(Action::ShowStoredTable(event_target_value(&event).parse().unwrap_or(0)));
    view! {
        <DataTable id=TableId::STORED subject empty="The table is empty.">
            <select aria-label="Table stored in the file" on:change=on_change>{options}</select>
        </DataTable>
    }
}

fn section(title: &'static str, entries: Entries) -> impl IntoView {
    let count = entries.len();
    let shown = RwSignal::new(FIRST_ENTRIES);
    let unshown = move || count.saturating_sub(shown.get()) as u64;
    (count > 0).then(|| {
        view! {
            <section>
                <h3>{title}</h3>
                {move || pairs(entries.iter().take(shown.get()).cloned().collect())}
                <button class="link" hidden=move || unshown() == 0 on:click=move |_| *shown.write() *= 2>
                    {move || format!("Show more of the other {}", units::count(unshown()))}
                </button>
            </section>
        }
    })
}

fn numbered(sentences: &[String]) -> Entries {
    sentences.iter().enumerate().map(|(index, sentence)| ((index + 1).to_string(), sentence.clone())).collect()
}

fn overview(outline: &Outline) -> Entries {
    let about = &outline.about;
    let entries = [
        ("Format", about.format_name.clone()),
        ("Variant", about.variant.clone()),
        ("Time 0", if about.excerpt.is_some() { String::new() } else { origin(about.origin) }),
        ("Run length", units::exact_instant(outline.span)),
        ("Clock resolution", outline.resolution.map(resolution).unwrap_or_default()),
        ("Tracks", units::count(outline.tracks.len() as u64)),
        ("Intervals", units::count(outline.intervals)),
        ("Messages", units::count(outline.messages)),
    ];
    entries.into_iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| (label.into(), value)).collect()
}

fn resolution(step: Nanos) -> String {
    match step {
        1 => "1 ns, which is the finest that Rankline keeps".into(),
        _ => format!("{}, judging by the lengths of calls", units::duration(step)),
    }
}

fn origin(origin: Origin) -> String {
    let date = Date::new(&(origin.seconds * 1000.0).into());
    if origin.since_1970 && date.get_time().is_finite() {
        String::from(date.to_iso_string()).replace('T', " ").replace('Z', " UTC")
    } else {
        format!("{:.6} s on the file's clock", origin.seconds)
    }
}

/// Processes that agree on a property share one line.
fn properties(properties: &[Property]) -> Entries {
    let mut sorted: Vec<&Property> = properties.iter().collect();
    sorted.sort_by_key(|property| (property.process.is_some(), &property.name, &property.value));
    let line = |alike: &[&Property]| {
        let mut processes: Vec<u32> = alike.iter().filter_map(|property| property.process).collect();
        processes.sort_unstable();
        processes.dedup();
        let whose = if processes.is_empty() { String::new() } else { format!(" ({})", units::ranks(&processes)) };
        (format!("{}{whose}", alike[0].name), alike[0].value.clone())
    };
    sorted.chunk_by(|one, other| one.name == other.name && one.value == other.value).map(line).collect()
}
