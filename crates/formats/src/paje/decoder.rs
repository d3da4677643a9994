//! One pass through a file's lines.

use super::dialect::{Dialect, is_comment_of_simgrid};
use super::ending;
use super::layout::{Kind, Layouts};
use super::run::Run;
use super::words;
use crate::damage::Damage;
use crate::lines::{Line, read_lines};
use crate::{File, Result};
use rankline_trace::Builder;
use std::cmp::Ordering;
use std::ops::{ControlFlow, Range};

pub(super) async fn decode(file: &File, builder: &mut Builder) -> Result<()> {
    let mut syntax = Syntax::default();
    let mut run = Run::new(builder);
    let long_lines = read_lines(file, |line| {
        syntax.take_line(line, &mut run);
        if run.builder.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
    .await?;
    long_lines.warn(file, run.builder);
    syntax.warn(file, run.builder);
    ending::finish(run, file);
    builder.check().map_err(|limit| file.error(limit))
}

/// Makes records of lines.
#[derive(Default)]
struct Syntax {
    layouts: Layouts,
    /// Working space for one line.
    words: Vec<Range<usize>>,
    damage: Damage,
    surplus_words: Damage,
    unknown_kinds: Damage,
    cut_line: Option<u64>,
}

impl Syntax {
    #[inline]
    fn take_line(&mut self, line: Line<'_>, run: &mut Run<'_>) {
        let understood = match line.text {
            [b'#', ..] => {
                run.learn_dialect(is_comment_of_simgrid(line.text).then_some(Dialect::SimGrid));
                Some(())
            }
            [b'%', definition @ ..] => self.layouts.define(&String::from_utf8_lossy(definition)),
            _ => self.take_record(line, run),
        };
        match understood {
            None if line.is_ended => self.damage.note(line.number),
            None => self.cut_line = Some(line.number),
            Some(()) => {}
        }
    }

    #[inline]
    fn take_record(&mut self, line: Line<'_>, run: &mut Run<'_>) -> Option<()> {
        words::split(line.text, &mut self.words)?;
        let record = self.layouts.record(line.text, &self.words)?;
        if record.length() == Ordering::Less && !line.is_ended {
            return None;
        }
        run.take(record)?;
        if record.kind() == Kind::Unknown {
            self.unknown_kinds.note(line.number);
        } else if record.length() == Ordering::Greater {
            self.surplus_words.note(line.number);
        }
        Some(())
    }

    fn warn(&self, file: &File, builder: &mut Builder) {
        let skipped = "lines that cannot be read or that name something undefined, skipped";
        self.damage.warn(skipped, "in line", file, builder);
        self.unknown_kinds.warn("records of a kind that is not Paje's, skipped", "in line", file, builder);
        self.surplus_words.warn("lines with more fields than are defined, read in part", "in line", file, builder);
        if let Some(line) = self.cut_line {
            builder.warn(format!("{}: cut short in line {line}, which is left out", file.path()));
        }
    }
}
