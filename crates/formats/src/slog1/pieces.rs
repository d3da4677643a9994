//! Joins the pieces of states. A joined state runs from its first piece to its last, gaps included.

use super::record::{Piece, Record};
use super::rows::Rows;
use rankline_trace::{Builder, Nanos, Note, TimeRange, TrackId, Value};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Pieces {
    parts: Vec<Part>,
    arguments: Vec<i32>,
}

struct Part {
    track: TrackId,
    interval_type: u16,
    piece: Piece,
    range: TimeRange,
    address: u32,
    arguments: Range<usize>,
}

impl Pieces {
    pub fn add(&mut self, track: TrackId, record: &Record<'_>) {
        let Record { interval_type, piece, range, address, arguments, .. } = *record;
        let first = self.arguments.len();
        self.arguments.extend(arguments);
        self.parts.push(Part { track, interval_type, piece, range, address, arguments: first..self.arguments.len() });
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn join(mut self, rows: &mut Rows<'_>, builder: &mut Builder) {
        self.parts.sort_by_key(|part| (part.track, part.interval_type, part.range.start, part.range.end));
        for parts in
            self.parts.chunk_by(|one, other| (one.track, one.interval_type) == (other.track, other.interval_type))
        {
            let mut open: Vec<Vec<&Part>> = Vec::new();
            for part in parts {
                match open.last_mut() {
                    Some(state) if part.piece != Piece::First => state.push(part),
                    _ => open.push(vec![part]),
                }
                if let Some(state) = open.pop_if(|_| part.piece == Piece::Last) {
                    self.add_state(&state, rows, builder);
                }
            }
            open.iter().for_each(|state| self.add_state(state, rows, builder));
        }
    }

    fn add_state(&self, parts: &[&Part], rows: &mut Rows<'_>, builder: &mut Builder) {
        let (first, last) = (parts[0], parts[parts.len() - 1]);
        let range = parts.iter().map(|part| part.range).fold(first.range, TimeRange::union);
        let in_pieces = parts.iter().map(|part| part.range.length()).fold(0, Nanos::saturating_add);
        let more = [("Pieces", Value::Integer(parts.len() as i64)), ("Time in pieces", Value::Duration(in_pieces))];
        let arguments = parts.iter().map(|part| (part.piece, &self.arguments[part.arguments.clone()]));
        let details = rows.details(first.interval_type, arguments, first.address, &more, builder);
        let procedure = rows.procedure(first.interval_type, builder);
        let note = Note { details, unfinished: last.piece != Piece::Last, ..Note::default() };
        builder.interval(first.track, procedure, range, note);
    }
}
