//! Tables in CSV, TSV and xlsx files, as people save them. Every cell stays text.

mod delimited;
mod table;
#[cfg(test)]
mod tests;
mod workbook;

use crate::expr::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Xlsx,
}

/// What a file cannot say about itself.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub encoding: Option<String>,
    pub delimiter: Option<String>,
    pub sheet: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    /// As the header writes them. Compare them with [`crate::expr::same_name`].
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// The line of the file or the row of the sheet, from 1.
    pub line: u32,
    /// A record with every column.
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// None where it is about the whole file, or about an option.
    pub line: Option<u32>,
    pub message: String,
}

impl Problem {
    fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    fn in_file(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}

pub fn read(bytes: &[u8], format: Format, options: &Options) -> Result<Table, Vec<Problem>> {
    let grid = match format {
        Format::Csv => delimited::read(bytes, b',', options),
        Format::Tsv => delimited::read(bytes, b'\t', options),
        Format::Xlsx => workbook::read(bytes, options.sheet.as_deref()),
    };
    table::build(grid.map_err(|problem| vec![problem])?)
}
