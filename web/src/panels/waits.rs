use leptos::prelude::*;

#[component]
pub fn Waits() -> impl IntoView {}
