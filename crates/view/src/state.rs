//! All that the page knows of one trace.

use crate::link::{Link, Place};
use crate::view::{ClockChoice, View};
use rankline_protocol::messages::{Progress, Survey};
use rankline_protocol::questions::steps::StepsReport;
use rankline_protocol::{Outline, Presentation};
use rankline_trace::{Clocks, Rgb, StoredPreview, TrackKey};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One trace, from the moment when its files are given. Only [`update`](crate::update) changes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TraceState {
    pub phase: Phase,
    /// The name of the run or, until that is known, of its files.
    pub name: String,
    /// How a link names the files. For local files, that is known only once they are read.
    pub place: Option<Place>,
    /// The runs that the files hold.
    pub survey: Arc<Survey>,
    /// The name of the run that was chosen, if there are several or it is on a server.
    pub run: Option<String>,
    /// The fingerprint of hosted or served files, and the one that the link which led here has for them.
    pub content: Option<u32>,
    pub expected_content: Option<u32>,
    pub progress: Progress,
    pub early_preview: Option<Arc<EarlyPreview>>,
    /// It is empty until the trace is open.
    pub outline: Arc<Outline>,
    pub view: View,
    /// The corrections that [`ClockChoice::Automatic`] applies.
    pub estimated_clocks: Clocks,
    /// The tracks that the diagnosis names, sorted.
    pub causes: Vec<TrackKey>,
    /// The steps of the whole run. There are none until they have been found.
    pub steps: Arc<StepsReport>,
    /// The colours that it shares with the other runs of a comparison, by procedure.
    pub shared_colours: BTreeMap<String, Rgb>,
    /// The trace has been drawn in full at least once.
    pub is_drawn: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    /// No files have been given.
    #[default]
    Empty,
    /// The files are being fetched, unpacked and sorted into runs.
    Surveying,
    /// The user must say which run to read.
    Choosing,
    Reading,
    Open,
    Failed(Trouble),
}

/// Why a trace could not be opened, or is open no more.
#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    pub message: String,
    /// The worker died, so the same files may open at another try.
    pub can_reopen: bool,
}

impl Trouble {
    /// Trouble that another try would meet again.
    pub fn lasting(message: impl Into<String>) -> Self {
        Self { message: message.into(), can_reopen: false }
    }
}

/// A file's own preview, which is known before the trace is.
#[derive(Clone, Debug, PartialEq)]
pub struct EarlyPreview {
    pub stored: StoredPreview,
    /// The start and end of each frame, in seconds on the file's clock.
    pub frames: Vec<(f64, f64)>,
}

impl TraceState {
    /// The corrections that are in force.
    pub fn clocks(&self) -> Clocks {
        match &self.view.clocks {
            ClockChoice::Automatic => self.estimated_clocks.clone(),
            ClockChoice::File => Clocks::default(),
            ClockChoice::Given(clocks) => clocks.clone(),
        }
    }

    /// The causes that the timeline marks. An aspect has none, since its rows need not be the trace's processes.
    pub fn marked_causes(&self) -> Vec<TrackKey> {
        if self.view.aspect.is_some() { Vec::new() } else { self.causes.clone() }
    }

    /// What goes with every question to the engine.
    pub fn presentation(&self) -> Presentation {
        let mut colouring = self.view.colouring.clone();
        colouring.chosen.extend(self.shared_colours.clone());
        Presentation { aspect: self.view.aspect.clone(), clocks: self.clocks(), colouring }
    }

    /// The link to this view of this trace, as soon as there can be one. If the view names times on corrected clocks,
    /// the link holds the corrections, since a later release may estimate others.
    pub fn link(&self) -> Option<Link> {
        let mut view = self.view.clone();
        let names_times = view.range.or(view.selection).is_some() || view.cursor.is_some() || view.focus.is_some();
        if view.clocks == ClockChoice::Automatic && names_times && !self.estimated_clocks.is_empty() {
            view.clocks = ClockChoice::Given(self.estimated_clocks.clone());
        }
        Some(Link { place: self.place.clone()?, run: self.run.clone(), content: self.content, view })
    }

    /// The hosted files are not those from which the link was made.
    pub fn is_replaced(&self) -> bool {
        self.content.zip(self.expected_content).is_some_and(|(found, expected)| found != expected)
    }

    /// Whether a link names this trace, and differs at most in its view.
    pub fn is_named_by(&self, link: &Link) -> bool {
        let is_same_run = match (&self.place, &link.place) {
            // A fingerprint tells a local run, whatever it and its files are called.
            (Some(Place::Local(own)), Place::Local(wanted)) => own.fingerprint == wanted.fingerprint,
            (own, wanted) => own.as_ref() == Some(wanted) && self.run == link.run,
        };
        self.phase == Phase::Open && is_same_run
    }
}
