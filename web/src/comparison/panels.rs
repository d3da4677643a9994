//! The tables and charts of a comparison.

use crate::app::use_app;
use crate::open_trace::use_trace;
use crate::table::DataTable;
use leptos::prelude::*;
use rankline_compare::{Comparison, FigureRow, Unfolding, letter};
use rankline_protocol::questions::Subject;
use rankline_protocol::units;
use rankline_report::{efficiency_chart, speedup_chart};
use rankline_view::{ComparisonPanel, Phase, TableId};
use std::sync::Arc;

const TABS: [(ComparisonPanel, &str); 4] = [
    (ComparisonPanel::Scaling, "Scaling"),
    (ComparisonPanel::Procedures, "Procedures"),
    (ComparisonPanel::CallTree, "Call tree"),
    (ComparisonPanel::Verdicts, "Verdicts"),
];
const NOTHING_SHARED: &str = "The baseline and the last run share no procedure.";

#[component]
pub fn ComparisonPanels() -> impl IntoView {
    let compared = use_app().compared;
    let is_study = Memo::new(move |_| compared.result.get().is_some_and(|result| result.is_scaling_study()));
    let open = Memo::new(move |_| match compared.view.read().panel {
        None | Some(ComparisonPanel::Scaling) if is_study.get() => ComparisonPanel::Scaling,
        None | Some(ComparisonPanel::Scaling) => ComparisonPanel::Procedures,
        Some(panel) => panel,
    });
    let tab = move |(panel, label): (ComparisonPanel, &'static str)| {
        view! {
            <button
                role="tab"
                hidden=move || panel == ComparisonPanel::Scaling && !is_study.get()
                aria-selected=move || (open.get() == panel).to_string()
                on:click=move |_| compared.view.write().panel = Some(panel)
            >
                {label}
            </button>
        }
    };
    // The first run that is open keeps the tables' order in its view, and its worker sorts them.
    let keeper = Memo::new(move |_| {
        compared.runs.read().iter().map(|run| run.trace).find(|trace| trace.phase.get() == Phase::Open)
    });
    let content = move || {
        let result = compared.result.get()?;
        provide_context(keeper.get()?);
        let panel = open.get();
        Some(untrack(|| match panel {
            ComparisonPanel::Procedures => procedures(result),
            ComparisonPanel::CallTree => call_tree(result),
            ComparisonPanel::Verdicts => verdicts(&result),
            ComparisonPanel::Scaling => scaling(&result),
        }))
    };
    view! {
        <div class="tabs">
            <div role="tablist" aria-label="Panels">{TABS.map(tab)}</div>
            <span class="faint">"Whole runs"</span>
        </div>
        <div class="panel" role="tabpanel">{content}</div>
    }
}

fn procedures(result: Arc<Comparison>) -> AnyView {
    let colours = use_app().compared.colours;
    let key = "Lost and Path are time on the critical path; Excl. is summed over tracks";
    let subject = Memo::new(move |_| Subject::Given(result.procedures_table(&colours.read())));
    view! {
        <DataTable id=TableId::COMPARED_PROCEDURES subject empty=NOTHING_SHARED>
            <span class="faint clipped key">{key}</span>
        </DataTable>
    }
    .into_any()
}

fn call_tree(result: Arc<Comparison>) -> AnyView {
    let colours = use_app().compared.colours;
    let arrangement = use_trace().watch(|view| view.panels.arrangement(TableId::COMPARED_CALL_TREE));
    let tree = move |unfolding| Subject::Given(result.call_tree(&arrangement.read(), unfolding, &colours.read()));
    let whole_tree = tree.clone();
    let subject = Memo::new(move |_| tree(Unfolding::AsChosen));
    let for_csv = Signal::derive(move || whole_tree(Unfolding::Whole));
    view! { <DataTable id=TableId::COMPARED_CALL_TREE subject for_csv empty=NOTHING_SHARED /> }.into_any()
}

fn verdicts(result: &Comparison) -> AnyView {
    let verdict = FigureRow {
        title: "Verdict",
        depth: 0,
        values: result.runs().iter().map(|run| run.waits.diagnosis()).collect(),
    };
    let rows = [vec![verdict], result.overview_rows(), result.efficiency_rows()].concat();
    view! { <div class="side-by-side verdicts" tabindex="0">{figures_table(result, rows)}</div> }.into_any()
}

fn scaling(result: &Comparison) -> AnyView {
    let run_time = FigureRow {
        title: "Run time",
        depth: 0,
        values: result.runs().iter().map(|run| units::duration(run.run_time())).collect(),
    };
    let rows = [vec![run_time], result.efficiency_rows()].concat();
    // The charts hold only numbers and Rankline's own words.
    view! {
        <div class="side-by-side scaling" tabindex="0">
            <div inner_html=speedup_chart(result) />
            <div inner_html=efficiency_chart(result) />
            {figures_table(result, rows)}
        </div>
    }
    .into_any()
}

fn figures_table(result: &Comparison, rows: Vec<FigureRow>) -> impl IntoView + use<> {
    let title = |run: usize| {
        let label = result.label(run).to_owned();
        view! { <th scope="col"><span class="letter">{letter(run)}</span> " " {label}</th> }
    };
    let titles: Vec<_> = (0..result.runs().len()).map(title).collect();
    let line = |row: FigureRow| {
        view! {
            <tr>
                <th scope="row" style:padding-left=format!("{}em", row.depth)>{row.title}</th>
                {row.values.into_iter().map(|value| view! { <td>{value}</td> }).collect_view()}
            </tr>
        }
    };
    view! {
        <table data-testid="side-by-side">
            <thead><tr><td />{titles}</tr></thead>
            <tbody>{rows.into_iter().map(line).collect_view()}</tbody>
        </table>
    }
}
