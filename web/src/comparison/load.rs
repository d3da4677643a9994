//! Brings runs into a comparison and takes them out: from a drop, from the runs among some files, or from a link.

use super::asking::gather_figures;
use super::state::{Analysis, ComparedRun};
use crate::app::App;
use crate::open_trace::{Interruption, OpenTrace};
use crate::opening::{cause_of, read_and_recognise, source_of_link};
use crate::source::{Files, Source, name_of_files};
use futures::future::join_all;
use leptos::prelude::*;
use rankline_compare::is_named_as_baseline;
use rankline_protocol::messages::RunChoice;
use rankline_view::link::{ComparisonLink, Link, LinkError, Place};
use rankline_view::{Action, MOST_COMPARED, Phase, Trouble};
use std::collections::BTreeMap;
use std::sync::Arc;
use wasm_bindgen_futures::spawn_local;

/// Compares runs that a survey of a source has found with each other, and with what is on the screen.
pub fn compare_runs(app: App, source: &Source, runs: &[RunChoice]) {
    if !has_room_for(app, runs.len()) {
        return;
    }
    let is_fresh = !app.compared.is_shown.get_untracked() && !has_baseline_on_screen(app);
    begin(app);
    let mut in_order = runs.to_vec();
    // Copying gives files new times, so a name says more than they do.
    let newest_file = |run: &RunChoice| source.files_at(&run.given).iter().map(|file| file.modified).max();
    in_order.sort_by_key(|run| (!is_named_as_baseline(&run.name), newest_file(run)));
    let mut loads = Vec::new();
    for run in in_order {
        let files = source.files_at(&run.given);
        let own_source = if files.is_empty() { source.clone() } else { Source::of_files(files) };
        let trace = app.start_trace();
        let id = app.compared.add(trace, None, Analysis::UnderWay);
        trace.set_source(own_source.clone());
        loads.push(load(app, id, trace, own_source, Some(run.name)));
    }
    spawn_local(async move {
        join_all(loads).await;
        if is_fresh {
            put_smallest_first(app);
        }
    });
}

/// Adds the runs that a drop brings. If it brings none, the screen stays as it is.
pub fn add_files(app: App, files: Files) {
    let trace = app.start_incoming();
    trace.act(Action::Given { name: name_of_files(&files), place: None });
    let source = Source::of_files(files);
    spawn_local(async move {
        let survey = match trace.find_runs(&source, None).await {
            Ok(survey) => survey,
            Err(Interruption::Closed) => return,
            Err(Interruption::Refused(message) | Interruption::Lost(Trouble { message, .. })) => {
                app.close_incoming();
                return app.refusal.set(Some(message));
            }
        };
        let causes: Vec<String> = survey.unreadable.iter().map(cause_of).collect();
        let runs = wanted_among(app, &survey.runs);
        // A single run is read by the worker that has found it, and has perhaps unpacked it.
        let is_read_here = survey.runs.len() == 1 && has_room_for(app, 1);
        if is_read_here {
            app.incoming.set(None);
            begin(app);
            let id = app.compared.add(trace, None, Analysis::UnderWay);
            trace.set_source(source.clone());
            trace.act(Action::Surveyed(Arc::new(survey)));
            spawn_local(async move { conclude(app, id, trace, read(app, id, trace, &source, 0).await).await });
        } else {
            app.close_incoming();
            compare_runs(app, &source, &runs);
        }
        if !causes.is_empty() {
            app.refusal.set(Some(causes.join("\n")));
        }
    });
}

pub fn follow_link(app: App, link: ComparisonLink) {
    let shown = app.compared.runs.get_untracked();
    let is_named = |(run, link): (&ComparedRun, &Link)| run.trace.peek(|state| state.is_named_by(link));
    if shown.len() == link.runs.len() && shown.iter().zip(&link.runs).all(is_named) {
        for (run, link) in shown.iter().zip(link.runs) {
            run.trace.act(Action::Expect(link.content));
            run.trace.act(Action::Restore(link.view.into()));
        }
    } else {
        app.leave_trace();
        for link in link.runs {
            let id = app.compared.add(app.idle_trace(), Some(link), Analysis::Awaited);
            open_awaited(app, id);
        }
    }
    app.compared.view.set(link.view);
}

