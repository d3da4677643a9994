//! Joins the pieces of states. A joined state runs from its first piece to its last, gaps included.

use super::profile::{IntervalType, Piece};
use super::record::Record;
use super::rows::{Arguments, Rows};
use rankline_trace::{Builder, Nanos, Note, TimeRange, TrackId, Value};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Pieces {
    kept: Vec<KeptPiece>,
    /// The arguments of all the pieces.
    arguments: Vec<i32>,
}

struct KeptPiece {
    track: TrackId,
    interval_type: IntervalType,
    piece: Piece,
    range: TimeRange,
    address: u32,
    /// Places in [`Pieces::arguments`].
    arguments: Range<usize>,
}

impl Pieces {
    pub fn add(&mut self, track: TrackId, record: &Record<'_>) {
        let Record { interval_type, piece, range, address, .. } = *record;
        let first_argument = self.arguments.len();
        self.arguments.extend(record.arguments);
        let arguments = first_argument..self.arguments.len();
        self.kept.push(KeptPiece { track, interval_type, piece, range, address, arguments });
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub fn join(mut self, rows: &mut Rows<'_>, builder: &mut Builder) {
        self.kept.sort_by_key(|kept| (kept.track, kept.interval_type, kept.range.start, kept.range.end));
        let are_alike =
            |one: &KeptPiece, other: &KeptPiece| one.track == other.track && one.interval_type == other.interval_type;
        for alike in self.kept.chunk_by(are_alike) {
            self.join_alike(alike, rows, builder);
        }
    }

    /// Takes the pieces of one type on one track, in time order. States nest, and may lack their first or last piece.
    fn join_alike(&self, pieces: &[KeptPiece], rows: &mut Rows<'_>, builder: &mut Builder) {
        let mut open_states: Vec<Vec<&KeptPiece>> = Vec::new();
        for kept in pieces {
            match open_states.last_mut() {
                Some(state) if kept.piece != Piece::First => state.push(kept),
                _ => open_states.push(vec![kept]),
            }
            if let Some(state) = open_states.pop_if(|_| kept.piece == Piece::Last) {
                self.add_state(&state, rows, builder);
            }
        }
        for state in &open_states {
            self.add_state(state, rows, builder);
        }
    }

    fn add_state(&self, pieces: &[&KeptPiece], rows: &mut Rows<'_>, builder: &mut Builder) {
        let first = pieces[0];
        let last = pieces[pieces.len() - 1];
        let range = pieces.iter().map(|kept| kept.range).fold(first.range, TimeRange::union);
        let in_pieces = pieces.iter().map(|kept| kept.range.length()).fold(0, Nanos::saturating_add);
        let more = [("Pieces", Value::Integer(pieces.len() as i64)), ("Time in pieces", Value::Duration(in_pieces))];
        let arguments =
            pieces.iter().map(|kept| Arguments { piece: kept.piece, values: &self.arguments[kept.arguments.clone()] });
        rows.note_size(first.track, first.interval_type, range, arguments.clone());
        let details = rows.details(first.interval_type, arguments, first.address, &more, builder);
        let procedure = rows.procedure(first.interval_type, builder);
        let note = Note { details, unfinished: last.piece != Piece::Last, ..Note::default() };
        builder.interval(first.track, procedure, range, note);
    }
}
