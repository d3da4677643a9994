use crate::controls::Menu;
use crate::timeline::FigureItems;
use leptos::prelude::*;

#[component]
pub fn ExportMenu() -> impl IntoView {
    view! {
        <Menu label="Export">
            <FigureItems />

            // chrome
        </Menu>
    }
}