/// Opens a run of a link, unless that needs the user's files or consent.
pub fn open_awaited(app: App, id: u32) {
    let Some(ComparedRun { trace: idle, link: Some(link), .. }) = untrack(|| app.compared.run(id)) else { return };
    let (source, wanted) = match app.recall(&link.place) {
        Some(run) => (Source::of_files(run.files), Some(run.name)),
        None => match source_of_link(app, &link) {
            Ok(Some(Source::Excerpt(_))) => return idle.fail(Trouble::lasting(LinkError::Damaged.to_string())),
            Ok(Some(source)) => (source, link.run),
            Ok(None) => return,
            Err(message) => return idle.fail(Trouble::lasting(message)),
        },
    };
    let trace = app.start_trace();
    trace.act(Action::Expect(link.content));
    trace.act(Action::Restore(link.view.into()));
    trace.set_source(source.clone());
    app.compared.change(id, |run| {
        run.trace = trace;
        run.analysis = Analysis::UnderWay;
    });
    idle.close();
    spawn_local(load(app, id, trace, source, wanted));
}

/// Closes one run. If a single one is left, that is shown alone.
pub fn remove(app: App, id: u32) {
    if let Some(run) = app.compared.take(id) {
        run.trace.close();
    }
    if let [last] = app.compared.runs.get_untracked().as_slice()
        && !matches!(last.analysis, Analysis::Awaited)
    {
        show_alone(app, last.id);
    }
}

/// Ends the comparison, and keeps one of its runs open.
pub fn show_alone(app: App, id: u32) {
    let Some(ComparedRun { trace, .. }) = app.compared.take(id) else { return };
    app.compared.close();
    trace.act(Action::LeaveComparison);
    app.dropped.write().add(trace.run_files());
    app.dropped.write().settle();
    app.put_on_screen(trace);
}

fn has_baseline_on_screen(app: App) -> bool {
    let shown = app.trace.get_untracked();
    shown.phase.get_untracked() == Phase::Open && shown.outline.read_untracked().about.excerpt.is_none()
}

/// Says so on the page if there is not. Runs that a link awaits will give way to those that come.
fn has_room_for(app: App, count: usize) -> bool {
    let is_taken = |run: &&ComparedRun| !matches!(run.analysis, Analysis::Awaited);
    let taken =
        app.compared.runs.read_untracked().iter().filter(is_taken).count() + usize::from(has_baseline_on_screen(app));
    if taken + count > MOST_COMPARED {
        let message = format!("The page compares at most {MOST_COMPARED} runs. For more, use rankline compare.");
        app.refusal.set(Some(message));
    }
    taken + count <= MOST_COMPARED
}

/// The trace that is open, if one is, becomes the baseline.
fn begin(app: App) {
    if app.compared.is_shown.get_untracked() {
        return;
    }
    app.awaited_link.set(None);
    if has_baseline_on_screen(app) {
        let baseline = app.trace.get_untracked();
        app.trace.set(app.start_trace());
        spawn_local(analyse(app, app.compared.add(baseline, None, Analysis::UnderWay), baseline));
    } else {
        app.clear_screen();
    }
}

/// Where a link awaits some of the runs by name, only those are wanted.
fn wanted_among(app: App, runs: &[RunChoice]) -> Vec<RunChoice> {
    let compared = app.compared.runs.get_untracked();
    let awaited = compared.iter().filter(|run| matches!(run.analysis, Analysis::Awaited));
    let names: Vec<Option<&String>> = awaited.map(|run| run.link.as_ref()?.run.as_ref()).collect();
    let named: Vec<RunChoice> = runs.iter().filter(|run| names.contains(&Some(&run.name))).cloned().collect();
    if !named.is_empty() && named.len() == names.len() { named } else { runs.to_vec() }
}

