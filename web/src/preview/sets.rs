//! The preview's legend, whose entries switch their sets on and off.

use crate::controls::{Menu, swatch};
use crate::open_trace::use_trace;
use leptos::prelude::*;
use rankline_protocol::names;
use rankline_protocol::questions::{Layer, Preview};
use rankline_trace::Rgb;
use rankline_view::Action;
use std::sync::Arc;

const MOST_IN_LINE: usize = 16;
const LETTERS_IN_LINE: usize = 24;
const LETTERS_IN_MENU: usize = 56;

#[derive(Clone, PartialEq)]
struct Set {
    label: String,
    colour: Rgb,
}

/// The line has as many sets as fit, and the menu has all.
#[component]
pub fn Sets(shown: Signal<Option<Arc<Preview>>>) -> impl IntoView {
    let trace = use_trace();
    let hidden = trace.watch(|view| view.panels.preview.hidden.clone());
    let sets = Memo::new(move |_| largest_first(&shown.get().unwrap_or_default().layers));
    let switch = move |set: Set, is_in_line: bool| {
        let label = set.label.clone();
        let letters = if is_in_line { LETTERS_IN_LINE } else { LETTERS_IN_MENU };
        let is_on = move || !hidden.read().contains(&label);
        let toggle = Action::TogglePreviewSet(set.label.clone());
        view! {
            <button
                class="set"
                role="switch"
                tabindex=is_in_line.then_some("-1")
                title=names::readable(&set.label)
                aria-checked=move || is_on().to_string()
                on:click=move |_| trace.act(toggle.clone())
            >
                {swatch(set.colour)}
                <span class="clipped">{names::within(&set.label, letters)}</span>
            </button>
        }
    };
    let in_line = move || sets.get().into_iter().take(MOST_IN_LINE).map(|set| switch(set, true)).collect_view();
    let in_menu = move || sets.get().into_iter().map(|set| switch(set, false)).collect_view();
    view! {
        <span class="legend grow" aria-hidden="true">{in_line}</span>
        <Menu label="Sets">{in_menu}</Menu>
    }
}

fn largest_first(layers: &[Layer]) -> Vec<Set> {
    let mut sized: Vec<(f64, &Layer)> = layers.iter().map(|layer| (layer.values.iter().sum(), layer)).collect();
    sized.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    sized.into_iter().map(|(_, layer)| Set { label: layer.label.clone(), colour: layer.colour }).collect()
}
