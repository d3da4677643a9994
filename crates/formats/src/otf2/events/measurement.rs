//! Time stamps, metrics, and the events that are about the measurement itself.

use super::location::{Location, Silence, SilenceCause};
use crate::fields::Fields;
use crate::otf2::encoding::{Encoding, defined};
use crate::otf2::local::Id;
use rankline_trace::{Nanos, TimeRange, Value};

const MOST_ARGUMENTS: u32 = 64;
/// In characters.
const LONGEST_COMMAND_LINE: usize = 1024;
/// A location has one command line and one exit status.
const MOST_PROPERTIES: u8 = 2;

impl Location<'_, '_> {
    #[inline]
    pub(super) fn take_time_stamp(&mut self, ticks: u64) {
        self.ticks = self.local.corrected(ticks);
        match self.run.clock.stamp(self.ticks) {
            Some(time) => self.calls.time = time,
            None => self.wild_stamps += 1,
        }
        if !self.has_track {
            self.calls.track = self.place.make_track(self.calls.builder);
            self.has_track = true;
        } else if self.silence.is_some_and(|silence| silence.cause == SilenceCause::LostRecords) {
            self.end_silence(self.calls.time);
        }
    }

    pub(super) fn begin_silence(&mut self, cause: SilenceCause) {
        self.silence.get_or_insert(Silence { since: self.calls.time, cause });
    }

    pub(super) fn end_silence(&mut self, time: Nanos) {
        let Some(Silence { since, cause }) = self.silence.take() else { return };
        let reason = match cause {
            SilenceCause::MeasurementOff => "measurement was off",
            SilenceCause::LostRecords => "lost: the file is cut short or damaged",
        };
        self.calls.builder.gap(self.calls.track, TimeRange::new(since, time), reason);
    }

    pub(super) fn take_measurement_switch(&mut self, mut body: Fields<'_>) -> Option<()> {
        const OFF: u8 = 2;
        if body.u8()? == OFF {
            self.contexts.end_sampled_calls(&mut self.calls);
            self.begin_silence(SilenceCause::MeasurementOff);
        } else {
            self.end_silence(self.calls.time);
        }
        Some(())
    }

    pub(super) fn take_metric(&mut self, mut body: Fields<'_>) -> Option<()> {
        let metric = self.local.read_id(Id::Metric, &mut body)?;
        self.run.metrics.sample(metric, body, self.calls.track, self.calls.time, self.calls.builder);
        Some(())
    }

    pub(super) fn take_buffer_flush(&mut self, mut body: Fields<'_>) -> Option<()> {
        let end = self.local.corrected(body.u64()?);
        let duration = self.run.clock.between(self.ticks, end);
        let details = self.calls.builder.details([("Duration", Value::Duration(duration))]);
        self.calls.builder.instant(self.calls.track, self.calls.time, "Trace buffer flushed", details);
        Some(())
    }

    pub(super) fn take_command_line(&mut self, mut body: Fields<'_>) -> Option<()> {
        let program = self.local.read_id(Id::String, &mut body)?;
        let count = body.id()?.min(MOST_ARGUMENTS);
        let arguments = (0..count).map_while(|_| self.local.read_id(Id::String, &mut body));
        let words = std::iter::once(program).chain(arguments).map(|word| self.run.definitions.string(word));
        let line: String = words.flat_map(|word| word.chars().chain([' '])).take(LONGEST_COMMAND_LINE).collect();
        self.add_property("Command line", line.trim_end());
        Some(())
    }

    pub(super) fn take_exit_status(&mut self, mut body: Fields<'_>) -> Option<()> {
        // A signed number that is undefined has the least value.
        let status = defined(body.number()?).map(|bits| bits as i64).filter(|&status| status != i64::MIN);
        if let Some(status) = status {
            self.add_property("Exit status", &status.to_string());
        }
        Some(())
    }

    fn add_property(&mut self, name: &str, value: &str) {
        if self.properties < MOST_PROPERTIES {
            self.properties += 1;
            self.calls.builder.property(Some(self.process()), name, value);
        }
    }
}
