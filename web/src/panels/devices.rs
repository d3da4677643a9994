//! How the GPUs divide their time, and why they idle.

use crate::open_trace::use_trace;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_protocol::questions::Subject;
use rankline_view::TableId;

const NO_WORK: &str = "No device works in this range.";

#[component]
pub fn Devices() -> impl IntoView {
    let trace = use_trace();
    let times = Signal::derive(move || Subject::Devices(trace.scope.get()));
    let idle = Signal::derive(move || Subject::IdleStreams(trace.scope.get()));
    view! {
        <div class="panes" data-testid="devices">
            <DataTable id=TableId::DEVICES subject=times empty=NO_WORK>
                <h2>"Time of each rank's device"</h2>
            </DataTable>
            <DataTable id=TableId::IDLE_STREAMS subject=idle empty=NO_WORK>
                <h2>"Why the streams idle"</h2>
            </DataTable>
        </div>
    }
}
