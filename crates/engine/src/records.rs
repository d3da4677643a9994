//! Goes back to the run's files for their raw records, which the trace does not keep.

use crate::Error;
use futures::lock::{Mutex, MutexGuard};
use rankline_export::RecordsCsv;
use rankline_formats::{Records, Run};
use rankline_protocol::questions::{NumberedPage, RecordPlace, RecordsCsvQuestion};
use rankline_trace::{Pace, RecordPage, RecordType};
use std::io::Write;

const RECORDS_A_PAGE: usize = 100;
/// What writing a page as CSV costs, in units of [`Pace`].
const PAGE_COST: usize = 16_384;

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

    pub async fn write_csv(
        &self,
        question: &RecordsCsvQuestion,
        out: &mut dyn Write,
        pace: &Pace,
    ) -> Result<(), Error> {
        let &RecordsCsvQuestion { file, only } = question;
        let types = self.types(file).await?;
        let chosen = only.and_then(|kind| types.get(kind as usize));
        let count = chosen.map_or_else(|| types.iter().map(|kind| kind.count).sum(), |kind| kind.count);
        let mut csv = RecordsCsv::new(out, &types, chosen)?;
        let mut next = Some(0);
        let mut written = 0;
        while let Some(offset) = next {
            let page = self.list(file).await?.records.page(offset, only, RECORDS_A_PAGE).await?;
            for record in &page.records {
                csv.write(record)?;
            }
            next = page.next;
            written += page.records.len();
            pace.spend(PAGE_COST, || written as f32 / count.max(1) as f32).await;
        }
        Ok(csv.finish()?)
    }

    async fn list(&self, file: u32) -> Result<MutexGuard<'_, RecordList>, Error> {
        Ok(self.0.get(file as usize).ok_or(Error::NoRecords)?.lock().await)
    }
}
