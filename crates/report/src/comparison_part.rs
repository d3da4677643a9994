//! What a report says of several runs together.

use crate::charts::{efficiency_chart, speedup_chart};
use crate::document::Document;
use crate::exhibits::Exhibits;
use rankline_compare::{Comparison, Scaling, Unfolding, letter};
use rankline_protocol::table::{Arrangement, Table, Unit};
use rankline_trace::Rgb;
use std::collections::BTreeMap;

/// `B: after`.
pub fn run_title(comparison: &Comparison, run: usize) -> String {
    format!("{}: {}", letter(run), comparison.label(run))
}

pub fn write_comparison(
    document: &mut Document,
    comparison: &Comparison,
    exhibits: &[Exhibits],
    colours: &BTreeMap<String, Rgb>,
) {
    for sentence in comparison.sentences() {
        document.paragraph("lead", &sentence);
    }
    document.paragraphs("caution", &comparison.cautions());
    let titles: Vec<String> = (0..exhibits.len()).map(|run| run_title(comparison, run)).collect();
    document.heading("h3", "The runs, and their efficiencies");
    document.figure_rows(&titles, &[comparison.overview_rows(), comparison.efficiency_rows()].concat());
    if comparison.is_scaling_study() {
        document.charts(&[speedup_chart(comparison), efficiency_chart(comparison)]);
        document.paragraph(
            "faint",
            match comparison.scaling {
                Scaling::Strong => "All runs are taken to solve the same problem (strong scaling).",
                Scaling::Weak => "The problem is taken to grow with the ranks or threads (weak scaling).",
            },
        );
    }

    document.heading("h3", "Timelines, on one scale");
    for ((run, exhibits), title) in comparison.runs().iter().zip(exhibits).zip(&titles) {
        document.figure(exhibits.timeline.as_deref(), &format!("{title} ({})", run.facts()));
    }

    let procedures = narrowed(comparison.procedures_table(colours), comparison, "path_");
    document.table("What changed, by procedure", &procedures, procedures.rows.len());
    if !procedures.rows.is_empty() {
        let meaning = procedures.columns.iter().find(|column| column.id == "lost").map_or("", |column| &column.meaning);
        document.paragraph("faint", &format!("Lost: {meaning}. Waiting is thus charged to the work that causes it."));
    }
    let tree = comparison.call_tree(&Arrangement::default(), Unfolding::AsChosen, colours);
    let tree = narrowed(tree, comparison, "inclusive_");
    document.table("What changed, in the call tree", &tree, tree.rows.len());
}

/// With more than two runs, paper has room for only one figure of each. Its columns' ids start with `kept`.
fn narrowed(mut table: Table, comparison: &Comparison, kept: &str) -> Table {
    if comparison.runs().len() > 2 {
        for column in &mut table.columns {
            column.only_in_csv |= column.unit != Unit::Text && column.id != "lost" && !column.id.starts_with(kept);
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use rankline_compare::{ProcedureFigures, RunFigures};
    use std::sync::Arc;

    #[test]
    fn cautions_that_are_left_out_are_counted() {
        let mut run = RunFigures::default();
        run.procedures.insert("solve".into(), ProcedureFigures::default());
        run.waits.clocks_disagree = true;
        let run = Arc::new(run);
        let comparison = Comparison::new(vec![run; 3], Scaling::Strong);
        let mut document = Document::new("runs", None, 2);
        write_comparison(&mut document, &comparison, &[], &BTreeMap::new());
        let html = document.finish();
        assert_eq!(html.matches("has clocks that disagree").count(), 2);
        assert!(html.contains("The first 2 of 3 are listed."));
    }
}
