//! The samples that the start page offers. A card does what a link to its samples would.

use super::follow::follow_link;
use crate::app::{App, use_app};
use crate::comparison;
use leptos::prelude::*;
use rankline_view::link::{ComparisonLink, Link, Place};
use rankline_view::{ComparisonView, View};

struct Card {
    title: &'static str,
    about: &'static str,
    opens: Opens,
}

#[derive(Clone, Copy)]
enum Opens {
    Run(&'static str),
    RunWithCounters(&'static str),
    Comparison([&'static str; 2]),
}

const STORIES: &[Card] = &[
    Card {
        title: "What would a fix gain?",
        about: "LAMMPS on 4 ranks, one of which has more work",
        opens: Opens::Run("lammps.tar.gz"),
    },
    Card {
        title: "A slow thread",
        about: "MPI with OpenMP, where one thread of 12 holds up the rest",
        opens: Opens::Run("slow-thread.tar.gz"),
    },
    Card {
        title: "A PyTorch straggler",
        about: "Training on 4 ranks, one with a slow data loader",
        opens: Opens::Run("pytorch-ddp.tar.gz"),
    },
    Card {
        title: "One bad step",
        about: "A solver in which a single iteration is slow",
        opens: Opens::Run("slow-step.tar.gz"),
    },
    Card {
        title: "A deadlock",
        about: "4 ranks that wait for each other in a circle",
        opens: Opens::Run("deadlock.lamtr"),
    },
    Card {
        title: "Before and after",
        about: "Two runs of one program, and what the change cost",
        opens: Opens::Comparison(["before.tar.gz", "after.tar.gz"]),
    },
];

const FORMATS: &[Card] = &[
    Card { title: "LAM/MPI", about: "A halo exchange on 16 ranks", opens: Opens::Run("stencil-16.lamtr") },
    Card { title: "SLOG-1", about: "A ring, with the file's preview", opens: Opens::Run("ring.slog") },
    Card { title: "TAU", about: "Threads with counters", opens: Opens::RunWithCounters("tau-threads.tar.gz") },
    Card { title: "Pablo SDDF", about: "PVM tasks that take turns", opens: Opens::Run("pvm-ring.trace") },
];

#[component]
pub fn SampleCards() -> impl IntoView {
    let app = use_app();
    let card = move |card: &'static Card| {
        view! {
            <button class="card" on:click=move |_| open(app, card.opens)>
                <strong>{card.title}</strong>
                <span>{card.about}</span>
            </button>
        }
    };
    view! {
        <div class="samples" data-testid="samples">
            <h3>"Or try a sample"</h3>
            <div class="cards">{STORIES.iter().map(card).collect_view()}</div>
            <h3>"Samples of the classic formats"</h3>
            <div class="cards four">{FORMATS.iter().map(card).collect_view()}</div>
        </div>
    }
}

fn open(app: App, opens: Opens) {
    match opens {
        Opens::Run(file) => follow_link(app, link_to(file)),
        Opens::RunWithCounters(file) => {
            let mut link = link_to(file);
            link.view.timeline.shows_counters = Some(true);
            follow_link(app, link);
        }
        Opens::Comparison(files) => {
            let link = ComparisonLink { runs: files.map(link_to).into(), view: ComparisonView::default() };
            comparison::follow_link(app, link);
        }
    }
}

fn link_to(file: &str) -> Link {
    Link { place: Place::Sample(file.into()), run: None, content: None, view: View::default() }
}
