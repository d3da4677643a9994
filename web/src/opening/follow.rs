//! Opens what a link names, as far as that can be done without the user.

use super::load::{all_dropped, open};
use crate::app::App;
use crate::source::{Hosted, SAMPLES, Source, is_served, needs_server};
use leptos::prelude::*;
use rankline_view::Action;
use rankline_view::link::{Link, LinkError, Place};

pub fn follow_link(app: App, link: Link) {
    let shown = app.trace.get_untracked();
    if shown.peek(|state| state.is_named_by(&link)) {
        shown.act(Action::Expect(link.content));
        return shown.act(Action::Restore(link.view.into()));
    }
    app.leave_trace();
    match &link.place {
        Place::Sample(name) => match SAMPLES.iter().find(|sample| sample.file == name) {
            Some(sample) => open(app, Source::Sample(sample), link.run, link.view),
            None => app.refuse_link(format!("There is no sample “{name}” here. {}", LinkError::Newer)),
        },
        Place::Hosted(urls) => match Hosted::new(urls.clone()) {
            Ok(hosted) => follow_to_server(app, hosted, link),
            Err(message) => app.refuse_link(message),
        },
        Place::Local(files) => follow_to_files(app, files.fingerprint, link),
        Place::Excerpt(packed) => open(app, Source::Excerpt(packed.clone()), link.run, link.view),
        Place::Served if is_served() => {
            open(app, Source::Served, link.run, link.view);
            app.trace.get_untracked().act(Action::Expect(link.content));
        }
        Place::Served => app.refuse_link(needs_server(link.run.as_deref())),
    }
}

fn follow_to_server(app: App, hosted: Hosted, link: Link) {
    if app.agreed_origins.with_value(|agreed| hosted.unagreed_origins(agreed).is_empty()) {
        open(app, Source::Hosted(hosted), link.run, link.view);
        app.trace.get_untracked().act(Action::Expect(link.content));
    } else {
        app.awaited_link.set(Some(link));
    }
}

fn follow_to_files(app: App, fingerprint: u32, link: Link) {
    let recent = app.recent_runs.read_value().iter().find(|run| run.fingerprint == fingerprint).cloned();
    match recent {
        Some(run) => {
            app.dropped.write().add(run.files);
            open(app, all_dropped(app), Some(run.name), link.view);
        }
        None => app.awaited_link.set(Some(link)),
    }
}
