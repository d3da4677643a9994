//! The search for calls by name and length.

use crate::answer::{Asker, Failed, use_answer, use_asker, use_background_answer};
use crate::changes::on_change;
use crate::controls::{on_letter, on_shortcut};
use crate::open_trace::{OpenTrace, use_trace};
use leptos::prelude::*;
use leptos::{ev, html};
use rankline_protocol::questions::{MatchCountQuestion, NextMatchQuestion};
use rankline_protocol::units;
use rankline_trace::Nanos;
use rankline_view::{Action, Direction};
use std::collections::VecDeque;

#[component]
pub fn SearchBox() -> impl IntoView {
    let trace = use_trace();
    let search = trace.watch(|view| view.search.clone());
    let tracks = trace.watch(|view| view.tracks.clone());
    let hidden = trace.watch(|view| view.timeline.hidden_procedures.clone());
    let focus = trace.watch(|view| view.focus.clone());
    let counting = move |until| {
        search.read().is_active().then(|| MatchCountQuestion {
            search: search.get(),
            tracks: tracks.get(),
            hidden: hidden.get(),
            until,
        })
    };
    let count = use_answer(move || counting(None));
    let number = use_background_answer(move || counting(Some(focus.get()?)));
    let next_match = use_asker();
    let stepper = Stepper { trace, asker: next_match, waiting: StoredValue::new(VecDeque::new()) };
    // The steps of one search, and their failure, are of no more interest once the search is another.
    on_change(search, move || stepper.forget());
    let step = move |direction| stepper.step(direction);

    let field = NodeRef::<html::Input>::new();
    on_shortcut("/", move || {
        if let Some(field) = field.get_untracked() {
            field.focus().unwrap_or_default();
        }
    });
    on_letter("n", move |is_shifted| step(if is_shifted { Direction::Back } else { Direction::Forward }));
    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Enter" {
            step(if event.shift_key() { Direction::Back } else { Direction::Forward });
        }
    };

    let fault = move || count.failure.get().map(|failure| failure.to_string());
    let found = move || match count.progress.get() {
        Some(done) if done > 0.0 => Some(units::percent(done.into())),
        _ if count.has_failed() && search.read().is_regex => Some("bad pattern".into()),
        _ if count.has_failed() => Some("failed".into()),
        _ => {
            let calls = units::counted(*count.get()?, "call");
            Some(match number.get().filter(|number| **number > 0) {
                Some(number) => format!("{} of {calls}", units::count(*number)),
                None => calls,
            })
        }
    };
    let has_none = move || count.get().is_none_or(|count| *count == 0);
    view! {
        <div class="search" role="search">
            <Failed failure=next_match.failure />
            <span class="faint" role="status" data-testid="matches" title=fault>{found}</span>
            <input
                type="search"
                aria-label="Search calls"
                placeholder="Search calls"
                node_ref=field
                aria-invalid=move || count.has_failed().to_string()
                prop:value=move || search.read().text.clone()
                on:input=move |event| trace.act(Action::SearchFor(event_target_value(&event)))
                on:keydown=on_key
            />
            <button
                aria-label="Regular expression"
                title="Regular expression"
                aria-pressed=move || search.read().is_regex.to_string()
                on:click=move |_| trace.act(Action::ToggleRegex)
            >
                ".*"
            </button>
            <MinimumLength on:keydown=on_key />
            <button
                aria-label="Previous match"
                title="Previous match (Shift+N)"
                disabled=has_none
                on:click=move |_| step(Direction::Back)
            >
                "‹"
            </button>
            <button
                aria-label="Next match"
                title="Next match (N)"
                disabled=has_none
                on:click=move |_| step(Direction::Forward)
            >
                "›"
            </button>
        </div>
    }
}

/// Steps from match to match. Each step starts where the one before it has led, so quick ones wait their turn.
#[derive(Clone, Copy)]
struct Stepper {
    trace: OpenTrace,
    asker: Asker,
    waiting: StoredValue<VecDeque<Direction>>,
}

impl Stepper {
    fn step(self, direction: Direction) {
        if self.asker.progress.get_untracked().is_some() {
            self.waiting.write_value().push_back(direction);
        } else {
            self.go(direction);
        }
    }

    fn forget(self) {
        self.waiting.write_value().clear();
        self.asker.failure.set(None);
    }

    /// Goes on from the focus if that is in sight, and else from the edge of the visible range.
    fn go(self, direction: Direction) {
        let view = self.trace.view.get_untracked();
        if !view.search.is_active() {
            return;
        }
        let visible = self.trace.visible.get_untracked();
        let backwards = direction == Direction::Back;
        let question = NextMatchQuestion {
            search: view.search,
            tracks: view.tracks,
            hidden: view.timeline.hidden_procedures,
            from: view.focus.filter(|focus| visible.touches(focus.range())),
            time: if backwards { visible.end } else { visible.start },
            backwards,
        };
        self.asker.ask(question, move |found, _| {
            if let Some(focus) = found {
                self.trace.act(Action::Reveal(focus));
            }
            let next = self.waiting.write_value().pop_front();
            if let Some(direction) = next {
                self.go(direction);
            }
        });
    }
}

#[component]
fn MinimumLength() -> impl IntoView {
    let trace = use_trace();
    let at_least = trace.watch(|view| view.search.at_least);
    let typed = RwSignal::new(String::new());
    // What was typed stays as it is, unless the length has changed in some other way.
    Effect::new(move || {
        let length = at_least.get();
        if read_length(&typed.read_untracked()).unwrap_or(0) != length {
            typed.set(if length > 0 { units::exact_instant(length) } else { String::new() });
        }
    });
    let on_input = move |event: ev::Event| {
        let text = event_target_value(&event);
        trace.act(Action::SearchAtLeast(read_length(&text).unwrap_or(0)));
        typed.set(text);
    };
    view! {
        <input
            class="at-least"
            aria-label="Minimum length"
            title="Minimum length with its unit, such as 2 ms"
            placeholder="≥ 0 ms"
            aria-invalid=move || read_length(&typed.read()).is_none().to_string()
            prop:value=typed
            on:input=on_input
        />
    }
}

fn read_length(text: &str) -> Option<Nanos> {
    if text.trim().is_empty() { Some(0) } else { units::parse_duration(text) }
}
