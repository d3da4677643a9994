use leptos::prelude::*;

#[component]
pub fn Ranks() -> impl IntoView {}
