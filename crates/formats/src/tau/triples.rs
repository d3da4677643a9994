//! TAU writes one sample of a user's counter as three records (0, the value, 0), and any other sample as one.

use rankline_trace::{Builder, CounterId, Nanos, TrackId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub counter: CounterId,
    pub time: Nanos,
    pub value: f64,
}

/// The records of one track that may yet turn out to be a triple. It must not be told of flushes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Triple {
    #[default]
    None,
    /// A zero has come.
    Opened(Sample),
    /// A zero has come, and then a value of the same counter.
    Filled(Sample, Sample),
}

impl Triple {
    /// Takes the next record of a counter, and gives the builder the samples that are now certain.
    pub fn add(&mut self, next: Sample, track: TrackId, builder: &mut Builder) {
        match std::mem::take(self) {
            Self::None if next.value == 0.0 => *self = Self::Opened(next),
            Self::None => next.give(track, builder),
            Self::Opened(zero) if zero.counter == next.counter => *self = Self::Filled(zero, next),
            Self::Opened(zero) => {
                zero.give(track, builder);
                self.add(next, track, builder);
            }
            Self::Filled(_, middle) if middle.counter == next.counter && next.value == 0.0 => {
                middle.give(track, builder)
            }
            Self::Filled(zero, middle) => {
                zero.give(track, builder);
                self.add(middle, track, builder);
                self.add(next, track, builder);
            }
        }
    }

    /// A record of another kind has come, so those that wait are samples by themselves.
    #[inline(always)]
    pub fn interrupt(&mut self, track: TrackId, builder: &mut Builder) {
        if !matches!(self, Self::None) {
            self.give_singly(track, builder);
        }
    }

    /// The track has ended, perhaps before a triple's last record.
    pub fn end(&mut self, track: TrackId, builder: &mut Builder) {
        if let Self::Opened(sample) | Self::Filled(_, sample) = std::mem::take(self) {
            sample.give(track, builder);
        }
    }

    #[cold]
    fn give_singly(&mut self, track: TrackId, builder: &mut Builder) {
        if let Self::Filled(zero, _) = self {
            zero.give(track, builder);
        }
        self.end(track, builder);
    }
}

impl Sample {
    fn give(self, track: TrackId, builder: &mut Builder) {
        builder.sample(track, self.counter, self.time, self.value);
    }
}
