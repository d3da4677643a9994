//! Keeps the latest tables, so that scrolling one does not compute it again.

use rankline_analysis::{Listing, full_listing, listing};
use rankline_protocol::Presentation;
use rankline_protocol::messages::encode;
use rankline_protocol::questions::{CsvQuestion, TableQuestion, TableWindow};
use rankline_trace::{Pace, Trace};
use std::cell::RefCell;
use std::collections::VecDeque;

/// As many as a panel shows at once.
const KEPT_TABLES: usize = 3;

thread_local! {
    /// Each with all that it depends on.
    static KEPT: RefCell<VecDeque<(Vec<u8>, Listing)>> = const { RefCell::new(VecDeque::new()) };
}

pub async fn window(trace: &Trace, question: TableQuestion, presentation: &Presentation, pace: &Pace) -> TableWindow {
    let TableQuestion { subject, arrangement, window } = question;
    let key = encode(&(&subject, &arrangement, &presentation.aspect, &presentation.clock_offsets));
    let kept = KEPT.with_borrow_mut(|kept| kept.remove(kept.iter().position(|(other, _)| *other == key)?));
    let table = match kept {
        Some((_, table)) => table,
        None => listing(trace, &subject, &arrangement, pace).await,
    };
    let window = table.window(trace, &presentation.colouring, window);
    KEPT.with_borrow_mut(|kept| {
        kept.push_front((key, table));
        kept.truncate(KEPT_TABLES);
    });
    window
}

pub async fn csv(trace: &Trace, question: CsvQuestion, pace: &Pace) -> String {
    let (table, mut text) = (full_listing(trace, &question.subject, &question.arrangement, pace).await, Vec::new());
    let written = rankline_export::write_csv(&mut text, table.columns(), table.cells(trace), pace).await;
    written.ok().and_then(|()| String::from_utf8(text).ok()).expect("rows are text with a field for each column")
}
