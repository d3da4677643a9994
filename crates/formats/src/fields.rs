use byteorder::{BigEndian, ByteOrder, LittleEndian};

/// Reads a record's fields one after another. Each gives `None`, and takes nothing, if too few bytes are left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fields<'a> {
    pub rest: &'a [u8],
    pub big_endian: bool,
}

macro_rules! numbers {
    ($($name:ident $read:ident),*) => {$(
        #[inline]
        pub fn $name(&mut self) -> Option<$name> {
            let bytes = self.bytes(size_of::<$name>())?;
            Some(if self.big_endian { BigEndian::$read(bytes) } else { LittleEndian::$read(bytes) })
        }
    )*};
}

impl<'a> Fields<'a> {
    pub fn new(rest: &'a [u8], big_endian: bool) -> Self {
        Self { rest, big_endian }
    }

    pub fn big_endian(rest: &'a [u8]) -> Self {
        Self::new(rest, true)
    }

    #[inline]
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    #[inline]
    pub fn u8(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    numbers!(u16 read_u16, i16 read_i16, u32 read_u32, i32 read_i32, u64 read_u64, i64 read_i64, f32 read_f32, f64 read_f64);

    /// The text in a field of fixed width, up to its first NUL.
    pub fn text(&mut self, width: usize) -> Option<String> {
        let field = self.bytes(width)?;
        Some(String::from_utf8_lossy(field.split(|&byte| byte == 0).next().unwrap_or(field)).into_owned())
    }
}
