use crate::app::use_app;
use leptos::prelude::*;
use rankline_view::View;

/// Buttons of which one is pressed, for one setting of the view.
pub fn choice<T: Copy + PartialEq + Send + Sync>(
    label: &'static str,
    options: &'static [(T, &'static str)],
    get: fn(&View) -> T,
    set: fn(&mut View, T),
) -> AnyView {
    let buttons = options.iter().map(|&(option, text)| {
        button(text, Box::new(move |view| get(view) == option), Box::new(move |view| set(view, option)))
    });
    view! { <span class="choice" role="group" aria-label=label>{buttons.collect::<Vec<_>>()}</span> }.into_any()
}

type IsChosen = Box<dyn Fn(&View) -> bool + Send + Sync>;

fn button(text: &'static str, is_chosen: IsChosen, choose: Box<dyn Fn(&mut View)>) -> AnyView {
    let app = use_app();
    let is_chosen = app.watch(is_chosen);
    view! {
        <button aria-pressed=move || is_chosen.get().to_string() on:click=move |_| app.act(|view, _| choose(view))>
            {text}
        </button>
    }
    .into_any()
}
