//! One pass through a log's lines.

use super::line::{self, Line, Stamp};
use crate::damage::Damage;
use crate::lines::{self, read_lines};
use crate::mpe::{Definition, Dictionary, Event, Events, side_of_event};
use crate::{File, Result};
use rankline_trace::{Builder, Nanos};
use std::ops::ControlFlow;

struct Log<'a> {
    file: &'a File,
    dictionary: &'a mut Dictionary,
    builder: &'a mut Builder,
    events: Events,
    timer: Timer,
    /// The end of the run, as the header gives it.
    end: Option<Stamp>,
    /// How many events the header counts.
    events_promised: i64,
    events_met: i64,
    line_number: u64,
    damage: Damage,
}

#[derive(Default)]
struct Timer {
    /// The microseconds in one cycle.
    rollover: i64,
    /// The microseconds of the first event.
    origin: Option<i64>,
}

impl Timer {
    fn nanos(&mut self, stamp: Stamp) -> Nanos {
        let microseconds = stamp.microseconds.saturating_add(stamp.cycle.saturating_mul(self.rollover));
        let origin = *self.origin.get_or_insert(microseconds);
        microseconds.saturating_sub(origin).saturating_mul(1000)
    }
}

pub(super) async fn read(file: &File, dictionary: &mut Dictionary, builder: &mut Builder) -> Result<()> {
    let mut log = Log {
        file,
        dictionary,
        builder,
        events: Events::default(),
        timer: Timer::default(),
        end: None,
        events_promised: 0,
        events_met: 0,
        line_number: 0,
        damage: Damage::default(),
    };
    let long_lines = read_lines(file, |line| {
        log.take_line(line);
        if log.builder.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
    .await?;
    log.builder.check().map_err(|limit| file.error(limit))?;
    long_lines.warn(file, log.builder);
    log.finish();
    Ok(())
}

impl Log<'_> {
    /// What follows the last line end is taken too, unless the file was cut there.
    fn take_line(&mut self, lines::Line { number, text, is_ended }: lines::Line<'_>) {
        let text = String::from_utf8_lossy(text);
        let Some(content) = line::content(&text) else { return };
        self.line_number = number;
        if is_ended || Line::parse(content).is_some_and(|line| self.can_be_last(&line)) {
            self.take(content);
        } else {
            self.builder.warn(format!("{}: cut short in line {number}, which is left out", self.file.path()));
        }
    }

    /// A cut would leave events missing, or the line's time too small.
    fn can_be_last(&mut self, line: &Line<'_>) -> bool {
        let completes_the_count = self.events_met + 1 >= self.events_promised;
        completes_the_count && (line.is_of_header() || Some(self.timer.nanos(line.stamp)) >= self.events.latest)
    }

    fn take(&mut self, content: &str) {
        let understood = match Line::parse(content) {
            Some(line) if line.is_of_header() => self.take_header_line(line),
            Some(line) => self.take_event(line),
            None => None,
        };
        if understood.is_none() {
            self.damage.note(self.line_number);
        }
    }

    fn take_event(&mut self, line: Line<'_>) -> Option<()> {
        self.events_met += 1;
        // Other negative numbers record the values of MPI's constants.
        if line.kind >= 0 || side_of_event(line.kind).is_some() {
            let event = Event {
                rank: line.process.try_into().ok()?,
                time: self.timer.nanos(line.stamp),
                number: line.kind,
                data: line.data,
                text: line.comment,
            };
            self.events.add(&event, self.dictionary, self.builder);
        }
        Some(())
    }

    fn take_header_line(&mut self, line: Line<'_>) -> Option<()> {
        let Line { kind, process, task, data, stamp, mut comment } = line;
        match kind {
            line::CREATOR if !comment.is_empty() => self.builder.property(None, "Creator", comment),
            line::EVENT_COUNT => self.events_promised = data,
            line::END_TIME => self.end = Some(stamp),
            line::ROLLOVER => self.timer.rollover = stamp.microseconds,
            line::PROCESS_NAME if !comment.is_empty() => self.builder.name_process(process.try_into().ok()?, comment),
            line::INSTANT_NAME => {
                let definition = Definition { name: comment.into(), ..Definition::default() };
                self.dictionary.definitions.define_instant(self.line_number, data.try_into().ok()?, definition);
            }
            line::STATE => {
                let start_event = task.try_into().ok()?;
                let end_event = data.try_into().ok()?;
                let colour = line::take_word(&mut comment).into();
                let definition = Definition { name: comment.into(), colour, ..Definition::default() };
                self.dictionary.definitions.define_state(self.line_number, start_event, end_event, definition);
            }
            _ => {}
        }
        Some(())
    }

    fn finish(self) {
        let Self { file, builder, mut timer, events_met, events_promised, .. } = self;
        let has_events = timer.origin.is_some();
        let end = self.end.filter(|_| has_events).map(|end| timer.nanos(end));
        self.events.finish(end, file, builder);
        builder.about.variant = "text".into();
        builder.about.origin.seconds = timer.origin.unwrap_or(0) as f64 / 1e6;
        if events_met < events_promised {
            let path = file.path();
            builder.warn(format!("{path}: holds {events_met} of the {events_promised} events that its header counts"));
        }
        self.damage.warn("lines that cannot be read, skipped", "in line", file, builder);
    }
}
