//! One trace on the page: its state, and the connection to the engine that holds it.
//!
//! Each trace gets a new worker, because wasm's memory never shrinks. Any number of these values can live side by side.

use crate::changes::on_change;
use crate::connection::{Connection, Outage, Ticket};
use crate::source::{Files, Source, is_served};
use futures::channel::oneshot;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use rankline_protocol::messages::{Reply, Request, Survey};
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::questions::picture::Screen;
use rankline_protocol::{Outline, Presentation, QueryError, Question, Scope, units};
use rankline_trace::TimeRange;
use rankline_view::{Action, EarlyPreview, Phase, TraceState, Trouble, View, update};
use std::sync::Arc;
use wasm_bindgen::JsValue;

const UNREACHABLE: &str =
    "Rankline's worker could not be started, perhaps because the site has been updated. Reload the page.";

/// The memos are the parts of the state that many components read.
#[derive(Clone, Copy)]
pub struct OpenTrace {
    state: RwSignal<TraceState>,
    pub phase: Memo<Phase>,
    pub name: Memo<String>,
    pub survey: Memo<Arc<Survey>>,
    pub outline: Memo<Arc<Outline>>,
    pub view: Memo<View>,
    pub presentation: Memo<Presentation>,
    pub visible: Memo<TimeRange>,
    pub scope: Memo<Scope>,
    pub is_drawn: Memo<bool>,
    /// The room that the timeline has for its tracks, once it is on the page.
    pub screen: RwSignal<Option<Screen>>,
    /// Notified when the worker would draw the same view differently.
    pub repaint: Trigger,
    /// Why a server does not answer for now.
    pub outage: RwSignal<Option<Outage>>,
    holds: RwSignal<u32>,
    has_started: RwSignal<bool>,
    resources: StoredValue<Resources, LocalStorage>,
}

/// The browser's objects, which cannot be part of the state.
#[derive(Default)]
struct Resources {
    /// Owns all signals of this trace. It is taken when the trace is closed.
    owner: Option<Owner>,
    connection: Option<Connection>,
    source: Option<Source>,
    /// Those of the user's files that the run was read from.
    run_files: Files,
    /// Takes the reply to the request that is under way.
    awaiting_reply: Option<oneshot::Sender<Result<Reply, Interruption>>>,
    /// The worker holds the trace, so it can be asked about it.
    is_read: bool,
    outline_ticket: Ticket,
}

/// Why opening a trace did not come to its end.
pub enum Interruption {
    /// The user has gone on to something else.
    Closed,
    /// The files cannot be opened, for this cause. The worker can still be given others.
    Refused(String),
    /// The worker is of no more use.
    Lost(Trouble),
}

/// Keeps the page busy until it is dropped.
pub struct Hold(RwSignal<u32>);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.try_update(|holds| *holds -= 1);
    }
}

/// The trace that the calling component shows.
pub fn use_trace() -> OpenTrace {
    expect_context()
}

/// The aspect and the clocks decide which tracks there are and how long the run is.
pub fn keep_outline_current(trace: OpenTrace) {
    let aspect_and_clocks = trace.watch_state(|state| (state.view.aspect.clone(), state.clocks()));
    on_change(aspect_and_clocks, move || trace.ask_for_outline());
}

impl PartialEq for OpenTrace {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl OpenTrace {
    /// An empty trace with a worker that is being started. It lives until it is [closed](Self::close).
    pub fn start(parent: &Owner) -> Self {
        let trace = Self::without_worker(parent);
        if is_served() {
            // Most traces of such a page are the server's, so a worker waits until a source needs one.
            trace.has_started.set(true);
        } else {
            trace.resources.write_value().connection = Some(trace.connect(None));
        }
        trace
    }

    fn connect(self, source: Option<&Source>) -> Connection {
        let on_reply = move |reply| self.hear(reply);
        match source {
            Some(Source::Served) => Connection::to_server(on_reply, self.outage),
            _ => Connection::to_worker(on_reply),
        }
    }

    pub fn without_worker(parent: &Owner) -> Self {
        let owner = parent.child();
        owner.with(|| {
            let state = RwSignal::new(TraceState::default());
            Self {
                state,
                phase: part_of(state, |state| state.phase.clone()),
                name: part_of(state, |state| state.name.clone()),
                survey: shared_part_of(state, |state| &state.survey),
                outline: shared_part_of(state, |state| &state.outline),
                view: part_of(state, |state| state.view.clone()),
                presentation: part_of(state, TraceState::presentation),
                visible: part_of(state, |state| state.view.visible(state.outline.span)),
                scope: part_of(state, |state| state.view.scope(state.outline.span)),
                is_drawn: part_of(state, |state| state.is_drawn),
                screen: RwSignal::new(None),
                repaint: Trigger::new(),
                outage: RwSignal::new(None),
                holds: RwSignal::new(0),
                has_started: RwSignal::new(false),
                resources: StoredValue::new_local(Resources { owner: Some(owner.clone()), ..Resources::default() }),
            }
        })
    }

