use leptos::prelude::*;

#[component]
pub fn Cursor() -> impl IntoView {}
