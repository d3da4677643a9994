use super::Shown;
use crate::app::use_app;
use crate::controls::Menu;
use leptos::prelude::*;
use rankline_trace::Rgb;
use rankline_view::toggle;

const MOST_IN_LINE: usize = 16;

/// The legend, largest first. The line has as many sets as fit, and the menu has all.
#[component]
pub fn Sets(shown: Shown) -> impl IntoView {
    let app = use_app();
    let hidden = app.watch(|view| view.panels.preview.hidden.clone());
    let sets = Memo::new(move |_| {
        let (preview, mut sets) = (shown.get().unwrap_or_default(), Vec::<(f64, String, Rgb)>::new());
        for layer in &preview.layers {
            let sum = layer.values.iter().sum();
            sets.insert(sets.partition_point(|set| set.0 >= sum), (sum, layer.label.clone(), layer.colour));
        }
        sets
    });
    let switches = move |is_in_line: bool| {
        let switch = |(_, label, colour): (f64, String, Rgb)| {
            let name = StoredValue::new(label.clone());
            view! {
                <button
                    class="set"
                    role="switch"
                    tabindex=is_in_line.then_some("-1")
                    title=label.clone()
                    aria-checked=move || (!hidden.read().contains(&*name.read_value())).to_string()
                    on:click=move |_| app.act(|view, _| toggle(&mut view.panels.preview.hidden, &name.read_value()))
                >
                    <span class="swatch" prop:style=format!("background:{colour}") />
                    <span class="clipped">{label.clone()}</span>
                </button>
            }
        };
        sets.get().into_iter().take(if is_in_line { MOST_IN_LINE } else { usize::MAX }).map(switch).collect::<Vec<_>>()
    };
    view! {
        <span class="legend grow" aria-hidden="true">{move || switches(true)}</span>
        <Menu label="Sets">{move || switches(false)}</Menu>
    }
}
