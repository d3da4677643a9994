use super::durations::ChosenProcedure;
use crate::app::use_app;
use crate::controls::choice;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::Scope;
use rankline_protocol::questions::Subject;

#[component]
pub fn CallTree() -> impl IntoView {
    let app = use_app();
    let bottom_up = app.watch(|view| view.panels.bottom_up);
    let kind = move || -> (_, fn(Scope) -> Subject) {
        if bottom_up.get() { ("callers", Subject::Callers) } else { ("call-tree", Subject::CallTree) }
    };
    let (name, subject) = (Signal::derive(move || kind().0), Signal::derive(move || kind().1(app.scope.get())));
    let options = &[(false, "Top-down"), (true, "Bottom-up")];
    view! {
        <div class="panes" data-testid="call-tree">
            <DataTable name subject empty="No calls in this range.">
                {choice("Direction", options, |view| view.panels.bottom_up, |view, up| view.panels.bottom_up = up)}
            </DataTable>
            <ChosenProcedure />
        </div>
    }
}
