//! What the program itself puts in its trace: buoys, and a stack of colours.

use super::process::Process;
use rankline_trace::{Builder, Nanos, TrackKey};

/// The name of the aspect that shows the colours.
const COLOURS: &str = "Program's colours";

pub(super) fn add(processes: &[Process], builder: &mut Builder) {
    let has_colours = processes.iter().any(|process| !process.colour_changes.is_empty());
    for (process, rank) in processes.iter().zip(0..) {
        let Some(start) = process.start() else { continue };
        let track = builder.track(TrackKey::new(rank, 0));
        for buoy in process.buoys.iter().filter(|buoy| buoy.time >= start) {
            builder.instant(track, buoy.time, &buoy.label, None);
        }
        for change in &process.colour_changes {
            builder.observe(track, change.time.max(start));
        }
        if has_colours {
            add_colours(process, rank, start, builder.aspect(COLOURS));
        }
    }
}

/// Only the top of the stack shows, so each colour is one interval that lasts until the next change.
fn add_colours(process: &Process, rank: u32, start: Nanos, aspect: &mut Builder) {
    let track = process.add_track(rank, aspect);
    let mut stack = Vec::new();
    for change in &process.colour_changes {
        let time = change.time.max(start);
        if !stack.is_empty() {
            aspect.leave_innermost(track, time);
        }
        if let Some(colour) = change.colour {
            stack.push(colour);
        } else {
            stack.pop();
        }
        if let Some(&top) = stack.last() {
            let procedure = aspect.procedure(&format!("colour {top}"), "");
            aspect.paint(procedure, top);
            aspect.enter(track, procedure, time);
        }
    }
}
