//! A table of numbers in which each column takes only as many bytes as its values differ by.
//!
//! A value is stored as its distance from the first row's, so a column that never changes takes no room at all:
//!
//! ```text
//! from   to   tag    bytes        widths 0, 1, 2, 0: three bytes a row
//!    7    8     0     4096
//!    7    6   300     4096
//! ```
//!
//! A value that does not fit makes its column wider, and the table is written anew. That can happen only eight times
//! for each column.

/// Values are read and written as whole words, so this many spare bytes follow the last row.
const WORD_BYTES: usize = size_of::<u64>();

#[derive(Clone, Debug)]
pub(super) struct PackedRows<const COLUMNS: usize> {
    first_row: [u64; COLUMNS],
    widths: [u8; COLUMNS],
    /// Where each column starts within a row.
    starts: [u8; COLUMNS],
    row_bytes: usize,
    count: usize,
    bytes: Vec<u8>,
}

impl<const COLUMNS: usize> Default for PackedRows<COLUMNS> {
    fn default() -> Self {
        Self::with_layout([0; COLUMNS], [0; COLUMNS])
    }
}

impl<const COLUMNS: usize> PackedRows<COLUMNS> {
    #[inline]
    pub fn push(&mut self, row: [u64; COLUMNS]) {
        if self.count == 0 {
            self.first_row = row;
        }
        let distances: [u64; COLUMNS] = std::array::from_fn(|column| distance(self.first_row[column], row[column]));
        if distances.iter().zip(self.widths).any(|(&distance, width)| distance > largest(width)) {
            self.widen(distances);
        }
        self.append(distances);
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> u64 {
        moved(self.first_row[column], self.distance_at(row, column))
    }

    #[inline]
    pub fn row(&self, row: usize) -> [u64; COLUMNS] {
        std::array::from_fn(|column| self.get(row, column))
    }

    pub fn shrink_to_fit(&mut self) {
        self.bytes.truncate(self.count * self.row_bytes + WORD_BYTES);
        self.bytes.shrink_to_fit();
    }

    fn with_layout(first_row: [u64; COLUMNS], widths: [u8; COLUMNS]) -> Self {
        let starts = std::array::from_fn(|column| widths[..column].iter().sum());
        let row_bytes = widths.iter().sum::<u8>().into();
        Self { first_row, widths, starts, row_bytes, count: 0, bytes: Vec::new() }
    }

    #[inline]
    fn distance_at(&self, row: usize, column: usize) -> u64 {
        let start = row * self.row_bytes + usize::from(self.starts[column]);
        let word = self.bytes[start..].first_chunk().expect("a spare word follows the last row");
        u64::from_le_bytes(*word) & largest(self.widths[column])
    }

    #[inline]
    fn append(&mut self, distances: [u64; COLUMNS]) {
        let row_start = self.count * self.row_bytes;
        let size = row_start + self.row_bytes + WORD_BYTES;
        if size > self.bytes.len() {
            self.grow_to(size);
        }
        // Each word runs on into the next columns, which are written after it.
        for (distance, start) in distances.into_iter().zip(self.starts) {
            self.bytes[row_start + usize::from(start)..][..WORD_BYTES].copy_from_slice(&distance.to_le_bytes());
        }
        self.count += 1;
    }

    /// Doubling would leave up to half of the largest tables unused, in memory that wasm never gives back.
    #[cold]
    fn grow_to(&mut self, size: usize) {
        let roomy = size + size / 8;
        self.bytes.reserve_exact(roomy - self.bytes.len());
        self.bytes.resize(roomy, 0);
    }

    #[cold]
    fn widen(&mut self, distances: [u64; COLUMNS]) {
        let widths = std::array::from_fn(|column| self.widths[column].max(width_of(distances[column])));
        let mut wider = Self::with_layout(self.first_row, widths);
        wider.grow_to(self.count * wider.row_bytes + WORD_BYTES);
        for row in 0..self.count {
            wider.append(std::array::from_fn(|column| self.distance_at(row, column)));
        }
        *self = wider;
    }
}

/// The difference with its sign in the lowest bit, so that small steps either way are small numbers.
#[inline]
fn distance(from: u64, to: u64) -> u64 {
    let difference = to.wrapping_sub(from) as i64;
    ((difference << 1) ^ (difference >> 63)) as u64
}

/// Undoes [`distance`].
#[inline]
fn moved(from: u64, distance: u64) -> u64 {
    from.wrapping_add((distance >> 1) ^ (distance & 1).wrapping_neg())
}

/// The largest number that fits this many bytes.
#[inline]
fn largest(width: u8) -> u64 {
    !u64::MAX.unbounded_shl(8 * u32::from(width))
}

fn width_of(number: u64) -> u8 {
    (u64::BITS - number.leading_zeros()).div_ceil(8) as u8
}

#[cfg(test)]
mod tests {
    use super::PackedRows;

    #[test]
    fn rows_come_back_as_they_were_given_while_columns_widen() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut table = PackedRows::default();
        let mut rows = Vec::new();
        for step in 0..640_u32 {
            let growing = random.u64(..) >> (63 - step / 10);
            let row = [7, 1000_u64.wrapping_sub(growing), growing, u64::MAX * u64::from(step % 2), 3];
            table.push(row);
            rows.push(row);
        }
        assert_eq!((0..rows.len()).map(|row| table.row(row)).collect::<Vec<_>>(), rows);
    }

    #[test]
    fn a_row_takes_only_the_bytes_that_its_columns_differ_by() {
        let mut table = PackedRows::default();
        for step in 0..10_000 {
            table.push([4095, 4094 + step % 3, 1_000_000 + step, 1 << 40]);
        }
        assert_eq!(table.widths, [0, 1, 2, 0]);
    }
}
