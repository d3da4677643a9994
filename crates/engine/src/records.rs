//! Goes back to the run's files for their raw records, which the trace does not keep.

use crate::Error;
use futures::lock::{Mutex, MutexGuard};
use rankline_formats::{Records, Run};
use rankline_protocol::questions::{NumberedPage, RecordPlace};
use rankline_trace::{RecordPage, RecordType};

const RECORDS_A_PAGE: usize = 100;

/// The list of each file. One query at a time may read it.
#[derive(Default)]
pub struct RecordLists(Vec<Mutex<RecordList>>);

/// A link gives a page's number and not its offset, which could point into the middle of a record.
struct RecordList {
    records: Box<dyn Records>,
    /// The one type of record that is listed, if not all are.
    only: Option<u32>,
    /// The start of each page of those records that has been reached.
    starts: Vec<PageStart>,
}

#[derive(Clone, Copy, Default)]
struct PageStart {
    offset: u64,
    records_before: u64,
}

impl RecordLists {
    pub fn of(run: &Run) -> Self {
        let list = |records| Mutex::new(RecordList { records, only: None, starts: vec![PageStart::default()] });
        Self((0..).map_while(|file| run.records(file)).map(list).collect())
    }

    pub async fn types(&self, file: u32) -> Result<Vec<RecordType>, Error> {
        Ok(self.list(file).await?.records.types().await?)
    }

    /// Reads on from the last page that is known until it reaches the one asked for, or the end.
    pub async fn page(&self, RecordPlace { file, only, page }: RecordPlace) -> Result<NumberedPage, Error> {
        let mut list = self.list(file).await?;
        if list.only != only {
            list.only = only;
            list.starts.truncate(1);
        }
        loop {
            let number = page.min(list.starts.len() as u32 - 1);
            let PageStart { offset, records_before: before } = list.starts[number as usize];
            let RecordPage { records, next } = list.records.page(offset, only, RECORDS_A_PAGE).await?;
            match next {
                Some(offset) if number < page => {
                    list.starts.push(PageStart { offset, records_before: before + records.len() as u64 });
                }
                _ => return Ok(NumberedPage { number, before, records, is_last: next.is_none() }),
            }
        }
    }

    async fn list(&self, file: u32) -> Result<MutexGuard<'_, RecordList>, Error> {
        Ok(self.0.get(file as usize).ok_or(Error::NoRecords)?.lock().await)
    }
}
