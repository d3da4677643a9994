//! Steers one load from the user's files to an open trace or a message.

use super::Source;
use crate::app::{App, Stage, Trouble};
use crate::worker::Ticket;
use leptos::prelude::*;
use rankline_protocol::messages::{Failure, Progress, Reply, Request};
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::units;
use rankline_view::View;
use std::cell::RefCell;
use std::sync::Arc;
use wasm_bindgen::JsValue;
use web_sys::File;

type Files = Vec<(String, File)>;

#[derive(Default)]
struct Load {
    run: Option<String>,
    /// The files that were open before, which the new ones may only complete.
    earlier: Option<Files>,
    /// The files given last made no run by themselves, so the next are added to them.
    awaits_more: bool,
    /// The worker holds the trace.
    is_read: bool,
    outline: Option<Ticket>,
}

thread_local! {
    static LOAD: RefCell<Load> = RefCell::default();
}

impl App {
    /// Replaces whatever is open.
    pub fn open(self, source: Source, run: Option<String>, view: View) {
        // Until some files have opened, each try is one at the link that asked for them.
        let unmet = self.unmet.get_untracked().filter(|_| matches!(source, Source::Files(_)));
        let run = run.or_else(|| unmet.as_ref()?.run.clone());
        self.close();
        self.unmet.set(unmet);
        let (input, attachment) = source.input();
        LOAD.with_borrow_mut(|load| load.run.clone_from(&run));
        self.title.set(source.name());
        self.place.set(source.place());
        self.source.set(Some(source));
        self.view.set(view);
        self.stage.set(Stage::Loading);
        self.send(Request::Survey { input, wanted: run }, attachment);
    }

    fn send(self, request: Request, attachment: JsValue) {
        if let Some(connection) = self.connection.read_value().as_ref() {
            connection.send(request, attachment);
        }
    }

    pub fn open_files(self, files: Files) {
        let (awaits_more, is_open) = (LOAD.with_borrow(|load| load.awaits_more), self.can_be_asked());
        match self.source.get_untracked() {
            Some(Source::Files(earlier)) if awaits_more => self.open_together(earlier, files),
            earlier => {
                self.open(Source::Files(files), None, View::default());
                if let Some(Source::Files(earlier)) = earlier.filter(|_| is_open) {
                    LOAD.with_borrow_mut(|load| load.earlier = Some(earlier));
                }
            }
        }
    }

    /// Opens the same source again with the same view, and the same run unless another is named.
    pub fn reopen(self, run: Option<String>) {
        if let Some(source) = self.source.get_untracked() {
            self.open(source, run.or_else(|| self.chosen_run()), self.view.get_untracked());
        }
    }

    /// Which of several runs is open.
    pub fn chosen_run(self) -> Option<String> {
        LOAD.with_borrow(|load| load.run.clone())
    }

    /// Also cancels a load.
    pub fn close(self) {
        if self.source.read_untracked().is_some() || self.connection.read_value().is_none() {
            self.connect();
        }
        drop(LOAD.take());
        self.stage.set(Stage::Empty);
        self.source.set(None);
        self.place.set(None);
        self.unmet.set(None);
        self.is_drawn.set(false);
        self.progress.set(Progress::default());
        self.early_preview.set(None);
    }

    pub fn fail(self, message: String, can_reopen: bool) {
        self.connection.set_value(None);
        LOAD.with_borrow_mut(|load| load.is_read = false);
        self.stage.set(Stage::Failed(Trouble { message, can_reopen }));
    }

    pub fn can_be_asked(self) -> bool {
        LOAD.with_borrow(|load| load.is_read)
    }

    /// Takes the replies that are no answers to questions.
    pub fn hear(self, reply: Reply) {
        match reply {
            Reply::Progress(progress) => self.progress.set(progress),
            Reply::Preview(preview, frames) => self.early_preview.set(Some(Arc::new((preview, frames)))),
            Reply::Surveyed(survey) => match survey.wanted.or((survey.runs.len() == 1).then_some(0)) {
                Some(run) => self.send(Request::Read { run }, JsValue::UNDEFINED),
                None => self.stage.set(Stage::Choosing(survey.runs)),
            },
            Reply::Unreachable => self.crash(None),
            Reply::Started { .. } => self.is_started.set(true),
            Reply::Opened { name, fingerprint } => {
                LOAD.with_borrow_mut(|load| load.is_read = true);
                self.title.set(name);
                fingerprint.into_iter().for_each(|fingerprint| self.recognise_files(fingerprint));
                self.ask_for_outline();
            }
            Reply::Failed(failure) => self.refused(failure),
            Reply::OutOfMemory => self.run_out_of_memory(),
            Reply::Crashed { cause } => self.crash(Some(cause)),
            Reply::Working { .. } | Reply::Answer { .. } => {}
        }
    }

    /// Without a cause, the worker never started.
    pub fn crash(self, cause: Option<String>) {
        let message = match cause {
            Some(cause) => format!("{}: Rankline's worker crashed ({cause}).", self.title.get_untracked()),
            None => {
                "Rankline's worker could not be started, perhaps because the site has been updated. Reload the page."
                    .into()
            }
        };
        self.fail(message, self.source.read_untracked().is_some());
    }

    /// The outline depends on the aspect and the clock offsets, so it is asked for again when those change.
    pub fn ask_for_outline(self) {
        let hold = self.hold();
        let ticket = self.ask(OutlineQuestion, JsValue::UNDEFINED, move |outline, _| {
            let outline = match outline {
                Ok(outline) => outline,
                Err(failure) => return self.fail(failure.0, false),
            };
            self.outline.set(Arc::new(outline));
            self.act(View::confine);
            if self.stage.get_untracked() != Stage::Open {
                self.stage.set(Stage::Open);
            }
            drop(hold);
        });
        LOAD.with_borrow_mut(|load| load.outline = Some(ticket));
    }

    fn open_together(self, mut earlier: Files, later: Files) {
        earlier.retain(|(path, _)| later.iter().all(|(other, _)| other != path));
        earlier.extend(later);
        self.open(Source::Files(earlier), None, View::default());
    }

    fn refused(self, failure: Failure) {
        let earlier = LOAD.with_borrow_mut(|load| load.earlier.take()).filter(|_| failure.is_companion);
        if let (Some(earlier), Some(Source::Files(later))) = (earlier, self.source.get_untracked()) {
            return self.open_together(earlier, later);
        }
        LOAD.with_borrow_mut(|load| load.awaits_more = failure.is_companion);
        self.fail(failure.message, false);
    }

    fn run_out_of_memory(self) {
        let Progress { bytes, total, .. } = self.progress.get_untracked();
        let (read, total) = (units::bytes(bytes.min(total)), units::bytes(total));
        let when = if self.can_be_asked() { "while working on it".into() } else { format!("after {read} of {total}") };
        let message = format!(
            "{}: this tab ran out of memory {when}. Open fewer ranks' files or a shorter run, \
             or use the command line (rankline summary), which can use all of a machine's memory.",
            self.title.get_untracked()
        );
        self.fail(message, self.can_be_asked());
    }
}
