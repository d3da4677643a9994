//! ALOG, the text logs of p4 and early MPE. Each line holds six whole numbers and a comment.

mod line;
mod log;
#[cfg(test)]
mod tests;

use crate::format::{Claim, Format};
use crate::mpe::Dictionary;
use crate::{File, Listener, Result};
use async_trait::async_trait;
use line::{LINE_ENDS, Line, PROCESS_COUNT};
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
        let text = String::from_utf8_lossy(head);
        let lines = text.split(LINE_ENDS).filter_map(line::content).map_while(Line::parse);
        let mut header = lines.take_while(Line::is_of_header);
        header.any(|line| line.kind == PROCESS_COUNT).then_some(Claim::Read)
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
