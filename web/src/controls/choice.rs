//! Controls for one setting of the view.

use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_view::{Action, View};

/// Buttons of which one is pressed. Each option is a value with its label.
pub fn choice<T: Copy + PartialEq + Send + Sync>(
    label: &'static str,
    options: &'static [(T, &'static str)],
    setting: fn(&View) -> T,
    action: fn(T) -> Action,
) -> AnyView {
    let chosen = use_trace().watch(setting);
    let buttons = options.iter().map(|&(option, text)| {
        let is_chosen = Signal::derive(move || chosen.get() == option);
        option_button(text, is_chosen, action(option))
    });
    view! { <span class="choice" role="group" aria-label=label>{buttons.collect_view()}</span> }.into_any()
}

fn option_button(text: &'static str, is_chosen: Signal<bool>, action: Action) -> AnyView {
    let trace = use_trace();
    view! {
        <button aria-pressed=move || is_chosen.get().to_string() on:click=move |_| trace.act(action.clone())>
            {text}
        </button>
    }
    .into_any()
}

pub fn checkbox(label: &'static str, is_on: Signal<bool>, action: fn(bool) -> Action) -> impl IntoView {
    let trace = use_trace();
    let on_change = move |event| trace.act(action(event_target_checked(&event)));
    view! {
        <label>
            <input type="checkbox" prop:checked=is_on on:change=on_change />
            {label}
        </label>
    }
}

/// Each option is a value with its label.
pub fn drop_down<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: Signal<Vec<(T, String)>>,
    chosen: Memo<T>,
    action: fn(T) -> Action,
) -> impl IntoView {
    let trace = use_trace();
    let option =
        move |(value, name): (T, String)| view! { <option prop:selected=chosen.get() == value>{name}</option> };
    let on_change = move |event| {
        let index = event_target::<web_sys::HtmlSelectElement>(&event).selected_index();
        if let Some((value, _)) = options.get_untracked().into_iter().nth(index as usize) {
            trace.act(action(value));
        }
    };
    view! {
        <label>
            {label}
            <select aria-label=label on:change=on_change>
                {move || options.get().into_iter().map(option).collect_view()}
            </select>
        </label>
    }
}
