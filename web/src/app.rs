//! The state that all parts of the page share.

use crate::opening::Source;
use crate::worker::{Connection, Ticket};
use gloo::events::EventListener;
use leptos::prelude::*;
use rankline_protocol::messages::{Progress, RunChoice};
use rankline_protocol::{Outline, Presentation, Scope};
use rankline_trace::{Nanos, StoredPreview, TimeRange};
use rankline_view::View;
use rankline_view::link::{Link, Place};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Empty,
    /// A link that cannot open until the user gives its files, or allows them to be fetched.
    Awaiting(Box<Link>),
    Loading,
    Choosing(Vec<RunChoice>),
    Open,
    Failed(Trouble),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    pub message: String,
    /// The worker died, so the same files may open at another try.
    pub can_reopen: bool,
}

/// A file's own preview with its frames, known before the trace is.
pub type EarlyPreview = Arc<(StoredPreview, Vec<(f64, f64)>)>;

#[derive(Clone, Copy)]
pub struct App {
    pub stage: RwSignal<Stage>,
    /// What is open, being opened, or failed to open.
    pub source: RwSignal<Option<Source>, LocalStorage>,
    /// How a link names the source. For local files, that is known only once they are read.
    pub place: RwSignal<Option<Place>>,
    /// A link to local files that have not been given yet. If a trace is open, it is of other files.
    pub unmet: RwSignal<Option<Link>>,
    /// The name of the run.
    pub title: RwSignal<String>,
    pub progress: RwSignal<Progress>,
    pub early_preview: RwSignal<Option<EarlyPreview>>,
    /// Of the open trace; empty while there is none.
    pub outline: RwSignal<Arc<Outline>>,
    pub view: RwSignal<View>,
    pub presentation: Memo<Presentation>,
    pub visible: Memo<TimeRange>,
    pub scope: Memo<Scope>,
    /// The processes that the diagnosis names.
    pub causes: RwSignal<Vec<u32>>,
    pub is_dark: RwSignal<bool>,
    /// The worker has started at least once.
    pub is_started: RwSignal<bool>,
    /// The open trace has been drawn in full at least once.
    pub is_drawn: RwSignal<bool>,
    /// The worker would now draw the same view differently.
    pub repaint: Trigger,
    pub connection: StoredValue<Option<Connection>, LocalStorage>,
    holds: RwSignal<u32>,
}

/// Keeps the page busy until it is dropped.
pub struct Hold(RwSignal<u32>);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.update(|holds| *holds -= 1);
    }
}

pub fn use_app() -> App {
    expect_context()
}

impl App {
    pub fn start() -> Self {
        let (view, outline) = (RwSignal::new(View::default()), RwSignal::new(Arc::<Outline>::default()));
        let app = Self {
            stage: RwSignal::new(Stage::Empty),
            source: RwSignal::new_local(None),
            place: RwSignal::default(),
            unmet: RwSignal::default(),
            title: RwSignal::default(),
            progress: RwSignal::default(),
            early_preview: RwSignal::default(),
            outline,
            view,
            presentation: Memo::new(move |_| view.read().presentation.clone()),
            visible: Memo::new(move |_| view.read().visible(outline.read().span)),
            scope: Memo::new(move |_| view.read().scope(outline.read().span)),
            causes: RwSignal::default(),
            is_dark: follow_colour_scheme(),
            is_started: RwSignal::new(false),
            is_drawn: RwSignal::new(false),
            repaint: Trigger::new(),
            connection: StoredValue::new_local(None),
            holds: RwSignal::new(0),
        };
        provide_context(app);
        app.connect();
        app.mark_body();
        app
    }

    pub fn connect(self) {
        self.connection.set_value(Some(Connection::start(move |reply| self.hear(reply))));
    }

    pub fn ask<Q: rankline_protocol::Question>(
        self,
        question: Q,
        attachment: wasm_bindgen::JsValue,
        on_answer: impl FnOnce(Result<Q::Answer, rankline_protocol::QueryError>, wasm_bindgen::JsValue) + 'static,
    ) -> Ticket {
        match self.connection.read_value().as_ref().filter(|_| self.can_be_asked()) {
            Some(connection) => connection.ask(question, self.presentation.get_untracked(), attachment, on_answer),
            None => Ticket::default(),
        }
    }

    /// Changes the view. The second argument is the trace's span, which most actions need.
    pub fn act(self, action: impl FnOnce(&mut View, Nanos)) {
        let (span, excerpt) = self.outline.with_untracked(|outline| (outline.span, outline.about.excerpt));
        self.view.update(|view| {
            action(view, span);
            if let Some(excerpt) = excerpt {
                view.keep_within(excerpt, span);
            }
        });
    }

    /// A part of the view that wakes its readers only when that part changes.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(
        self,
        part: impl Fn(&View) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| part(&self.view.read()))
    }

    pub fn hold(self) -> Hold {
        self.holds.update(|holds| *holds += 1);
        Hold(self.holds)
    }

    /// Something on the page does not show the present view yet.
    pub fn is_busy(self) -> bool {
        self.holds.get() > 0
    }

    /// Keeps the attributes by which scripts follow the page.
    fn mark_body(self) {
        let mark = |name: &str, value: &str| gloo::utils::body().set_attribute(name, value).unwrap_or_default();
        Effect::new(move || match *self.stage.read() {
            Stage::Empty | Stage::Awaiting(_) if !self.is_started.get() => {}
            Stage::Empty | Stage::Awaiting(_) | Stage::Choosing(_) => mark("data-state", "empty"),
            Stage::Open if self.is_drawn.get() => mark("data-state", "ready"),
            Stage::Open | Stage::Loading => mark("data-state", "loading"),
            Stage::Failed(_) => mark("data-state", "failed"),
        });
        Effect::new(move || mark("data-busy", if self.is_busy() { "true" } else { "false" }));
    }
}

fn follow_colour_scheme() -> RwSignal<bool> {
    let is_dark = RwSignal::new(false);
    if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
        is_dark.set(query.matches());
        EventListener::new(&query.clone(), "change", move |_| is_dark.set(query.matches())).forget();
    }
    is_dark
}
