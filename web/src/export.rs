use crate::controls::Menu;
use leptos::prelude::*;

#[component]
pub fn ExportMenu() -> impl IntoView {
    view! {
        <Menu label="Export">
            // timeline
            ""

            // chrome
        </Menu>
    }
}
