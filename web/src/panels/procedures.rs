//! The procedure table, which is also the timeline's legend.

use super::durations::ChosenProcedure;
use crate::controls::choice;
use crate::open_trace::use_trace;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_view::{Action, TableId};

const ROWS: &[(bool, &str)] = &[(false, "Each"), (true, "By group")];

#[component]
pub fn Procedures() -> impl IntoView {
    let trace = use_trace();
    let by_group = trace.watch(|view| view.panels.by_group);
    let id = Signal::derive(move || if by_group.get() { TableId::GROUPS } else { TableId::PROCEDURES });
    let subject = Signal::derive(move || {
        let scope = trace.scope.get();
        if by_group.get() { Subject::Groups(scope) } else { Subject::Procedures(scope) }
    });
    view! {
        <div class="panes" data-testid="procedures">
            <DataTable id subject empty="No calls in this range.">
                {choice("Rows", ROWS, |view| view.panels.by_group, Action::GroupProcedures)}
            </DataTable>
            <ChosenProcedure />
        </div>
    }
}