    /// Stops the worker at once. The signals last until the components that read them have left the page.
    pub fn close(self) {
        self.disconnect();
        if let Some(owner) = self.resources.write_value().owner.take() {
            Timeout::new(0, move || owner.cleanup()).forget();
        }
    }

    pub fn is_closed(self) -> bool {
        self.resources.try_with_value(|resources| resources.owner.is_none()).unwrap_or(true)
    }

    pub fn act(self, action: Action) {
        self.state.update(|state| update(state, action));
    }

    /// A part of the view that wakes its readers only when that part changes.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&View) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| part(&self.view.read()))
    }

    /// As [`watch`](Self::watch), for the rest of the state.
    pub fn watch_state<T: PartialEq + Send + Sync + 'static>(self, part: fn(&TraceState) -> T) -> Memo<T> {
        part_of(self.state, part)
    }

    /// Reads the state once, without following it.
    pub fn peek<T>(self, read: impl FnOnce(&TraceState) -> T) -> T {
        self.state.with_untracked(read)
    }

    pub fn hold(self) -> Hold {
        self.holds.update(|holds| *holds += 1);
        Hold(self.holds)
    }

    /// Something on the page does not show the present view yet.
    pub fn is_busy(self) -> bool {
        self.holds.get() > 0
    }

    /// The worker has started.
    pub fn has_started(self) -> bool {
        self.has_started.get()
    }

    pub fn source(self) -> Option<Source> {
        self.resources.read_value().source.clone()
    }

    pub fn set_source(self, source: Source) {
        self.act(Action::Given { name: source.name(), place: source.place() });
        self.resources.write_value().source = Some(source);
    }

    pub fn run_files(self) -> Files {
        self.resources.read_value().run_files.clone()
    }

    /// Has the worker sort the files of a source into runs. `wanted` is the name of a run to look for.
    pub async fn find_runs(self, source: &Source, wanted: Option<String>) -> Result<Survey, Interruption> {
        if !self.is_closed() {
            self.resources.write_value().connection.get_or_insert_with(|| self.connect(Some(source)));
        }
        let (input, attachment) = source.input();
        match self.request(Request::Survey { input, wanted }, attachment).await? {
            Reply::Surveyed(survey) => Ok(survey),
            _ => unreachable!("a survey ends in its result or in a failure"),
        }
    }

    /// Has the worker read a run of the survey. Gives the fingerprint of its files, unless they cannot change.
    pub async fn read_run(self, run: usize, files: Files) -> Result<Option<u32>, Interruption> {
        self.act(Action::ReadRun(run));
        self.resources.write_value().run_files = files;
        let Reply::Opened { fingerprint } = self.request(Request::Read { run }, JsValue::UNDEFINED).await? else {
            unreachable!("reading ends in an open trace or in a failure")
        };
        self.resources.write_value().is_read = true;
        Ok(fingerprint)
    }

    /// Asks once, with the present presentation. An `ArrayBuffer` as the attachment is moved and not copied.
    /// Nothing is asked while the worker holds no trace, as when the workspace is about to be taken down.
    pub fn ask<Q: Question>(
        self,
        question: Q,
        attachment: JsValue,
        on_answer: impl FnOnce(Result<Q::Answer, QueryError>, JsValue) + 'static,
    ) -> Ticket {
        self.ask_as(question, self.presentation.get_untracked(), attachment, on_answer)
    }

    /// Works as [`ask`](Self::ask) does, with any presentation.
    pub fn ask_as<Q: Question>(
        self,
        question: Q,
        presentation: Presentation,
        attachment: JsValue,
        on_answer: impl FnOnce(Result<Q::Answer, QueryError>, JsValue) + 'static,
    ) -> Ticket {
        let resources = self.resources.read_value();
        match resources.connection.as_ref().filter(|_| resources.is_read) {
            Some(connection) => connection.ask(question, presentation, attachment, on_answer),
            None => Ticket::default(),
        }
    }

    /// The first outline opens the trace. It is asked for again whenever the aspect or the clocks change.
    pub fn ask_for_outline(self) {
        let hold = self.hold();
        let ticket = self.ask(OutlineQuestion, JsValue::UNDEFINED, move |outline, _| {
            match outline {
                Ok(outline) => self.act(Action::Outlined(Arc::new(outline))),
                // The timeline and the panel ask with the same presentation, and show the failure in place.
                Err(_) if self.phase.get_untracked() == Phase::Open => {}
                Err(error) => self.fail(Trouble::lasting(format!("{}: {error}", self.name.get_untracked()))),
            }
            drop(hold);
        });
        self.resources.write_value().outline_ticket = ticket;
    }

    pub fn fail(self, trouble: Trouble) {
        self.disconnect();
        self.act(Action::Failed(trouble));
    }

    fn disconnect(self) {
        let mut resources = self.resources.write_value();
        resources.awaiting_reply = None;
        resources.outline_ticket = Ticket::default();
        resources.connection = None;
    }

    async fn request(self, request: Request, attachment: JsValue) -> Result<Reply, Interruption> {
        let (sender, reply) = oneshot::channel();
        self.resources.update_value(|resources| {
            if let Some(connection) = &resources.connection {
                connection.send(request, attachment);
                resources.awaiting_reply = Some(sender);
            }
        });
        reply.await.unwrap_or(Err(Interruption::Closed))
    }

    /// Takes the worker's replies that are no answers to questions.
    fn hear(self, reply: Reply) {
        match reply {
            Reply::Started { .. } => self.has_started.set(true),
            Reply::Progress(progress) => self.act(Action::Progressed(progress)),
            Reply::Preview(stored, frames) => self.act(Action::Previewed(Arc::new(EarlyPreview { stored, frames }))),
            Reply::Surveyed(_) | Reply::Opened { .. } => self.conclude(Ok(reply)),
            Reply::Failed(failure) => self.conclude(Err(Interruption::Refused(failure.message))),
            Reply::OutOfMemory => self.lose_worker(self.out_of_memory()),
            Reply::Crashed { cause } => {
                let host = if self.is_on_server() { "the engine on the server" } else { "Rankline's worker" };
                let message = format!("{}: {host} crashed ({cause}).", self.name.get_untracked());
                self.lose_worker(Trouble { message, can_reopen: self.source().is_some() });
            }
            Reply::Unreachable => {
                self.lose_worker(Trouble { message: UNREACHABLE.into(), can_reopen: self.source().is_some() });
            }
            Reply::TurnedAway { message } => self.lose_worker(Trouble { message, can_reopen: true }),
            Reply::Working { .. } | Reply::Answer { .. } => {}
        }
    }

    /// Ends the request that is under way.
    fn conclude(self, outcome: Result<Reply, Interruption>) {
        if let Some(sender) = self.resources.write_value().awaiting_reply.take() {
            _ = sender.send(outcome);
        }
    }

    /// Whoever awaits a reply decides where the trouble is told. At any other time it ends the trace.
    fn lose_worker(self, trouble: Trouble) {
        if self.resources.read_value().awaiting_reply.is_some() {
            self.conclude(Err(Interruption::Lost(trouble)));
        } else {
            self.fail(trouble);
        }
    }

    pub fn is_on_server(self) -> bool {
        matches!(self.resources.read_value().source, Some(Source::Served))
    }

    fn out_of_memory(self) -> Trouble {
        let is_read = self.resources.read_value().is_read;
        let progress = self.peek(|state| state.progress.clone());
        let when = if is_read {
            "while working on it".into()
        } else {
            format!("after {} of {}", units::bytes(progress.bytes.min(progress.total)), units::bytes(progress.total))
        };
        let name = self.name.get_untracked();
        if self.is_on_server() {
            let advice = "Close its other runs, or start it on a machine or in a job with more memory.";
            return Trouble {
                message: format!("{name}: the server ran out of memory {when}. {advice}"),
                can_reopen: true,
            };
        }
        let message = format!(
            "{name}: this tab ran out of memory {when}. Open fewer ranks' files or a shorter run, or run \
             rankline serve where the trace lies: that shows this page, and can use all of a machine's memory."
        );
        Trouble { message, can_reopen: is_read }
    }
}

fn part_of<T: PartialEq + Send + Sync + 'static>(state: RwSignal<TraceState>, part: fn(&TraceState) -> T) -> Memo<T> {
    Memo::new(move |_| part(&state.read()))
}

/// A part that is too large to compare after every action. It counts as changed when it has been replaced.
fn shared_part_of<T: Send + Sync + 'static>(
    state: RwSignal<TraceState>,
    part: fn(&TraceState) -> &Arc<T>,
) -> Memo<Arc<T>> {
    Memo::new_with_compare(
        move |_| part(&state.read()).clone(),
        |old, new| old.map(Arc::as_ptr) != new.map(Arc::as_ptr),
    )
}
