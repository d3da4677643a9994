//! What the program itself puts in its trace: buoys, and a stack of colours.

use super::survey::Survey;
use rankline_trace::{Builder, Nanos, Rgb, TrackKey};

const COLOURS: &str = "Program's colours";

#[derive(Default)]
pub(super) struct Marks {
    pub buoys: Vec<(Nanos, String)>,
    /// `None` takes back the latest.
    pub colours: Vec<(Nanos, Option<Rgb>)>,
}

pub(super) fn add(survey: &Survey, builder: &mut Builder) {
    let coloured = survey.processes.iter().any(|process| !process.marks.colours.is_empty());
    for (process, rank) in survey.processes.iter().zip(0..) {
        let Some(start) = process.start() else { continue };
        let (key, marks) = (TrackKey::new(rank, 0), &process.marks);
        let track = builder.track(key);
        for (time, label) in marks.buoys.iter().filter(|(time, _)| *time >= start) {
            builder.instant(track, *time, label, None);
        }
        if !coloured {
            continue;
        }
        let colours = marks.colours.iter().map(|&(time, colour)| (time.max(start), colour));
        colours.clone().for_each(|(time, _)| _ = builder.observe(track, time));
        let aspect = builder.aspect(COLOURS);
        process.add_track(rank, aspect);
        let track = aspect.track(key);
        // Only the top colour shows, so each is one interval until the next change.
        let (mut stack, mut shown) = (Vec::new(), false);
        for (time, colour) in colours {
            if shown {
                aspect.leave_innermost(track, time);
            }
            match colour {
                Some(colour) => stack.push(colour),
                None => _ = stack.pop(),
            }
            shown = !stack.is_empty();
            if let Some(&top) = stack.last() {
                let procedure = aspect.procedure(&format!("colour {top}"), "");
                aspect.paint(procedure, top);
                aspect.enter(track, procedure, time);
            }
        }
    }
}
