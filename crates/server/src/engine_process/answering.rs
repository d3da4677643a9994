//! Answers one query, and sends its attachment ahead.

use super::{contained, output};
use rankline_engine::Session;
use rankline_protocol::line::{Parcel, distinct_rows};
use rankline_protocol::messages::Reply;
use rankline_protocol::{Presentation, Query, QueryError};
use std::io::{self, Write};
use std::rc::Rc;

const BYTES_A_PIXEL: usize = 4;
/// An export may be many times the size of the trace, so it leaves in pieces of this size while it is written.
const PIECE_BYTES: usize = 1 << 20;

pub async fn answer(session: Rc<Session>, ticket: u32, query: Box<Query>, presentation: Presentation) {
    let row_bytes = match &*query {
        Query::Picture(viewport) => Some(viewport.screen.width as usize * BYTES_A_PIXEL),
        _ => None,
    };
    let mut attachment = Attachment { ticket, row_bytes, unsent: Vec::new() };
    let answer = match contained(session.answer(ticket, &query, &presentation, &mut attachment)).await {
        Ok(Some(answer)) => answer,
        Ok(None) => return,
        Err(cause) => Err(QueryError(format!("Rankline met a fault of its own ({cause})."))),
    };
    if answer.is_ok() && !attachment.unsent.is_empty() {
        attachment.send();
    }
    output::tell(&Reply::Answer { ticket, answer });
}

struct Attachment {
    ticket: u32,
    /// Only a picture has rows.
    row_bytes: Option<usize>,
    unsent: Vec<u8>,
}

impl Attachment {
    fn send(&mut self) {
        let ticket = self.ticket;
        match self.row_bytes {
            Some(row_bytes) => {
                let (rows, repeats) = distinct_rows(&self.unsent, row_bytes);
                output::send(&Parcel::Rows { ticket, repeats }, &rows);
            }
            None => output::send(&Parcel::Piece { ticket }, &self.unsent),
        }
        self.unsent.clear();
    }
}

impl Write for Attachment {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unsent.extend_from_slice(bytes);
        if self.row_bytes.is_none() && self.unsent.len() >= PIECE_BYTES {
            self.send();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
