//! Goes back to the run's files for their raw records, which the trace does not keep.

use futures::lock::Mutex;
use rankline_formats::{Records, Run};
use rankline_protocol::RecordPlace;
use rankline_protocol::questions::NumberedPage;
use rankline_trace::{RecordPage, RecordType};

const NONE: &str = "This trace has no records to list.";
const MOST_RECORDS: usize = 100;

/// By file. Each is held by one question at a time.
#[derive(Default)]
pub struct Listings(Vec<Mutex<Listing>>);

/// A link gives a page's number and not its offset, which could point into the middle of a record.
struct Listing {
    records: Box<dyn Records>,
    only: Option<u32>,
    /// For each page of those records that has been reached, its offset and the number of records before it.
    starts: Vec<(u64, u64)>,
}

impl Listings {
    pub fn of(run: &Run) -> Self {
        let listing = |records| Mutex::new(Listing { records, only: None, starts: vec![(0, 0)] });
        Self((0..).map_while(|file| run.records(file)).map(listing).collect())
    }

    pub async fn types(&self, file: u32) -> Result<Vec<RecordType>, String> {
        self.0.get(file as usize).ok_or(NONE)?.lock().await.records.types().await.map_err(|error| error.to_string())
    }

    pub async fn page(&self, RecordPlace { file, only, page }: RecordPlace) -> Result<NumberedPage, String> {
        let mut listing = self.0.get(file as usize).ok_or(NONE)?.lock().await;
        if std::mem::replace(&mut listing.only, only) != only {
            listing.starts.truncate(1);
        }
        loop {
            let number = page.min(listing.starts.len() as u32 - 1);
            let (from, before) = listing.starts[number as usize];
            let read = listing.records.page(from, only, MOST_RECORDS).await;
            let RecordPage { records, next } = read.map_err(|error| error.to_string())?;
            match next {
                Some(next) if number < page => listing.starts.push((next, before + records.len() as u64)),
                _ => return Ok(NumberedPage { number, before, records, is_last: next.is_none() }),
            }
        }
    }
}
