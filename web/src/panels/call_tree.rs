use leptos::prelude::*;

#[component]
pub fn CallTree() -> impl IntoView {}
