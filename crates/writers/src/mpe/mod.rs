//! The formats of Argonne's MPE library. Where a header points to what follows, a dry run finds the offsets.

/// Numbers one after another, big-endian unless an expression and a semicolon come first. A bare literal is an `i32`.
macro_rules! packed {
    ($($value:expr),*) => { packed!(true; $($value),*) };
    ($big_endian:expr; $($value:expr),*) => {{
        let mut bytes: Vec<u8> = Vec::new();
        $(bytes.extend($crate::mpe::Number::bytes($value, $big_endian));)*
        bytes
    }};
}

pub mod alog;
pub mod clog;
pub mod clog2;
pub mod slog1;
pub mod slog2;

use crate::{Event, Kind, Script};

const SEND: i32 = -101;
const RECEIVE: i32 = -102;
/// By place in [`PROCEDURES`](crate::PROCEDURES).
const COLOURS: [&str; 6] = ["blue", "green", "orange", "SkyBlue", "purple", "maroon"];

trait Number {
    fn bytes(self, big_endian: bool) -> impl IntoIterator<Item = u8>;
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Number for $type {
            fn bytes(self, big_endian: bool) -> impl IntoIterator<Item = u8> {
                if big_endian { self.to_be_bytes() } else { self.to_le_bytes() }
            }
        }
    )*};
}

numbers!(u8, u16, i32, u32, i64, u64, f32, f64);

/// A field of fixed width, filled with NULs.
fn text(text: &str, width: usize) -> Vec<u8> {
    text.bytes().take(width - 1).chain(std::iter::repeat(0)).take(width).collect()
}

fn seconds(microseconds: u64) -> f64 {
    microseconds as f64 / 1e6
}

/// In the first MPE: the event that starts a procedure. The next ends it.
fn start_event(procedure: usize) -> i32 {
    500 + 2 * procedure as i32
}

/// An event of the first MPE: its number, data and text.
fn old_event(kind: Kind) -> (i32, i32, String) {
    match kind {
        Kind::Enter(procedure) => (start_event(procedure), 0, String::new()),
        Kind::Leave { procedure, .. } => (start_event(procedure) + 1, 0, String::new()),
        Kind::Send { to, tag, bytes } => (SEND, to as i32, format!("{tag} {bytes}")),
        Kind::Receive { from, tag, bytes, .. } => (RECEIVE, from as i32, format!("{tag} {bytes}")),
    }
}

/// A finished state or message: seconds and a rank at each end.
struct Drawable {
    ends: [(f64, u32); 2],
    shape: Shape,
}

enum Shape {
    State(usize),
    Arrow { tag: u8, bytes: u16 },
}

/// In order of their ends.
fn drawables(script: &Script) -> impl Iterator<Item = Drawable> + use<> {
    script.events().filter_map(|Event { microseconds, rank, kind }| {
        let (start, shape) = match kind {
            Kind::Leave { procedure, entered } => ((seconds(entered), rank), Shape::State(procedure)),
            Kind::Receive { from, tag, bytes, sent } => ((seconds(sent), from), Shape::Arrow { tag, bytes }),
            _ => return None,
        };
        Some(Drawable { ends: [start, (seconds(microseconds), rank)], shape })
    })
}
