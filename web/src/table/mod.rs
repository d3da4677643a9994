//! The one table. The worker sorts and filters; the page holds only the rows in and near view.

mod csv;
mod data_table;
mod grid;
mod row;
mod state;

pub use csv::CsvButton;
pub use data_table::DataTable;
