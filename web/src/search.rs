use leptos::prelude::*;

#[component]
pub fn SearchBox() -> impl IntoView {}
