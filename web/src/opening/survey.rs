//! Finds the run that a drop belongs to, or else the words for why there is none.

use crate::app::App;
use crate::open_trace::{Interruption, OpenTrace};
use crate::source::{Source, name_of_files};
use leptos::prelude::*;
use rankline_protocol::messages::Unreadable;
use rankline_view::{Action, Decision, decide};
use std::sync::Arc;

/// How many causes one message gives.
const MOST_CAUSES: usize = 5;

pub enum Choice {
    /// Holds the run's place in the trace's survey.
    Read(usize),
    Ask,
}

/// `wanted` is the name of the run that the user or a link has asked for.
pub async fn find_choice(
    app: App,
    trace: OpenTrace,
    source: &Source,
    wanted: Option<String>,
) -> Result<Choice, Interruption> {
    let decision = match survey(app, trace, source, wanted).await {
        Err(Interruption::Refused(cause)) => return Err(explain_lack_of_runs(app, trace, source, cause).await),
        outcome => outcome?,
    };
    let unreadable: Vec<String> = trace.survey.get_untracked().unreadable.iter().map(cause_of).collect();
    let new_causes: Vec<String> = unreadable.iter().filter(|cause| is_new(app, cause)).cloned().collect();
    match decision {
        Decision::Read(run) => Ok(Choice::Read(run)),
        Decision::Ask => Ok(Choice::Ask),
        Decision::Unreadable(runs) => Err(refusal(runs.into_iter().map(|run| unreadable[run].clone()).collect())),
        // The drop has brought an incomplete run a step further, and the cause says what it still lacks.
        Decision::Unused if !new_causes.is_empty() => Err(refusal(new_causes)),
        Decision::Unused => look_again(app, trace, source).await,
    }
}

async fn survey(app: App, trace: OpenTrace, source: &Source, wanted: Option<String>) -> Result<Decision, Interruption> {
    let survey = trace.find_runs(source, wanted).await?;
    let decision = decide(&survey, &source.newest());
    trace.act(Action::Surveyed(Arc::new(survey)));
    app.dropped.write().settle();
    Ok(decision)
}

/// Among other files, a survey passes over those that show no trace, and over large archives that seem to hold none.
/// Alone, the drop either fails with a message of its own, or gives the name of a run to look for.
async fn look_again(app: App, trace: OpenTrace, source: &Source) -> Result<Choice, Interruption> {
    let alone = trace.find_runs(&newest_alone(source), None).await?;
    let name = alone.runs.first().map(|run| run.name.clone());
    match survey(app, trace, source, name).await? {
        Decision::Read(run) => Ok(Choice::Read(run)),
        Decision::Ask => Ok(Choice::Ask),
        Decision::Unreadable(_) | Decision::Unused => {
            let name = name_of_files(&source.files_at(&source.newest()));
            Err(refusal(vec![format!("{name}: adds nothing to the files that were dropped before")]))
        }
    }
}

/// Without any run, a survey gives one cause. If that is the cause of an earlier drop, the new one gets its own too.
async fn explain_lack_of_runs(app: App, trace: OpenTrace, source: &Source, cause: String) -> Interruption {
    if is_new(app, &cause) || source.newest().is_empty() {
        return Interruption::Refused(cause);
    }
    match trace.find_runs(&newest_alone(source), None).await {
        Err(Interruption::Closed) => Interruption::Closed,
        Err(Interruption::Refused(own)) if own != cause => refusal(vec![own, cause]),
        _ => Interruption::Refused(cause),
    }
}

/// Notes a cause as known, and says whether it was not before.
fn is_new(app: App, cause: &str) -> bool {
    app.known_causes.write_value().insert(cause.into())
}

fn newest_alone(source: &Source) -> Source {
    Source::of_files(source.files_at(&source.newest()))
}

pub fn cause_of(run: &Unreadable) -> String {
    format!("{}: {}", run.name, run.cause)
}

fn refusal(mut causes: Vec<String>) -> Interruption {
    if causes.len() > MOST_CAUSES {
        let unlisted = causes.split_off(MOST_CAUSES).len();
        causes.push(format!("{unlisted} more cannot be read."));
    }
    Interruption::Refused(causes.join("\n"))
}
