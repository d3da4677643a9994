//! Streams a text file line by line, whatever its line ends are.

use crate::damage::Damage;
use crate::limits::MAX_LINE_BYTES;
use crate::padding::is_padding;
use crate::{File, Result};
use rankline_trace::Builder;
use std::ops::ControlFlow;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// It counts from 1.
    pub number: u64,
    /// It is not empty, and has no blanks at its ends.
    pub text: &'a [u8],
    /// The last line may lack a line end, because the file was cut there or because an editor saved it so.
    pub is_ended: bool,
}

/// The lines that were skipped because they pass the limit on length.
#[derive(Default)]
pub(crate) struct LongLines(Damage);

impl LongLines {
    pub fn warn(&self, file: &File, builder: &mut Builder) {
        let what = format!("lines longer than {} MiB, which is Rankline's limit, skipped", MAX_LINE_BYTES >> 20);
        self.0.warn(&what, "in line", file, builder);
    }
}

/// Gives each line that is not blank to `take`, until that breaks off.
pub(crate) async fn read_lines(file: &File, mut take: impl FnMut(Line<'_>) -> ControlFlow<()>) -> Result<LongLines> {
    let mut reader = file.reader(0..u64::MAX);
    reader.fill(BYTE_ORDER_MARK.len()).await?;
    if reader.bytes().starts_with(BYTE_ORDER_MARK) {
        reader.consume(BYTE_ORDER_MARK.len());
    }
    let mut splitter = Splitter::default();
    let mut wanted = 1;
    loop {
        let more_follows = reader.fill(wanted).await?;
        let ControlFlow::Continue(used) = splitter.take_ended_lines(reader.bytes(), &mut take) else { break };
        reader.consume(used);
        if !more_follows {
            let _ = splitter.take_line(reader.bytes(), false, &mut take);
            break;
        }
        if reader.bytes().len() > MAX_LINE_BYTES {
            splitter.is_in_long_line = true;
            reader.consume(reader.bytes().len());
        }
        // Doubling keeps a long line from being searched anew for every chunk.
        wanted = 2 * reader.bytes().len() + 1;
    }
    Ok(splitter.long_lines)
}

/// The lines among a file's first bytes that are not blank. The last may be cut.
pub(crate) fn first_lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = without_byte_order_mark(head);
    text.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

pub(crate) fn without_byte_order_mark(head: &[u8]) -> &[u8] {
    head.strip_prefix(BYTE_ORDER_MARK).unwrap_or(head)
}

#[derive(Default)]
struct Splitter {
    lines_seen: u64,
    /// The last line ended with a carriage return, so a line feed alone ends no further line.
    after_return: bool,
    /// The start of the present line has been dropped for its length.
    is_in_long_line: bool,
    long_lines: LongLines,
}

impl Splitter {
    /// Returns how many bytes those lines take up.
    fn take_ended_lines(
        &mut self,
        window: &[u8],
        take: &mut impl FnMut(Line<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<(), usize> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', window) {
            let completes_line_end = self.after_return && start == end && window[end] == b'\n';
            if !completes_line_end || self.is_in_long_line {
                self.take_line(&window[start..end], true, take)?;
            }
            self.after_return = window[end] == b'\r';
            start = end + 1;
        }
        ControlFlow::Continue(start)
    }

    #[inline(always)]
    fn take_line(
        &mut self,
        mut text: &[u8],
        is_ended: bool,
        take: &mut impl FnMut(Line<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.lines_seen += 1;
        if self.is_in_long_line || text.len() > MAX_LINE_BYTES {
            self.is_in_long_line = false;
            self.long_lines.0.note(self.lines_seen);
            return ControlFlow::Continue(());
        }
        while let [rest @ .., last] = text
            && is_padding(*last)
        {
            text = rest;
        }
        if text.is_empty() {
            return ControlFlow::Continue(());
        }
        take(Line { number: self.lines_seen, text: text.trim_ascii_start(), is_ended })
    }
}

#[cfg(test)]
mod tests {
    use super::read_lines;
    use crate::limits::MAX_LINE_BYTES;
    use crate::{File, Memory};
    use std::ops::ControlFlow;
    use std::sync::Arc;

    /// Each line as `number text`, with `…` if it has no end, and then what was skipped.
    fn lines(bytes: &[u8], chunk: usize) -> Vec<String> {
        let file = File::new("made", Arc::new(Memory::new(bytes, chunk)));
        let mut lines = Vec::new();
        let reading = read_lines(&file, |line| {
            let mark = if line.is_ended { "" } else { "…" };
            lines.push(format!("{} {}{mark}", line.number, String::from_utf8_lossy(line.text)));
            ControlFlow::Continue(())
        });
        let long_lines = pollster::block_on(reading).unwrap();
        lines.extend(long_lines.0.loss("skipped", "in line"));
        lines
    }

    #[test]
    fn lines_are_numbered_alike_for_all_line_ends_and_chunks() {
        for end in ["\n", "\r\n", "\r"] {
            let text = ["\u{feff}one", "", " two \t", "three\x1a\0"].join(end);
            for chunk in 1..8 {
                assert_eq!(lines(text.as_bytes(), chunk), ["1 one", "3 two", "4 three…"]);
            }
        }
    }

    #[test]
    fn a_line_past_the_limit_is_skipped_and_counted() {
        let text = [b"one\r".to_vec(), vec![b'x'; MAX_LINE_BYTES + 1], b"\nthree\n".to_vec()].concat();
        for chunk in [1 << 16, 1 << 30] {
            assert_eq!(lines(&text, chunk), ["1 one", "3 three", "skipped: 1, the first in line 2"]);
        }
    }
}
