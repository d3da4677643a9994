use crate::answer::use_answer;
use crate::app::use_app;
use crate::controls::on_shortcut;
use crate::worker::Ticket;
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_protocol::questions::{MatchCountQuestion, NextMatchQuestion};
use rankline_protocol::units;
use wasm_bindgen::JsValue;

#[component]
pub fn SearchBox() -> impl IntoView {
    let app = use_app();
    let (search, tracks) = (app.watch(|view| view.search.clone()), app.watch(|view| view.tracks.clone()));
    let count = use_answer(move || {
        search.read().is_active().then(|| MatchCountQuestion { search: search.get(), tracks: tracks.get() })
    });
    let ticket = StoredValue::new_local(None::<Ticket>);
    let step = move |backwards: bool| {
        let (view, visible) = (app.view.get_untracked(), app.visible.get_untracked());
        if !view.search.is_active() {
            return;
        }
        let (hold, time) = (app.hold(), if backwards { visible.end } else { visible.start });
        let from = view.focus.filter(|focus| visible.touches(focus.range()));
        let question = NextMatchQuestion { search: view.search, tracks: view.tracks, from, time, backwards };
        ticket.set_value(Some(app.ask(question, JsValue::UNDEFINED, move |found, _| {
            found.into_iter().flatten().for_each(|focus| app.act(|view, span| view.reveal(focus, span)));
            drop(hold);
        })));
    };
    let field = NodeRef::<html::Input>::new();
    on_shortcut("/", move || field.get_untracked().iter().for_each(|field| field.focus().unwrap_or_default()));
    on_shortcut("n", move || step(false));
    on_shortcut("N", move || step(true));
    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Enter" {
            step(event.shift_key());
        }
    };
    let fault = move || count.failure.get().map(|failure| failure.0);
    let found = move || match (count.progress.get().filter(|&done| done > 0.0), count.get()) {
        (Some(done), _) => Some(units::percent(done.into())),
        (_, Some(count)) => Some(units::counted(*count, "call")),
        (_, None) => fault().map(|_| "bad pattern".into()),
    };
    let has_none = move || count.get().is_none_or(|count| *count == 0);
    view! {
        <div class="search" role="search">
            <span class="faint" role="status" data-testid="matches" title=fault>{found}</span>
            <input
                type="search"
                aria-label="Search calls"
                placeholder="Search calls"
                node_ref=field
                aria-invalid=move || fault().is_some().to_string()
                prop:value=move || search.read().text.clone()
                on:input=move |event| app.act(|view, _| view.search.text = event_target_value(&event))
                on:keydown=on_key
            />
            <button
                aria-label="Regular expression"
                title="Regular expression"
                aria-pressed=move || search.read().is_regex.to_string()
                on:click=move |_| app.act(|view, _| view.search.is_regex ^= true)
            >
                ".*"
            </button>
            <MinimumLength on:keydown=on_key />
            <button aria-label="Previous match" title="Previous match (Shift+N)" disabled=has_none on:click=move |_| step(true)>
                "‹"
            </button>
            <button aria-label="Next match" title="Next match (N)" disabled=has_none on:click=move |_| step(false)>
                "›"
            </button>
        </div>
    }
}

#[component]
fn MinimumLength() -> impl IntoView {
    let app = use_app();
    let (at_least, typed) = (app.watch(|view| view.search.at_least), RwSignal::new(String::new()));
    let read = |text: &str| if text.trim().is_empty() { Some(0) } else { units::parse_duration(text) };
    // What was typed stays as it is, unless the length has changed in some other way.
    Effect::new(move || {
        if read(&typed.read_untracked()).unwrap_or(0) != at_least.get() {
            typed.set(if at_least.get() > 0 { units::exact_instant(at_least.get()) } else { String::new() });
        }
    });
    let on_input = move |event: ev::Event| {
        let text = event_target_value(&event);
        app.act(|view, _| view.search.at_least = read(&text).unwrap_or(0));
        typed.set(text);
    };
    view! {
        <input
            class="at-least"
            aria-label="Minimum length"
            title="Minimum length with its unit, such as 2 ms"
            placeholder="≥ 0 ms"
            aria-invalid=move || read(&typed.read()).is_none().to_string()
            prop:value=typed
            on:input=on_input
        />
    }
}
