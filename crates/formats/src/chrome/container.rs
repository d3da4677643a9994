//! Streams the events of a file, which is an array of them or an object whose `traceEvents` is that array.
//!
//! Each event is parsed by itself. After one that is damaged, reading goes on at the next object that has a phase.

use super::event::Event;
use super::header::{Header, values_of};
use crate::damage::Damage;
use crate::lines::without_byte_order_mark;
use crate::reader::Reader;
use crate::{File, Result};
use rankline_trace::Builder;

/// The most that one event may take, and likewise all that comes before the events.
const LONGEST_VALUE_BYTES: usize = 64 << 20;
/// How much of either end of a file is read to learn its rank and its times.
const END_BYTES: usize = 512 << 10;
/// So much text after a `]` shows whether it ends the events.
const LOOKAHEAD_BYTES: usize = 256;

/// What a file holds besides its events.
#[derive(Default)]
pub(super) struct Contents {
    pub header: Header,
    /// Where the last whole event ends, if the file is cut short.
    pub cut: Option<u64>,
    damage: Damage,
    has_second_trace: bool,
}

impl Contents {
    pub fn warn(&self, file: &File, builder: &mut Builder) {
        self.damage.warn("events that are not valid JSON, skipped", "at byte", file, builder);
        if let Some(offset) = self.cut {
            builder.warn(format!("{}: is cut short; the events before byte {offset} were read", file.path()));
        }
        if self.header.has_damaged_rank && self.header.distributed.rank.is_none() {
            builder
                .warn(format!("{}: its distributedInfo gives no rank, so it is shown alone, as rank 0", file.path()));
        }
        if self.has_second_trace {
            builder.warn(format!("{}: a second trace follows the first, and was left out", file.path()));
        }
    }
}

pub(super) fn first_byte(head: &[u8]) -> Option<u8> {
    without_byte_order_mark(head).trim_ascii_start().first().copied()
}

/// The start and the end of a file, or all of a small one.
pub(super) async fn ends(file: &File) -> Result<Vec<Vec<u8>>> {
    if file.size() <= 2 * END_BYTES as u64 {
        return Ok(vec![file.read_at(0, 2 * END_BYTES).await?]);
    }
    Ok(vec![file.read_at(0, END_BYTES).await?, file.read_at(file.size() - END_BYTES as u64, END_BYTES).await?])
}

/// Visits each event with its offset.
pub(super) async fn read(file: &File, visit: impl FnMut(&Event<'_>, u64) -> Result<()>) -> Result<Contents> {
    let mut walk = Walk {
        file,
        reader: file.reader(0..file.size()),
        array: Array { visit, is_in_object: false, is_after_damage: false, damage: Damage::default() },
        contents: Contents::default(),
    };
    walk.read_start().await?;
    if walk.read_events().await? {
        walk.read_rest().await?;
    } else if walk.array.is_in_object {
        // Damage may have hidden the end of the array, and with it the keys that follow.
        for text in ends(file).await? {
            walk.contents.header.learn_from(&text);
        }
    }
    Ok(Contents { damage: walk.array.damage, ..walk.contents })
}

struct Walk<'a, Visit> {
    file: &'a File,
    reader: Reader,
    array: Array<Visit>,
    contents: Contents,
}