/// A scaling study goes from the fewest ranks to the most. Runs of one size keep their order.
fn put_smallest_first(app: App) {
    let size = |run: &ComparedRun| untrack(|| run.figures()).map(|figures| (figures.ranks, figures.threads));
    if app.compared.runs.read_untracked().iter().all(|run| run.link.is_none()) {
        app.compared.runs.write().sort_by_key(size);
    }
}

async fn load(app: App, id: u32, trace: OpenTrace, source: Source, wanted: Option<String>) {
    let outcome = async {
        if trace.is_closed() {
            return Err(Interruption::Closed);
        }
        if let (Source::Served, Some(run)) = (&source, &wanted) {
            trace.act(Action::Seek(run.clone()));
        }
        let survey = trace.find_runs(&source, wanted.clone()).await?;
        // Among all that was dropped, a run may lie in a folder that its own files alone do not have.
        let is_meant = |run: &RunChoice| wanted.as_ref().is_some_and(|name| name.ends_with(&format!("/{}", run.name)));
        let only = (survey.runs.len() == 1 && (wanted.is_none() || matches!(source, Source::Files(_)))).then_some(0);
        let place = survey.wanted.or_else(|| survey.runs.iter().position(is_meant)).or(only);
        let missing = || match (&source, &wanted) {
            (Source::Served, Some(run)) => Interruption::Refused(format!("{run}: the server has no run of this name")),
            _ => Interruption::Refused(format!("{}: does not hold the run that was meant", source.name())),
        };
        trace.act(Action::Surveyed(Arc::new(survey)));
        read(app, id, trace, &source, place.ok_or_else(missing)?).await
    };
    conclude(app, id, trace, outcome.await).await;
}

async fn read(app: App, id: u32, trace: OpenTrace, source: &Source, run: usize) -> Result<(), Interruption> {
    read_and_recognise(app, trace, source, run, &|fingerprint| take_awaited_place(app, id, fingerprint)).await
}

/// If a link awaits just these local files, the run takes its place. Gives that link.
fn take_awaited_place(app: App, id: u32, fingerprint: u32) -> Option<Link> {
    let names_it = |link: &Link| matches!(&link.place, Place::Local(files) if files.fingerprint == fingerprint);
    let runs = app.compared.runs.get_untracked();
    let asks_for_it = |run: &&ComparedRun| run.link.as_ref().is_some_and(names_it);
    let own = runs.iter().filter(asks_for_it).find(|run| run.id == id);
    let asking = own.or_else(|| runs.iter().filter(asks_for_it).find(|run| matches!(run.analysis, Analysis::Awaited)));
    let ComparedRun { id: asking_id, link, trace: idle, .. } = asking?.clone();
    if asking_id != id {
        let mut places: BTreeMap<u32, usize> = runs.iter().enumerate().map(|(place, run)| (run.id, place)).collect();
        places.insert(id, places[&asking_id]);
        app.compared.take(asking_id);
        idle.close();
        app.compared.change(id, |run| run.link = link.clone());
        app.compared.runs.write().sort_by_key(|run| places[&run.id]);
    }
    link
}

/// A run that the user has just added and that cannot be read goes again. One from a link keeps its place.
async fn conclude(app: App, id: u32, trace: OpenTrace, outcome: Result<(), Interruption>) {
    let trouble = match outcome {
        Ok(()) => return analyse(app, id, trace).await,
        Err(Interruption::Closed) => return,
        Err(Interruption::Refused(cause)) => Trouble::lasting(cause),
        Err(Interruption::Lost(trouble)) => trouble,
    };
    if untrack(|| app.compared.run(id)).is_some_and(|run| run.link.is_none()) {
        remove(app, id);
        app.refusal.set(Some(trouble.message));
    } else {
        trace.fail(trouble);
    }
}

async fn analyse(app: App, id: u32, trace: OpenTrace) {
    let analysis = match gather_figures(trace).await {
        Ok(figures) => {
            trace.act(Action::StepsFound(Arc::new(figures.steps.clone())));
            Analysis::Done(Arc::new(figures))
        }
        Err(error) => Analysis::Failed(error.to_string()),
    };
    app.compared.change(id, |run| run.analysis = analysis);
}
