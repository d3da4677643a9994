//! Notes and parcels for the server, on standard output.

use crate::pipe::{Note, frame};
use rankline_protocol::line::Parcel;
use rankline_protocol::messages::Reply;
use std::io::{self, Write};

pub fn tell(reply: &Reply) {
    let note = if matches!(reply, Reply::Progress(_)) { Note::News } else { Note::Parcel };
    write(&note, &Parcel::Reply(reply).pack(&[]));
}

pub fn send(parcel: &Parcel<&Reply>, load: &[u8]) {
    write(&Note::Parcel, &parcel.pack(load));
}

pub fn note(note: &Note) {
    write(note, &[]);
}

/// Without the server there is nothing left to do.
fn write(note: &Note, parcel: &[u8]) {
    let mut pipe = io::stdout().lock();
    if pipe.write_all(&frame(note, parcel)).and_then(|()| pipe.flush()).is_err() {
        std::process::exit(0);
    }
}
