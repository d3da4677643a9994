use leptos::prelude::*;

#[component]
pub fn Preview() -> impl IntoView {}

#[component]
pub fn EarlyPreview() -> impl IntoView {}
