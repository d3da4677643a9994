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
    if let Some(run) = app.recall(&link.place) {
        app.dropped.write().add(run.files);
        return open(app, all_dropped(app), Some(run.name), link.view);
    }
    match source_of_link(app, &link) {
        Ok(Some(source)) => {
            open(app, source, link.run, link.view);
            app.trace.get_untracked().act(Action::Expect(link.content));
        }
        Ok(None) => app.awaited_link.set(Some(link)),
        Err(message) => app.refuse_link(message),
    }
}

/// There is none if the link needs the user's files or consent. Fails with a message for the user.
pub fn source_of_link(app: App, link: &Link) -> Result<Option<Source>, String> {
    match &link.place {
        Place::Sample(name) => match SAMPLES.iter().copied().find(|sample| sample == name) {
            Some(sample) => Ok(Some(Source::Sample(sample))),
            None => Err(format!("There is no sample “{name}” here. {}", LinkError::Newer)),
        },
        Place::Hosted(urls) => {
            let hosted = Hosted::new(urls.clone())?;
            let is_agreed = app.agreed_origins.with_value(|agreed| hosted.unagreed_origins(agreed).is_empty());
            Ok(is_agreed.then_some(Source::Hosted(hosted)))
        }
        Place::Local(_) => Ok(None),
        Place::Excerpt(packed) => Ok(Some(Source::Excerpt(packed.clone()))),
        Place::Served if is_served() => Ok(Some(Source::Served)),
        Place::Served => Err(needs_server(link.run.as_deref())),
    }
}
