use crate::runs::refuse;
use clap::Args;
use rankline_protocol::{Scope, TrackFilter};
use rankline_trace::{Nanos, TimeRange, nanos_from_seconds};

/// The part of a trace that a subcommand counts.
#[derive(Args)]
pub struct Range {
    /// Count only from this many seconds after the trace's start
    #[arg(long, value_name = "S", value_parser = time, allow_negative_numbers = true)]
    from: Option<Nanos>,
    /// Count only up to this many seconds after the trace's start
    #[arg(long, value_name = "S", value_parser = time, allow_negative_numbers = true)]
    to: Option<Nanos>,
}

impl Range {
    /// Ends the program, as wrong usage, if the range runs backwards.
    pub fn times(&self) -> TimeRange {
        let range = TimeRange::new(self.from.unwrap_or(TimeRange::ALL.start), self.to.unwrap_or(TimeRange::ALL.end));
        if range.start > range.end {
            refuse("--from lies after --to");
        }
        range
    }

    /// All tracks in the range.
    pub fn scope(&self) -> Scope {
        Scope { range: self.times(), tracks: TrackFilter::default() }
    }
}

fn time(text: &str) -> Result<Nanos, &'static str> {
    let time = text.parse().ok().and_then(nanos_from_seconds).ok_or("not a number of seconds")?;
    Ok(time.clamp(TimeRange::ALL.start, TimeRange::ALL.end))
}
