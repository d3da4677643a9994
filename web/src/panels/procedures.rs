use leptos::prelude::*;

#[component]
pub fn Procedures() -> impl IntoView {}
