//! Browsers compile wasm only when it is first run, and optimise it only once it proves hot. For a million intervals
//! that takes longer than the work itself, so a worker that is waiting for files goes through a made-up run.

use gloo::timers::future::TimeoutFuture;
use rankline_protocol::questions::Subject;
use rankline_protocol::questions::picture::{Screen, Viewport};
use rankline_protocol::table::Arrangement;
use rankline_protocol::{Presentation, Scope};
use rankline_render::Painter;
use rankline_trace::{Builder, Channel, Pace, Receipt, TimeRange, Trace, TrackKey};

const RANKS: u32 = 32;
const STEPS: i64 = 600;
const SCREEN: Screen = Screen { width: 600, height: 300, density: 1.0, is_dark: false };

/// Pauses often, so that it can be dropped as soon as there is real work.
pub async fn rehearse() {
    let trace = made_up_run().await;
    let presentation = Presentation::default();
    let mut pixels = Vec::new();
    for halvings in 0..4 {
        pause().await;
        let viewport = Viewport::new(TimeRange::new(0, trace.span >> halvings), SCREEN);
        Painter::default().paint(&trace, &presentation, &viewport, None, &mut pixels);
    }
    let subject = Subject::Procedures(Scope::whole(&trace));
    let table = rankline_analysis::listing(&trace, &subject, &Arrangement::default(), &Pace::default()).await;
    table.window(&trace, &presentation.colouring, 0..1);
}

async fn made_up_run() -> Trace {
    let mut builder = Builder::new();
    let procedures = ["step", "solve", "MPI_Sendrecv"].map(|name| builder.procedure(name, ""));
    for rank in 0..RANKS {
        pause().await;
        let (track, channel) = (builder.track(TrackKey::new(rank, 0)), Channel::default());
        for step in 0..STEPS {
            let time = |microseconds: i64| (step * 100 + microseconds) * 1000;
            (0..).zip(procedures).for_each(|(depth, procedure)| builder.enter(track, procedure, time(depth * 20)));
            builder.send(track, time(50), channel, None);
            builder.receive(track, time(60), channel, Receipt::default());
            builder.leave(track, procedures[2], time(70));
            builder.unwind(track, procedures[0], time(90));
        }
    }
    builder.finish().expect("the run is within all limits")
}

async fn pause() {
    TimeoutFuture::new(1).await;
}
