use leptos::prelude::*;

#[component]
pub fn Records() -> impl IntoView {}
