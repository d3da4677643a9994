//! Goes back to the run's files for their raw records, which the trace does not keep.

use futures::lock::Mutex;
use rankline_formats::{Records, Run};
use rankline_trace::{RecordPage, RecordType};
use rankline_view::questions::RecordPageQuestion;

const NONE: &str = "This trace has no records to list.";

/// By file. Each is held by one question at a time.
#[derive(Default)]
pub struct Listings(Vec<Mutex<Box<dyn Records>>>);

impl Listings {
    pub fn of(run: &Run) -> Self {
        Self((0..).map_while(|file| run.records(file)).map(Mutex::new).collect())
    }

    pub async fn types(&self, file: usize) -> Result<Vec<RecordType>, String> {
        self.0.get(file).ok_or(NONE)?.lock().await.types().await.map_err(|error| error.to_string())
    }

    pub async fn page(
        &self,
        RecordPageQuestion { file, from, only }: RecordPageQuestion,
    ) -> Result<RecordPage, String> {
        let mut records = self.0.get(file).ok_or(NONE)?.lock().await;
        records.page(from, only, RecordPageQuestion::MOST_RECORDS).await.map_err(|error| error.to_string())
    }
}
