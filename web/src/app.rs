//! What belongs to the browser's tab and outlasts any one trace.

use crate::comparison::state::Compared;
use crate::open_trace::OpenTrace;
use crate::source::Files;
use leptos::prelude::*;
use rankline_view::link::{Link, Place};
use rankline_view::{DroppedFiles, Phase, Trouble};
use std::collections::{BTreeSet, VecDeque};
use web_sys::File;

/// How many local runs back and forward can return to without asking for their files.
const RECENT_RUNS: usize = 16;

#[derive(Clone, Copy)]
pub struct App {
    /// The trace on the screen. On the start page it is an empty one, whose worker is ready for the first files.
    pub trace: RwSignal<OpenTrace>,
    /// The runs that are compared. While there are any, they are on the screen and `trace` is an empty one.
    pub compared: Compared,
    /// Looks through a drop while another trace is on the screen, and takes its place only if the drop brings a run.
    pub incoming: RwSignal<Option<OpenTrace>>,
    pub dropped: RwSignal<DroppedFiles<File>, LocalStorage>,
    /// How many files have been given whose sizes are not known yet.
    pub unlisted: RwSignal<usize>,
    /// What has been said so far of why some of those files cannot be read.
    pub known_causes: StoredValue<BTreeSet<String>>,
    /// A link that cannot open until the user gives its files, or allows them to be fetched.
    pub awaited_link: RwSignal<Option<Link>>,
    /// Why the last drop has left the trace on the screen as it was.
    pub refusal: RwSignal<Option<String>>,
    /// The entries of the last drop that the browser could not read, each with the cause.
    pub skipped: RwSignal<Vec<String>>,
    /// The local runs that were opened last, so that back and forward need not ask for their files again.
    recent_runs: StoredValue<VecDeque<RecentRun>, LocalStorage>,
    /// The other origins from which the user has agreed to fetch since the page was loaded.
    pub agreed_origins: StoredValue<BTreeSet<String>>,
    owner: StoredValue<Owner>,
}

#[derive(Clone)]
pub struct RecentRun {
    pub fingerprint: u32,
    pub name: String,
    pub files: Files,
}

pub fn use_app() -> App {
    expect_context()
}

impl App {
    pub fn provide() -> Self {
        let owner = Owner::current().expect("the page is a component");
        let app = Self {
            trace: RwSignal::new(OpenTrace::start(&owner)),
            compared: Compared::new(),
            incoming: RwSignal::new(None),
            dropped: RwSignal::new_local(DroppedFiles::default()),
            unlisted: RwSignal::new(0),
            known_causes: StoredValue::new(BTreeSet::new()),
            awaited_link: RwSignal::new(None),
            refusal: RwSignal::new(None),
            skipped: RwSignal::new(Vec::new()),
            recent_runs: StoredValue::new_local(VecDeque::new()),
            agreed_origins: StoredValue::new(BTreeSet::new()),
            owner: StoredValue::new(owner),
        };
        provide_context(app);
        app
    }

    /// An empty trace with a worker of its own.
    pub fn start_trace(self) -> OpenTrace {
        OpenTrace::start(&self.owner.get_value())
    }

    /// An empty trace that only holds the place of one.
    pub fn idle_trace(self) -> OpenTrace {
        OpenTrace::without_worker(&self.owner.get_value())
    }

    /// The runs that are compared, and the trace that is on the screen without them.
    pub fn shown_traces(self) -> Vec<OpenTrace> {
        self.compared.runs.read().iter().map(|run| run.trace).chain([self.trace.get()]).collect()
    }

    /// Keeps the files of a local run that has been read.
    pub fn remember(self, trace: OpenTrace, fingerprint: u32) {
        let mut recent = self.recent_runs.write_value();
        recent.retain(|run| run.fingerprint != fingerprint);
        recent.push_front(RecentRun { fingerprint, name: trace.name.get_untracked(), files: trace.run_files() });
        recent.truncate(RECENT_RUNS);
    }

    /// The local run that a link names, if it has been [remembered](Self::remember).
    pub fn recall(self, place: &Place) -> Option<RecentRun> {
        let Place::Local(files) = place else { return None };
        self.recent_runs.read_value().iter().find(|run| run.fingerprint == files.fingerprint).cloned()
    }

    /// Closes all that is open or being opened, and gives the empty trace that takes its place.
    pub fn clear_screen(self) -> OpenTrace {
        self.close_incoming();
        self.compared.close();
        if self.trace.get_untracked().phase.get_untracked() != Phase::Empty {
            self.put_on_screen(self.start_trace());
        }
        self.trace.get_untracked()
    }

    /// Goes to the start page. The files that were dropped stay.
    pub fn leave_trace(self) -> OpenTrace {
        self.dropped.write().take_back();
        self.awaited_link.set(None);
        self.skipped.set(Vec::new());
        self.clear_screen()
    }

    /// Goes to the start page, and forgets the files that were dropped.
    pub fn start_afresh(self) {
        self.leave_trace();
        self.dropped.set(DroppedFiles::default());
        self.known_causes.write_value().clear();
    }

    /// Goes to the start page, and says there why a link or an address cannot be opened.
    pub fn refuse_link(self, message: String) {
        self.leave_trace().fail(Trouble::lasting(message));
    }

    /// Gives an empty trace that works out of sight.
    pub fn start_incoming(self) -> OpenTrace {
        self.close_incoming();
        let trace = self.start_trace();
        self.incoming.set(Some(trace));
        trace
    }

    pub fn is_incoming(self, trace: OpenTrace) -> bool {
        self.incoming.get_untracked() == Some(trace)
    }

    pub fn close_incoming(self) {
        self.refusal.set(None);
        if let Some(incoming) = self.incoming.get_untracked() {
            incoming.close();
            self.incoming.set(None);
        }
    }

    /// Closes the trace on the screen, unless it is this one.
    pub fn put_on_screen(self, trace: OpenTrace) {
        let shown = self.trace.get_untracked();
        if shown != trace {
            shown.close();
            self.incoming.set(None);
            self.trace.set(trace);
        }
    }
}
