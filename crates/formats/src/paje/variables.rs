//! Variables, which are step functions.
//!
//! Their changes are held until the end of the file, because StarPU writes them out of order, and because only then is
//! it known whether their container has a track of states.

use rankline_trace::{Builder, CounterId, Nanos, TrackId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    Set,
    Add,
    Subtract,
}

pub(super) struct Step {
    pub counter: CounterId,
    pub time: Nanos,
    pub change: Change,
    pub amount: f64,
}

/// `steps` are those of one container.
pub(super) fn add_samples(mut steps: Vec<Step>, track: TrackId, builder: &mut Builder) {
    steps.sort_by_key(|step| (step.counter, step.time));
    for of_counter in steps.chunk_by(|one, other| one.counter == other.counter) {
        let mut value = 0.0;
        for step in of_counter {
            value = match step.change {
                Change::Set => step.amount,
                Change::Add => value + step.amount,
                Change::Subtract => value - step.amount,
            };
            builder.sample(track, step.counter, step.time, value);
        }
    }
}
