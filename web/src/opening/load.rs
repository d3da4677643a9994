//! Steers a load from the user's files to an open trace or a message.
//!
//! Files add up: each drop is sorted into runs together with all earlier ones, and the run that it belongs to is read.
//! While a trace is on the screen, a second worker does the sorting, so a drop that brings no run costs nothing.

use super::survey::{Choice, find_choice};
use crate::app::App;
use crate::open_trace::{Interruption, OpenTrace};
use crate::source::{Files, Hosted, Source, name_of_files};
use futures::future::join_all;
use leptos::prelude::*;
use rankline_view::link::{Link, LocalFiles, Place};
use rankline_view::{Action, DroppedFiles, Phase, Trouble, View};
use std::rc::Rc;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::File;

/// Replaces whatever is open. `run` is the name of the run to read, if there are several.
pub fn open(app: App, source: Source, run: Option<String>, view: View) {
    if !matches!(source, Source::Files(_)) {
        app.awaited_link.set(None);
    }
    let trace = app.clear_screen();
    trace.act(Action::Restore(view.into()));
    trace.set_source(source.clone());
    if let (Source::Served, Some(run)) = (&source, &run) {
        trace.act(Action::Seek(run.clone()));
    }
    spawn_local(load(app, trace, source, run));
}

pub fn agree_and_open(app: App, hosted: Hosted, run: Option<String>, view: View) {
    app.agreed_origins.write_value().extend(hosted.origins.clone());
    open(app, Source::Hosted(hosted), run, view);
}

/// Opens the source of the trace on the screen again, with all that has been dropped since.
pub fn reopen(app: App, run: Option<String>, view: View) {
    match app.trace.get_untracked().source() {
        Some(Source::Files(_)) => open(app, all_dropped(app), run, view),
        Some(source) => open(app, source, run, view),
        None => {}
    }
}

/// Opens another run among the same files.
pub fn switch_run(app: App, run: String) {
    // While the user chooses, the view is that of the link which led here.
    let view = app.trace.get_untracked().peek(|state| (state.phase == Phase::Choosing).then(|| state.view.clone()));
    app.dropped.write().settle();
    reopen(app, Some(run), view.unwrap_or_default());
}

pub fn all_dropped(app: App) -> Source {
    Source::Files(Rc::new(app.dropped.get_untracked()))
}

/// Adds a drop to the earlier ones, and opens the run that it brings or completes.
pub fn add_files(app: App, files: Files) {
    let trace = trace_for_drop(app);
    trace.act(Action::Given { name: name_of_files(&files), place: None });
    spawn_local(async move {
        forget_overwritten(app, &files).await;
        app.dropped.write().add(files);
        if !trace.is_closed() {
            let source = all_dropped(app);
            let wanted = app.awaited_link.with_untracked(|link| link.as_ref()?.run.clone());
            trace.set_source(source.clone());
            load(app, trace, source, wanted).await;
        }
    });
}

/// Says why a drop has brought no files.
pub fn refuse_drop(app: App, message: String) {
    if has_trace_to_keep(app) || app.compared.is_shown.get_untracked() {
        app.refusal.set(Some(message));
    } else {
        app.clear_screen().fail(Trouble::lasting(message));
    }
}

fn has_trace_to_keep(app: App) -> bool {
    matches!(app.trace.get_untracked().phase.get_untracked(), Phase::Reading | Phase::Open)
}

fn trace_for_drop(app: App) -> OpenTrace {
    if has_trace_to_keep(app) { app.start_incoming() } else { app.clear_screen() }
}

/// A file that has been written anew takes the place of its earlier state, which a browser can read no more.
async fn forget_overwritten(app: App, files: &Files) {
    let namesakes = app.dropped.with_untracked(|dropped| dropped.namesakes(files));
    let are_readable = join_all(namesakes.iter().map(|file| is_readable(&file.handle))).await;
    let overwritten = namesakes.into_iter().zip(are_readable).filter(|(_, is_readable)| !is_readable);
    let overwritten: Files = overwritten.map(|(file, _)| file).collect();
    app.dropped.write().remove(&overwritten);
}