impl<Visit: FnMut(&Event<'_>, u64) -> Result<()>> Walk<'_, Visit> {
    /// Moves past the `[` that opens the events.
    async fn read_start(&mut self) -> Result<()> {
        loop {
            let has_grown = self.grow().await?;
            let text = self.reader.bytes();
            self.array.is_in_object = first_byte(text) == Some(b'{');
            let bracket = match self.array.is_in_object {
                true => values_of(text, "traceEvents").find(|it| it.starts_with(b"[")).map(|it| text.len() - it.len()),
                false => memchr::memchr(b'[', text),
            };
            if let Some(bracket) = bracket {
                self.contents.header.learn_from(&text[..bracket]);
                self.reader.consume(bracket + 1);
                return Ok(());
            }
            if !has_grown {
                return Err(self.file.error("has no list of events under traceEvents"));
            }
        }
    }

    /// Returns whether the array is closed.
    async fn read_events(&mut self) -> Result<bool> {
        loop {
            let window = self.reader.bytes();
            let is_last = window.len() as u64 >= self.reader.remaining();
            let (text, is_before_bad_byte) = whole_text(window, is_last);
            let text_length = text.len();
            let step = self.array.parse(text, self.reader.offset(), is_last || is_before_bad_byte)?;
            let offset = self.reader.offset() + step.used as u64;
            if is_before_bad_byte && !step.has_ended {
                self.array.note_damage(offset);
                self.reader.consume(text_length + 1);
                continue;
            }
            self.reader.consume(step.used);
            if step.has_ended {
                return Ok(true);
            }
            if is_last {
                // Some tools never close a bare array.
                let lacks_end = self.array.is_in_object && !self.array.is_after_damage;
                self.contents.cut = (lacks_end || self.reader.remaining() > 0).then_some(offset);
                return Ok(false);
            }
            self.grow().await?;
        }
    }

    async fn read_rest(&mut self) -> Result<()> {
        self.reader.fill(LONGEST_VALUE_BYTES).await?;
        self.contents.has_second_trace = values_of(self.reader.bytes(), "traceEvents").next().is_some();
        if !self.contents.has_second_trace {
            self.contents.header.learn_from(self.reader.bytes());
        }
        Ok(())
    }

    /// Doubles the window, so that a long value is parsed only a few times. Returns whether there was more to read.
    async fn grow(&mut self) -> Result<bool> {
        let held = self.reader.bytes().len();
        if held > LONGEST_VALUE_BYTES {
            return Err(self.file.error(format_args!(
                "has an event or a header of more than {} MiB at byte {}, which is Rankline's limit",
                LONGEST_VALUE_BYTES >> 20,
                self.reader.offset()
            )));
        }
        self.reader.fill(2 * held + 1).await?;
        Ok(self.reader.bytes().len() > held)
    }
}

/// The start of a window that can be parsed, and whether a byte follows it that is not UTF-8.
///
/// Unless the file ends here, the text ends with a `}`. A number that is cut in two would look like damage.
fn whole_text(window: &[u8], is_last: bool) -> (&str, bool) {
    let (text, is_before_bad_byte) = match std::str::from_utf8(window) {
        Ok(text) => (text, false),
        Err(error) => {
            (std::str::from_utf8(&window[..error.valid_up_to()]).unwrap_or_default(), error.error_len().is_some())
        }
    };
    if is_last || is_before_bad_byte {
        return (text, is_before_bad_byte);
    }
    (&text[..text.rfind('}').map_or(0, |brace| brace + 1)], false)
}

/// The state within the array of events.
struct Array<Visit> {
    visit: Visit,
    is_in_object: bool,
    /// No event has been read since the last damage, so brackets may be those of a damaged event.
    is_after_damage: bool,
    damage: Damage,
}

struct Step {
    used: usize,
    has_ended: bool,
}

impl<Visit: FnMut(&Event<'_>, u64) -> Result<()>> Array<Visit> {
    /// Visits the whole events of a text that lies at `offset`. `is_all` says that no more text can be had.
    fn parse(&mut self, text: &str, offset: u64, is_all: bool) -> Result<Step> {
        let mut used = 0;
        while let Some(&byte) = text.as_bytes().get(used) {
            let place = offset + used as u64;
            match byte {
                b'{' => match self.parse_event(&text[used..], place)? {
                    Some(length) => used += length,
                    None => break,
                },
                b']' if !self.is_after_damage => {
                    if !is_all && text.len() - used < LOOKAHEAD_BYTES {
                        break;
                    }
                    used += 1;
                    if self.can_follow_events(&text[used..]) {
                        return Ok(Step { used, has_ended: true });
                    }
                    self.note_damage(place);
                }
                b',' | b' ' | b'\n' | b'\r' | b'\t' => used += 1,
                _ => {
                    self.note_damage(place);
                    used += 1;
                }
            }
        }
        Ok(Step { used, has_ended: false })
    }

    /// Returns how many bytes it has dealt with, or `None` if the text ends within the event.
    fn parse_event(&mut self, text: &str, place: u64) -> Result<Option<usize>> {
        let mut events = serde_json::Deserializer::from_str(text).into_iter::<Event<'_>>();
        match events.next() {
            Some(Ok(event)) => {
                // What follows damage may be an object from within the damaged event.
                self.is_after_damage &= event.phase.is_none();
                if !self.is_after_damage {
                    (self.visit)(&event, place)?;
                }
                Ok(Some(events.byte_offset()))
            }
            Some(Err(error)) if !error.is_eof() => {
                self.note_damage(place);
                // The byte that is out of place may open the next event.
                Ok(Some(offset_of(&error, text).saturating_sub(1).max(1)))
            }
            _ => Ok(None),
        }
    }

    fn can_follow_events(&self, rest: &str) -> bool {
        match rest.as_bytes().trim_ascii_start() {
            [] | [0, ..] => true,
            [b'}', ..] => self.is_in_object,
            [b',', more @ ..] => self.is_in_object && !more.trim_ascii_start().starts_with(b"{"),
            _ => false,
        }
    }

    fn note_damage(&mut self, place: u64) {
        if !self.is_after_damage {
            self.damage.note(place);
        }
        self.is_after_damage = true;
    }
}

/// How many bytes the parser had taken when it failed.
fn offset_of(error: &serde_json::Error, text: &str) -> usize {
    let line_start = match error.line().checked_sub(2) {
        Some(line) => memchr::memchr_iter(b'\n', text.as_bytes()).nth(line).map_or(0, |end| end + 1),
        None => 0,
    };
    (line_start + error.column()).min(text.len())
}
