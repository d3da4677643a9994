//! ALOG, the text logs of p4 and early MPE. Each line holds six whole numbers and a comment.

mod line;
mod log;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Format};
use crate::lines::first_lines;
use crate::mpe::Dictionary;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use line::{Line, PROCESS_COUNT};
use rankline_trace::Builder;

pub(crate) struct Alog;

#[async_trait(?Send)]
impl Format for Alog {
    fn id(&self) -> &'static str {
        "alog"
    }

    fn name(&self) -> &'static str {
        "ALOG"
    }

    /// There is no magic number, but the lines of the header come first, and one of them counts the processes.
    fn claim(&self, _file: &File, head: &[u8]) -> Option<Claim> {
        for text in first_lines(head).map(String::from_utf8_lossy) {
            let Some(content) = line::content(&text) else { continue };
            if Line::parse(content).filter(Line::is_of_header)?.kind == PROCESS_COUNT {
                return Some(Claim::Read);
            }
        }
        None
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, _listener: &dyn Listener) -> Result<()> {
        let mut dictionary = Dictionary::default();
        loop {
            log::read(&files[0], &mut dictionary, builder).await?;
            if dictionary.settle(builder) {
                return Ok(());
            }
        }
    }
}
