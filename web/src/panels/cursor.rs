//! One moment of the run: what each track is in, and which messages are in flight.

use crate::app::use_app;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_protocol::table::Target;
use rankline_protocol::units;
use rankline_trace::Nanos;

const DIAL_STEPS: f64 = 1000.0;

#[component]
pub fn Cursor() -> impl IntoView {
    let app = use_app();
    let (cursor, tracks) = (app.watch(|view| view.cursor), app.watch(|view| view.tracks.clone()));
    let range = move || app.scope.read().range;
    let time = Memo::new(move |_| cursor.get().unwrap_or_else(|| range().start + range().length() / 2));
    let move_to = move |time: Nanos| app.act(|view, span| view.follow(Target::Time(time), span));

    let is_invalid = RwSignal::new(false);
    Effect::new(move || {
        time.track();
        is_invalid.set(false);
    });
    let on_typed = move |event| {
        let text = event_target_value(&event);
        let typed = if text.trim() == "0" { Some(0) } else { units::parse_duration(&text) };
        let typed = typed.filter(|&time| time <= app.outline.read_untracked().span);
        is_invalid.set(typed.is_none());
        typed.into_iter().for_each(move_to);
    };
    let on_dial = move |event| {
        let (range, step) = (untrack(range), event_target_value(&event).parse::<u32>().unwrap_or(0));
        move_to(range.start + (range.length() as f64 * f64::from(step) / DIAL_STEPS) as Nanos);
    };
    let hint = move || match cursor.get() {
        _ if is_invalid.get() => {
            format!("Give a time with its unit, up to {}", units::duration(app.outline.read().span))
        }
        None => "The middle of the range, until you set the cursor".into(),
        Some(_) => String::new(),
    };
    let stacks = Signal::derive(move || Subject::Stacks(tracks.get(), time.get()));
    let in_flight = Signal::derive(move || Subject::InFlight(tracks.get(), time.get()));
    view! {
        <div class="pane" data-testid="cursor">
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
                    max=DIAL_STEPS
                    aria-valuetext=move || units::exact_instant(time.get())
                    prop:value=move || (crate::chart::part_of(range(), time.get()) * DIAL_STEPS).round()
                    on:input=on_dial
                />
                <span class="faint clipped" role="status">{hint}</span>
            </div>
            <div class="panes">
                <DataTable name="stacks" subject=stacks empty="No tracks are shown."><h2>"Calls"</h2></DataTable>
                <DataTable name="in-flight" subject=in_flight empty="No message is in flight.">
                    <h2>"Messages in flight"</h2>
                </DataTable>
            </div>
        </div>
    }
}