async fn is_readable(file: &File) -> bool {
    match file.slice_with_i32_and_i32(0, 1) {
        Ok(first_byte) => JsFuture::from(first_byte.array_buffer()).await.is_ok(),
        Err(_) => false,
    }
}

async fn load(app: App, trace: OpenTrace, source: Source, wanted: Option<String>) {
    let trouble = match try_to_load(app, trace, &source, wanted).await {
        Ok(()) | Err(Interruption::Closed) => return,
        Err(Interruption::Refused(cause)) => Trouble::lasting(cause),
        Err(Interruption::Lost(trouble)) => trouble,
    };
    if app.is_incoming(trace) {
        return turn_away(app, trace, trouble);
    }
    // Another try must still know which files were meant.
    if !trouble.can_reopen {
        app.dropped.write().settle();
    }
    trace.fail(trouble);
}

async fn try_to_load(app: App, trace: OpenTrace, source: &Source, wanted: Option<String>) -> Result<(), Interruption> {
    match find_choice(app, trace, source, wanted).await? {
        Choice::Read(run) => read(app, trace, source, run).await,
        Choice::Ask => {
            app.put_on_screen(trace);
            trace.act(Action::OfferRuns);
            Ok(())
        }
    }
}

async fn read(app: App, trace: OpenTrace, source: &Source, run: usize) -> Result<(), Interruption> {
    let places = trace.peek(|state| state.survey.runs[run].given.clone());
    let files = source.files_at(&places);
    let shown = app.trace.get_untracked();
    if DroppedFiles::completes(&files, &shown.run_files()) {
        // The new files may rename calls or move the start of time, so the focus cannot be kept.
        trace.act(Action::Restore(View { focus: None, ..shown.view.get_untracked() }.into()));
    }
    if !files.is_empty() {
        app.dropped.write().continue_at(&places);
    }
    app.put_on_screen(trace);
    read_and_recognise(app, trace, source, run, &|fingerprint| take_awaited_link(app, fingerprint)).await
}

/// Reads a run of the survey, and names local files for links. `claim` gives the link that has asked for the files with
/// a fingerprint, if one has, and its view is then brought back.
pub async fn read_and_recognise(
    app: App,
    trace: OpenTrace,
    source: &Source,
    run: usize,
    claim: &dyn Fn(u32) -> Option<Link>,
) -> Result<(), Interruption> {
    let files = source.files_at(&trace.peek(|state| state.survey.runs[run].given.clone()));
    match trace.read_run(run, files).await? {
        Some(fingerprint) if matches!(source, Source::Hosted(_) | Source::Served) => {
            trace.act(Action::Fetched(fingerprint))
        }
        Some(fingerprint) => {
            app.remember(trace, fingerprint);
            recognise(trace, fingerprint, claim(fingerprint));
        }
        None => {}
    }
    trace.ask_for_outline();
    Ok(())
}

fn recognise(trace: OpenTrace, fingerprint: u32, asking: Option<Link>) {
    if let Some(link) = asking {
        trace.act(Action::Restore(link.view.into()));
        trace.act(Action::Recognised(link.place));
    } else {
        let files = trace.run_files();
        let named = LocalFiles::from_paths(files.iter().map(|file| file.path.as_str()), fingerprint);
        trace.act(Action::Recognised(Place::Local(named)));
    }
}

fn take_awaited_link(app: App, fingerprint: u32) -> Option<Link> {
    let is_met = |link: &Link| matches!(&link.place, Place::Local(wanted) if wanted.fingerprint == fingerprint);
    let link = app.awaited_link.get_untracked().filter(is_met)?;
    app.awaited_link.set(None);
    Some(link)
}

/// Leaves the trace on the screen as it is, and says why the drop has brought no other.
fn turn_away(app: App, incoming: OpenTrace, trouble: Trouble) {
    let shown = app.trace.get_untracked();
    let survey = incoming.survey.get_untracked();
    if matches!(shown.source(), Some(Source::Files(_))) {
        // The earlier files hold a run. If this drop has kept it from being found, it would spoil all later ones too.
        app.dropped.write().take_back();
        if !survey.runs.is_empty() {
            shown.act(Action::Surveyed(survey));
        }
    }
    app.dropped.write().settle();
    app.close_incoming();
    app.refusal.set(Some(trouble.message));
}
