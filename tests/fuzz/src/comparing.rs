//! Writes reports on a run, which puts its answers into every kind of sentence, table and chart.

use pollster::block_on;
use rankline_compare::{Ask, RunFigures};
use rankline_engine::{Engine, Error};
use rankline_protocol::{Presentation, Question};
use rankline_report::{Options, ReportedRun, report};
use rankline_trace::{Clocks, TimeRange};
use std::sync::Arc;

thread_local! {
    static BASELINE: Engine = crate::recording("paraver-hybrid-synthetic");
}

struct AsRecorded<'a>(&'a Engine);

impl Ask for AsRecorded<'_> {
    type Error = Error;

    async fn ask<Q: Question>(&self, question: Q) -> Result<Q::Answer, Error> {
        self.0.ask(question, &Presentation::default()).await
    }
}

/// Gives the report on a run alone, and the one on it against a sound run. A failure is a proper reply.
pub fn compare(engine: &Engine) -> Option<[String; 2]> {
    BASELINE.with(|baseline| block_on(reports(&[baseline, engine].map(AsRecorded))).ok())
}

async fn reports(engines: &[AsRecorded<'_>; 2]) -> Result<[String; 2], Error> {
    let mut runs = Vec::new();
    for engine in engines {
        let figures = Arc::new(RunFigures::gather("run".into(), engine, TimeRange::ALL).await?);
        runs.push(ReportedRun { figures, engine, clocks: Clocks::default() });
    }
    Ok([report(&runs[1..], Options::default()).await?, report(&runs, Options::default()).await?])
}
