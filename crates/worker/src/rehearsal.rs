//! Browsers compile wasm only when it is first run, and optimise it only once it proves hot. For a million intervals
//! that takes longer than the work itself, so a worker that is waiting for files goes through a made-up run.

use crate::host::BrowserHost;
use gloo::timers::future::TimeoutFuture;
use rankline_engine::Engine;
use rankline_protocol::questions::picture::{Screen, Viewport};
use rankline_protocol::questions::{Subject, TableQuestion};
use rankline_protocol::table::Arrangement;
use rankline_protocol::{Presentation, Scope};
use rankline_trace::{Builder, Channel, Receipt, TimeRange, Trace, TrackKey};
use std::rc::Rc;

const RANKS: u32 = 32;
const STEPS: i64 = 600;
const SCREEN: Screen = Screen { width: 600, height: 300, density: 1.0, is_dark: false };

/// Pauses often, so that it can be dropped as soon as there is real work.
pub async fn rehearse() {
    let trace = made_up_run().await;
    let scope = Scope::whole(&trace);
    let engine = Engine::new(trace, Rc::new(BrowserHost));
    let presentation = Presentation::default();
    for halvings in 0..4 {
        pause().await;
        let range = TimeRange::new(0, scope.range.end >> halvings);
        let _ = engine.ask(Viewport::new(range, SCREEN), &presentation).await;
    }
    let table =
        TableQuestion { subject: Subject::Procedures(scope), arrangement: Arrangement::default(), window: 0..1 };
    let _ = engine.ask(table, &presentation).await;
}

async fn made_up_run() -> Trace {
    let mut builder = Builder::new();
    let procedures = ["step", "solve", "MPI_Sendrecv"].map(|name| builder.procedure(name, ""));
    for rank in 0..RANKS {
        pause().await;
        let track = builder.track(TrackKey::new(rank, 0));
        for step in 0..STEPS {
            let time = |microseconds: i64| (step * 100 + microseconds) * 1000;
            for (depth, procedure) in (0..).zip(procedures) {
                builder.enter(track, procedure, time(depth * 20));
            }
            builder.send(track, time(50), Channel::default(), None);
            builder.receive(track, time(60), Channel::default(), Receipt::default());
            builder.leave(track, procedures[2], time(70));
            builder.unwind(track, procedures[0], time(90));
        }
    }
    builder.finish().expect("the run is within all limits")
}

async fn pause() {
    TimeoutFuture::new(1).await;
}
