//! ALOG, the text logs of p4 and early MPE: on each line six whole numbers and a comment.

#[cfg(test)]
mod tests;

use crate::damage::Damage;
use crate::format::{Claim, Format};
use crate::mpe::{Definition, Dictionary, Event, Events, RECEIVE, SEND};
use crate::{File, Listener, Result};
use async_trait::async_trait;
use rankline_trace::{Builder, Nanos};
use std::ops::RangeInclusive;

const HEADER: RangeInclusive<i32> = -100..=-1;
const CREATOR: i32 = -1;
const EVENT_COUNT: i32 = -2;
const PROCESS_COUNT: i32 = -3;
const END_TIME: i32 = -7;
const INSTANT_NAME: i32 = -9;
const ROLLOVER: i32 = -11;
const STATE: i32 = -13;
const PROCESS_NAME: i32 = -15;

const LONGEST_LINE: usize = 32 << 10;
const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub(crate) struct Alog;

#[async_trait(?Send)]
impl Format for Alog {
    fn id(&self) -> &'static str {
        "alog"
    }

    fn name(&self) -> &'static str {
        "ALOG"
    }

    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        let text = String::from_utf8_lossy(head);
        let lines = text.split(LINE_ENDS).filter_map(content).map_while(Line::parse);
        let mut header = lines.map(|line| line.kind).take_while(|kind| HEADER.contains(kind));
        header.any(|kind| kind == PROCESS_COUNT).then_some(Claim::Read)
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        let mut dictionary = Dictionary::new(|_| None);
        loop {
            Log::default().read(&files[0], &mut dictionary, builder).await?;
            if dictionary.settle(builder) {
                return Ok(());
            }
        }
    }
}

/// `None` for a blank line or a remark.
fn content(line: &str) -> Option<&str> {
    Some(line.trim_start_matches('\u{feff}').trim()).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

struct Line<'a> {
    kind: i32,
    process: i64,
    task: i64,
    data: i64,
    cycle: i64,
    microseconds: i64,
    comment: &'a str,
}

impl<'a> Line<'a> {
    fn parse(mut rest: &'a str) -> Option<Self> {
        let mut number = || {
            let word;
            (word, rest) = first_word(rest);
            word.parse::<i64>().ok()
        };
        let (kind, process, task) = (number()?.try_into().ok()?, number()?, number()?);
        Some(Self { kind, process, task, data: number()?, cycle: number()?, microseconds: number()?, comment: rest })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    // Nearly always, one plain blank lies between plain words.
    if let Some(end) = text.bytes().position(|byte| !byte.is_ascii_graphic())
        && let [b' ', b'!'..=b'~', ..] = text.as_bytes()[end..]
    {
        return (&text[..end], &text[end + 1..]);
    }
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

#[derive(Default)]
struct Log {
    events: Events,
    rollover: i64,
    /// The first event's microseconds.
    origin: Option<i64>,
    /// The cycle and the microseconds.
    end: Option<(i64, i64)>,
    events_promised: i64,
    events_met: i64,
    line_number: u64,
    damage: Damage,
}

impl Log {
    async fn read(mut self, file: &File, dictionary: &mut Dictionary, builder: &mut Builder) -> Result<()> {
        let (path, mut reader) = (file.path(), file.reader(0..u64::MAX));
        self.line_number = 1;
        let mut after_return = false;
        loop {
            let more = reader.fill(LONGEST_LINE).await?;
            let window = reader.bytes();
            let used = match window.iter().rposition(|&byte| byte == b'\n' || byte == b'\r') {
                Some(last) => last + 1,
                None if more => window.len(),
                None => break,
            };
            for line in String::from_utf8_lossy(&window[..used]).split_inclusive(LINE_ENDS) {
                content(line).into_iter().for_each(|line| self.take(line, dictionary, builder));
                self.line_number += u64::from(line.ends_with(LINE_ENDS) && !(after_return && line == "\n"));
                after_return = line.ends_with('\r');
            }
            reader.consume(used);
            builder.check().map_err(|limit| file.error(limit))?;
        }
        if let Some(last) = content(&String::from_utf8_lossy(reader.bytes())) {
            match self.is_whole(last) {
                true => self.take(last, dictionary, builder),
                false => builder.warn(format!("{path}: cut short in line {}, which is left out", self.line_number)),
            }
        }
        let end =
            self.end.filter(|_| self.origin.is_some()).map(|(cycle, microseconds)| self.nanos(cycle, microseconds));
        self.events.finish(end, builder);
        builder.about.variant = "text".into();
        builder.about.origin.seconds = self.origin.unwrap_or(0) as f64 / 1e6;
        if self.events_met < self.events_promised {
            let (met, promised) = (self.events_met, self.events_promised);
            builder.warn(format!("{path}: holds {met} of the {promised} events that its header counts"));
        }
        self.damage.warn("lines that cannot be read, skipped", "in line", file, builder);
        Ok(())
    }

    /// Whether a last line without a line end was only saved so. A cut would leave events missing or the time too small.
    fn is_whole(&mut self, text: &str) -> bool {
        let Some(line) = Line::parse(text).filter(|_| self.events_met + 1 >= self.events_promised) else {
            return false;
        };
        HEADER.contains(&line.kind) || Some(self.nanos(line.cycle, line.microseconds)) >= self.events.latest
    }

    fn take(&mut self, text: &str, dictionary: &mut Dictionary, builder: &mut Builder) {
        if Line::parse(text).and_then(|line| self.apply(&line, dictionary, builder)).is_none() {
            self.damage.note(self.line_number);
        }
    }

    fn apply(&mut self, line: &Line<'_>, dictionary: &mut Dictionary, builder: &mut Builder) -> Option<()> {
        let Line { kind, process, task, data, cycle, microseconds, comment } = *line;
        self.events_met += i64::from(!HEADER.contains(&kind));
        match kind {
            0.. | SEND | RECEIVE => {
                let (rank, time) = (process.try_into().ok()?, self.nanos(cycle, microseconds));
                self.events.add(&Event { rank, time, number: kind, data, text: comment }, dictionary, builder);
            }
            CREATOR if !comment.is_empty() => builder.property(None, "Creator", comment),
            EVENT_COUNT => self.events_promised = data,
            END_TIME => self.end = Some((cycle, microseconds)),
            ROLLOVER => self.rollover = microseconds,
            PROCESS_NAME if !comment.is_empty() => builder.name_process(process.try_into().ok()?, comment),
            INSTANT_NAME => {
                let definition = Definition { name: comment.into(), ..Definition::default() };
                dictionary.define_instant(self.line_number, data.try_into().ok()?, definition);
            }
            STATE => {
                let (colour, name) = first_word(comment);
                let definition = Definition { name: name.into(), colour: colour.into(), ..Definition::default() };
                dictionary.define_state(self.line_number, task.try_into().ok()?, data.try_into().ok()?, definition);
            }
            _ => {}
        }
        Some(())
    }

    fn nanos(&mut self, cycle: i64, microseconds: i64) -> Nanos {
        let microseconds = microseconds.saturating_add(cycle.saturating_mul(self.rollover));
        microseconds.saturating_sub(*self.origin.get_or_insert(microseconds)).saturating_mul(1000)
    }
}
