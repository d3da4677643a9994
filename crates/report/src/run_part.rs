//! What a report says of one run.

use crate::charts::steps_chart;
use crate::document::Document;
use crate::exhibits::Exhibits;
use rankline_compare::{RunFigures, joined_name};
use rankline_protocol::questions::waits::WaitReport;
use rankline_protocol::units;
use std::collections::HashSet;

/// A run's waiting, with its findings worded for the report: where a node may not be named, its ranks are.
pub fn worded_waits(document: &Document, run: &RunFigures) -> WaitReport {
    let mut waits = run.waits.clone();
    for finding in &mut waits.findings {
        finding.procedure = finding.procedure.as_deref().map(joined_name);
        if document.is_private(&finding.subject) {
            let ranks = units::shortened(&units::ranks(&finding.ranks));
            let is_whole = finding.tracks.len() * run.ranks as usize >= finding.ranks.len() * run.threads as usize;
            finding.subject = if is_whole { ranks } else { format!("some threads of {ranks}") };
            finding.is_plural = !is_whole || finding.ranks.len() > 1;
        }
    }
    waits
}

pub fn write_findings(document: &mut Document, run: &RunFigures, exhibits: &Exhibits) {
    let waits = worded_waits(document, run);
    if let Some(stopped) = &waits.stopped {
        document.heading("h3", "Where the run stopped");
        document.list(&stopped.groups.iter().map(|group| group.sentence()).collect::<Vec<_>>());
    }
    if waits.findings.is_empty() {
        return;
    }
    document.heading("h3", "Findings, and where each is worst");
    for (finding, place) in waits.findings.iter().zip(&exhibits.places) {
        document.figure(place.as_deref(), &waits.sentence(finding));
    }
    let others = waits.findings.iter().skip(exhibits.places.len());
    document.list(&others.map(|finding| waits.sentence(finding)).collect::<Vec<_>>());
}

pub fn write_steps_and_tables(document: &mut Document, run: &RunFigures, exhibits: &Exhibits) {
    if run.waits.is_measured() {
        document.heading("h3", "Steps");
        document.paragraph("text", &run.steps.sentence());
    }
    if !run.steps.steps.is_empty() && document.most_rows > 0 {
        document.charts(&[steps_chart(&run.steps)]);
    }
    for titled in &exhibits.tables {
        document.table(titled.title, &titled.table, titled.count);
    }
}

pub fn write_assumptions(document: &mut Document, run: &RunFigures, exhibits: &Exhibits) {
    let mut assumptions = Vec::new();
    if exhibits.corrected_clocks > 0 {
        let clocks = units::counted(exhibits.corrected_clocks as u64, "clock");
        assumptions.push(format!("The clocks in the files disagree, so all times are given with {clocks} corrected."));
    }
    assumptions.extend(run.waits.notes.iter().cloned());
    assumptions.extend(run.about.warnings.iter().chain(&run.about.remarks).cloned());
    document.heading("h3", "What was assumed");
    if assumptions.is_empty() {
        document.paragraph("text", "Nothing was repaired, skipped or guessed.");
    }
    document.list(&assumptions);
    if document.shows_identities() {
        write_identity(document, run);
    }
}

/// What many processes say alike is listed once.
fn write_identity(document: &mut Document, run: &RunFigures) {
    const MOST_LINES: usize = 60;
    let mut lines = vec![format!("Read from: {}", run.name)];
    if !run.nodes.is_empty() {
        lines.push(format!("Nodes: {}", run.nodes.join(", ")));
    }
    let mut seen = HashSet::new();
    let properties = run.about.properties.iter().filter(|property| seen.insert((&property.name, &property.value)));
    lines.extend(properties.map(|property| format!("{}: {}", property.name, property.value)));
    document.heading("h3", "Where and how it ran");
    document.list_up_to(MOST_LINES.min(3 * document.most_rows), &lines);
}

#[cfg(test)]
mod tests {
    use super::*;
    use rankline_trace::Property;

    fn assumptions(run: &RunFigures) -> String {
        let exhibits = Exhibits { timeline: None, places: Vec::new(), tables: Vec::new(), corrected_clocks: 0 };
        let mut document = Document::new("run", None, 20);
        write_assumptions(&mut document, run, &exhibits);
        document.finish()
    }

    #[test]
    fn a_harmless_guess_is_not_denied() {
        let mut run = RunFigures::default();
        assert!(assumptions(&run).contains("Nothing was repaired"));
        run.about.remarks.push("Threads taken for streams of a GPU".into());
        let html = assumptions(&run);
        assert!(html.contains("<li>Threads taken for streams of a GPU</li>"));
        assert!(!html.contains("Nothing was repaired"));
    }

    #[test]
    fn properties_that_are_left_out_are_counted_once_each() {
        let property = |rank: u32| Property { process: Some(rank), name: "host".into(), value: (rank / 2).to_string() };
        let mut run = RunFigures::default();
        run.about.properties = (0..400).map(property).collect();
        assert!(assumptions(&run).contains("The first 60 of 201 are listed."));
    }
}
