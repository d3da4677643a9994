//! One Parquet file, written a group of rows at a time.

use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

const ROWS_IN_GROUP: usize = 128 << 10;
/// A column is taken out of this many rows at a time, so that it stays in the processor's cache.
const ROWS_IN_BATCH: usize = 1024;

/// A column's type, and how its value is taken from a row.
pub enum Column<R> {
    Flag(fn(&R) -> bool),
    Integer(fn(&R) -> i64),
    NullableInteger(fn(&R) -> Option<i64>),
    Real(fn(&R) -> f64),
    Text(fn(&R) -> ByteArray),
}

pub trait Row: Sized + 'static {
    /// The name of the table, and of the folder that holds its files.
    const TABLE: &'static str;
    const COLUMNS: &'static [(&'static str, Column<Self>)];
}

pub struct Table<R> {
    file: SerializedFileWriter<File>,
    /// The rows that have not been written.
    group: Vec<R>,
    count: u64,
}

impl<R: Row> Table<R> {
    /// The file is named as the table is.
    pub fn create(folder: &Path) -> io::Result<Self> {
        let fields = R::COLUMNS.iter().map(|(name, column)| column.field(name).map(Arc::new)).collect::<Result<_>>()?;
        let schema = Type::group_type_builder(R::TABLE).with_fields(fields).build()?;
        // What is kept for each page would stay in memory until the file is closed.
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true);
        for (name, _) in R::COLUMNS.iter().filter(|(_, column)| matches!(column, Column::Integer(_))) {
            properties = properties
                .set_column_dictionary_enabled((*name).into(), false)
                .set_column_encoding((*name).into(), Encoding::DELTA_BINARY_PACKED);
        }
        let file = File::create(folder.join(R::TABLE))?;
        let file = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties.build()))?;
        Ok(Self { file, group: Vec::new(), count: 0 })
    }

    pub fn push(&mut self, row: R) -> io::Result<()> {
        self.group.push(row);
        self.count += 1;
        if self.group.len() == ROWS_IN_GROUP {
            self.write_group()?;
        }
        Ok(())
    }

    /// Returns the number of rows, once they are on the disk.
    pub fn close(&mut self) -> io::Result<u64> {
        if !self.group.is_empty() {
            self.write_group()?;
        }
        self.file.finish()?;
        self.file.inner().sync_all()?;
        Ok(self.count)
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for (_, column) in R::COLUMNS {
            let mut writer = group.next_column()?.expect("the schema has every column");
            for rows in self.group.chunks(ROWS_IN_BATCH) {
                column.write(rows, &mut writer)?;
            }
            writer.close()?;
        }
        group.close()?;
        self.group.clear();
        Ok(())
    }
}

impl<R> Column<R> {
    fn field(&self, name: &str) -> Result<Type> {
        let (physical, logical, repetition) = match self {
            Self::Flag(_) => (Physical::BOOLEAN, None, Repetition::REQUIRED),
            Self::Integer(_) => (Physical::INT64, None, Repetition::REQUIRED),
            Self::NullableInteger(_) => (Physical::INT64, None, Repetition::OPTIONAL),
            Self::Real(_) => (Physical::DOUBLE, None, Repetition::REQUIRED),
            Self::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String), Repetition::REQUIRED),
        };
        Type::primitive_type_builder(name, physical).with_logical_type(logical).with_repetition(repetition).build()
    }

    fn write(&self, rows: &[R], writer: &mut SerializedColumnWriter<'_>) -> Result<()> {
        match self {
            Self::Flag(value) => write::<BoolType>(rows.iter().map(value), None, writer),
            Self::Integer(value) => write::<Int64Type>(rows.iter().map(value), None, writer),
            Self::Real(value) => write::<DoubleType>(rows.iter().map(value), None, writer),
            Self::Text(value) => write::<ByteArrayType>(rows.iter().map(value), None, writer),
            Self::NullableInteger(value) => {
                let are_present: Vec<i16> = rows.iter().map(|row| value(row).is_some().into()).collect();
                write::<Int64Type>(rows.iter().filter_map(value), Some(&are_present), writer)
            }
        }
    }
}

fn write<D: DataType>(
    values: impl Iterator<Item = D::T>,
    are_present: Option<&[i16]>,
    writer: &mut SerializedColumnWriter<'_>,
) -> Result<()> {
    writer.typed::<D>().write_batch(&values.collect::<Vec<_>>(), are_present, None).map(drop)
}
