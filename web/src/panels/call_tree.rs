//! The tree of calls, from the callers down or from the callees up.

use super::durations::ChosenProcedure;
use crate::controls::choice;
use crate::open_trace::use_trace;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_view::{Action, TableId};

const DIRECTIONS: &[(bool, &str)] = &[(false, "Top-down"), (true, "Bottom-up")];

#[component]
pub fn CallTree() -> impl IntoView {
    let trace = use_trace();
    let bottom_up = trace.watch(|view| view.panels.bottom_up);
    let id = Signal::derive(move || if bottom_up.get() { TableId::CALLERS } else { TableId::CALL_TREE });
    let subject = Signal::derive(move || {
        let scope = trace.scope.get();
        if bottom_up.get() { Subject::Callers(scope) } else { Subject::CallTree(scope) }
    });
    view! {
        <div class="panes" data-testid="call-tree">
            <DataTable id subject empty="No calls in this range.">
                {choice("Direction", DIRECTIONS, |view| view.panels.bottom_up, Action::ShowBottomUp)}
            </DataTable>
            <ChosenProcedure />
        </div>
    }
}
