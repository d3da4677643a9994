//! The `.row` file, which names nodes and threads in the order of the header.

use super::part::level;
use crate::lines::read_lines;
use crate::{File, Result};
use rankline_trace::Builder;
use std::ops::ControlFlow;

#[derive(Default)]
pub(super) struct Rows {
    pub nodes: Vec<String>,
    pub threads: Vec<String>,
}

impl Rows {
    pub async fn read(file: &File, builder: &mut Builder) -> Result<Self> {
        let mut rows = Self::default();
        let mut present_level = String::new();
        let reading = read_lines(file, |line| {
            let text = String::from_utf8_lossy(line.text);
            match (level(&text), present_level.as_str()) {
                (Some(next), _) => present_level = next.into(),
                (None, "NODE") => rows.nodes.push(text.into()),
                (None, "THREAD") => rows.threads.push(text.into()),
                (None, _) => {}
            }
            ControlFlow::Continue(())
        });
        reading.await?.warn(file, builder);
        Ok(rows)
    }
}
