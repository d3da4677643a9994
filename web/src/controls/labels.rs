use leptos::prelude::*;
use rankline_trace::Rgb;

/// Labels beside their values.
pub fn pairs(pairs: Vec<(String, String)>) -> impl IntoView {
    let pair = |(label, value): (String, String)| {
        let has_lines = value.contains('\n');
        view! { <dt>{label}</dt> <dd class:lines=has_lines>{value}</dd> }
    };
    view! { <dl class="pairs">{pairs.into_iter().map(pair).collect_view()}</dl> }
}

/// A small square of a procedure's colour.
pub fn swatch(colour: Rgb) -> impl IntoView {
    view! { <span class="swatch" style:background=colour.to_string() /> }
}
