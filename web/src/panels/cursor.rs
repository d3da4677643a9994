//! One moment of the run: what each track is in, and which messages are in flight.

use crate::changes::on_change;
use crate::chart::part_of;
use crate::open_trace::use_trace;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_protocol::table::Target;
use rankline_protocol::units;
use rankline_trace::Nanos;
use rankline_view::{Action, TableId};

const SLIDER_STEPS: f64 = 1000.0;

#[component]
pub fn Cursor() -> impl IntoView {
    let trace = use_trace();
    let cursor = trace.watch(|view| view.cursor);
    let tracks = trace.watch(|view| view.tracks.clone());
    let time = Memo::new(move |_| {
        let range = trace.scope.read().range;
        cursor.get().unwrap_or(range.start + range.length() / 2)
    });
    let stacks = Signal::derive(move || Subject::Stacks(tracks.get(), time.get()));
    let in_flight = Signal::derive(move || Subject::InFlight(tracks.get(), time.get()));
    let readings = Signal::derive(move || Subject::Readings(tracks.get(), time.get()));
    let has_counters = trace.watch_state(|state| state.outline.has_counters);
    let counters = move || {
        view! {
            <DataTable id=TableId::COUNTERS subject=readings empty="No counter has a value yet.">
                <h2>"Counters"</h2>
            </DataTable>
        }
    };
    view! {
        <div class="pane" data-testid="cursor">
            <TimeControls time />
            <div class="panes">
                <DataTable id=TableId::STACKS subject=stacks empty="No tracks are shown.">
                    <h2>"Calls"</h2>
                </DataTable>
                <DataTable id=TableId::IN_FLIGHT subject=in_flight empty="No message is in flight.">
                    <h2>"Messages in flight"</h2>
                </DataTable>
                {move || has_counters.get().then(counters)}
            </div>
        </div>
    }
}

/// A field and a slider that move the cursor.
#[component]
fn TimeControls(time: Memo<Nanos>) -> impl IntoView {
    let trace = use_trace();
    let has_cursor = trace.watch(|view| view.cursor.is_some());
    let range = move || trace.scope.read().range;
    let move_to = move |time: Nanos| trace.act(Action::Follow(Target::Time(time)));
    let is_invalid = RwSignal::new(false);
    on_change(time, move || is_invalid.set(false));
    let on_typed = move |event| {
        let text = event_target_value(&event);
        let typed = units::parse_duration(&text);
        let typed = typed.filter(|&time| time <= trace.outline.read_untracked().span);
        is_invalid.set(typed.is_none());
        if let Some(time) = typed {
            move_to(time);
        }
    };
    let on_slid = move |event| {
        let range = untrack(range);
        let step: f64 = event_target_value(&event).parse().unwrap_or(0.0);
        move_to(range.start + (range.length() as f64 * step / SLIDER_STEPS) as Nanos);
    };
    let hint = move || {
        if is_invalid.get() {
            format!("Give a time with its unit, up to {}", units::duration(trace.outline.read().span))
        } else if has_cursor.get() {
            String::new()
        } else {
            "The middle of the range, until you set the cursor".into()
        }
    };
    view! {
        <div class="toolbar dial">
            <label>
                "Time"
                <input
                    aria-invalid=move || is_invalid.get().to_string()
                    prop:value=move || units::exact_instant(time.get())
                    on:change=on_typed
                />
            </label>
            <input
                type="range"
                aria-label="Cursor within the range"
                max=SLIDER_STEPS
                aria-valuetext=move || units::exact_instant(time.get())
                prop:value=move || (part_of(range(), time.get()) * SLIDER_STEPS).round()
                on:input=on_slid
            />
            <span class="faint clipped" role="status">{hint}</span>
        </div>
    }
}
