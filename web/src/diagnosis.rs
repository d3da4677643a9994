use leptos::prelude::*;

#[component]
pub fn Diagnosis() -> impl IntoView {}
