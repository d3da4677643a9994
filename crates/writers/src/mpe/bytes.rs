//! Turns numbers and texts into the bytes of a file.

/// Numbers one after another. They are big-endian, unless a flag for that and a semicolon come first.
/// A bare literal is an `i32`.
macro_rules! packed {
    ($($value:expr),* $(,)?) => { packed!(true; $($value),*) };
    ($big_endian:expr; $($value:expr),*) => {{
        let mut bytes: Vec<u8> = Vec::new();
        $(bytes.extend($crate::mpe::bytes::Number::bytes($value, $big_endian));)*
        bytes
    }};
}

pub(super) use packed;

/// Fills the space that real writers leave uninitialised.
pub(super) const GARBAGE: u8 = 0xee;
/// Fills a field of four bytes that is unused.
pub(super) const UNUSED: i32 = 0;

pub(super) trait Number {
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

/// A field of fixed width that ends with at least one NUL.
pub(super) fn text(text: &str, width: usize) -> Vec<u8> {
    text.bytes().take(width - 1).chain(std::iter::repeat(0)).take(width).collect()
}
