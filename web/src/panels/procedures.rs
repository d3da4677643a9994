//! The procedure table, which is also the timeline's legend.

use super::durations::ChosenProcedure;
use crate::app::use_app;
use crate::controls::choice;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::Scope;
use rankline_protocol::questions::Subject;
use rankline_protocol::table::PROCEDURES;

#[component]
pub fn Procedures() -> impl IntoView {
    let app = use_app();
    let by_group = app.watch(|view| view.panels.by_group);
    let kind = move || -> (_, fn(Scope) -> Subject) {
        if by_group.get() { ("groups", Subject::Groups) } else { (PROCEDURES, Subject::Procedures) }
    };
    let (name, subject) = (Signal::derive(move || kind().0), Signal::derive(move || kind().1(app.scope.get())));
    let options = &[(false, "Each"), (true, "By group")];
    view! {
        <div class="panes" data-testid="procedures">
            <DataTable name subject empty="No calls in this range.">
                {choice("Rows", options, |view| view.panels.by_group, |view, by_group| view.panels.by_group = by_group)}
            </DataTable>
            <ChosenProcedure />
        </div>
    }
}
