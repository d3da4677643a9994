//! Opens what a link names, as far as that can be done without the user.

use super::Hosted;
use super::address::{Entry, write_address};
use crate::app::{App, Stage};
use crate::opening::{SAMPLES, Source};
use leptos::prelude::*;
use rankline_view::View;
use rankline_view::link::{Link, LinkError, LocalFiles, Place};
use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};

const REMEMBERED: usize = 8;

thread_local! {
    /// The local files opened last, by fingerprint, so that back and forward need not ask for them again.
    static OPENED: RefCell<VecDeque<(u32, Source)>> = const { RefCell::new(VecDeque::new()) };
}

impl App {
    pub(super) fn follow(self, link: Link) {
        let is_open = self.stage.get_untracked() == Stage::Open
            && self.place.read_untracked().as_ref() == Some(&link.place)
            && self.chosen_run() == link.run;
        if is_open {
            self.restore(link.view);
            return write_address(self, Entry::SameForSamePlace);
        }
        self.close();
        let source = match &link.place {
            Place::Sample(name) => match SAMPLES.iter().find(|sample| sample.file == name) {
                Some(sample) => Some(Source::Sample(sample)),
                None => return self.refuse_link(format!("There is no sample “{name}” here. {}", LinkError::Newer)),
            },
            Place::Hosted(urls) => match Hosted::new(urls.clone()) {
                Ok(hosted) => hosted.strangers().is_empty().then_some(Source::Hosted(hosted)),
                Err(message) => return self.refuse_link(message),
            },
            Place::Local(files) => {
                self.unmet.set(Some(link.clone()));
                let is_wanted = |(fingerprint, _): &&(u32, Source)| *fingerprint == files.fingerprint;
                OPENED.with_borrow(|opened| opened.iter().find(is_wanted).map(|(_, source)| source.clone()))
            }
            Place::Excerpt(packed) => Some(Source::Excerpt(packed.clone())),
        };
        match source {
            Some(source) => self.open(source, link.run, link.view),
            None => self.stage.set(Stage::Awaiting(link.into())),
        }
    }

    pub(super) fn refuse_link(self, message: String) {
        self.close();
        self.fail(message, false);
    }

    /// Shows a link's view of the open trace.
    pub(super) fn restore(self, view: View) {
        let clocks = |view: &View| (view.presentation.aspect.clone(), view.presentation.clocks.clone());
        if clocks(&view) == clocks(&self.view.read_untracked()) {
            self.act(|shown, span| {
                *shown = view;
                shown.confine(span);
            });
        } else {
            // The span is about to change, and the view is confined once the new one is known.
            self.view.set(view);
        }
    }

    /// The local files have been read. If a link asked for them, this brings back its view.
    pub fn recognise_files(self, fingerprint: u32) {
        let Some(ref source @ Source::Files(ref files)) = self.source.get_untracked() else { return };
        OPENED.with_borrow_mut(|opened| {
            opened.retain(|(known, _)| *known != fingerprint);
            opened.push_front((fingerprint, source.clone()));
            opened.truncate(REMEMBERED);
        });
        let is_met = |link: &Link| matches!(&link.place, Place::Local(wanted) if wanted.fingerprint == fingerprint);
        if let Some(link) = self.unmet.get_untracked().filter(is_met) {
            self.unmet.set(None);
            self.view.set(link.view);
            return self.place.set(Some(link.place));
        }
        if self.unmet.read_untracked().is_some() {
            self.view.set(View::default());
        }
        // A folder stands for the files in it, of which most may have nothing to do with the run.
        let mut names = BTreeSet::new();
        names.extend(files.iter().map(|(path, _)| path.split_inclusive('/').next().unwrap_or(path).to_owned()));
        self.place.set(Some(Place::Local(LocalFiles::new(names.into_iter().collect(), fingerprint))));
    }
}
